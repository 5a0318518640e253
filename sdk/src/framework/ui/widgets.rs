//! Widgets, such as buttons and fields. Each has a label, which is the name by which screen readers and tests find it.

use super::{Rect, Response, Role, Ui, id};
use crate::builder_methods;
use crate::framework::runtime::host::host;
use mortise_plugin_api::Sink;
use mortise_plugin_api::widgets::{Look, NumberStyle, TextStyle};
use mortise_value::Color;
use mortise_value::glam::Vec2;
use std::hash::Hash;
use std::ops::RangeInclusive;

pub use mortise_plugin_api::widgets::Sense;

/// Text with a style. Any string converts to it.
#[derive(Clone, Debug, Default)]
pub struct Text {
    pub(super) text: String,
    pub(super) style: TextStyle,
}

impl Text {
    /// Creates text in the theme's style.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), style: TextStyle::default() }
    }

    builder_methods! {
        /// Makes the text bold.
        bold() => |this| this.style.look = this.style.look | Look::BOLD;
        /// Uses the fixed-width font.
        monospace() => |this| this.style.look = this.style.look | Look::MONOSPACE;
        /// Breaks the text into lines, instead of cutting it short.
        wrap() => |this| this.style.look = this.style.look | Look::WRAP;
        /// Sets the font size, in points.
        size(size: f32) => |this| this.style.size = size;
        /// Sets the colour. You can pass a [`Role`] to use one of the theme's colours.
        color(color: impl Into<Color>) => |this| this.style.color = color.into().into();
        /// Uses the theme's dimmer colour for secondary text.
        weak() => |this| this.style.color = Role::WeakText.color().into();
    }
}

impl<T: Into<String>> From<T> for Text {
    fn from(text: T) -> Self {
        Self::new(text)
    }
}

/// A button, for [`Ui::button`]. Any string converts to it.
#[derive(Clone, Debug, Default)]
pub struct Button {
    text: Text,
    label: String,
    hint: String,
    size: Vec2,
}

impl Button {
    /// Creates a button that shows this text. Its label is that text without any icons.
    pub fn new(text: impl Into<Text>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// Creates a flat, square button that shows an icon. Its label is also its tooltip.
    pub fn icon(icon: &str, label: &str) -> Self {
        Self::new(Text::new(icon).size(16.0)).label(label).flat().size(Vec2::splat(22.0))
    }

    builder_methods! {
        /// Sets the button's accessible name and tooltip. Use this when its text is not a good name.
        label(label: &str) => |this| this.label = label.into();
        /// Shows dim text at the button's right end, such as a shortcut.
        hint(hint: &str) => |this| this.hint = hint.into();
        /// Sets the button's minimum size.
        size(size: Vec2) => |this| this.size = size;
        /// Hides the button's background until it is hovered.
        flat() => |this| this.text.style.look = this.text.style.look | Look::FLAT;
        /// Highlights the button, to show that it is the current choice.
        selected(selected: bool) => |this| this.text.style.look = this.text.style.look.with(Look::SELECTED, selected);
    }
}

impl<T: Into<String>> From<T> for Button {
    fn from(text: T) -> Self {
        Self::new(Text::new(text))
    }
}

/// A number field, for [`Ui::number`]. A string converts to a field with that label.
#[derive(Clone, Debug)]
pub struct Number {
    label: String,
    range: RangeInclusive<f64>,
    step: f64,
    unit: String,
    width: f32,
    look: Look,
}

impl Number {
    /// Creates a field with this label. The label is not shown.
    pub fn new(label: impl Into<String>) -> Self {
        Self {
            label: label.into(),
            range: f64::MIN..=f64::MAX,
            step: 0.02,
            unit: String::new(),
            width: 0.0,
            look: Look(0),
        }
    }

    builder_methods! {
        /// Limits the values that can be entered.
        range(range: RangeInclusive<f64>) => |this| this.range = range;
        /// Sets how much the value changes for each point that the pointer is dragged.
        step(step: f64) => |this| this.step = step;
        /// Shows a unit after the number.
        unit(unit: &str) => |this| this.unit = unit.into();
        /// Sets the field's exact width.
        width(width: f32) => |this| this.width = width;
        /// Accepts only whole numbers.
        integer() => |this| this.look = this.look | Look::INTEGER;
        /// Shows where the value lies in its range. A drag across the field then covers that range.
        slider() => |this| this.look = this.look | Look::SLIDER;
        /// Shows a dash, to say that the things being edited have different values. Any value that the user enters then
        /// counts as a change.
        mixed(mixed: bool) => |this| this.look = this.look.with(Look::MIXED, mixed);
    }
}

impl<T: Into<String>> From<T> for Number {
    fn from(label: T) -> Self {
        Self::new(label)
    }
}

/// A text field, for [`Ui::text_edit`]. A string converts to a field with that label.
#[derive(Clone, Debug, Default)]
pub struct TextEdit {
    label: String,
    hint: String,
    width: f32,
    look: Look,
}

impl TextEdit {
    /// Creates a field with this label. The label is not shown. The field fills the remaining width.
    pub fn new(label: impl Into<String>) -> Self {
        Self { label: label.into(), ..Self::default() }
    }

