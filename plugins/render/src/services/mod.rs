//! What other plugins ask of the renderer.
//!
//! [`pictures`] draws views and thumbnails, and picks in them. [`geometry`] answers raycasts and measures bounds. The
//! painter is a state of its own, so that a plugin's pass can measure the scene while that is being drawn.

mod geometry;
mod pictures;

use crate::draw::Painter;
use crate::scene::{RenderScene, RenderScenes};
use mortise_sdk::prelude::*;
use std::rc::Rc;

/// The copies of the scenes, which are built again after a reload.
#[derive(State, Default)]
pub struct Renderer {
    #[field(skip)]
    pub scenes: RenderScenes,
}

/// What is on the graphics adapter.
#[derive(State, Default)]
struct Easel {
    #[field(skip)]
    painter: Option<Painter>,
}

/// A scene as it is now.
pub fn current(editor: &Editor, scene: Scene) -> Result<Rc<RenderScene>> {
    Ok(editor.state::<Renderer>()?.scenes.current(editor, scene))
}

/// Lends the painter. The graphics adapter is opened at its first use.
pub fn paint<T>(editor: &Editor, work: impl FnOnce(&mut Painter) -> Result<T>) -> Result<T> {
    let mut easel = editor.state::<Easel>()?;
    let opened = easel.painter.take().map_or_else(|| Painter::new(*editor), Ok)?;
    work(easel.painter.insert(opened))
}
