//! Asks for the picture of the scene and puts it on the screen, with its figures.

use crate::Pane;
use mortise_sdk::gpu::Handle;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::View;
use mortise_sdk::spatial::services::{self, Grid, Picture, Shot};
use mortise_sdk::ui::Flow;

pub fn shot(scene: Scene, view: View, pane: &Pane, grid_height: f32) -> Shot {
    Shot {
        snap: false,
        scene,
        view,
        focus: pane.camera.distance,
        sky: Role::Sky.color(),
        ground: Role::Ground.color(),
        default_sun: None,
        grid: (!pane.hide_grid).then(|| grid(&view, grid_height)),
        outline: Some(Role::Outline.color()),
        isolate: true,
        ghosts: pane.ghosts.clone(),
    }
}

/// The floor, unless an orthographic view looks along another axis and would see that edge-on.
fn grid(view: &View, height: f32) -> Grid {
    let [x, y, z] = [(Vec3::X, Role::AxisX), (Vec3::Y, Role::AxisY), (Vec3::Z, Role::AxisZ)]
        .map(|(axis, role)| (axis, role.color()));
    let facing = |axis: Vec3| view.orthographic && view.forward.dot(axis).abs() > 0.999;
    let (axes, height) = match (facing(Vec3::X), facing(Vec3::Z)) {
        (true, _) => ((z, y), 0.0),
        (_, true) => ((x, y), 0.0),
        _ => ((x, z), height),
    };
    Grid { axes, height, color: Role::Grid.color().with_alpha(0.42) }
}

pub fn draw(canvas: &str, shot: &Shot) -> Result<Picture> {
    let drawn = services::DRAW.call_if_provided((canvas.to_owned(), shot.clone()))?;
    drawn.ok_or_else(|| failure!("No plugin draws the scene. Enable \"render\" in the Plugins panel."))
}

/// Paints the picture, or else why there is none.
pub fn paint(ui: &mut Ui, canvas: &str, shot: &Shot) -> Option<Picture> {
    let (rect, picture) = (shot.view.rect, draw(canvas, shot));
    match &picture {
        Ok(picture) => ui.paint_texture(Handle(picture.texture), rect),
        Err(error) => {
            ui.paint_rect(rect, 0.0, Role::Ground, Stroke::NONE);
            ui.place(rect.shrink(vec2(24.0, 40.0)), Flow::DOWN, |ui| ui.hint(icons::VIEW_IN_AR, &error.to_string()));
        }
    }
    picture.ok()
}

pub fn statistics(ui: &mut Ui, shot: &Shot, picture: &Picture) {
    let [width, height] = shot.view.pixels();
    let lines = [
        format!("Entities: {}", shot.scene.count()),
        format!("Meshes: {}", picture.meshes),
        format!("Triangles: {}", picture.triangles),
        format!("Draw calls: {}", picture.draw_calls),
        format!("Redraws: {}", picture.redraws),
        format!("Text layouts: {}", picture.text_layouts),
        format!("Pixels: {width} × {height}"),
    ];
    let row = ui.measure_text("0", 100.0).y + 2.0;
    let size = vec2(150.0, row * lines.len() as f32 + 12.0);
    let card = Rect::new(vec2(shot.view.rect.min.x + 6.0, shot.view.rect.max.y - size.y - 6.0), size);
    ui.paint_rect(card, 4.0, Role::Panel.color().with_alpha(0.85), Stroke::NONE);
    for (index, line) in lines.into_iter().enumerate() {
        let place = Rect::new(card.min + vec2(8.0, 6.0 + row * index as f32), vec2(size.x - 12.0, row));
        ui.place(place, Flow::DOWN, |ui| ui.label(line));
    }
}
