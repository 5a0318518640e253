//! Brings files into a scene, and writes scenes for other programs.
//!
//! [`commands`] holds Import and Export, [`background`] follows the imports that run on other threads, and [`placing`]
//! adds an asset's entities to a scene.

mod background;
mod commands;
pub mod placing;
