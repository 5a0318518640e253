//! Collects the picture files of an export.

use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder, ImageFormat};
use mortise_sdk::assets::Export;
use mortise_sdk::spatial::Image;
use mortise_sdk::{AssetRef, Result, log};
use std::collections::HashMap;

/// A picture file that is ready to be written.
pub struct ExportedPicture {
    /// The name of its asset.
    pub name: String,
    /// Its format.
    pub format: ImageFormat,
    /// Its contents.
    pub file: Vec<u8>,
}

impl ExportedPicture {
    /// Returns the usual extension of its format.
    pub fn extension(&self) -> &'static str {
        self.format.extensions_str()[0]
    }
}

/// The different pictures of one export.
pub struct ExportedPictures {
    /// The pictures, in the order in which they were added.
    pub list: Vec<ExportedPicture>,
    formats: &'static [ImageFormat],
    by_reference: HashMap<String, Option<usize>>,
}

impl ExportedPictures {
    /// Creates an empty list. A picture that was read from one of these formats keeps its bytes, and any other becomes
    /// a PNG.
    pub fn keeping(formats: &'static [ImageFormat]) -> Self {
        Self { list: Vec::new(), formats, by_reference: HashMap::new() }
    }

    /// Adds a picture unless an equal one is listed, and returns its index. Returns `None` when [`Export::image`] does.
    pub fn add(&mut self, export: &Export, reference: &AssetRef) -> Result<Option<usize>> {
        if let Some(known) = self.by_reference.get(reference.key()) {
            return Ok(*known);
        }
        let picture = export.image(reference).map(|(name, image)| self.encode(name, image)).transpose()?;
        let index = picture.map(|picture| {
            self.list.iter().position(|other| other.file == picture.file).unwrap_or_else(|| {
                self.list.push(picture);
                self.list.len() - 1
            })
        });
        self.by_reference.insert(reference.key().into(), index);
        Ok(index)
    }

    fn encode(&self, name: String, image: Image) -> Result<ExportedPicture> {
        if let Some(format) = image::guess_format(&image.file.0).ok().filter(|format| self.formats.contains(format)) {
            return Ok(ExportedPicture { name, format, file: image.file.0 });
        }
        if !image.radiance.0.is_empty() {
            log::warn!("what is brighter than white in the image {name:?} is left out of the export");
        }
        let mut file = Vec::new();
        PngEncoder::new(&mut file).write_image(&image.pixels.0, image.width, image.height, ExtendedColorType::Rgba8)?;
        Ok(ExportedPicture { name, format: ImageFormat::Png, file })
    }
}
