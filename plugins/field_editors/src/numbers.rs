//! The editors of numbers and vectors.

use crate::edits::Step;
use crate::form::{Form, Slot};
use mortise_sdk::Type;
use mortise_sdk::prelude::*;
use mortise_sdk::ui::ROW_HEIGHT;

const AXES: [(&str, Role); 4] = [("X", Role::AxisX), ("Y", Role::AxisY), ("Z", Role::AxisZ), ("W", Role::WeakText)];
const AXIS_WIDTH: f32 = 14.0;
const AXIS_GAP: f32 = 3.0;

impl Form<'_> {
    pub fn number(&mut self, ui: &mut Ui, slot: Slot<'_>, width: f32) {
        let (hints, whole) = (slot.hints, slot.ty.int_range());
        let (least, most) = match &whole {
            Some(range) => (*range.start() as f64, *range.end() as f64),
            None if *slot.ty == Type::F32 => (f32::MIN.into(), f32::MAX.into()),
            None => (f64::MIN, f64::MAX),
        };
        let (from, to) = hints.range.unwrap_or((f64::MIN, f64::MAX));
        let mut field = Number::new(slot.name).range(from.max(least)..=to.min(most)).unit(&hints.unit).width(width);
        if from > f64::MIN && to < f64::MAX {
            field = field.slider();
        }
        if whole.is_some() {
            field = field.integer().step(0.2);
        }
        if let Some(step) = hints.step {
            field = field.step(step);
        }
        let mut number = slot.value.as_f64().unwrap_or_default();
        if ui.number_f64(field.mixed(self.is_mixed()), &mut number).changed() {
            self.set(match whole {
                Some(range) => Value::Int((number.round() as i128).clamp(*range.start(), *range.end())),
                None if *slot.ty == Type::F32 => Value::F32(number as f32),
                None => Value::F64(number),
            });
        }
    }

    /// A number for each axis, after a coloured button that resets it.
    pub fn vector(&mut self, ui: &mut Ui, slot: Slot<'_>) {
        let items = slot.value.items().unwrap_or_default();
        let width = (ui.available().width() + AXIS_GAP) / items.len() as f32 - AXIS_GAP - AXIS_WIDTH;
        ui.horizontal(|ui| {
            ui.set_spacing(Vec2::ZERO);
            for (index, (value, (axis, color))) in items.iter().zip(AXES).enumerate() {
                let name = format!("{} {axis}", slot.name);
                let default = slot.default.items().and_then(|items| items.get(index)).unwrap_or(&Value::F32(0.0));
                ui.space(if index > 0 { AXIS_GAP } else { 0.0 });
                let label = format!("Reset {name}");
                let reset = ui.allocate(&label, vec2(AXIS_WIDTH, ROW_HEIGHT), Sense::CLICK).tooltip(&label);
                let fill = color.color().with_alpha(if reset.hovered() { 1.0 } else { 0.85 });
                ui.paint_rect(reset.rect(), 3.0, fill, Stroke::NONE);
                ui.paint_text(reset.rect(), Vec2::splat(0.5), Text::new(axis).size(11.0).bold().color(Role::OnAccent));
                self.inside(Step::Item(index), |form| {
                    if reset.clicked() {
                        form.set(default.clone());
                    }
                    form.number(ui, Slot { name: &name, ty: &Type::F32, value, default, ..slot }, width.floor());
                });
            }
        });
    }
}
