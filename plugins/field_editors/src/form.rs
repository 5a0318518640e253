//! Draws a value by its schema, as rows of a label and an editor.
//!
//! Each value has a *head*, which fits in its row, and may have a *body* of further rows below it.

use crate::edits::{Change, Edit, Mixed, Path, Step};
use crate::{custom_editors, field_marks, untyped};
use mortise_sdk::prelude::*;
use mortise_sdk::ui::{Flow, ROW_HEIGHT};
use mortise_sdk::{EnumType, Hints, StructType, Type, title_case};
use std::collections::{BTreeMap, BTreeSet};

/// What a widget shows while the selected entities differ.
pub const DASH: &str = "—";
/// The room that an icon button takes at the end of a row.
pub const BUTTON_ROOM: f32 = 28.0;

/// Which nested values the user has folded, and the page shown of each long list. It
/// is borrowed only for a moment, since other plugins' editors draw forms within forms.
#[derive(State, Default)]
pub struct Folds {
    folded: BTreeSet<String>,
    pub pages: BTreeMap<String, usize>,
}

impl Folds {
    /// Whether the thing of this name is open, after a click on it if `clicked`.
    pub fn is_open(editor: Editor, name: &str, clicked: bool) -> bool {
        let Ok(mut folds) = editor.state::<Self>() else { return true };
        if clicked && !folds.folded.remove(name) {
            folds.folded.insert(name.into());
        }
        !folds.folded.contains(name)
    }
}

/// A value to draw.
#[derive(Clone, Copy)]
pub struct Slot<'a> {
    /// Its accessible name, such as `Waypoints 2`.
    pub name: &'a str,
    pub ty: &'a Type,
    pub hints: &'a Hints,
    pub value: &'a Value,
    /// What resetting it gives.
    pub default: &'a Value,
}

pub struct Form<'a> {
    pub mixed: &'a Mixed,
    /// The place being drawn.
    pub path: Path,
    pub edits: Vec<Edit>,
}

fn has_body(ty: &Type, value: &Value) -> bool {
    match (ty, value) {
        (Type::Struct(_) | Type::Tuple(_), _) => true,
        (Type::List(_), Value::List(items)) => !items.is_empty(),
        (Type::Map(..), Value::Map(entries)) => !entries.is_empty(),
        (Type::Enum(_), Value::Variant(_, payload)) => payload.is_some(),
        (Type::Option(ty), Value::Some(inner)) => has_body(ty, inner),
        (Type::Recursive(_), _) => has_body(&ty.unfolded(), value),
        (Type::Any, _) => untyped::type_of(value).is_some_and(|ty| has_body(&ty, value)),
        _ => false,
    }
}

impl<'a> Form<'a> {
    pub fn new(mixed: &'a Mixed) -> Self {
        Self { mixed, path: Path::new(), edits: Vec::new() }
    }

    pub fn is_mixed(&self) -> bool {
        self.mixed.at(&self.path)
    }

    pub fn change(&mut self, change: Change) {
        self.edits.push(Edit { path: self.path.clone(), change });
    }

    pub fn set(&mut self, value: Value) {
        self.change(Change::Set(value));
    }

    pub fn inside<R>(&mut self, step: Step, draw: impl FnOnce(&mut Self) -> R) -> R {
        self.path.push(step);
        let outcome = draw(self);
        self.path.pop();
        outcome
    }

    /// A row for each field that is to be shown. Their names start with `owner`'s.
    pub fn fields(&mut self, ui: &mut Ui, owner: &str, ty: &StructType, value: &Value) {
        for field in &ty.fields {
            let hints = &field.hints;
            let shown = !hints.hidden && hints.show_if.as_ref().is_none_or(|condition| condition.holds(value));
            let Some(value) = value.field(&field.name).filter(|_| shown) else { continue };
            let title = title_case(&field.name);
            let name = if owner.is_empty() { title.clone() } else { format!("{owner} {title}") };
            let slot = Slot { name: &name, ty: &field.ty, hints, value, default: &field.default };
            self.inside(Step::Field(field.name.clone()), |form| {
                ui.scope(&field.name, |ui| ui.enabled(!hints.read_only, |ui| form.row(ui, &title, slot)));
            });
        }
    }

    /// A titled row, and below it the value's body unless the user has folded that.
    fn row(&mut self, ui: &mut Ui, title: &str, slot: Slot<'_>) {
        let (foldable, mut open) = (self.shows_body(slot), true);
        let own_field = if let [Step::Field(field)] = &self.path[..] { Some(field.clone()) } else { None };
        let label = |ui: &mut Ui| {
            let mut cell = Rect::new(ui.available().min, vec2(ui.available().width(), ROW_HEIGHT));
            let (name, sense) = match foldable {
                true => (format!("{} fold", slot.name), Sense::CLICK),
                false => (slot.name.to_owned(), Sense::default()),
            };
            let area = ui.allocate(&name, cell.size(), sense);
            cell = area.rect();
            if foldable {
                open = Folds::is_open(ui.editor(), slot.name, area.clicked());
                let arrow = if open { icons::EXPAND_MORE } else { icons::CHEVRON_RIGHT };
                ui.paint_icon(cell.take_left(14.0), arrow, Role::WeakText);
            }
            ui.paint_cell(cell, ui.fitted(title, cell.width()));
            if area.contains_pointer() {
                area.tooltip(format!("{title}\n{}", slot.hints.doc).trim_end());
            }
            own_field.inspect(|field| field_marks::offer(field, cell));
        };
        ui.property_with(label, |ui| self.head(ui, slot));
        if foldable && open {
            ui.indent(|ui| self.body(ui, slot));
        }
    }

