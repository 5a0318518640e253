//! A small picture of what the selected camera sees, in a corner of the viewport.

use crate::draw::scene_pictures;
use crate::scene::{Pace, RenderScene};
use crate::services::paint;
use mortise_sdk::gpu::Handle;
use mortise_sdk::prelude::*;

pub fn draw(ui: &mut Ui, viewport: &mut Viewport, render_scene: &RenderScene) -> Result<()> {
    /// The preview is a small copy of a picture this large, so what is on the screen keeps its proportions.
    const WHOLE: Vec2 = vec2(1280.0, 720.0);
    const SCALE: f32 = 0.175;
    const TITLE: f32 = 22.0;
    let (scene, room) = (viewport.scene, viewport.view.rect);
    let cameras = &render_scene.fixtures.cameras;
    let mut selected = cameras.iter().filter(|(id, camera)| camera.flags.selected && scene.entity(**id).is_selected());
    let Some((&id, &camera)) = selected.next().filter(|_| room.size().cmpge(WHOLE * SCALE * 1.5).all()) else {
        return Ok(());
    };
    let size = scene_pictures::fitted(&camera.value, WHOLE);
    let scale = viewport.view.pixels_per_point * SCALE;
    let draw =
        |painter: &mut _| scene_pictures::draw_camera(painter, render_scene, "preview".into(), &camera, size, scale);
    let drawn = paint(&ui.editor(), Pace::Gradual, draw)?;
    let frame = Rect::new(room.max - WHOLE * SCALE - 9.0, WHOLE * SCALE);
    let card = Rect { min: frame.min - vec2(3.0, TITLE), max: frame.max + 3.0 };
    ui.paint_rect(card, 4.0, Role::Panel.color().with_alpha(0.92), Stroke::NONE);
    let title = Rect::new(card.min + vec2(8.0, 0.0), vec2(frame.width() - 10.0, TITLE));
    ui.paint_text(title, vec2(0.0, 0.5), scene.entity(id).name());
    ui.paint_rect(frame, 0.0, scene_pictures::BARS, Stroke::NONE);
    ui.paint_texture(Handle(drawn.texture), Rect::centered(frame.center(), size * SCALE));
    ui.interact("Camera preview", "preview", frame, Sense::CLICK);
    Ok(())
}
