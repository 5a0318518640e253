//! One frame of a Scene panel, and who has the pointer in it: the camera, a handle or the selection.

use crate::navigation::{self, Navigation};
use crate::{Pane, Panes, Preferences, axis_widget, context_menu, debug_lines, floors};
use crate::{picture, quarter_turns, selecting, toolbar, tools};
use mortise_sdk::Changes;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::services::{Icon, Shot};
use mortise_sdk::spatial::{Pointer, View};
use mortise_sdk::ui::{Buttons, Input};

/// What the button that is down is doing.
#[derive(Default)]
pub enum Gesture {
    #[default]
    None,
    Camera(Navigation),
    /// A tool or overlay has claimed the pointer.
    Handle(Pointer),
    /// A click or a box, from this corner.
    Select(Vec2),
}

#[panel("Scene", icon = icons::VIEW_IN_AR, dock = Dock::Center, multiple, full_bleed, min_width = 260.0)]
fn scene(ui: &mut Ui, instance: u32, panes: &mut Panes, preferences: &Preferences) -> Result<()> {
    let input = ui.input();
    // Whole pixels, so that the picture is sharp and picking is exact.
    let snap = |point: Vec2| (point * input.pixels_per_point).round() / input.pixels_per_point;
    let rect = Rect { min: snap(ui.available().min), max: snap(ui.available().max) };
    if rect.size().min_element() < 1.0 {
        return Ok(());
    }
    let surface = Surface::new(ui, rect);
    if surface.clicks.contains_pointer() || !panes.panes.contains_key(&panes.current) {
        panes.current = instance;
    }
    let is_current = panes.current == instance;
    let turns = if is_current { std::mem::take(&mut panes.waiting_turns) + quarter_turns::during_drag(ui) } else { 0 };
    let grid_height = panes.grid_height;
    let pane = panes.panes.entry(instance).or_default();
    pane.rect = rect;
    navigate(ui, pane, &surface, preferences);

    let view = View { pixels_per_point: input.pixels_per_point, ..pane.camera.view(rect, preferences) };
    let (mut shot, canvas) = (picture::shot(ui.scene(), view, pane, grid_height), format!("viewport.{instance}"));
    let (mut drawn, mut edits) = (picture::paint(ui, &canvas, &shot), Changes::default());
    edits.skip(shot.scene);

    let pointer = pointer(ui, &pane.gesture, &surface);
    let toolbar_room = Rect { min: rect.min + 6.0, max: rect.max - vec2(axis_widget::SIZE + 6.0, 0.0) };
    let mut viewport =
        Viewport { scene: shot.scene, view, pointer, toolbar_room, grid_height, turns, ..Viewport::default() };
    debug_lines::paint(ui, &viewport)?;
    let icons = tools::run(ui, &mut viewport, !pane.hide_overlays)?;
    finish_gesture(ui, &mut pane.gesture, viewport.pointer, &shot, &icons)?;
    show_menu(ui, pane, &surface, &viewport, &icons)?;
    toolbar::view_controls(ui, &mut viewport, pane)?;
    floors::show_height(ui, &mut viewport)?;
    axis_widget::show(ui, &view, &mut pane.camera);

    // The texture is sampled only when the frame ends, so it can still take in this frame's edits.
    pane.ghosts = viewport.ghosts;
    if drawn.is_some() && (edits.any(shot.scene) || shot.ghosts != pane.ghosts) {
        shot.ghosts.clone_from(&pane.ghosts);
        drawn = picture::draw(&canvas, &shot).ok();
    }
    if let Some(picture) = drawn.filter(|_| pane.statistics) {
        picture::statistics(ui, &shot, &picture);
    }
    Ok(())
}

/// The picture as a widget. A button on top of it takes a press's click but leaves it the drag, so
/// the two are sensed apart, and the click says whose the press is.
struct Surface {
    drags: Response,
    clicks: Response,
}

impl Surface {
    fn new(ui: &mut Ui, rect: Rect) -> Self {
        let drags = ui.interact("Scene drag area", "drags", rect, Sense::DRAG);
        Self { drags, clicks: ui.interact("Scene view", "clicks", rect, Sense::CLICK) }
    }

