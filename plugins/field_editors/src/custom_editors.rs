//! Hands drawing over to other plugins' inspectors and field editors, and draws default fields for
//! them when they ask.
//!
//! They see one plain value. What they change in it is found by comparing; the default fields that
//! they ask for learn which places are mixed from the hand-over that is under way.

use crate::edits::{Edit, Mixed, Path, Step, apply, between};
use crate::form::{DASH, Form, Slot};
use mortise_sdk::declare::{FieldEditor, Inspector};
use mortise_sdk::prelude::*;
use mortise_sdk::records::ComponentInfo;
use mortise_sdk::ui::FIELDS_SERVICE;
use mortise_sdk::{Field, Hints, Type, extensions, number_of, type_name};
use std::cell::RefCell;
use std::collections::BTreeSet;

/// A value that another plugin is drawing.
struct Handover {
    ty: Type,
    mixed: Mixed,
    edits: Vec<Edit>,
}

thread_local! {
    /// Innermost last.
    static HANDOVERS: RefCell<Vec<Handover>> = const { RefCell::new(Vec::new()) };
    /// The errors that are in the log, each with the registry's generation then. An inspector may fail in every frame.
    static LOGGED: RefCell<BTreeSet<(u64, String)>> = const { RefCell::new(BTreeSet::new()) };
}

/// The id of the inspector that was registered last for a component.
pub fn inspector(component: &ComponentInfo) -> Option<String> {
    let is_for = |name: &String| *name == component.name || component.was.contains(name);
    Inspector::POINT.list().iter().rfind(|found| is_for(&found.info.component)).map(|found| found.id.clone())
}

/// Whether two names are those of one type. A plugin that was built for API 1.0 gives no module's path.
fn is_same_type(one: &str, other: &str) -> bool {
    let is_end_of = |path: &str, name: &str| path.rsplit_once("::").is_some_and(|(_, last)| last == name);
    one == other || is_end_of(one, other) || is_end_of(other, one)
}

/// The id of the field editor that the value's hints or type ask for.
pub fn field_editor(slot: Slot<'_>) -> Option<String> {
    let type_name = match slot.ty {
        Type::Struct(ty) => ty.name.as_str(),
        Type::Enum(ty) => ty.name.as_str(),
        Type::Recursive(ty) => ty.name.as_str(),
        _ => "",
    };
    let (editors, wanted) = (FieldEditor::POINT.list(), &slot.hints.editor);
    let named = editors.iter().rfind(|found| !wanted.is_empty() && found.info.name == *wanted);
    let typed =
        || editors.iter().rfind(|found| found.info.name.is_empty() && is_same_type(&found.info.type_name, type_name));
    named.or_else(typed).map(|found| found.id.clone())
}

impl Form<'_> {
    fn hand_over(&mut self, ui: &mut Ui, ty: Type, value: &Value, call: impl FnOnce() -> Result<Value>) {
        let handover = Handover { ty, mixed: self.mixed.below(&self.path), edits: Vec::new() };
        HANDOVERS.with_borrow_mut(|open| open.push(handover));
        let outcome = call();
        let mut edits = HANDOVERS.with_borrow_mut(Vec::pop).map(|handover| handover.edits).unwrap_or_default();
        match outcome {
            Ok(edited) => {
                edits.extend(between(&apply(&edits, value.clone()), &edited));
                self.edits.extend(edits.into_iter().map(|edit| below(&self.path, edit)));
            }
            Err(error) => {
                if LOGGED.with_borrow_mut(|logged| logged.insert((extensions::generation(), error.to_string()))) {
                    log::error!("{error}");
                }
                ui.label(Text::new(error.to_string()).color(Role::Error).wrap());
            }
        }
    }

    pub fn by_inspector(
        &mut self,
        ui: &mut Ui,
        id: &str,
        (entity, component): (EntityRef, &str),
        ty: Type,
        value: &Value,
    ) {
        let numbers =
            if number_of(component) > 1 { entity.component_numbers(type_name(component)) } else { Vec::new() };
        let index = numbers.iter().position(|number| *number == number_of(component)).filter(|index| *index > 0);
        let arguments = (entity.scene(), entity.id(), value.clone(), index);
        self.hand_over(ui, ty, value, || Inspector::POINT.call(id, arguments));
    }

    pub fn by_field_editor(&mut self, ui: &mut Ui, id: &str, slot: Slot<'_>) {
        if self.mixed.within(&self.path) {
            ui.label(DASH).tooltip("The selected entities differ here. This shows the last one selected.");
        }
        let (ty, hints, default) = (slot.ty.clone(), slot.hints.clone(), slot.default.clone());
        let field = Field { name: slot.name.into(), ty: ty.clone(), default, hints };
        self.hand_over(ui, ty, slot.value, || FieldEditor::POINT.call(id, (slot.value.clone(), field)));
    }
}

fn below(base: &[Step], edit: Edit) -> Edit {
    Edit { path: [base, &edit.path].concat(), ..edit }
}

/// Where a value of type `part` lies in the one that was handed over: it is that value, the one
/// field of its type, or a view with some of its fields.
fn locate(whole: &Type, part: &Type) -> Option<Path> {
    if whole == part {
        return Some(Path::new());
    }
    let Type::Struct(whole) = whole else { return None };
    let mut alike = whole.fields.iter().filter(|field| field.ty == *part);
    match (alike.next(), alike.next(), part) {
        (Some(field), None, _) => Some(vec![Step::Field(field.name.clone())]),
        (None, _, Type::Struct(view)) => {
            view.fields.iter().all(|field| whole.field(&field.name).is_some()).then(Path::new)
        }
        _ => None,
    }
}

#[service(FIELDS_SERVICE)]
fn edit_fields(ui: &mut Ui, ty: Type, value: Value) -> Value {
    let found = HANDOVERS.with_borrow(|open| {
        let handover = open.last()?;
        locate(&handover.ty, &ty).map(|path| (handover.mixed.below(&path), path))
    });
    let ((mixed, base), given, mut value) = (found.unzip(), value.clone(), value);
    ty.complete(&mut value);
    let mixed = mixed.unwrap_or_default();
    let (mut form, hints, default) = (Form::new(&mixed), Hints::default(), ty.default_value());
    ui.vertical(|ui| match &ty {
        Type::Struct(ty) => form.fields(ui, "", ty, &value),
        // A field editor may be the caller, so this value is not offered to field editors again.
        _ => {
            let slot = Slot { name: "Value", ty: &ty, hints: &hints, value: &value, default: &default };
            ui.horizontal(|ui| form.own_head(ui, slot));
            form.body(ui, slot);
        }
    });
    let edited = if form.edits.is_empty() { given } else { apply(&form.edits, value) };
    HANDOVERS.with_borrow_mut(|open| {
        if let (Some(handover), Some(base)) = (open.last_mut(), base) {
            handover.edits.extend(form.edits.into_iter().map(|edit| below(&base, edit)));
        }
    });
    edited
}
