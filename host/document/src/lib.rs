//! A scene in memory: its entities, their components, the selection and the undo history.
//!
//! This crate knows nothing of plugins, files or the window. Every change is one of the operations in `ops.rs`.
//! Applying an operation puts its inverse into the open transaction, and its effect into the change log.

mod change_log;
mod column_queries;
mod columns;
mod comments;
mod derived;
mod duplicating;
mod edits;
pub mod file_ops;
pub mod fit;
mod history;
pub mod list_matching;
mod map_entries;
mod matching;
mod migration;
mod name_index;
mod numbers;
mod ops;
mod pages;
mod partial_items;
mod references;
mod row;
mod row_conversion;
mod selection;
mod selection_samples;
mod several;
pub mod steps;
mod tree;
mod types;
mod variable_fields;
mod write_times;

pub use column_queries::ColumnQuery;
pub use comments::{Comment, Comments};
pub use edits::new_id;
pub use migration::Migrated;
pub use ops::{Op, Snapshot};
pub use pages::Slot;
pub use references::Reference;
pub use row::{Layout, Row, RowView, intern, unpack};
pub use tree::MAX_DEPTH;
pub use types::{Types, fingerprint, stable_hash};

use mortise_value::{Entity, Result, failure, prefetch};
use std::collections::BTreeMap;
use std::sync::atomic::AtomicU32;
use std::sync::{Arc, Mutex};

/// The most components that a file may give one entity.
pub const MAX_COMPONENTS: usize = 1000;

/// Stands for the schema of unclaimed values that were saved under several.
pub const MIXED_SCHEMAS: &str = "mixed";

pub struct Document {
    nodes: tree::Nodes,
    /// Holds [`Entity::NONE`] too: the invisible parent of the roots.
    index: pages::Index,
    names: name_index::Names,
    missing: derived::Missing,
    columns: BTreeMap<&'static str, columns::Column>,
    types: Arc<Types>,
    /// For each type that no plugin claims, the fingerprint of the schema that its values last had.
    unclaimed_schemas: BTreeMap<String, String>,
    pub comments: Arc<Comments>,
    /// A copy keeps no history, and systems may write its columns.
    is_copy: bool,
    /// For a copy, the end of its original's change log when it was made.
    pub copied_at: u64,
    history: history::History,
    selection: selection::Selection,
    sampling: Mutex<selection_samples::Sampling>,
    pub changes: change_log::ChangeLog,
    /// The slot whose numbers were read or written last.
    last_numbers: AtomicU32,
}

impl Document {
    pub fn new(types: Arc<Types>) -> Self {
        let mut index = pages::Index::default();
        index.insert(Entity::NONE, tree::TOP);
        Self {
            nodes: tree::Nodes::default(),
            index,
            names: name_index::Names::default(),
            missing: derived::Missing::default(),
            columns: BTreeMap::new(),
            types,
            unclaimed_schemas: BTreeMap::new(),
            comments: Arc::default(),
            is_copy: false,
            copied_at: 0,
            history: history::History::default(),
            selection: selection::Selection::default(),
            sampling: Mutex::default(),
            changes: change_log::ChangeLog::default(),
            last_numbers: AtomicU32::default(),
        }
    }

    /// A document of these entities, in hierarchy order, with no history.
    pub fn with_contents(types: Arc<Types>, contents: Contents) -> Self {
        let mut document = Self::new(types);
        document.reserve(contents.entities.len());
        document.load(contents);
        document
    }

    pub fn reserve(&mut self, entities: usize) {
        self.index.reserve(entities);
    }

    /// Appends entities outside the history. It stops, and gives false, at one whose id is taken,
    /// whose parent is not there yet, or that lies too deep.
    pub fn load(&mut self, contents: Contents) -> bool {
        self.note_schemas(contents.schemas);
        Arc::make_mut(&mut self.comments).extend(contents.comments);
        contents.entities.into_iter().all(|entity| {
            let above = self.index.get(entity.parent).filter(|above| self.at(*above).depth < MAX_DEPTH);
            let fits = above.is_some() && self.index.get(entity.id).is_none();
            if fits {
                self.insert(entity, Entity::NONE);
                self.changes.reset();
            }
            fits
        })
    }

