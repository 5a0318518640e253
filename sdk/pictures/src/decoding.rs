//! Turns the contents of a picture file into an [`Image`].

use crate::ktx2;
use image::codecs::hdr::HdrDecoder;
use image::metadata::Orientation;
use image::{ColorType, DynamicImage, ImageDecoder, ImageFormat, ImageReader};
use mortise_sdk::spatial::Image;
use mortise_sdk::{Packed, Result, bail};
use std::io::Cursor;
use std::path::Path;
use zune_jpeg::zune_core::options::DecoderOptions;

/// The file extensions of the formats that [`decode`] reads.
pub const EXTENSIONS: &[&str] = &["png", "jpg", "jpeg", "jfif", "gif", "bmp", "tga", "webp", "hdr", "ktx2"];

/// Decodes a picture, whose contents tell its format. Only TGA has no signature, so only there does `name` matter.
pub fn decode(file: Vec<u8>, name: &Path) -> Result<Image> {
    if ktx2::size(&file).is_some() {
        return ktx2::decode(&file);
    }
    let mut decoder = decoder(&file, name)?;
    let (width, height) = decoder.dimensions();
    Image::check_size(width, height)?;
    let format = image::guess_format(&file).ok();
    if format == Some(ImageFormat::Jpeg) && is_jpeg_cut_off(&file) {
        bail!("it is cut off: its JPEG data ends before the picture does");
    }
    let orientation = decoder.orientation().map_or(0, Orientation::to_exif);
    let picture = DynamicImage::from_decoder(decoder)?;
    if picture.color() == ColorType::Rgb32F {
        let linear = picture.into_rgb32f();
        return Ok(Image::from_light(width, height, |x, y| linear.get_pixel(x, y).0.into()));
    }
    let can_be_exported = matches!(format, Some(ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::WebP));
    let file = Packed(if can_be_exported { file } else { Vec::new() });
    Ok(Image { file, orientation, ..Image::new(width, height, picture.into_rgba8().into_raw()) })
}

/// Reads a picture's width and height from its header. Returns `None` if the header is of no known format.
pub fn size(file: &[u8]) -> Option<(u32, u32)> {
    ktx2::size(file).or_else(|| Some(decoder(file, Path::new("")).ok()?.dimensions()))
}

fn decoder<'a>(file: &'a [u8], name: &Path) -> Result<Box<dyn ImageDecoder + 'a>> {
    // A Radiance file names the program that wrote it after these two letters.
    if file.starts_with(b"#?") {
        return Ok(Box::new(HdrDecoder::new_nonstrict(file)?));
    }
    let mut reader = ImageReader::new(Cursor::new(file));
    if let Ok(format) = ImageFormat::from_path(name) {
        reader.set_format(format);
    }
    Ok(Box::new(reader.with_guessed_format()?.into_decoder()?))
}

/// The `image` crate fills in what a JPEG lacks, so a file without its end marker is also decoded strictly.
fn is_jpeg_cut_off(file: &[u8]) -> bool {
    const END: [u8; 2] = [0xff, 0xd9];
    let strict = DecoderOptions::default().set_strict_mode(true);
    let mut decoder = zune_jpeg::JpegDecoder::new_with_options(Cursor::new(file), strict);
    !file.ends_with(&END) && decoder.decode().is_err_and(|error| error.is_recoverable_eof())
}
