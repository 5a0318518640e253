//! What the scene's own cameras see: the Game panel, which also takes the player's input, and a
//! preview of the selected camera.

use crate::scene::Fixture;
use crate::{Renderer, picture};
use mortise_sdk::gpu::Handle;
use mortise_sdk::play::services::{DEVICES, Devices};
use mortise_sdk::play::{KEYS, MOUSE_BUTTONS};
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::{Camera, View};
use mortise_sdk::ui::Buttons;

#[panel("Game", icon = icons::VIDEOCAM, dock = Dock::Center, closed, full_bleed, min_width = 200.0)]
fn game(ui: &mut Ui, renderer: &mut Renderer, attention: &mut Attention) -> Result<()> {
    let room = ui.available();
    let shown = show(ui, renderer, room).unwrap_or(room);
    if ui.scene().original().is_none() || !ui.editor().provides(DEVICES) {
        return Ok(());
    }
    if attention.follow(ui, room) {
        return ui.editor().call(DEVICES, (devices(ui, shown),));
    }
    let pill = Rect::centered(vec2(room.center().x, room.max.y - 26.0), vec2(210.0, 26.0));
    ui.paint_rect(pill, 13.0, Role::Panel.color().with_alpha(0.85), Stroke::NONE);
    ui.paint_text(pill, Vec2::splat(0.5), "Click here to control the game");
    Ok(())
}

/// Whether the player's keys are meant for the game.
#[derive(State, Default)]
struct Attention {
    /// The playing copy that was last shown.
    scene: Scene,
    /// It was drawn at this time of the window's.
    seen: f64,
    held: bool,
}

impl Attention {
    /// A new game has the keys from its start, and keeps them until a click lands elsewhere.
    fn follow(&mut self, ui: &Ui, room: Rect) -> bool {
        let input = ui.input();
        if std::mem::replace(&mut self.scene, ui.scene()) != self.scene {
            self.held = true;
        } else if input.pressed != Buttons::default() && input.time > self.seen {
            self.held = room.contains(input.pointer) && input.panel_focused;
        }
        self.seen = input.time;
        (self.held || input.panel_focused) && !input.typing
    }
}

fn devices(ui: &Ui, picture: Rect) -> Devices {
    let input = ui.input();
    let buttons = |buttons: Buttons| {
        let all = MOUSE_BUTTONS.into_iter().zip([Buttons::PRIMARY, Buttons::SECONDARY, Buttons::MIDDLE]);
        all.filter(move |(_, button)| buttons.has(*button) && picture.contains(input.press_origin))
            .map(|(name, _)| name)
    };
    let keys = |test: fn(&Ui, &str) -> bool| KEYS.iter().copied().filter(move |key| test(ui, key));
    let modifiers = [("Shift", input.shift), ("Ctrl", input.ctrl), ("Alt", input.alt)];
    let modifiers = modifiers.into_iter().filter(|(_, down)| *down).map(|(name, _)| name);
    let place = ((input.pointer - picture.min) / picture.size().max(Vec2::ONE)).clamp(Vec2::ZERO, Vec2::ONE);
    Devices {
        down: keys(Ui::key_down).chain(modifiers).chain(buttons(input.down)).map(String::from).collect(),
        struck: keys(Ui::key_pressed).chain(buttons(input.pressed)).map(String::from).collect(),
        pointer: vec2(place.x, 1.0 - place.y),
        scroll: if picture.contains(input.pointer) { input.scroll.y } else { 0.0 },
    }
}

/// Draws the primary camera's picture, and gives where that is.
fn show(ui: &mut Ui, renderer: &mut Renderer, room: Rect) -> Option<Rect> {
    let pixels_per_point = ui.input().pixels_per_point;
    let Some(camera) = renderer.stages.current(&ui.editor(), ui.scene()).primary_camera() else {
        ui.hint(icons::VIDEOCAM, "There is no primary camera. Add one from the Create menu.");
        return None;
    };
    if room.size().min_element() < 1.0 {
        return None;
    }
    // Whole pixels, so that the picture is sharp.
    let snap = |point: Vec2| (point * pixels_per_point).round() / pixels_per_point;
    let size = snap(picture::fitted(&camera.value, room.size()));
    let rect = Rect::new(snap(room.center() - size / 2.0), size);
    match draw(ui.editor(), renderer, "game", ui.scene(), &camera, size, pixels_per_point) {
        Ok(texture) => {
            ui.paint_rect(room, 0.0, picture::BARS, Stroke::NONE);
            ui.paint_texture(texture, rect);
            ui.interact("Game view", "picture", rect, Sense::CLICK);
        }
        Err(error) => ui.hint(icons::VIDEOCAM, &error.to_string()),
    }
    Some(rect)
}

pub fn camera_preview(ui: &mut Ui, viewport: &mut Viewport, renderer: &mut Renderer) -> Result<()> {
    /// The preview is a small copy of a picture this large, so what is on the screen keeps its proportions.
    const WHOLE: Vec2 = vec2(1280.0, 720.0);
    const SCALE: f32 = 0.175;
    const TITLE: f32 = 22.0;
    let (scene, room) = (viewport.scene, viewport.view.rect);
    let cameras = &renderer.stages.current(&ui.editor(), scene).cameras;
    let mut selected = cameras.iter().filter(|(id, camera)| camera.marks.selected && scene.entity(**id).is_selected());
    let Some((&id, &camera)) = selected.next().filter(|_| room.size().cmpge(WHOLE * SCALE * 1.5).all()) else {
        return Ok(());
    };
    let size = picture::fitted(&camera.value, WHOLE);
    let texture = draw(ui.editor(), renderer, "preview", scene, &camera, size, viewport.view.pixels_per_point * SCALE)?;
    let frame = Rect::new(room.max - WHOLE * SCALE - 9.0, WHOLE * SCALE);
    let card = Rect { min: frame.min - vec2(3.0, TITLE), max: frame.max + 3.0 };
    ui.paint_rect(card, 4.0, Role::Panel.color().with_alpha(0.92), Stroke::NONE);
    let title = Rect::new(card.min + vec2(8.0, 0.0), vec2(frame.width() - 10.0, TITLE));
    ui.paint_text(title, vec2(0.0, 0.5), scene.entity(id).name());
    ui.paint_rect(frame, 0.0, picture::BARS, Stroke::NONE);
    ui.paint_texture(texture, Rect::centered(frame.center(), size * SCALE));
    ui.interact("Camera preview", "preview", frame, Sense::CLICK);
    Ok(())
}

fn draw(
    editor: Editor,
    renderer: &mut Renderer,
    canvas: &str,
    scene: Scene,
    camera: &Fixture<Camera>,
    size: Vec2,
    pixels_per_point: f32,
) -> Result<Handle> {
    let (painter, stage) = renderer.prepare(&editor, scene)?;
    let view = View { pixels_per_point, ..picture::through(camera, size) };
    Ok(Handle(painter.draw_canvas(canvas.into(), stage, &picture::shot(stage, view))?.texture))
}
