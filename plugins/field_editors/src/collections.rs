//! The editors of lists and maps.

use crate::edits::{Change, Mixed, Step, apply, has_key};
use crate::form::{Folds, Form, Slot, before_button};
use mortise_sdk::prelude::*;
use mortise_sdk::ui::{Buttons, ROW_HEIGHT};
use mortise_sdk::{Hints, Type, Variant};
use std::ops::Range;

/// The most items drawn at once, so that a long list costs no more than a short one.
const PAGE: usize = 50;
/// Carries the list's identity and the item's index.
const DRAG_KIND: &str = "inspector.item";

/// A key that the map does not have yet, if its type has one to offer.
fn fresh_key(ty: &Type, entries: &[(Value, Value)]) -> Option<Value> {
    let numbers = 0..=entries.len();
    let candidates: Vec<Value> = match ty {
        Type::Text | Type::Any => numbers.map(|number| Value::Text(format!("key{}", number + 1))).collect(),
        Type::Int { .. } => numbers.map(|number| Value::Int(number as i128)).collect(),
        Type::Bool => vec![Value::Bool(false), Value::Bool(true)],
        Type::Enum(ty) => ty.variants.iter().map(Variant::default_value).collect(),
        _ => vec![ty.default_value()],
    };
    candidates.into_iter().find(|key| !has_key(entries, key))
}

/// Draws the buttons that turn a long collection's pages, and gives the items to draw.
fn page(ui: &mut Ui, name: &str, count: usize) -> Range<usize> {
    let Some(mut folds) = (count > PAGE).then(|| ui.editor().state::<Folds>().ok()).flatten() else { return 0..count };
    let page = folds.pages.entry(name.into()).or_default();
    ui.horizontal(|ui| {
        let back = ui.button(Button::icon(icons::CHEVRON_LEFT, &format!("Earlier {name}"))).clicked();
        let on = ui.button(Button::icon(icons::CHEVRON_RIGHT, &format!("Later {name}"))).clicked();
        *page = (*page + usize::from(on)).saturating_sub(back.into()).min((count - 1) / PAGE);
        let shown = *page * PAGE..count.min((*page + 1) * PAGE);
        ui.label(Text::new(format!("{} to {} of {count}", shown.start + 1, shown.end)).weak());
        shown
    })
}

