//! Gives egui its input in an order that it can follow at any frame rate.
//!
//! egui takes all of a frame's events as happening at once. After a slow frame, typed digits and the Tab after them would
//! then reach the same field, and a press would land where its drag ended. So events wait in a queue, and a frame takes
//! only those that belong together. The queues also carry a drag from one of the editor's windows into another.

use egui::{Context, Event, Key, Pos2, RawInput, Ui, ViewportId, ViewportInfo};
use std::collections::{HashMap, HashSet, VecDeque};

/// A click or a key can open a field, which takes this many frames to get the keyboard. Text waits for that.
const FRAMES_TO_FOCUS: u8 = 2;

/// Where a window's pointer is said to be while its drag is over another window.
const ELSEWHERE: Pos2 = Pos2::new(-1e4, -1e4);

#[derive(Default)]
pub struct InputQueues {
    queues: HashMap<ViewportId, Queue>,
    /// Whether the user is dragging something that another panel could take.
    pub is_carrying: bool,
}

#[derive(Default)]
struct Queue {
    /// Each event, with the time at which it arrived.
    waiting: VecDeque<(Option<f64>, Event)>,
    keys_down: HashSet<Key>,
    is_typing: bool,
    /// How many more frames text has to wait.
    pause: u8,
    /// The time that the last frame was given.
    time: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Move,
    Press,
    Release,
    /// It changes the text in a field.
    Typing,
    /// A letter that no field is there to take. It may be a shortcut.
    Letter,
    /// Any other key that does something.
    Command,
    Other,
}

impl Queue {
    fn kind(&self, event: &Event) -> Kind {
        match event {
            Event::PointerMoved(_) => Kind::Move,
            Event::PointerButton { pressed: true, .. } => Kind::Press,
            Event::PointerButton { .. } => Kind::Release,
            Event::Text(_) => Kind::Typing,
            Event::Copy | Event::Cut | Event::Paste(_) => Kind::Command,
            // A held key repeats faster than slow frames come.
            Event::Key { key, pressed: true, .. } if self.keys_down.contains(key) => Kind::Other,
            Event::Key { key: Key::Tab | Key::Enter | Key::Escape, pressed: true, .. } => Kind::Command,
            Event::Key { pressed: true, modifiers, .. } if modifiers.command => Kind::Command,
            Event::Key { pressed: true, .. } if self.is_typing => Kind::Typing,
            Event::Key { key, pressed: true, .. } if key.symbol_or_name().chars().count() == 1 => Kind::Letter,
            Event::Key { pressed: true, .. } => Kind::Command,
            _ => Kind::Other,
        }
    }

    fn take_one(&mut self) -> Option<Event> {
        let (_, event) = self.waiting.pop_front()?;
        match event {
            Event::Key { key, pressed: true, .. } => _ = self.keys_down.insert(key),
            Event::Key { key, .. } => _ = self.keys_down.remove(&key),
            Event::WindowFocused(false) => self.keys_down.clear(),
            _ => {}
        }
        Some(event)
    }

    /// Takes the events of one frame.
    fn take_frame(&mut self) -> Vec<Event> {
        let (mut events, mut has_moved, mut has_typed) = (Vec::new(), false, false);
        let is_paused = self.pause > 0 && !self.waiting.is_empty();
        self.pause = self.pause.saturating_sub(1);
        while let Some(kind) = self.waiting.front().map(|(_, event)| self.kind(event)) {
            let must_wait = match kind {
                Kind::Typing | Kind::Letter => is_paused,
                Kind::Press | Kind::Command => has_typed,
                Kind::Release => has_typed || has_moved,
                Kind::Move | Kind::Other => false,
            };
            if must_wait {
                break;
            }
            events.extend(self.take_one());
            match kind {
                Kind::Move => has_moved = true,
                Kind::Typing => has_typed = true,
                Kind::Other => {}
                Kind::Press => break,
                Kind::Letter => {
                    if matches!(self.waiting.front(), Some((_, Event::Text(_)))) {
                        events.extend(self.take_one());
                    }
                    break;
                }
                Kind::Release | Kind::Command => {
                    self.pause = FRAMES_TO_FOCUS;
                    break;
                }
            }
        }
        events
    }
}

