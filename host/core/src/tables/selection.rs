//! The `selection` table.

use super::attempt;
use super::scene::{edit, existing, read, send};
use mortise_plugin_api::selection::{SelectMode, SelectionTable};
use mortise_plugin_api::{DocumentId, EntityId, RSlice, Sink, Status};
use mortise_value::{Entity, bail};

pub const TABLE: SelectionTable = SelectionTable { get, contains, select, count };

extern "C" fn get(id: DocumentId, out: Sink<'_, EntityId>) -> Status {
    read(id, |document| send(out, document.selection()))
}

extern "C" fn contains(id: DocumentId, &entity: &EntityId) -> bool {
    attempt(|editor| editor.scenes.read(id, |document| Ok(document.is_selected(Entity(entity))))).unwrap_or(false)
}

extern "C" fn select(id: DocumentId, entities: RSlice<'_, EntityId>, mode: SelectMode) -> Status {
    edit(id, |document| {
        let entities = existing(document, entities)?;
        match mode {
            SelectMode::REPLACE => document.select(entities),
            SelectMode::ADD => document.select_also(entities),
            SelectMode::REMOVE => document.deselect(entities),
            other => bail!("there is no {other:?}"),
        }
        Ok(())
    })
}

extern "C" fn count(id: DocumentId) -> u64 {
    attempt(|editor| editor.scenes.read(id, |document| Ok(document.selection_count() as u64))).unwrap_or(0)
}
