//! The UI tables: plugins describe widgets, and these draw them with egui.
//!
//! They work on the innermost open container of the [`Canvas`] that the window is drawing on.

pub mod captured_pointer;
mod colors;
pub mod input;
pub mod layout;
mod numbers;
pub mod paint;
mod popups;
mod rows;
pub mod widgets;

use egui::{Color32, Id, Ui};
use mortise_core::Editor;
use mortise_core::tables::attempt;
use mortise_plugin_api::layout::{Interaction, Rect, Response, Rgba};
use mortise_value::failure;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::ptr::NonNull;
use std::rc::Rc;

/// The name of the font family that has the bold face.
pub const BOLD: &str = "bold";

/// The height of a control.
pub const ROW: f32 = 22.0;

/// What the window and the UI tables share.
#[derive(Default)]
pub struct Canvas {
    /// The theme's colours, by name.
    pub colors: RefCell<BTreeMap<String, Color32>>,
    /// The gesture of the pointer button that is down, or has just come up.
    pub pointer_gesture: Cell<Option<u64>>,
    /// The gesture of the field that has the keyboard, or had it last.
    pub typing_gesture: Cell<u64>,
    /// The gesture of the colour picker that was drawn in this frame.
    pub picker_gesture: Cell<Option<u64>>,
    /// A text field had the keyboard as this frame began.
    pub typing: Cell<bool>,
    pub panel_focused: Cell<bool>,
    /// A plugin is reading a shortcut, so the next frame must not act on one.
    pub capturing: Cell<bool>,
    /// The key combinations that the focused panel has asked to take. No shortcut gets them in the next frame.
    pub claimed_keys: RefCell<Vec<input::Claim>>,
    /// Counts the popups that are drawn, so that each can tell whether another is open inside it.
    popups_shown: Cell<u64>,
    /// The open containers, innermost last.
    containers: RefCell<Vec<NonNull<Ui>>>,
    /// This pass's widgets. A handle is an index above `first_widget`.
    widgets: RefCell<Vec<egui::Response>>,
    first_widget: Cell<u64>,
}

thread_local!(static CANVAS: RefCell<Option<Rc<Canvas>>> = const { RefCell::new(None) });

impl Canvas {
    pub fn color(&self, name: &str) -> Color32 {
        self.colors.borrow().get(name).copied().unwrap_or(Color32::MAGENTA)
    }

    /// Revokes the handles of the pass before.
    pub fn begin_pass(&self) {
        self.first_widget.set(self.first_widget.get() + self.widgets.take().len() as u64);
    }

    /// Lets the plugins that `work` calls draw into `ui`.
    pub fn lend<T>(self: &Rc<Self>, ui: &mut Ui, work: impl FnOnce() -> T) -> T {
        let outer = CANVAS.replace(Some(self.clone()));
        self.containers.borrow_mut().push(NonNull::from(ui));
        let outcome = work();
        self.containers.borrow_mut().pop();
        CANVAS.set(outer);
        outcome
    }

    fn widget(&self, handle: u64) -> Option<egui::Response> {
        self.widgets.borrow().get(handle.checked_sub(self.first_widget.get() + 1)? as usize).cloned()
    }

    fn respond(&self, response: egui::Response) -> Response {
        if let Some(window_from_layer) = response.ctx.layer_transform_to_global(response.layer_id) {
            // egui tells screen readers and tests where the widget is in its layer, and they need the window.
            let egui::Rect { min, max } = window_from_layer * response.rect;
            let bounds = egui::accesskit::Rect::new(min.x.into(), min.y.into(), max.x.into(), max.y.into());
            response.ctx.accesskit_node_builder(response.id, |node| node.set_bounds(bounds));
        }
        let interaction = Interaction::default()
            .with(Interaction::HOVERED, response.hovered())
            .with(Interaction::CONTAINS_POINTER, response.contains_pointer())
            .with(Interaction::CLICKED, response.clicked())
            .with(Interaction::DOUBLE_CLICKED, response.double_clicked())
            .with(Interaction::SECONDARY_CLICKED, response.secondary_clicked())
            .with(Interaction::DRAG_STARTED, response.drag_started())
            .with(Interaction::DRAGGED, response.dragged())
            .with(Interaction::DRAG_STOPPED, response.drag_stopped())
            .with(Interaction::HELD, response.is_pointer_button_down_on())
            .with(Interaction::CHANGED, response.changed())
            .with(Interaction::FOCUSED, response.ctx.memory(|memory| memory.has_focus(response.id)))
            .with(Interaction::LOST_FOCUS, response.lost_focus());
        let (rect, mut widgets) = (to_rect(response.rect), self.widgets.borrow_mut());
        widgets.push(response);
        Response { widget: self.first_widget.get() + widgets.len() as u64, rect, interaction }
    }
}

/// Where a UI table's function draws.
struct Place<'a> {
    ui: &'a mut Ui,
    canvas: &'a Rc<Canvas>,
    editor: &'a Editor,
}

/// Runs a UI table's function, or gives zeroes if nothing is being drawn.
fn draw<T: Default>(work: impl FnOnce(Place<'_>) -> T) -> T {
    let drawn = attempt(|editor| {
        let canvas = CANVAS.with_borrow(Clone::clone);
        let innermost = canvas.as_ref().and_then(|canvas| Some((canvas, *canvas.containers.borrow().last()?)));
        let (canvas, mut ui) = innermost.ok_or_else(|| failure!("the editor is not drawing"))?;
        // SAFETY: `lend` holds the exclusive borrow for as long as the pointer is on the stack, and
        // no function that has it calls a plugin without first lending a container inside it.
        Ok(work(Place { ui: unsafe { ui.as_mut() }, canvas, editor }))
    });
    drawn.unwrap_or_default()
}

/// [`draw`] for a function that adds a widget.
fn widget(work: impl FnOnce(&mut Place<'_>) -> egui::Response) -> Response {
    draw(|mut place| {
        let response = work(&mut place);
        place.canvas.respond(response)
    })
}

/// A length that egui can lay out with; it panics on others.
fn finite(length: f32) -> f32 {
    if length.is_nan() { 0.0 } else { length.clamp(-1e9, 1e9) }
}

fn size([width, height]: [f32; 2]) -> egui::Vec2 {
    egui::vec2(finite(width), finite(height)).max(egui::Vec2::ZERO)
}

fn position([x, y]: [f32; 2]) -> egui::Pos2 {
    egui::pos2(finite(x), finite(y))
}

fn rect(rect: Rect) -> egui::Rect {
    egui::Rect::from_min_max(position(rect.min), position(rect.max).max(position(rect.min)))
}

fn to_rect(rect: egui::Rect) -> Rect {
    Rect { min: rect.min.into(), max: rect.max.into() }
}

fn color(color: Rgba) -> Color32 {
    let [r, g, b, a] = color.map(|channel| (channel * 255.0).round() as u8);
    Color32::from_rgba_unmultiplied(r, g, b, a)
}

/// A widget's id, which stays the same wherever it is placed in its scope.
fn scoped_id(ui: &Ui, key: impl std::hash::Hash + std::fmt::Debug) -> Id {
    ui.scope_id().with(key)
}

fn is_icon(letter: char) -> bool {
    ('\u{e000}'..='\u{f8ff}').contains(&letter)
}

/// Text without its icons, which is what a screen reader should say.
pub fn spoken(text: &str) -> String {
    text.replace(is_icon, "").trim().to_owned()
}
