//! Lays out the panel: the camera's picture, and a hint while the game does not have the keyboard.

use crate::input::{GameFocus, devices, take_shortcuts};
use mortise_sdk::gpu::Handle;
use mortise_sdk::play::services::DEVICES;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::services::{DRAW_PRIMARY_CAMERA, Picture};

#[panel("Game", id = "render.game", icon = icons::VIDEOCAM, dock = Dock::Center, closed, full_bleed, min_width = 200.0)]
fn game(ui: &mut Ui, focus: &mut GameFocus) -> Result<()> {
    let room = ui.available();
    let shown = show(ui, room).unwrap_or(room);
    if ui.scene().original().is_none() || !DEVICES.is_provided() {
        return Ok(());
    }
    if focus.follow(ui, room) {
        let frame = ui.editor().frame().unwrap_or_default();
        if !frame.is_standalone {
            take_shortcuts(ui)?;
        }
        let is_captured = focus.capture(ui, shown, frame.captures_mouse);
        return DEVICES.call((devices(ui, shown, is_captured),));
    }
    let pill = Rect::centered(vec2(room.center().x, room.max.y - 26.0), vec2(210.0, 26.0));
    ui.paint_rect(pill, 13.0, Role::Panel.color().with_alpha(0.85), Stroke::NONE);
    ui.paint_text(pill, Vec2::splat(0.5), "Click here to control the game");
    Ok(())
}

/// Draws the primary camera's picture, and gives where that is.
fn show(ui: &mut Ui, room: Rect) -> Option<Rect> {
    if room.size().min_element() < 1.0 {
        return None;
    }
    let pixels_per_point = ui.input().pixels_per_point;
    let (picture, size) =
        draw(ui, room.size()).inspect_err(|error| ui.hint(icons::VIDEOCAM, &error.to_string())).ok()?;
    // The picture starts on a whole pixel, so that it is sharp.
    let rect = Rect::new(((room.center() - size / 2.0) * pixels_per_point).round() / pixels_per_point, size);
    ui.paint_rect(room, 0.0, Color::BLACK, Stroke::NONE);
    ui.paint_texture(Handle(picture.texture), rect);
    ui.interact("Game view", "picture", rect, Sense::CLICK);
    Some(rect)
}

fn draw(ui: &Ui, room: Vec2) -> Result<(Picture, Vec2)> {
    let arguments = (String::from("game"), ui.scene(), room, ui.input().pixels_per_point);
    let Some(drawn) = DRAW_PRIMARY_CAMERA.call_if_provided(arguments)? else {
        bail!("No plugin draws the game. Enable render in the Plugins panel.");
    };
    drawn.ok_or_else(|| failure!("There is no primary camera. Add one from the Create menu."))
}
