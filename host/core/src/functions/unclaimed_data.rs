//! Discards a type's unclaimed data in every scene and prefab of the project, as one undo step.

use crate::editor::Editor;
use crate::held_values::holder_types;
use mortise_document::Document;
use mortise_files::format::scene_writer::saved_text;
use mortise_files::project::Project;
use mortise_value::interface::host;
use mortise_value::interface::requests::DISCARD_HELD;
use mortise_value::{Entity, Result, Value, failure, type_name};

/// A component that holds values of other components: its entity, its type and its fields.
type Holder = (Entity, &'static str, Value);

pub(super) fn provide(editor: &Editor) {
    editor.provide(host::DISCARD_UNCLAIMED_IN_PROJECT, |editor, (component,)| {
        editor.transactions.run("Discard Unclaimed Data", || discard_in_project(editor, type_name(&component)))
    });
}

/// Returns the number of entities that had any.
fn discard_in_project(editor: &Editor, component: &str) -> Result<usize> {
    let (files, mut count) = (editor.project.read(Project::scenes).unwrap_or_default(), 0);
    for path in files.into_iter().filter(|path| editor.scenes.tab_of(path).is_none()) {
        let mut document = editor.scenes.read_file(&path)?;
        let cleaned = cleaned(editor, holders(editor, &document), component)?;
        let discarded = discard(&mut document, component, cleaned)?;
        if discarded > 0 {
            editor.transactions.write_file(&path, saved_text(&document).as_bytes())?;
        }
        count += discarded;
    }
    for tab in editor.scenes.tabs() {
        let cleaned = cleaned(editor, editor.scenes.read(tab, |document| Ok(holders(editor, document)))?, component)?;
        count += editor.transactions.edit(tab, |document| discard(document, component, cleaned))?;
    }
    Ok(count)
}

fn holders(editor: &Editor, document: &Document) -> Vec<Holder> {
    let of_type = |name| {
        let holder = move |entity| Some((entity, name, document.row(entity, name)?.value()));
        document.with(name).into_iter().filter_map(holder)
    };
    holder_types(&editor.registry, document).into_iter().flat_map(of_type).collect()
}

/// Those of the holders that hold unclaimed data of a component, without that data.
fn cleaned(editor: &Editor, holders: Vec<Holder>, component: &str) -> Result<Vec<Holder>> {
    let mut cleaned = Vec::new();
    for (entity, name, old) in holders {
        let new = editor.transactions.ask(&DISCARD_HELD.of(name), (component.into(), old.clone()));
        let new = new.ok_or_else(|| failure!("nothing was discarded, since {name} could not be cleaned"))?;
        cleaned.extend((new != old).then_some((entity, name, new)));
    }
    Ok(cleaned)
}

fn discard(document: &mut Document, component: &str, cleaned: Vec<Holder>) -> Result<usize> {
    // What is derived follows from its sources, which are cleaned too.
    let has_own = |&(entity, name): &(Entity, &str)| {
        let row = document.row(entity, name).filter(|row| !row.derived && document.node(entity).owner == Entity::NONE);
        row.is_some_and(|row| row.layout.info.is_none() || !row.unclaimed().is_empty())
    };
    let names = document.layouts().map(|layout| layout.name).filter(|name| type_name(name) == component);
    let all = names.flat_map(|name| document.with(name).into_iter().map(move |entity| (entity, name)));
    let own: Vec<(Entity, &str)> = all.filter(has_own).collect();
    let count = own.len() + cleaned.len();
    own.into_iter().try_for_each(|(entity, name)| document.discard(entity, name, ""))?;
    cleaned.into_iter().try_for_each(|(entity, name, fields)| document.set(entity, name, fields))?;
    Ok(count)
}
