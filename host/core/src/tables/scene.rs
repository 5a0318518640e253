//! The `scene` table.

use super::{answer, attempt, status};
use crate::calls::count_reads;
use crate::editor::Editor;
use mortise_document::{Document, Row};
use mortise_files::format::{scene_reader, scene_writer};
use mortise_plugin_api::scene::{Change, Node, SceneTable};
use mortise_plugin_api::{DocumentId, EntityId, RSlice, RStr, Sink, Status};
use mortise_value::records::{Attached, Unclaimed};
use mortise_value::{Entity, Result, decode, failure, number_of, type_name};

pub const TABLE: SceneTable = SceneTable {
    active,
    original,
    count,
    node,
    name,
    children,
    find,
    with,
    spawn,
    destroy,
    set_name,
    set_active,
    place,
    schema,
    components,
    has,
    get,
    add,
    set,
    remove,
    set_enabled,
    discard,
    copy,
    paste,
    duplicate,
    changes,
};

#[inline]
pub(super) fn read(id: DocumentId, work: impl FnOnce(&Document) -> Result<()>) -> Status {
    count_reads(1);
    status(|editor| editor.scenes.read(id, work))
}

pub(super) fn edit(id: DocumentId, work: impl FnOnce(&mut Document) -> Result<()>) -> Status {
    status(|editor| editor.transactions.edit(id, work))
}

/// The entities, all of which exist.
pub(super) fn existing<'a>(document: &Document, entities: RSlice<'a, EntityId>) -> Result<&'a [Entity]> {
    let entities: &[Entity] = bytemuck::cast_slice(entities.as_slice());
    let mut slot_of = document.slot_finder();
    let missing = entities.iter().find(|entity| slot_of(**entity).is_none());
    missing.map_or(Ok(()), |entity| document.check(*entity)).map(|()| entities)
}

pub(super) fn send(mut out: Sink<'_, EntityId>, entities: Vec<Entity>) -> Result<()> {
    count_reads(entities.len());
    out.write(bytemuck::cast_slice(&entities));
    Ok(())
}

extern "C" fn active() -> DocumentId {
    attempt(|editor| Ok(editor.scenes.active())).unwrap_or_default()
}

extern "C" fn original(id: DocumentId) -> DocumentId {
    attempt(|editor| editor.scenes.read(id, |_| Ok(editor.scenes.original(id)))).unwrap_or_default()
}

extern "C" fn count(id: DocumentId) -> u64 {
    attempt(|editor| editor.scenes.read(id, |document| Ok(document.count() as u64))).unwrap_or(0)
}

extern "C" fn node(id: DocumentId, &entity: &EntityId, out: &mut Node) -> Status {
    read(id, |document| document.locate(Entity(entity)).map(|slot| *out = document.place_of(slot)))
}

extern "C" fn name(id: DocumentId, &entity: &EntityId, mut out: Sink<'_, u8>) -> Status {
    read(id, |document| {
        document.check(Entity(entity)).map(|()| out.write(document.node(Entity(entity)).name.as_bytes()))
    })
}

extern "C" fn children(id: DocumentId, &parent: &EntityId, deep: bool, out: Sink<'_, EntityId>) -> Status {
    read(id, |document| {
        let parent = Entity(parent);
        document.check_parent(parent)?;
        send(out, if deep { document.descendants(parent).collect() } else { document.children(parent).collect() })
    })
}

extern "C" fn find(id: DocumentId, name: RStr<'_>, out: &mut EntityId) -> Status {
    read(id, |document| {
        document
            .find(&name)
            .map(|entity| *out = entity.0)
            .ok_or_else(|| failure!("the scene has no entity named {name:?}"))
    })
}

extern "C" fn with(id: DocumentId, component: RStr<'_>, out: Sink<'_, EntityId>) -> Status {
    read(id, |document| send(out, document.having(&component)?))
}

extern "C" fn spawn(id: DocumentId, name: RStr<'_>, &parent: &EntityId, out: &mut EntityId) -> Status {
    edit(id, |document| document.spawn(&name, Entity(parent)).map(|entity| *out = entity.0))
}

extern "C" fn destroy(id: DocumentId, &entity: &EntityId) -> Status {
    edit(id, |document| document.destroy(Entity(entity)))
}

extern "C" fn set_name(id: DocumentId, &entity: &EntityId, name: RStr<'_>) -> Status {
    edit(id, |document| document.rename(Entity(entity), &name))
}

extern "C" fn set_active(id: DocumentId, &entity: &EntityId, active: bool) -> Status {
    edit(id, |document| document.set_active(Entity(entity), active))
}

extern "C" fn place(
    id: DocumentId,
    &entity: &EntityId,
    &parent: &EntityId,
    &before: &EntityId,
    keep_pose: bool,
) -> Status {
    status(|editor| editor.transactions.place(id, Entity(entity), Entity(parent), Entity(before), keep_pose))
}