    /// Whether this button went down on it in this frame. In a slow frame the button may be up
    /// again already, or the pointer too far away for a click.
    fn pressed(&self, input: &Input, button: Buttons) -> bool {
        let swept = self.drags.held() && input.pointer.distance(input.press_origin) > 4.0;
        input.pressed.has(button) && (self.clicks.held() || self.clicks.clicked() || swept)
    }
}

fn navigate(ui: &mut Ui, pane: &mut Pane, surface: &Surface, preferences: &Preferences) {
    let input = ui.input();
    if matches!(pane.gesture, Gesture::None) {
        let button = [Buttons::MIDDLE, Buttons::SECONDARY].into_iter().find(|button| surface.pressed(&input, *button));
        if let Some(button) = button {
            pane.gesture = Gesture::Camera(Navigation::begin(button, &input));
        } else if surface.clicks.hovered() {
            navigation::zoom(&input, &mut pane.camera, pane.rect, preferences);
        }
    }
    if let Gesture::Camera(navigation) = &mut pane.gesture
        && !navigation.follow(ui, &mut pane.camera, pane.rect, preferences)
    {
        pane.gesture = Gesture::None;
    }
}

/// A right click opens a menu, unless it was meant for a tool or for the camera.
fn show_menu(ui: &Ui, pane: &mut Pane, surface: &Surface, viewport: &Viewport, icons: &[Icon]) -> Result<()> {
    if surface.clicks.secondary_clicked() {
        if pane.skips_menu {
            return Ok(());
        }
        pane.under_pointer = context_menu::under(viewport.scene, &viewport.view, icons, ui.input().pointer)?;
    }
    pane.skips_menu = match &pane.gesture {
        Gesture::Camera(navigation) => pane.skips_menu || navigation.is_flying(),
        _ => surface.clicks.hovered() && !viewport.pointer.free,
    };
    surface.clicks.context_menu(|ui| context_menu::show(ui, &pane.under_pointer)).unwrap_or(Ok(()))
}

/// The pointer as tools and overlays get it.
fn pointer(ui: &Ui, gesture: &Gesture, surface: &Surface) -> Pointer {
    let input = ui.input();
    let (position, released) = (input.pointer, !input.down.has(Buttons::PRIMARY));
    let idle = Pointer { position, origin: position, ..Pointer::default() };
    match gesture {
        Gesture::Handle(held) => {
            // After Escape the button counts as up, though it was never released.
            let cancelled = released && !input.released.has(Buttons::PRIMARY);
            Pointer { position, pressed: false, released, cancelled, ..*held }
        }
        Gesture::None if surface.pressed(&input, Buttons::PRIMARY) => {
            Pointer { origin: input.press_origin, free: true, pressed: true, released, ..idle }
        }
        Gesture::None => Pointer { free: surface.clicks.hovered() && input.down == Buttons::default(), ..idle },
        Gesture::Camera(_) | Gesture::Select(_) => idle,
    }
}

/// Gives the camera or the selection a press that no handle wanted, and ends gestures that are over.
fn finish_gesture(ui: &mut Ui, gesture: &mut Gesture, pointer: Pointer, shot: &Shot, icons: &[Icon]) -> Result<()> {
    let input = ui.input();
    if pointer.holder != 0 && !pointer.released {
        *gesture = Gesture::Handle(pointer);
    } else if matches!(gesture, Gesture::Handle(_)) {
        *gesture = Gesture::None;
        ui.repaint_after(0.0);
    } else if pointer.pressed && pointer.free {
        let orbit = Gesture::Camera(Navigation::begin(Buttons::PRIMARY, &input));
        *gesture = if input.alt { orbit } else { Gesture::Select(pointer.origin) };
    }
    let Gesture::Select(corner) = *gesture else { return Ok(()) };
    if input.down.has(Buttons::PRIMARY) {
        selecting::paint_box(ui, corner);
        return Ok(());
    }
    *gesture = Gesture::None;
    if input.released.has(Buttons::PRIMARY) { selecting::select(ui, corner, shot, icons) } else { Ok(()) }
}