    builder_methods! {
        /// Sets the text that is shown while the field is empty.
        hint(hint: &str) => |this| this.hint = hint.into();
        /// Sets the field's exact width.
        width(width: f32) => |this| this.width = width;
        /// Lets the text have several lines.
        multiline() => |this| this.look = this.look | Look::MULTILINE;
        /// Uses the fixed-width font.
        monospace() => |this| this.look = this.look | Look::MONOSPACE;
        /// Shows a dash, to say that the things being edited have different values.
        mixed(mixed: bool) => |this| this.look = this.look.with(Look::MIXED, mixed);
    }
}

impl<T: Into<String>> From<T> for TextEdit {
    fn from(label: T) -> Self {
        Self::new(label)
    }
}

impl Ui {
    /// Shows text.
    pub fn label(&mut self, text: impl Into<Text>) -> Response {
        let Text { text, style } = text.into();
        Response(host().widgets.label()(text.as_str().into(), style))
    }

    /// Draws a button.
    pub fn button(&mut self, button: impl Into<Button>) -> Response {
        let Button { text, label, hint, size } = button.into();
        let [name, shown, hint] = [&label, &text.text, &hint].map(|text| text.as_str().into());
        Response(host().widgets.button()(name, shown, hint, text.style, &size.into())).tooltip(&label)
    }

    /// Draws a check box, followed by its label.
    pub fn checkbox(&mut self, label: &str, value: &mut bool) -> Response {
        Response(host().widgets.checkbox()(label.into(), label.into(), value, Look::default()))
    }

    /// Draws a check box without showing its label. If `mixed` is true, it shows a dash.
    pub fn bare_checkbox(&mut self, label: &str, value: &mut bool, mixed: bool) -> Response {
        Response(host().widgets.checkbox()(label.into(), "".into(), value, Look::default().with(Look::MIXED, mixed)))
    }

    /// Draws a text field. `text` is updated at each key press.
    pub fn text_edit(&mut self, field: impl Into<TextEdit>, text: &mut String) -> Response {
        let (TextEdit { label, hint, width, look }, mut typed) = (field.into(), Vec::new());
        let [label, shown, hint] = [&label, text, &hint].map(|text| text.as_str().into());
        let mut receive = |piece: &[u8]| typed.extend_from_slice(piece);
        let response = Response(host().widgets.text()(label, shown, hint, look, width, Sink::new(&mut receive)));
        if response.changed() {
            *text = String::from_utf8_lossy(&typed).into_owned();
        }
        response
    }

    /// Draws a number field. The user can drag it, or type a number or arithmetic, also with a decimal comma.
    pub fn number(&mut self, field: impl Into<Number>, value: &mut f32) -> Response {
        let (mut field, mut wide) = (field.into(), f64::from(*value));
        field.range = field.range.start().max(f32::MIN.into())..=field.range.end().min(f32::MAX.into());
        let response = self.number_f64(field, &mut wide);
        *value = wide as f32;
        response
    }

    /// Like [`Ui::number`], for an `f64`.
    pub fn number_f64(&mut self, field: impl Into<Number>, value: &mut f64) -> Response {
        let Number { label, range, step, unit, width, look } = field.into();
        let style =
            NumberStyle { min: *range.start(), max: *range.end(), step, unit: unit.as_str().into(), width, look };
        Response(host().widgets.number()(label.as_str().into(), value, style))
    }

    /// Draws a swatch that fills the remaining width and opens a colour picker. If `mixed` is true, it shows a dash.
    pub fn color_edit(&mut self, label: &str, color: &mut Color, mixed: bool) -> Response {
        let mut channels = (*color).into();
        let response =
            host().widgets.color()(label.into(), &mut channels, Look::default().with(Look::MIXED, mixed), 0.0);
        *color = channels.into();
        Response(response)
    }

    /// Draws a dividing line.
    pub fn separator(&mut self) {
        host().widgets.separator()();
    }

    /// Reserves space for something that you paint yourself.
    pub fn allocate(&mut self, label: &str, size: Vec2, sense: Sense) -> Response {
        Response(host().widgets.allocate()(label.into(), &size.into(), sense))
    }

    /// Makes `rect` respond to input, on top of earlier widgets. It takes no space in the layout. `key` identifies the
    /// area.
    pub fn interact(&mut self, label: &str, key: impl Hash, rect: Rect, sense: Sense) -> Response {
        Response(host().widgets.interact()(label.into(), id(key), rect.raw(), sense))
    }
}