    pub fn shows_body(&self, slot: Slot<'_>) -> bool {
        has_body(slot.ty, slot.value) && !self.is_mixed() && custom_editors::field_editor(slot).is_none()
    }

    /// The editor that fills the rest of the row: a plugin's if there is one.
    pub fn head(&mut self, ui: &mut Ui, slot: Slot<'_>) {
        match custom_editors::field_editor(slot) {
            Some(id) => self.by_field_editor(ui, &id, slot),
            None => self.own_head(ui, slot),
        }
    }

    pub fn own_head(&mut self, ui: &mut Ui, slot: Slot<'_>) {
        match slot.ty {
            Type::Bool => {
                let mut on = *slot.value == Value::Bool(true);
                if ui.bare_checkbox(slot.name, &mut on, self.is_mixed()).changed() {
                    self.set(Value::Bool(on));
                }
            }
            Type::Int { .. } | Type::F32 | Type::F64 => self.number(ui, slot, ui.available().width()),
            Type::Vector(_) => self.vector(ui, slot),
            Type::Color => {
                let mut color = Color::from_value(slot.value.clone()).unwrap_or_default();
                if ui.color_edit(slot.name, &mut color, self.mixed.within(&self.path)).changed() {
                    self.set(color.to_value());
                }
            }
            Type::Text => self.text(ui, slot),
            Type::Enum(ty) => self.variant(ui, slot, ty),
            Type::Option(inner) if **inner == Type::Entity => self.entity(ui, slot),
            Type::Option(inner) => self.option(ui, slot, inner),
            Type::List(_) | Type::Map(..) => self.collection_head(ui, slot),
            Type::Struct(_) | Type::Tuple(_) => {}
            Type::Entity => self.entity(ui, slot),
            Type::Asset => self.asset(ui, slot),
            Type::Recursive(_) => self.own_head(ui, Slot { ty: &slot.ty.unfolded(), ..slot }),
            Type::Any => self.untyped(ui, slot),
        }
    }

    pub fn body(&mut self, ui: &mut Ui, slot: Slot<'_>) {
        match (slot.ty, slot.value) {
            (Type::Struct(ty), value) => self.fields(ui, slot.name, ty, value),
            (Type::Tuple(types), Value::Tuple(items)) => {
                for (index, (ty, value)) in types.iter().zip(items).enumerate() {
                    let title = if types.len() == 1 { "Value".into() } else { (index + 1).to_string() };
                    let (name, default) = (format!("{} {title}", slot.name), ty.default_value());
                    let item = Slot { name: name.trim_start(), ty, value, default: &default, ..slot };
                    self.inside(Step::Item(index), |form| ui.scope(index, |ui| form.row(ui, &title, item)));
                }
            }
            (Type::List(ty), Value::List(items)) => self.list(ui, slot, ty, items),
            (Type::Map(key, ty), Value::Map(entries)) => self.map(ui, slot, (key, ty), entries),
            (Type::Option(ty), Value::Some(value)) => {
                self.inside(Step::Inner, |form| form.body(ui, Slot { ty, value, ..slot }));
            }
            (Type::Enum(ty), Value::Variant(name, Some(value))) => {
                let variant = ty.variants.iter().find(|variant| variant.name == *name);
                if let Some(ty) = variant.and_then(|variant| variant.payload.as_ref()) {
                    self.inside(Step::Variant(name.to_string()), |form| form.body(ui, Slot { ty, value, ..slot }));
                }
            }
            (Type::Recursive(_), _) => self.body(ui, Slot { ty: &slot.ty.unfolded(), ..slot }),
            (Type::Any, value) => untyped::type_of(value).iter().for_each(|ty| self.body(ui, Slot { ty, ..slot })),
            _ => {}
        }
    }

    fn text(&mut self, ui: &mut Ui, slot: Slot<'_>) {
        let mixed = self.is_mixed();
        let mut text = slot.value.as_str().filter(|_| !mixed).unwrap_or_default().to_owned();
        let field = TextEdit::new(slot.name).mixed(mixed);
        // A one-line field would drop the line breaks that a script put there.
        let field = if slot.hints.multiline || text.contains('\n') { field.multiline() } else { field };
        if ui.text_edit(field, &mut text).changed() {
            self.set(Value::Text(text));
        }
    }

    fn variant(&mut self, ui: &mut Ui, slot: Slot<'_>, ty: &EnumType) {
        let current = match slot.value {
            Value::Variant(name, _) if !self.is_mixed() => name.as_str(),
            _ => DASH,
        };
        ui.combo(slot.name, &title_case(current), ui.available().width(), |ui| {
            for variant in &ty.variants {
                let is_current = variant.name == current;
                if ui.button(Button::new(title_case(&variant.name)).selected(is_current)).clicked() && !is_current {
                    self.set(variant.default_value());
                }
            }
        });
    }

    fn option(&mut self, ui: &mut Ui, slot: Slot<'_>, ty: &Type) {
        let default = if let Value::Some(inner) = slot.default { (**inner).clone() } else { ty.default_value() };
        let mut filled = *slot.value != Value::None;
        if ui.bare_checkbox(&format!("{} is set", slot.name), &mut filled, self.is_mixed()).changed() {
            self.set(if filled { Value::Some(Box::new(default.clone())) } else { Value::None });
        }
        match slot.value {
            _ if self.is_mixed() => {}
            Value::Some(value) => {
                self.inside(Step::Inner, |form| form.head(ui, Slot { ty, value, default: &default, ..slot }));
            }
            _ => _ = ui.label(Text::new("None").weak()),
        }
    }
}

/// Draws `contents` in what is left of the row, less the room for one button after them.
pub fn before_button<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    ui.group(Flow::RIGHT, (ui.available().width() - BUTTON_ROOM).max(20.0), contents)
}
