//! What a plugin needs to derive entities, as prefabs do: entities as plain values, from and to
//! documents and files.

use super::Editor;
use crate::document::fit::{self, Mode};
use crate::document::{Contents, Document, Layout, Row, Snapshot, Types};
use crate::files::scene_writer::{self, Form};
use crate::files::{Progress, scene_reader};
use mortise_plugin_api::DocumentId;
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
    let layout = types.claiming(&name).cloned().unwrap_or_else(|| Layout::new(&name, None));
    let mode = if fields.len() == layout.fields().len() { Mode::Write } else { Mode::Migrate };
    let row = layout.read(fields.clone(), mode).or_else(|_| layout.read(fields, Mode::Migrate));
    schemas.extend((layout.info.is_none() && !schema.is_empty()).then_some((name, schema)));
    let mut row = row.expect("a migration refuses nothing");
    (row.enabled, row.derived) = (enabled, derived);
    Ok(row)
}

/// With `complete`, each entity gets the essential components that it lacks.
fn contents(records: Vec<EntityRecord>, types: &Types, complete: bool) -> Result<Contents> {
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

impl Editor {
    pub(super) fn register_deriving_commands(&self) {
        self.add_function("document.records", |editor, (id, entities): (u64, Vec<Entity>)| {
            editor.read(DocumentId(id), |document| {
                entities
                    .into_iter()
                    .map(|entity| document.check(entity).map(|()| record(document, entity)))
                    .collect::<Result<Vec<_>>>()
            })
        });
        self.add_function(
            "document.derive",
            |editor, (id, records, model, absorbed): (u64, Vec<EntityRecord>, Option<Entity>, Option<Vec<Entity>>)| {
                editor.derive(DocumentId(id), records, model, &absorbed.unwrap_or_default())
            },
        );
        self.add_function("document.derive_one", |editor, (id, owner, record): (u64, Entity, EntityRecord)| {
            editor.edit(DocumentId(id), |document| {
                let is_part = record.id != owner;
                let Contents { mut entities, schemas } = contents(vec![record], document.types(), is_part)?;
                document.note_schemas(schemas);
                document.derive_one(owner, entities.remove(0))
            })
        });
        self.add_function("component.fitted", |editor, (component,): (ComponentRecord,)| {
            let row = row(component, &editor.documents.borrow().types, &mut BTreeMap::new())?;
            Ok(Value::Struct(row.fields(true)))
        });
        self.add_function("document.entry", |editor, (id, entity, place): (u64, Entity, (String, String, String))| {
            editor.read(DocumentId(id), |document| document.entry(entity, &place.0, &place.1, &place.2))
        });
        self.add_function(
            "document.set_entry",
            |editor, (id, entity, place, value): (u64, Entity, (String, String, String), Option<Value>)| {
                editor.edit(DocumentId(id), |document| document.set_entry(entity, &place.0, &place.1, &place.2, value))
            },
        );
        self.add_function("document.changed_entries", |editor, (id, cursor, component): (u64, u64, String)| {
            editor.read(DocumentId(id), |document| Ok(document.changes.entries_since(cursor, &component)))
        });
        self.add_function("document.paste_moved", |editor, (id, text, parent): (u64, String, Option<Entity>)| {
            editor.edit(DocumentId(id), |document| {
                let contents = scene_reader::read("the pasted text", &text, document.types())?;
                document.paste(contents, parent.unwrap_or_default(), true)
            })
        });
        self.add_function("document.keep_derived", |editor, (id, owner): (u64, Entity)| {
            editor.edit(DocumentId(id), |document| document.keep_derived(owner))
        });
        self.add_function("document.has_history", |editor, (id,): (u64,)| {
            editor.read(DocumentId(id), |document| Ok(document.mark() > 0 || !document.steps().is_empty()))
        });
        self.add_function("document.is_replaying", |editor, (id,): (u64,)| {
            editor.read(DocumentId(id), |document| Ok(document.is_replaying()))
        });
        self.add_function("document.path", |editor, (id,): (u64,)| {
            Ok(editor.path(DocumentId(id)).map(|path| path.to_string_lossy().into_owned()))
        });
        self.add_function("file.read_entities", |editor, (path,): (String,)| {
            let types = editor.documents.borrow().types.clone();
            let document = scene_reader::open(Path::new(&path), &types, &Progress::default())?;
            Ok(document.descendants(Entity::NONE).map(|entity| record(&document, entity)).collect::<Vec<_>>())
        });
        self.add_function("file.write_entities", |editor, (path, records): (String, Vec<EntityRecord>)| {
            let mut document = Document::new(editor.documents.borrow().types.clone());
            let mut contents = contents(records, document.types(), true)?;
            contents.entities.iter_mut().flat_map(|entity| &mut entity.rows).for_each(|row| row.derived = false);
            if !document.load(contents) {
                bail!("{path} was not written: each entity needs an id of its own, and must follow its parent");
            }
            editor.update_references(&mut document, Path::new(&path));
            let roots: Vec<Entity> = document.children(Entity::NONE).collect();
            editor.write_file(Path::new(&path), scene_writer::text(&document, &roots, Form::Saved).as_bytes())
        });
    }

    /// The first record is the owner's. With a model, the derived entities are like that one's.
    fn derive(
        &self,
        id: DocumentId,
        mut records: Vec<EntityRecord>,
        model: Option<Entity>,
        absorbed: &[Entity],
    ) -> Result<()> {
        let inner = records.split_off(records.len().min(1));
        self.derivers.borrow_mut().extend(self.caller().map(|owner| owner.id.clone()));
        self.edit(id, |document| {
            let mut own = contents(records, document.types(), false)?;
            let (inner, owner) = (contents(inner, document.types(), true)?, own.entities.pop().unwrap_or_default());
            [own.schemas, inner.schemas].into_iter().for_each(|schemas| document.note_schemas(schemas));
            let parts = model.map_or(Ok(inner.entities), |model| document.derived_like(owner.id, model))?;
            document.derive(owner.id, owner.rows, parts, absorbed)
        })
    }

    /// Takes out what was derived once a plugin that derives has stopped or gone, since edits to
    /// that would no longer be saved. Any other such plugin is told to start over.
    pub(crate) fn withdraw_derived(&self, plugin: &str) {
        if let (true, Ok(mut documents)) = (self.derivers.borrow().contains(plugin), self.documents.try_borrow_mut()) {
            documents.each_mut().for_each(Document::underive);
        }
    }
}
