//! Reads and writes picture files, for importers and exporters.
//!
//! It is apart from the SDK so that other plugins need not build the codecs.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod decoding;
mod exporting;
mod ktx2;
mod side_files;

pub use decoding::{EXTENSIONS, decode, size};
pub use exporting::{ExportedPicture, ExportedPictures};
pub use image::ImageFormat;
pub use side_files::SidePictures;
