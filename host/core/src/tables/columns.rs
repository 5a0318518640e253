//! The `columns` table.

use super::scene::{read, send};
use super::{answer, status};
use crate::calls::count_reads;
use mortise_document::ColumnQuery;
use mortise_plugin_api::columns::{ColumnsTable, Span, Term};
use mortise_plugin_api::scene::Node;
use mortise_plugin_api::{DocumentId, EntityId, RSlice, RStr, Sink, Status};
use mortise_value::Entity;
use mortise_value::records::Storage;

pub const TABLE: ColumnsTable =
    ColumnsTable { storage, sweep, gather, nodes, names, written, numbers, set_numbers, parents };

/// Shortens what a span borrows to the one call in which a sink has it.
fn lend(out: &mut Sink<'_, Span<'_>>, span: Span<'_>) {
    // SAFETY: only the lifetime changes, and a sink may keep nothing of a piece past its call.
    out.write(&[unsafe { std::mem::transmute::<Span<'_>, Span<'static>>(span) }]);
}

extern "C" fn storage(component: RStr<'_>, out: Sink<'_, u8>) -> Status {
    answer(out, |editor| {
        let types = editor.scenes.types();
        let layout = types.resolve(&component)?;
        Ok(Storage { stride: layout.stride, fields: layout.fields().into(), offsets: layout.offsets.clone() })
    })
}

extern "C" fn sweep(
    id: DocumentId,
    terms: RSlice<'_, Term<'_>>,
    cursor: &mut u64,
    mut out: Sink<'_, Span<'_>>,
) -> Status {
    // The transaction keeps listeners, who would edit, from running when the sink calls the host.
    status(|editor| {
        editor.transactions.run("", || {
            let (mut sweep, mut start) =
                (editor.scenes.read(id, |document| ColumnQuery::new(document, &terms, *cursor))?, 0);
            let writes = sweep.writes();
            while let Some(page) = editor.scenes.read(id, |document| Ok(sweep.seek(document, start)))? {
                if writes {
                    editor.scenes.write(id, |document| sweep.unshare(document, page))?;
                }
                // The borrow is held on purpose: it is what keeps the page where it is.
                editor.scenes.read(id, |document| {
                    lend(&mut out, sweep.span(document, page));
                    Ok(())
                })?;
                if writes {
                    editor.scenes.write(id, |document| sweep.note_writes(document, page))?;
                }
                start = page + 1;
            }
            if writes {
                editor.scenes.write(id, |document| sweep.finish(document))?;
            }
            editor.scenes.read(id, |document| Ok(document.changes.end())).map(|end| *cursor = end)
        })
    })
}

extern "C" fn gather(
    id: DocumentId,
    term: &Term<'_>,
    entities: RSlice<'_, EntityId>,
    mut out: Sink<'_, Span<'_>>,
) -> Status {
    count_reads(entities.len());
    read(id, |document| document.gather(term, bytemuck::cast_slice(&entities), |span| lend(&mut out, span)))
}

extern "C" fn nodes(id: DocumentId, entities: RSlice<'_, EntityId>, mut out: Sink<'_, Node>) -> Status {
    count_reads(entities.len());
    read(id, |document| {
        let mut slot_of = document.slot_finder();
        let mut node =
            |entity: &EntityId| slot_of(Entity(*entity)).map_or(Node::default(), |slot| document.place_of(slot));
        entities.chunks(1024).for_each(|entities| out.write(&Vec::from_iter(entities.iter().map(&mut node))));
        Ok(())
    })
}

extern "C" fn parents(id: DocumentId, entities: RSlice<'_, EntityId>, out: Sink<'_, EntityId>) -> Status {
    read(id, |document| {
        let mut slot_of = document.slot_finder();
        let parent =
            |entity: &EntityId| slot_of(Entity(*entity)).map_or(Entity::NONE, |slot| document.parent_id_at(slot));
        send(out, entities.iter().map(parent).collect())
    })
}

extern "C" fn names(id: DocumentId, entities: RSlice<'_, EntityId>, mut out: Sink<'_, u8>) -> Status {
    count_reads(entities.len());
    read(id, |document| {
        let mut slot_of = document.slot_finder();
        for entity in entities {
            out.write(slot_of(Entity(*entity)).map_or(&[], |slot| document.at(slot).name.as_bytes()));
        }
        Ok(())
    })
}

extern "C" fn written(id: DocumentId, component: RStr<'_>, cursor: u64, out: Sink<'_, EntityId>) -> Status {
    read(id, |document| send(out, document.written_since(&component, cursor)))
}

extern "C" fn numbers(
    id: DocumentId,
    &entity: &EntityId,
    component: RStr<'_>,
    first: usize,
    count: usize,
    mut out: Sink<'_, f32>,
) -> Status {
    read(id, |document| {
        document
            .with_numbers(Entity(entity), &component, first..first.saturating_add(count), |numbers| out.write(numbers))
    })
}

extern "C" fn set_numbers(
    id: DocumentId,
    &entity: &EntityId,
    component: RStr<'_>,
    first: usize,
    numbers: RSlice<'_, f32>,
) -> Status {
    status(|editor| {
        editor.transactions.edit_once(id, |document| document.set_numbers(Entity(entity), &component, first, &numbers))
    })
}
