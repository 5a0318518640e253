//! What other plugins ask of the renderer.
//!
//! [`pictures`] draws views and thumbnails, and picks in them. [`geometry`] answers raycasts and measures bounds. The
//! painter is a state of its own, so that a plugin's pass can measure the scene while that is being drawn.

mod geometry;
mod pictures;

use crate::draw::Painter;
use crate::scene::{Pace, RenderScene, RenderScenes};
use mortise_sdk::prelude::*;
use std::rc::Rc;

/// The copies of the scenes, which are built again after a reload.
#[derive(State, Default)]
pub struct Renderer {
    #[field(skip)]
    pub scenes: RenderScenes,
    /// A picture has left something out, so all must be drawn again.
    #[field(skip)]
    has_outdated_pictures: bool,
    /// While a vast scene is being opened, how much of it has been read.
    #[field(skip)]
    opening: Option<f32>,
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

/// With no window, nothing is put off.
fn in_window(editor: &Editor, pace: Pace) -> Pace {
    if editor.is_interactive() { pace } else { Pace::AtOnce }
}

/// A scene as far as it can be had without holding up the window. Further frames follow until it is whole.
pub fn so_far(editor: &Editor, scene: Scene, pace: Pace) -> Result<Rc<RenderScene>> {
    let mut renderer = editor.state::<Renderer>()?;
    if pace == Pace::Gradual && std::mem::take(&mut renderer.has_outdated_pictures) {
        renderer.scenes.outdate_pictures();
    }
    let render_scene = renderer.scenes.catch_up(editor, scene, in_window(editor, pace));
    if pace == Pace::Gradual && render_scene.is_behind() {
        renderer.opening = render_scene.opening();
        editor.request_frame();
    }
    Ok(render_scene)
}

/// Lends the painter. The graphics adapter is opened at its first use.
pub fn paint<T>(editor: &Editor, pace: Pace, work: impl FnOnce(&mut Painter) -> Result<T>) -> Result<T> {
    let mut easel = editor.state::<Easel>()?;
    let opened = easel.painter.take().map_or_else(|| Painter::new(*editor), Ok)?;
    let (outcome, is_behind) = easel.painter.insert(opened).at(in_window(editor, pace), work)?;
    if is_behind {
        editor.state::<Renderer>()?.has_outdated_pictures = true;
        editor.request_frame();
    }
    Ok(outcome)
}

#[status]
fn opening(ui: &mut Ui, renderer: &mut Renderer) {
    if let Some(done) = renderer.opening.take() {
        ui.label(Text::new(format!("Preparing the picture ({:.0}%)", done * 100.0)).color(Role::Accent));
        ui.repaint_after(0.0);
    }
}