extern "C" fn schema(component: RStr<'_>, out: Sink<'_, u8>) -> Status {
    answer(out, |editor| Ok(editor.scenes.types().resolve(type_name(&component))?.info.clone().unwrap_or_default()))
}

extern "C" fn components(id: DocumentId, &entity: &EntityId, out: Sink<'_, u8>) -> Status {
    let attached = |row: Row| Attached {
        name: row.layout.name.into(),
        enabled: row.enabled,
        claimed: row.layout.info.is_some(),
        unclaimed: row
            .remnants()
            .map(|(key, remnant)| Unclaimed { key: key.to_string(), path: remnant.path, value: remnant.value })
            .collect(),
    };
    let entity = Entity(entity);
    answer(out, |editor| {
        editor.scenes.read(id, |document| {
            let mut rows: Vec<Row> = document.check(entity).map(|()| document.rows(entity).collect())?;
            rows.sort_by_key(|row| (type_name(row.layout.name), number_of(row.layout.name)));
            Ok(Vec::from_iter(rows.into_iter().map(attached)))
        })
    })
}

extern "C" fn has(id: DocumentId, &entity: &EntityId, component: RStr<'_>, enabled: bool) -> bool {
    let found = attempt(|editor| {
        editor
            .scenes
            .read(id, |document| Ok(document.find_component(Entity(entity), &component)?.map(|row| row.enabled)))
    });
    found.flatten().is_some_and(|on| on || !enabled)
}

extern "C" fn get(id: DocumentId, &entity: &EntityId, component: RStr<'_>, out: Sink<'_, u8>) -> Status {
    answer(out, |editor| {
        let row = editor.scenes.read(id, |document| document.component(Entity(entity), &component))?;
        row.layout
            .info
            .as_ref()
            .map(|_| row.value())
            .ok_or_else(|| failure!("{component} cannot be read while its plugin is missing"))
    })
}

extern "C" fn add(id: DocumentId, &entity: &EntityId, component: RStr<'_>, fields: RSlice<'_, u8>) -> Status {
    edit(id, |document| document.add(Entity(entity), &component, decode(&fields)?))
}

extern "C" fn set(id: DocumentId, &entity: &EntityId, component: RStr<'_>, fields: RSlice<'_, u8>) -> Status {
    edit(id, |document| document.set(Entity(entity), &component, decode(&fields)?))
}

extern "C" fn remove(id: DocumentId, &entity: &EntityId, component: RStr<'_>) -> Status {
    edit(id, |document| document.remove(Entity(entity), &component))
}

extern "C" fn set_enabled(id: DocumentId, &entity: &EntityId, component: RStr<'_>, enabled: bool) -> Status {
    edit(id, |document| document.set_enabled(Entity(entity), &component, enabled))
}

extern "C" fn discard(id: DocumentId, &entity: &EntityId, component: RStr<'_>, key: RStr<'_>) -> Status {
    edit(id, |document| document.discard(Entity(entity), &component, &key))
}

/// A copy's derived entities are made anew, so their owner must first hear of the edits to them.
fn prepare_to_copy(editor: &Editor, id: DocumentId) -> Result<()> {
    if editor.scenes.read(id, |document| Ok(document.is_followed()))? {
        editor.transactions.settle();
    }
    Ok(())
}

extern "C" fn copy(id: DocumentId, entities: RSlice<'_, EntityId>, mut out: Sink<'_, u8>) -> Status {
    status(|editor| {
        prepare_to_copy(editor, id)?;
        editor.scenes.read(id, |document| {
            let roots = document.outermost(existing(document, entities)?);
            out.write(scene_writer::text(document, &roots, scene_writer::Form::Whole).as_bytes());
            Ok(())
        })
    })
}

extern "C" fn paste(id: DocumentId, text: RStr<'_>, &parent: &EntityId, out: Sink<'_, EntityId>) -> Status {
    edit(id, |document| {
        let contents = scene_reader::read("the pasted text", &text, document.types())?;
        send(out, document.paste(contents, Entity(parent), false)?)
    })
}

extern "C" fn duplicate(id: DocumentId, entities: RSlice<'_, EntityId>, out: Sink<'_, EntityId>) -> Status {
    status(|editor| {
        prepare_to_copy(editor, id)?;
        editor.transactions.edit(id, |document| send(out, document.duplicate(bytemuck::cast_slice(&entities))?))
    })
}

extern "C" fn changes(id: DocumentId, cursor: &mut u64, mut out: Sink<'_, Change>) -> Status {
    read(id, |document| {
        document.changes.since(std::mem::replace(cursor, document.changes.end())).for_each(|piece| out.write(piece));
        Ok(())
    })
}
