//! Imports pictures and fonts, each as the one asset that its whole file is.

#![forbid(unsafe_code)]

use mortise_sdk::Packed;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::Font;

#[importer("Image", extensions = mortise_sdk_pictures::EXTENSIONS, kind = "image", max_mebibytes = 2048)]
fn import_image(import: &mut Import) -> Result<()> {
    let image = mortise_sdk_pictures::decode(import.bytes()?, import.path())?;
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
