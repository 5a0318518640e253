//! Meshes, sprites, text, cameras and lights: their components, their pictures, and questions about their geometry.
//!
//! Each folder uses only those that are listed before it:
//!
//! - [`text`] turns a text into glyphs.
//! - [`scene`] keeps a copy of what a scene has to draw. It needs no graphics adapter.
//! - [`draw`] turns that copy into pixels.
//! - [`services`] offers pictures and geometry to other plugins.
//! - [`editor_ui`] holds the Create menu, an inspector and the viewport's overlays.

#![forbid(unsafe_code)]

mod draw;
mod editor_ui;
mod scene;
mod services;
mod text;

use mortise_sdk::prelude::*;
use mortise_sdk::spatial::{Camera, CircleRenderer, Light, Material, SpriteRenderer, TextRenderer};
use mortise_sdk::{register_asset_type, register_component};

register_component!(MeshRenderer);
register_component!(Camera);
register_component!(Light);
register_component!(GeneratedMesh);
register_component!(SpriteRenderer);
register_component!(CircleRenderer);
register_component!(TextRenderer);
register_asset_type!(Material);

export_plugin!(id = "render");
