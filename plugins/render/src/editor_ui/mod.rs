//! What this plugin adds to the editor's window.
//!
//! [`create_menu`] makes entities, and [`inspector`] shows meshes, morphs and materials. In a viewport, [`overlays`] draws cameras
//! and lights, and [`camera_preview`] shows what the selected camera sees.

mod camera_preview;
mod create_menu;
mod inspector;
mod overlays;
