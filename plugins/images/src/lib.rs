//! Imports pictures and fonts, each as the one asset that its whole file is.

#![forbid(unsafe_code)]

use image::{ColorType, ImageDecoder, ImageFormat, ImageReader};
use mortise_sdk::Packed;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::{Font, Image};
use std::io::Cursor;

#[importer("Image", extensions = &["png", "jpg", "jpeg", "jfif", "gif", "bmp", "tga", "webp", "hdr"], kind = "image", max_mebibytes = 2048)]
fn import_image(import: &mut Import) -> Result<()> {
    // TGA alone has no signature, so only there does the ending decide.
    let mut reader = ImageReader::new(Cursor::new(import.bytes()?));
    if let Ok(format) = ImageFormat::from_path(import.path()) {
        reader.set_format(format);
    }
    let decoder = reader.with_guessed_format()?.into_decoder()?;
    let (width, height) = decoder.dimensions();
    Image::check_size(width, height)?;
    let picture = image::DynamicImage::from_decoder(decoder)?;
    let image = if picture.color() == ColorType::Rgb32F {
        let linear = picture.into_rgba32f();
        Image::from_fn(width, height, |x, y| Color::from_linear(linear.get_pixel(x, y).0.into()))
    } else {
        Image { width, height, pixels: Packed(picture.into_rgba8().into_raw()) }
    };
    import.asset("", &image);
    Ok(())
}

#[importer("Font", extensions = &["ttf", "otf", "ttc"], kind = "font", max_mebibytes = 256)]
fn import_font(import: &mut Import) -> Result<()> {
    let file = import.bytes()?;
    ttf_parser::Face::parse(&file, 0).map_err(|error| failure!("it is not a TrueType or OpenType font: {error}"))?;
    import.asset("", &Font { file: Packed(file) });
    Ok(())
}

export_plugin!(id = "images");
