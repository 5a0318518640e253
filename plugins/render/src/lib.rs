//! Meshes, sprites, text, cameras and lights: their components, their pictures, and questions about their geometry.
//!
//! Each folder uses only those that are listed before it:
//!
//! - [`text`] turns a text into glyphs.
//! - [`scene`] keeps a copy of what a scene has to draw. It needs no graphics adapter.
//! - [`draw`] turns that copy into pixels.
//! - [`shader_files`] imports the shaders of materials.
//! - [`services`] offers pictures and geometry to other plugins.
//! - [`editor_ui`] holds the Create menu, inspectors and the viewport's overlays.

#![forbid(unsafe_code)]

mod draw;
mod editor_ui;
mod scene;
mod services;
mod shader_files;
mod text;

use mortise_sdk::prelude::*;
use mortise_sdk::spatial::{Camera, CameraTarget, Environment, Image, Light, Material, Morph, Skin, Target};
use mortise_sdk::spatial::{CircleRenderer, SpriteRenderer, TextRenderer};
use mortise_sdk::{Asset, register_asset_type, register_component, register_extension};

register_component!(MeshRenderer);
register_extension!(Camera::declaration().with_fields_of::<CameraTarget>(), |_| Ok(()));
register_component!(Environment);
register_component!(Skin);
register_component!(Morph);
register_component!(Light);
register_component!(GeneratedMesh);
register_component!(SpriteRenderer);
register_component!(CircleRenderer);
register_component!(TextRenderer);
register_asset_type!(Material);
register_asset_type!(Target, title = "Camera Target", icon = icons::VIDEOCAM, stands_for = Image::KIND);

export_plugin!(id = "render");
