//! Draws one component's fields for all the selected entities at once, and writes the user's edits to each of them.

use crate::edits::{Edit, Mixed, Step, apply};
use crate::form::Form;
use crate::{custom_editors, field_marks};
use mortise_sdk::panels::EDIT_COMPONENT;
use mortise_sdk::prelude::*;
use mortise_sdk::{Type, extensions, short_name, title_case, type_name};
use std::collections::HashMap;
use std::rc::Rc;

/// What the selected entities hold in one component.
struct SelectedValues {
    /// The caller's revision and the registry's generation when this was read.
    read_at: (u64, u64),
    /// The entity that was selected last, whose value is shown.
    entity: EntityRef,
    value: Value,
    mixed: Mixed,
}

#[derive(State, Default)]
struct ValueCache {
    #[field(skip)]
    by_component: HashMap<String, Rc<SelectedValues>>,
}

/// The selection's values, which are read from the scene only when the revision is new.
fn selected_values(editor: Editor, component: &str, revision: u64) -> Result<Option<Rc<SelectedValues>>> {
    let (mut cache, read_at) = (editor.state::<ValueCache>()?, (revision, extensions::generation()));
    if let Some(known) = cache.by_component.get(component).filter(|known| known.read_at == read_at) {
        return Ok(Some(known.clone()));
    }
    let scene = editor.scene();
    let samples = scene.selection_samples();
    let Some((&last, others)) = samples.split_last() else { return Ok(None) };
    let entity = scene.entity(last);
    let (value, mut mixed) = (entity.value(component).unwrap_or_default(), Mixed::default());
    for other in others.iter().filter_map(|&other| scene.entity(other).value(component).ok()) {
        mixed.note(&value, &other);
    }
    let values = Rc::new(SelectedValues { read_at, entity, value, mixed });
    cache.by_component.insert(component.into(), values.clone());
    Ok(Some(values))
}

#[service(EDIT_COMPONENT)]
fn edit_component(ui: &mut Ui, component: String, revision: u64) -> Result<()> {
    let (editor, types) = (ui.editor(), ui.editor().component_types());
    let Some(info) = types.iter().find(|known| known.id == type_name(&component)).map(|known| &known.info) else {
        return Ok(());
    };
    let Some(values) = selected_values(editor, &component, revision)? else { return Ok(()) };
    let mut form = Form::new(&values.mixed);
    let fields = |ui: &mut Ui| match custom_editors::inspector(info) {
        Some(id) => {
            form.by_inspector(ui, &id, (values.entity, &component), Type::Struct(info.ty.clone()), &values.value)
        }
        None => ui.enabled(!info.derived, |ui| form.fields(ui, "", &info.ty, &values.value)),
    };
    field_marks::in_section(values.entity, &component, || ui.frame(Color::TRANSPARENT, vec2(4.0, 0.0), fields));
    write(editor, &component, &form.edits)
}

/// Makes the edits to every selected entity, as one undo step.
fn write(editor: Editor, component: &str, edits: &[Edit]) -> Result<()> {
    let Some(first) = edits.first() else { return Ok(()) };
    let edited = if let Some(Step::Field(name)) = first.path.first() { name } else { short_name(component) };
    let edit = |entity: EntityRef| entity.set_value(component, &apply(edits, entity.value(component)?));
    editor.transaction(&format!("Set {}", title_case(edited)), || {
        editor.scene().selected().into_iter().try_for_each(edit)
    })
}
