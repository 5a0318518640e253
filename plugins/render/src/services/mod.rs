//! What other plugins ask of the renderer.
//!
//! [`pictures`] draws views and thumbnails, and picks in them. [`geometry`] answers raycasts and measures bounds. Both
//! work on the [`Renderer`], which is this plugin's only state.

mod geometry;
mod pictures;

use crate::draw::Painter;
use crate::scene::{RenderScene, RenderScenes};
use mortise_sdk::prelude::*;

/// Caches, all of which are built again from the scene after a reload.
#[derive(State, Default)]
pub struct Renderer {
    #[field(skip)]
    pub scenes: RenderScenes,
    #[field(skip)]
    painter: Option<Painter>,
}

impl Renderer {
    /// The painter, and the scene as it is now.
    pub fn prepare(&mut self, editor: &Editor, scene: Scene) -> Result<(&mut Painter, &mut RenderScene)> {
        Ok((open(&mut self.painter, editor)?, self.scenes.current(editor, scene)))
    }
}

/// The graphics adapter is opened at the painter's first use.
fn open<'a>(painter: &'a mut Option<Painter>, editor: &Editor) -> Result<&'a mut Painter> {
    let opened = painter.take().map_or_else(|| Painter::new(*editor), Ok)?;
    Ok(painter.insert(opened))
}
