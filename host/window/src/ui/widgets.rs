//! The `ui.widgets` table.

use super::colors::color_field;
use super::numbers::number;
use super::{BOLD, Place, ROW, color, draw, finite, rect, scoped_id, size, spoken, widget};
use egui::text::{CCursor, CCursorRange, LayoutJob};
use egui::{Align, Color32, FontFamily, FontId, Role, TextEdit, TextFormat, Ui, WidgetInfo, vec2};
use mortise_plugin_api::layout::{Point, Rect, Response};
use mortise_plugin_api::widgets::{Look, Sense, TextStyle, WidgetsTable};
use mortise_plugin_api::{RStr, Sink};

pub const TABLE: WidgetsTable =
    WidgetsTable { label, button, checkbox, text, number, color: color_field, separator, allocate, interact, focus };

/// Stands for a value that differs among the things being edited.
pub(super) const MIXED: &str = "—";

const ICON_COLUMN: f32 = 22.0;

/// A style's font, and its colour or else whichever the widget uses.
pub(super) fn format(ui: &Ui, style: TextStyle) -> TextFormat {
    let base = if style.look.has(Look::MONOSPACE) { egui::TextStyle::Monospace } else { egui::TextStyle::Body }
        .resolve(ui.style());
    let family = if style.look.has(Look::BOLD) { FontFamily::Name(BOLD.into()) } else { base.family };
    let font_id = FontId::new(if style.size > 0.0 { style.size.clamp(4.0, 256.0) } else { base.size }, family);
    let color = if style.color == [0.0; 4] { Color32::PLACEHOLDER } else { color(style.color) };
    TextFormat { font_id, color, valign: Align::Center, ..TextFormat::default() }
}

/// Lays out a button's text. What comes before a tab is an icon, in a column of its own.
pub fn with_icon_column(ui: &Ui, text: &str, format: TextFormat) -> LayoutJob {
    let format = if format == TextFormat::default() { self::format(ui, TextStyle::default()) } else { format };
    let Some((icon, text)) = text.split_once('\t') else { return LayoutJob::single_section(text.into(), format) };
    let icon_format = TextFormat { color: ui.visuals().weak_text_color(), ..format.clone() };
    let width = ui.painter().layout_job(LayoutJob::single_section(icon.into(), icon_format.clone())).size().x;
    let mut job = LayoutJob::single_section(icon.into(), icon_format);
    job.append(text, (ICON_COLUMN - width).max(4.0), format);
    job
}

/// A menu item or button, named without its icon or shortcut.
pub fn add_button(
    ui: &mut Ui,
    label: &str,
    text: &str,
    hint: &str,
    style: TextStyle,
    least: egui::Vec2,
) -> egui::Response {
    let (selected, job) = (style.look.has(Look::SELECTED), with_icon_column(ui, text, format(ui, style)));
    let is_icon = spoken(text).is_empty();
    let mut button = if is_icon || (least.x > 0.0 && hint.is_empty() && !text.contains('\t')) {
        egui::Button::new((egui::Atom::grow(), job, egui::Atom::grow())).gap(0.0)
    } else {
        egui::Button::new(job)
    };
    button = button.min_size(least).selected(selected).frame_when_inactive(selected || !style.look.has(Look::FLAT));
    if !hint.is_empty() {
        button = button.shortcut_text(hint);
    }
    let padding = ui.spacing().button_padding;
    if is_icon || (least.x > 0.0 && least.x <= ROW) {
        ui.spacing_mut().button_padding = egui::Vec2::ZERO;
    }
    let response = ui.add(button);
    ui.spacing_mut().button_padding = padding;
    let name = if label.is_empty() { spoken(text) } else { label.into() };
    response.widget_info(|| WidgetInfo {
        selected: selected.then_some(true),
        ..WidgetInfo::labeled(Role::Button, response.enabled(), &name)
    });
    response
}

extern "C" fn label(text: RStr<'_>, style: TextStyle) -> Response {
    widget(|at| {
        let label = egui::Label::new(LayoutJob::single_section(text.into(), format(at.ui, style)));
        let response = at.ui.add(if style.look.has(Look::WRAP) { label.wrap() } else { label.truncate() });
        if text.starts_with(super::is_icon) { named(response, &spoken(&text)) } else { response }
    })
}

