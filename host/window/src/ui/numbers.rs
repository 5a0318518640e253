//! The number field: how it shows a number, and how it reads what was typed.

use super::widgets::{MIXED, join_typing};
use super::{ROW, finite, widget};
use egui::{Color32, DragValue, vec2};
use mortise_plugin_api::RStr;
use mortise_plugin_api::layout::Response;
use mortise_plugin_api::widgets::{Look, NumberStyle};
use std::cell::Cell;

const DEFAULT_WIDTH: f32 = 64.0;
const PADDING: f32 = 2.0;

/// At most three decimals, unless that would show a small number as zero.
fn spell(number: f64) -> String {
    let rounded = format!("{number:.3}");
    match rounded.trim_end_matches('0').trim_end_matches('.') {
        "0" | "-0" if number.abs() >= 1e-6 => format!("{number:.1e}"),
        "-0" => "0".into(),
        _ if number.abs() >= 1e15 => format!("{number:.3e}"),
        short => short.into(),
    }
}

/// [`spell`] with as many decimals dropped as it takes for the text to fit.
fn abbreviate(number: f64, fits: impl Fn(&str) -> bool) -> String {
    let rounded = [1e2, 1e1, 1.0].map(|scale| (number * scale).round() / scale);
    let spellings = std::iter::once(number).chain(rounded.into_iter().filter(|short| *short != 0.0)).map(spell);
    spellings.chain([format!("{number:.0e}")]).find(|text| fits(text)).unwrap_or_else(|| spell(number))
}

/// Arithmetic, with a decimal point or comma and with or without the unit. Never NaN or infinite.
fn evaluate(typed: &str, unit: &str) -> Option<f64> {
    let typed = typed.trim().trim_end_matches(unit.trim()).replace(',', ".").replace('−', "-");
    let arithmetic = typed.chars().all(|letter| letter.is_ascii_digit() || " .+-*/^%()eE".contains(letter));
    arithmetic
        .then(|| fasteval::ez_eval(&typed, &mut fasteval::EmptyNamespace).ok())?
        .filter(|number| number.is_finite())
}

pub extern "C" fn number(label: RStr<'_>, value: &mut f64, style: NumberStyle<'_>) -> Response {
    widget(|at| {
        let (mixed, whole) = (style.look.has(Look::MIXED), style.look.has(Look::INTEGER));
        let range = if style.min <= style.max { style.min..=style.max } else { f64::MIN..=f64::MAX };
        let room = vec2(if style.width > 0.0 { finite(style.width) } else { DEFAULT_WIDTH }, ROW);
        let span = Some(range.end() - range.start()).filter(|span| style.look.has(Look::SLIDER) && span.is_normal());
        let (before, entered) = (*value, Cell::new(false));
        let suffix = if mixed || style.unit.is_empty() { String::new() } else { unit_suffix(&style.unit) };
        // The field takes exactly its room, whatever it holds, so that columns of them line up.
        let (_, area) = at.ui.allocate_space(room);
        let layout = egui::Layout::centered_and_justified(egui::Direction::TopDown);
        let ui = &mut at.ui.new_child(egui::UiBuilder::new().max_rect(area).layout(layout));
        ui.shrink_clip_rect(area);
        let font = egui::TextStyle::Button.resolve(ui.style());
        let fits = |text: &str| {
            let text = ui.painter().layout_no_wrap(format!("{text}{suffix}"), font.clone(), Color32::PLACEHOLDER);
            text.size().x <= room.x - 2.0 * PADDING
        };
        let shown = match ui.memory(|memory| memory.has_focus(ui.next_auto_id())) {
            _ if mixed => MIXED.into(),
            true => spell(before),
            false => abbreviate(before, fits),
        };

        let field = DragValue::from_get_set(|new| {
            if let Some(new) = new.filter(|new| new.is_finite()) {
                *value = if whole { new.round() } else { new };
            }
            *value
        });
        let field = field
            .speed(span.map_or(style.step, |span| span / f64::from(room.x)))
            .range(range.clone())
            .clamp_existing_to_range(false);
        let field = field.suffix(suffix).clip_text(true);
        // Leaving the rounded text as it was must not round the value.
        let field = field.custom_formatter(|_, _| shown.clone()).custom_parser(|typed| {
            evaluate(typed, &style.unit)
                .filter(|_| typed != shown && (mixed || typed != spell(before)))
                .inspect(|_| entered.set(true))
        });

        let background = ui.painter().add(egui::Shape::Noop);
        let widgets = &mut ui.visuals_mut().widgets;
        for state in [&mut widgets.inactive, &mut widgets.hovered, &mut widgets.active] {
            state.weak_bg_fill = Color32::TRANSPARENT;
        }
        (ui.spacing_mut().interact_size, ui.spacing_mut().button_padding.x) = (room, PADDING);
        let mut response = ui.add(field).with_new_rect(area).accessible_name(label.as_str());
        let mut shapes = vec![egui::Shape::rect_filled(response.rect, 4, at.canvas.color("field"))];
        if let Some(span) = span.filter(|_| !mixed) {
            let share = ((*value - range.start()) / span).clamp(0.0, 1.0) as f32;
            let filled = response.rect.with_max_x(response.rect.left() + response.rect.width() * share);
            shapes.push(egui::Shape::rect_filled(filled, 4, at.canvas.color("selection")));
        }
        ui.painter().set(background, shapes);

        response.flags.set(egui::response::Flags::CHANGED, *value != before || (mixed && entered.get()));
        join_typing(at, &response);
        response
    })
}

/// A sign such as ° sits on its number, and a word stands apart.
fn unit_suffix(unit: &str) -> String {
    if unit.starts_with(char::is_alphabetic) { format!(" {unit}") } else { unit.into() }
}

#[cfg(test)]
mod tests {
    use super::{abbreviate, evaluate, spell};

    #[test]
    fn typed_numbers() {
        for (typed, number) in
            [("2*1.5", 3.0), ("1,5", 1.5), (" -(1+2)/4 ", -0.75), ("90°", 90.0), ("1e3", 1000.0), (".5", 0.5)]
        {
            assert_eq!(evaluate(typed, "°"), Some(number), "{typed}");
        }
        for refused in ["", "NaN", "inf", "1/0", "0/0", "1e999", "2*", "1,2,3", "5k", "print(1)"] {
            assert_eq!(evaluate(refused, "°"), None, "{refused}");
        }
    }

    #[test]
    fn shown_numbers() {
        let shown = [f64::from(0.1f32), 100.0, -0.0, -1e-9, 0.0002, 1234.56789].map(spell);
        assert_eq!(shown, ["0.1", "100", "0", "0", "2.0e-4", "1234.568"]);
    }

    #[test]
    fn numbers_in_a_narrow_field() {
        let shown =
            [1.5, -12.345, 1234.56, 12345678.0, 0.00021].map(|number| abbreviate(number, |text| text.len() <= 5));
        assert_eq!(shown, ["1.5", "-12.3", "1235", "1e7", "2e-4"]);
    }
}