impl Form<'_> {
    /// How many items there are, and a button that adds one.
    pub fn collection_head(&mut self, ui: &mut Ui, slot: Slot<'_>) {
        let entries = if let Value::Map(entries) = slot.value { &entries[..] } else { &[] };
        let count = slot.value.items().map_or(entries.len(), <[Value]>::len);
        let summary = match count {
            _ if self.is_mixed() => "Different items".into(),
            0 => "Empty".into(),
            1 => "1 item".into(),
            _ => format!("{count} items"),
        };
        before_button(ui, |ui| ui.label(Text::new(summary).weak()));
        if self.is_mixed() {
            let label = format!("Give all the {} of the last selected", slot.name);
            if ui.button(Button::icon(icons::CONTENT_COPY, &label)).clicked() {
                self.set(slot.value.clone());
            }
        } else if ui.button(Button::icon(icons::ADD, &format!("Add to {}", slot.name))).clicked() {
            match slot.ty {
                Type::List(ty) => self.change(Change::Push(ty.default_value())),
                Type::Map(key, ty) => match fresh_key(key, entries) {
                    Some(key) => self.change(Change::AddEntry(key, ty.default_value())),
                    None => log::warn!("{} has no free key: change or remove an entry first", slot.name),
                },
                _ => {}
            }
        }
    }

    /// One item: its `label`, its editor, a button that removes it, and its body.
    fn item(&mut self, ui: &mut Ui, step: Step, slot: Slot<'_>, label: impl FnOnce(&mut Ui)) -> bool {
        self.inside(step, |form| {
            let removed = ui.property_with(label, |ui| {
                before_button(ui, |ui| form.head(ui, slot));
                ui.button(Button::icon(icons::CLOSE, &format!("Remove {}", slot.name))).clicked()
            });
            if form.shows_body(slot) {
                ui.indent(|ui| form.body(ui, slot));
            }
            removed
        })
    }

    pub fn list(&mut self, ui: &mut Ui, slot: Slot<'_>, ty: &Type, items: &[Value]) {
        let (default, input) = (ty.default_value(), ui.input());
        // Two components can have lists of one name, so a dragged item also says what is in its list.
        let identity = || (slot.name.to_owned(), slot.value.clone()).to_value();
        let dragged = ui.dragged::<(Value, usize)>(DRAG_KIND).filter(|(list, _)| *list == identity());
        for index in page(ui, slot.name, items.len()) {
            let (name, above) = (format!("{} {}", slot.name, index + 1), ui.available());
            let mut moved = None;
            let handle = |ui: &mut Ui| {
                let size = vec2(ui.available().width(), ROW_HEIGHT);
                let handle = ui.allocate(&format!("Move {name}"), size, Sense::CLICK | Sense::DRAG);
                let mut cell = handle.rect();
                ui.paint_icon(cell.take_left(16.0), icons::DRAG_INDICATOR, Role::WeakText);
                ui.paint_cell(cell, Text::new((index + 1).to_string()).weak());
                if handle.hovered() {
                    ui.set_cursor("grab");
                }
                if handle.drag_started() {
                    ui.start_drag(DRAG_KIND, &(identity(), index), &name);
                }
                handle.context_menu(|ui| {
                    if ui.menu_item(icons::ARROW_UPWARD, "Move Up") {
                        moved = Some((index, index.saturating_sub(1)));
                    }
                    if ui.menu_item(icons::ARROW_DOWNWARD, "Move Down") {
                        moved = Some((index, index + 1));
                    }
                });
            };
            let item = Slot { name: &name, ty, value: &items[index], default: &default, ..slot };
            if ui.scope(index, |ui| self.item(ui, Step::Item(index), item, handle)) {
                self.change(Change::Remove(index));
            }
            let area = Rect::between(above.min, vec2(above.max.x, ui.available().min.y));
            if let Some((_, from)) = dragged.as_ref().filter(|(_, from)| *from != index && area.contains(input.pointer))
            {
                let y = if index < *from { area.min.y } else { area.max.y } - 2.0;
                ui.paint_line(&[vec2(area.min.x, y), vec2(area.max.x, y)], Stroke::new(2.0, Role::Accent));
                moved = input.released.has(Buttons::PRIMARY).then_some((*from, index));
            }
            if let Some((from, to)) = moved {
                self.change(Change::Move { from, to });
            }
        }
    }

    pub fn map(&mut self, ui: &mut Ui, slot: Slot<'_>, (key_ty, ty): (&Type, &Type), entries: &[(Value, Value)]) {
        let (default, same, hints) = (ty.default_value(), Mixed::default(), Hints::default());
        for index in page(ui, slot.name, entries.len()) {
            let ((key, value), name) = (&entries[index], format!("{} {}", slot.name, index + 1));
            let (key_name, mut key_form) = (format!("{name} key"), Form::new(&same));
            let key_slot = Slot { name: &key_name, ty: key_ty, hints: &hints, value: key, default: key };
            let item = Slot { name: &name, ty, value, default: &default, ..slot };
            let removed = ui.scope(index, |ui| {
                let removed = self.item(ui, Step::Key(key.clone()), item, |ui| key_form.head(ui, key_slot));
                if key_form.shows_body(key_slot) {
                    ui.scope("key", |ui| ui.indent(|ui| key_form.body(ui, key_slot)));
                }
                removed
            });
            if removed {
                self.change(Change::RemoveEntry(key.clone()));
            } else if !key_form.edits.is_empty() {
                self.change(Change::Rekey { from: key.clone(), to: apply(&key_form.edits, key.clone()) });
            }
        }
    }
}
