//! Entities as plain values, from and to scenes and files. A plugin needs these to derive entities, as prefabs do.

use crate::editor::Editor;
use mortise_document::fit::{self, Mode};
use mortise_document::{Contents, Document, Layout, Row, Snapshot, Types};
use mortise_files::format::scene_writer::{self, Form};
use mortise_plugin_api::DocumentId;
use mortise_value::interface::host;
use mortise_value::records::{ComponentRecord, EntityRecord};
use mortise_value::{Entity, Result, Value, bail, failure};
use std::collections::BTreeMap;
use std::path::Path;

fn record(document: &Document, entity: Entity) -> EntityRecord {
    let Snapshot { id, name, parent, active, rows, owner, inside } = document.snapshot(entity);
    let component = |row: Row| ComponentRecord {
        name: row.layout.name.into(),
        enabled: row.enabled,
        derived: row.derived,
        fields: Value::Struct(row.fields(true)),
        schema: document.fingerprint(&row.layout).filter(|_| row.layout.info.is_none()).unwrap_or_default().into(),
    };
    EntityRecord {
        id,
        name: name.into(),
        parent,
        active,
        owner,
        inside,
        components: rows.into_iter().map(component).collect(),
    }
}

/// A value of another schema is migrated, so none is refused that a file could hold.
fn row(component: ComponentRecord, types: &Types, schemas: &mut BTreeMap<String, String>) -> Result<Row> {
    let ComponentRecord { name, enabled, derived, fields, schema } = component;
    let Value::Struct(fields) = fields else { bail!("{name} needs named fields, but has {}", fields.describe()) };
    for (key, value) in &fields {
        let is_key = !key.is_empty() && key.chars().all(|letter| letter.is_alphanumeric() || "_.+-".contains(letter));
        let checked = if is_key { fit::storable(value, 0) } else { Err("is not a field's name".into()) };
        checked.map_err(|reason| failure!("{name}.{key} {reason}"))?;
    }
    let layout = types.claiming(&name).unwrap_or_else(|| Layout::new(&name, None));
    let mode = if fields.len() == layout.fields().len() { Mode::Write } else { Mode::Migrate };
    let row = layout.read(fields.clone(), mode).or_else(|_| layout.read(fields, Mode::Migrate));
    schemas.extend((layout.info.is_none() && !schema.is_empty()).then_some((name, schema)));
    let mut row = row.expect("a migration refuses nothing");
    (row.enabled, row.derived) = (enabled, derived);
    Ok(row)
}

/// With `complete`, each entity gets the essential components that it lacks.
pub(super) fn contents(records: Vec<EntityRecord>, types: &Types, complete: bool) -> Result<Contents> {
    let mut contents = Contents::default();
    for EntityRecord { id, name, parent, active, inside, components, .. } in records {
        let rows = components.into_iter().map(|component| row(component, types, &mut contents.schemas));
        let mut rows = rows.collect::<Result<Vec<_>>>().map_err(|error| error.within(format_args!("{name:?}")))?;
        let lacking = |layout: &Layout| complete && rows.iter().all(|row| row.layout.name != layout.name);
        rows.extend(types.essential_rows(lacking).collect::<Vec<_>>());
        contents.entities.push(Snapshot { id, name: name.into(), parent, active, rows, owner: Entity::NONE, inside });
    }
    Ok(contents)
}

pub(super) fn provide(editor: &Editor) {
    editor.provide(host::ENTITY_RECORDS, |editor, (id, entities)| {
        editor.scenes.read(id, |document| {
            entities.into_iter().map(|entity| document.check(entity).map(|()| record(document, entity))).collect()
        })
    });
    editor.provide(host::DERIVE, |editor, (id, records, model, absorbed)| {
        derive(editor, id, records, model, &absorbed.unwrap_or_default())
    });
    editor.provide(host::DERIVE_ONE, |editor, (id, owner, record)| {
        editor.transactions.edit(id, |document| {
            let is_part = record.id != owner;
            let Contents { mut entities, schemas, .. } = contents(vec![record], document.types(), is_part)?;
            document.note_schemas(schemas);
            document.derive_one(owner, entities.remove(0))
        })
    });
    editor.provide(host::KEEP_DERIVED, |editor, (id, owner)| {
        editor.transactions.edit(id, |document| document.keep_derived(owner))
    });
    editor.provide(host::FITTED_FIELDS, |editor, (component,)| {
        Ok(Value::Struct(row(component, &editor.scenes.types(), &mut BTreeMap::new())?.fields(true)))
    });
    editor.provide(host::READ_ENTITIES, |editor, (path,)| {
        let document = editor.scenes.read_file(Path::new(&path))?;
        Ok(document.descendants(Entity::NONE).map(|entity| record(&document, entity)).collect())
    });
    editor.provide(host::STARTER_SCENE, |editor, ()| editor.starter_text());
    editor.provide(host::WRITE_ENTITIES, |editor, (path, records)| write_entities(editor, Path::new(&path), records));
}

/// The first record is the owner's. With a model, the derived entities are like that one's.
fn derive(
    editor: &Editor,
    id: DocumentId,
    mut records: Vec<EntityRecord>,
    model: Option<Entity>,
    absorbed: &[Entity],
) -> Result<()> {
    let inner = records.split_off(records.len().min(1));
    editor.calls.caller().inspect(|owner| editor.scenes.note_deriver(&owner.id));
    editor.transactions.edit(id, |document| {
        let mut own = contents(records, document.types(), false)?;
        let (inner, owner) = (contents(inner, document.types(), true)?, own.entities.pop().unwrap_or_default());
        [own.schemas, inner.schemas].into_iter().for_each(|schemas| document.note_schemas(schemas));
        let parts = model.map_or(Ok(inner.entities), |model| document.derived_like(owner.id, model))?;
        document.derive(owner.id, owner.rows, parts, absorbed)
    })
}

fn write_entities(editor: &Editor, path: &Path, records: Vec<EntityRecord>) -> Result<()> {
    let mut document = Document::new(editor.scenes.types());
    let mut contents = contents(records, document.types(), true)?;
    contents.entities.iter_mut().flat_map(|entity| &mut entity.rows).for_each(|row| row.derived = false);
    if !document.load(contents) {
        bail!("{} was not written: each entity needs an id of its own, and must follow its parent", path.display());
    }
    document.comments = editor.scenes.read_file(path).map(|old| old.comments).unwrap_or_default();
    editor.saver.update_references(&mut document, path);
    let roots: Vec<Entity> = document.children(Entity::NONE).collect();
    editor.transactions.write_file(path, scene_writer::text(&document, &roots, Form::Saved).as_bytes())
}
