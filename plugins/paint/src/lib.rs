//! Paints a level with models and prefabs.
//!
//! The [`palette`] panel fills the [`brush`]. In a viewport, the [`tool`] turns a drag into a [`stroke`], which is shown as
//! ghosts and becomes one undo step when the button is released. [`pieces`] tells tiles, walls and props apart, the
//! [`grid`] gives each kind its places, and [`scatter`] finds random ones. [`replacing`] swaps one asset for another.

#![forbid(unsafe_code)]

mod brush;
mod grid;
mod palette;
mod pieces;
mod replacing;
mod scatter;
mod stroke;
mod tool;

mortise_sdk::export_plugin!(id = "paint");
