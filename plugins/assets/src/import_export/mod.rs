//! Brings files into a scene, and writes scenes for other programs.
//!
//! [`importing`] and [`exporting`] hold the commands, [`batches`] imports many files at once, and [`background`] follows
//! the imports that run on other threads. [`placing`] adds an asset's entities to a scene, and [`dropping`] does that for
//! a drag into a viewport. [`extracting`] writes a model's materials as files.

mod background;
mod batches;
mod dropping;
mod exporting;
pub mod extracting;
mod importing;
pub mod placing;
