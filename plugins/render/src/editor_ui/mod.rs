//! What this plugin adds to the editor's window.
//!
//! [`create`] fills the Create menu, and [`inspector`] shows a mesh's figures. In a viewport, [`overlays`] draws cameras
//! and lights, and [`camera_preview`] shows what the selected camera sees.

mod camera_preview;
mod create;
mod inspector;
mod overlays;
