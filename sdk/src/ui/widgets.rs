//! Widgets. Each has a label, by which screen readers and tests find it.

use super::{Rect, Response, Role, Ui, id};
use crate::Color;
use crate::declare::options;
use crate::glam::Vec2;
use crate::runtime::host::host;
use mortise_plugin_api::Sink;
use mortise_plugin_api::widgets::{Look, NumberStyle, TextStyle};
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
    /// Text in the theme's style.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), style: TextStyle::default() }
    }

    options! {
        /// In the bold face.
        bold() => |this| this.style.look = this.style.look | Look::BOLD;
        /// In the fixed-width face.
        monospace() => |this| this.style.look = this.style.look | Look::MONOSPACE;
        /// Broken into lines instead of being cut short.
        wrap() => |this| this.style.look = this.style.look | Look::WRAP;
        /// Of this size in points.
        size(size: f32) => |this| this.style.size = size;
        /// In this colour, or in the theme's colour for a [`Role`].
        color(color: impl Into<Color>) => |this| this.style.color = color.into().into();
        /// In the theme's quieter colour.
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
    /// A button that shows this text. Icons in it are left out of its label.
    pub fn new(text: impl Into<Text>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// A flat, square button that shows an icon, with its label as a tooltip.
    pub fn icon(icon: &str, label: &str) -> Self {
        Self::new(Text::new(icon).size(16.0)).label(label).flat().size(Vec2::splat(22.0))
    }

    options! {
        /// Its accessible name and tooltip, where its text is not that.
        label(label: &str) => |this| this.label = label.into();
        /// Quiet text at its right end, such as a shortcut.
        hint(hint: &str) => |this| this.hint = hint.into();
        /// Its least size.
        size(size: Vec2) => |this| this.size = size;
        /// It has no background until it is hovered.
        flat() => |this| this.text.style.look = this.text.style.look | Look::FLAT;
        /// It is lit, as the current choice.
        selected(selected: bool) => |this| this.text.style.look = this.text.style.look.with(Look::SELECTED, selected);
    }
}

impl<T: Into<String>> From<T> for Button {
    fn from(text: T) -> Self {
        Self::new(Text::new(text))
    }
}

/// A number field, for [`Ui::number`]. Its label converts to it.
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
    /// A field with this label, which is not shown.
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

    options! {
        /// The values that can be entered.
        range(range: RangeInclusive<f64>) => |this| this.range = range;
        /// The change for each point dragged.
        step(step: f64) => |this| this.step = step;
        /// Shown after the number.
        unit(unit: &str) => |this| this.unit = unit.into();
        /// Its exact width.
        width(width: f32) => |this| this.width = width;
        /// It takes whole numbers only.
        integer() => |this| this.look = this.look | Look::INTEGER;
        /// It shows where the value lies in its range, and a drag across it spans that range.
        slider() => |this| this.look = this.look | Look::SLIDER;
        /// It shows a dash, as the things being edited differ. Any entry then counts as a change.
        mixed(mixed: bool) => |this| this.look = this.look.with(Look::MIXED, mixed);
    }
}

impl<T: Into<String>> From<T> for Number {
    fn from(label: T) -> Self {
        Self::new(label)
    }
}

/// A text field, for [`Ui::text_edit`]. Its label converts to it.
#[derive(Clone, Debug, Default)]
pub struct TextEdit {
    label: String,
    hint: String,
    width: f32,
    look: Look,
}

impl TextEdit {
    /// A field with this label, which is not shown. It fills the width that is left.
    pub fn new(label: impl Into<String>) -> Self {
        Self { label: label.into(), ..Self::default() }
    }

    options! {
        /// Shown while it is empty.
        hint(hint: &str) => |this| this.hint = hint.into();
        /// Its exact width.
        width(width: f32) => |this| this.width = width;
        /// It has several lines.
        multiline() => |this| this.look = this.look | Look::MULTILINE;
        /// In the fixed-width face.
        monospace() => |this| this.look = this.look | Look::MONOSPACE;
        /// It shows a dash, as the things being edited differ.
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

    /// A button.
    pub fn button(&mut self, button: impl Into<Button>) -> Response {
        let Button { text, label, hint, size } = button.into();
        let [name, shown, hint] = [&label, &text.text, &hint].map(|text| text.as_str().into());
        Response(host().widgets.button()(name, shown, hint, text.style, &size.into())).tooltip(&label)
    }

    /// A check box followed by its label.
    pub fn checkbox(&mut self, label: &str, value: &mut bool) -> Response {
        Response(host().widgets.checkbox()(label.into(), label.into(), value, Look::default()))
    }

    /// A check box whose label is not shown. If `mixed`, it shows a dash.
    pub fn bare_checkbox(&mut self, label: &str, value: &mut bool, mixed: bool) -> Response {
        Response(host().widgets.checkbox()(label.into(), "".into(), value, Look::default().with(Look::MIXED, mixed)))
    }

    /// A text field. It changes with each key.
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

    /// A number that takes drags, typed arithmetic and a decimal comma.
    pub fn number(&mut self, field: impl Into<Number>, value: &mut f32) -> Response {
        let (mut field, mut wide) = (field.into(), f64::from(*value));
        field.range = field.range.start().max(f32::MIN.into())..=field.range.end().min(f32::MAX.into());
        let response = self.number_f64(field, &mut wide);
        *value = wide as f32;
        response
    }

    /// [`Ui::number`] for an `f64`.
    pub fn number_f64(&mut self, field: impl Into<Number>, value: &mut f64) -> Response {
        let Number { label, range, step, unit, width, look } = field.into();
        let style =
            NumberStyle { min: *range.start(), max: *range.end(), step, unit: unit.as_str().into(), width, look };
        Response(host().widgets.number()(label.as_str().into(), value, style))
    }

    /// A swatch that fills the width left and opens a colour picker. If `mixed`, it shows a dash.
    pub fn color_edit(&mut self, label: &str, color: &mut Color, mixed: bool) -> Response {
        let mut channels = (*color).into();
        let response =
            host().widgets.color()(label.into(), &mut channels, Look::default().with(Look::MIXED, mixed), 0.0);
        *color = channels.into();
        Response(response)
    }

    /// A dividing line.
    pub fn separator(&mut self) {
        host().widgets.separator()();
    }

    /// Takes room for something that the plugin paints.
    pub fn allocate(&mut self, label: &str, size: Vec2, sense: Sense) -> Response {
        Response(host().widgets.allocate()(label.into(), &size.into(), sense))
    }

    /// Takes input over `rect`, above earlier widgets, and no room. `key` identifies it.
    pub fn interact(&mut self, label: &str, key: impl Hash, rect: Rect, sense: Sense) -> Response {
        Response(host().widgets.interact()(label.into(), id(key), rect.raw(), sense))
    }
}
