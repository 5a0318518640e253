//! Brings files into a scene, and writes scenes for other programs.
//!
//! [`importing`] and [`exporting`] hold the commands, [`background`] follows the imports that run on other threads, and
//! [`placing`] adds an asset's entities to a scene.

mod background;
mod exporting;
mod importing;
pub mod placing;