    /// The same entities and selection, with no history. They share their pages until one is written.
    pub fn copy(&self) -> Self {
        Self {
            nodes: self.nodes.clone(),
            index: self.index.clone(),
            names: name_index::Names::default(),
            missing: self.missing.clone(),
            columns: self.columns.clone(),
            types: self.types.clone(),
            unclaimed_schemas: self.unclaimed_schemas.clone(),
            comments: self.comments.clone(),
            is_copy: true,
            copied_at: self.changes.end(),
            history: history::History::of_copy(),
            selection: self.selection.clone(),
            sampling: Mutex::default(),
            changes: change_log::ChangeLog::default(),
            last_numbers: AtomicU32::default(),
        }
    }

    /// Becomes another document. Readers start over, and what is still there stays selected.
    pub fn become_other(&mut self, other: Self) {
        let old = std::mem::replace(self, other);
        let selected: Vec<Entity> = old.selection().into_iter().filter(|entity| self.exists(*entity)).collect();
        self.changes = old.changes;
        self.changes.reset();
        self.select(&selected);
    }

    pub fn types(&self) -> &Arc<Types> {
        &self.types
    }

    pub fn count(&self) -> usize {
        self.nodes.count
    }

    pub fn exists(&self, entity: Entity) -> bool {
        entity != Entity::NONE && self.index.get(entity).is_some()
    }

    pub fn slot_of(&self, entity: Entity) -> Option<Slot> {
        self.index.get(entity.some()?)
    }

    /// [`Document::slot_of`] for many entities. They mostly come in the order of their slots, and often at even steps. So
    /// it looks one such step past the last one first, and then just past that one, which spares the index's cache miss.
    pub fn slot_finder(&self) -> impl FnMut(Entity) -> Option<Slot> {
        const NEAR: Slot = 16;
        const STEPS_AHEAD: Slot = 12;
        let (mut last, mut step, mut reach) = (tree::TOP, 1, 0);
        move |entity| {
            let holds = |slot: &Slot| self.is_in_slot(entity, *slot);
            let search = || (last + 1..=last + reach).find(holds).or_else(|| self.index.get(entity));
            let slot = entity.some().and_then(|_| Some(last + step).filter(holds).or_else(search))?;
            let is_near = (last + 1..=last + NEAR).contains(&slot);
            (step, reach) = (slot.saturating_sub(last).max(1), if is_near { NEAR } else { 0 });
            last = slot;
            let (page, row) = pages::split(slot.saturating_add(step.saturating_mul(STEPS_AHEAD)));
            if let Some(page) = self.nodes.labels.get(page) {
                prefetch::line(page.as_ptr().wrapping_add(row).cast());
            }
            Some(slot)
        }
    }

    fn is_in_slot(&self, entity: Entity, slot: Slot) -> bool {
        let (page, row) = pages::split(slot);
        self.nodes.labels.get(page).is_some_and(|page| page[row].id == entity)
    }

    /// An entity's slot. Fails unless it exists.
    pub fn locate(&self, entity: Entity) -> Result<Slot> {
        self.slot_of(entity).ok_or_else(|| failure!("the scene has no entity {entity}"))
    }

    /// Fails unless the entity exists.
    pub fn check(&self, entity: Entity) -> Result<()> {
        self.locate(entity).map(drop)
    }

    /// The fingerprint of the schema that a type's values follow, if that is known.
    pub fn fingerprint<'a>(&'a self, layout: &'a Layout) -> Option<&'a str> {
        layout.fingerprint.as_deref().or_else(|| self.unclaimed_schemas.get(layout.name).map(String::as_str))
    }

    /// Notes the schemas under which some incoming unclaimed values were written.
    pub fn note_schemas(&mut self, schemas: BTreeMap<String, String>) {
        for (name, fingerprint) in schemas {
            let known = self.unclaimed_schemas.entry(name).or_insert_with(|| fingerprint.clone());
            if *known != fingerprint {
                *known = MIXED_SCHEMAS.into();
            }
        }
    }
}

/// Entities on their way into a document.
#[derive(Default)]
pub struct Contents {
    /// In hierarchy order. The roots have no parent.
    pub entities: Vec<Snapshot>,
    /// The fingerprints of the schemas that their unclaimed components were written under.
    pub schemas: BTreeMap<String, String>,
    pub comments: Comments,
}
