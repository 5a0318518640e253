//! What a file's path and name mean. Nothing here reads a file.
//!
//! [`paths`] splits and joins paths, and [`formats`] finds the importer, exporter or asset type for a name.

pub mod formats;
pub mod paths;