extern "C" fn button(label: RStr<'_>, text: RStr<'_>, hint: RStr<'_>, style: TextStyle, &least: &Point) -> Response {
    widget(|at| add_button(at.ui, &label, &text, &hint, style, size(least)))
}

extern "C" fn checkbox(label: RStr<'_>, text: RStr<'_>, value: &mut bool, look: Look) -> Response {
    widget(|at| {
        let checkbox = if text.is_empty() {
            egui::Checkbox::without_text(value)
        } else {
            egui::Checkbox::new(value, text.as_str())
        };
        // An empty box must show on a header as well as on a panel.
        let style = at.ui.style().clone();
        let idle = &mut at.ui.visuals_mut().widgets.inactive;
        (idle.bg_fill, idle.bg_stroke.color) =
            (at.canvas.color("field"), at.canvas.color("weak_text").gamma_multiply(0.6));
        let response = at.ui.add(checkbox.indeterminate(look.has(Look::MIXED)));
        at.ui.set_style(style);
        response.accessible_name(label.as_str())
    })
}

/// Has the edits that follow from a changed field join those of the same stay in it.
pub(super) fn join_typing(at: &Place<'_>, response: &egui::Response) {
    if response.changed() && !response.dragged() && !response.drag_stopped() {
        at.editor.transactions.set_gesture(Some(at.canvas.typing_gesture.get()));
    }
}

extern "C" fn text(
    label: RStr<'_>,
    text: RStr<'_>,
    hint: RStr<'_>,
    look: Look,
    width: f32,
    mut out: Sink<'_, u8>,
) -> Response {
    widget(|at| {
        let (mut text, hint) =
            if look.has(Look::MIXED) { (String::new(), MIXED) } else { (text.into(), hint.as_str()) };
        let field = if look.has(Look::MULTILINE) {
            TextEdit::multiline(&mut text).desired_rows(3)
        } else {
            TextEdit::singleline(&mut text).align(egui::Align2::LEFT_CENTER)
        };
        let width = if width > 0.0 { finite(width) } else { at.ui.available_width().max(20.0) };
        let field = field.id(scoped_id(at.ui, label.as_str())).hint_text(hint.to_owned()).margin(vec2(6.0, 2.0));
        let font = format(at.ui, TextStyle { look, ..TextStyle::default() }).font_id;
        let response =
            at.ui.add(field.font(font).desired_width(width).min_size(vec2(width, ROW))).accessible_name(label.as_str());
        if response.changed() {
            out.write(text.as_bytes());
        }
        join_typing(at, &response);
        response
    })
}

extern "C" fn separator() {
    draw(|at| drop(at.ui.separator()));
}

/// Painted areas stay out of the way of the Tab and arrow keys, which their panels use.
fn sense(sense: Sense) -> egui::Sense {
    let mut senses = egui::Sense::hover();
    senses.set(egui::Sense::CLICK, sense.has(Sense::CLICK));
    senses.set(egui::Sense::DRAG, sense.has(Sense::DRAG));
    senses
}

fn named(response: egui::Response, label: &str) -> egui::Response {
    if !label.is_empty() {
        let role = if response.sense.interactive() { Role::Button } else { Role::Label };
        response.widget_info(|| WidgetInfo::labeled(role, response.enabled(), label));
    }
    response
}

extern "C" fn allocate(label: RStr<'_>, &wanted: &Point, senses: Sense) -> Response {
    widget(|at| named(at.ui.allocate_exact_size(size(wanted), sense(senses)).1, &label))
}

extern "C" fn interact(label: RStr<'_>, id: u64, area: Rect, senses: Sense) -> Response {
    widget(|at| named(at.ui.interact(rect(area), scoped_id(at.ui, id), sense(senses)), &label))
}

extern "C" fn focus(widget: u64, select_all: bool) {
    draw(|at| {
        let Some(response) = at.canvas.widget(widget) else { return };
        response.request_focus();
        if let Some(mut state) = TextEdit::load_state(at.ui.ctx(), response.id) {
            let end = CCursor::new(u32::MAX as usize);
            state.cursor.set_char_range(Some(CCursorRange::two(if select_all { CCursor::new(0) } else { end }, end)));
            state.store(at.ui.ctx(), response.id);
        }
    });
}