/// The area of a window on the desktop in pixels, and its pixels per point.
fn area(window: &ViewportInfo, zoom: f32) -> Option<(egui::Rect, f32)> {
    let scale = window.native_pixels_per_point.unwrap_or(1.0) * zoom;
    Some((window.inner_rect.filter(|_| window.minimized != Some(true))? * scale, scale))
}

/// The other window that a point of this one lies in, and the point there. The main window counts as the lowest.
fn in_other_window(input: &RawInput, zoom: f32, point: Pos2) -> Option<(ViewportId, Pos2)> {
    let (own, scale) = area(input.viewport(), zoom)?;
    let pixel = own.min + point.to_vec2() * scale;
    let windows = input.viewports.iter().filter_map(|(id, window)| Some((*id, area(window, zoom)?)));
    let (id, (rect, scale)) = windows
        .filter(|(_, (rect, _))| rect.contains(pixel))
        .max_by_key(|(id, _)| (*id != ViewportId::ROOT, *id == input.viewport_id))?;
    (id != input.viewport_id).then(|| (id, ((pixel - rect.min) / scale).to_pos2()))
}

impl InputQueues {
    /// The system sends all of a drag to the window in which it began. This passes it on to the one under the pointer.
    fn forward_drag(&mut self, context: &Context, input: &mut RawInput) {
        for mut event in std::mem::take(&mut input.events) {
            let mut forwarded = event.clone();
            if let (Some(point), Some(there)) = (position(&mut event), position(&mut forwarded)) {
                let target = in_other_window(input, context.zoom_factor(), *point);
                for (id, queue) in self.queues.iter_mut().filter(|(id, _)| **id != input.viewport_id) {
                    if target.is_none_or(|(target, _)| target != *id) {
                        queue.waiting.push_back((None, Event::PointerGone));
                    }
                }
                if let Some((target, inside)) = target {
                    (*point, *there) = (ELSEWHERE, inside);
                    self.queues.entry(target).or_default().waiting.push_back((None, forwarded));
                }
            }
            input.events.push(event);
        }
    }

    /// Whether any window has input that it has not been given yet.
    pub fn has_waiting(&self) -> bool {
        self.queues.values().any(|queue| !queue.waiting.is_empty())
    }
}

fn position(event: &mut Event) -> Option<&mut Pos2> {
    match event {
        Event::PointerMoved(pos) | Event::PointerButton { pos, pressed: false, .. } => Some(pos),
        _ => None,
    }
}

impl egui::Plugin for InputQueues {
    fn debug_name(&self) -> &'static str {
        "input queues"
    }

    fn input_hook(&mut self, context: &Context, input: &mut RawInput) {
        self.queues.retain(|id, _| input.viewports.contains_key(id));
        if self.is_carrying && input.viewports.len() > 1 {
            self.forward_drag(context, input);
        }
        let queue = self.queues.entry(input.viewport_id).or_default();
        let oldest = queue.waiting.front().and_then(|(time, _)| *time);
        queue.waiting.extend(input.events.drain(..).map(|event| (input.time, event)));
        input.events = queue.take_frame();
        // The clock waits with the events, so that a double click stays one.
        if let Some(now) = &mut input.time {
            *now = oldest.map_or(*now, |arrival| arrival.max(queue.time + 1e-3).min(*now));
            queue.time = *now;
        }
    }

    fn on_end_pass(&mut self, ui: &mut Ui) {
        self.queues.entry(ui.ctx().viewport_id()).or_default().is_typing = ui.ctx().text_edit_focused();
        if self.has_waiting() {
            ui.ctx().request_repaint_of(ViewportId::ROOT);
        }
    }
}
