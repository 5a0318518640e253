//! What the Hierarchy remembers between frames, and how clicks and keys move through it.

use crate::listed_rows::Index;
use crate::search::Catalog;
use mortise_sdk::prelude::*;
use mortise_sdk::{EntitySet, Mirror};
use std::collections::BTreeSet;

/// The component that links an entity to a prefab or a model.
const LINK: &str = "Prefab";

#[derive(State, Default)]
pub struct Tree {
    pub search: String,
    folded: BTreeSet<Entity>,
    /// The linked models that have been seen. Each is folded at first.
    models: BTreeSet<Entity>,
    #[field(skip)]
    pub index: Index,
    #[field(skip)]
    pub renaming: Option<Renaming>,
    /// The entity to unfold and scroll to.
    #[field(skip)]
    pub reveal: Option<Entity>,
    #[field(skip)]
    mirror: Mirror,
    /// What a search looks through, while there is one.
    #[field(skip)]
    catalog: Option<Catalog>,
    /// The search that the index was made for, if it is up to date apart from `stale`.
    #[field(skip)]
    listed: Option<String>,
    #[field(skip)]
    stale: EntitySet,
    /// Where a Shift selection starts, and the row that the arrow keys move from.
    #[field(skip)]
    span: Option<(Entity, Entity)>,
    /// The latest change of selection was made here, so it needs no revealing.
    #[field(skip)]
    selected_here: bool,
}

pub struct Renaming {
    pub entity: Entity,
    pub text: String,
    pub focused: bool,
}

impl Tree {
    pub fn is_searching(&self) -> bool {
        !self.search.trim().is_empty()
    }

    /// Brings the index up to date, and gives the row to scroll to.
    pub fn refresh(&mut self, editor: Editor) -> Option<usize> {
        let (scene, mut picked) = (editor.scene(), Vec::new());
        for event in self.mirror.brief().read(scene, |_| false) {
            match event {
                Event::Reset => {
                    (self.listed, self.catalog) = (None, None);
                    scene.ids_with(LINK).into_iter().for_each(|id| self.fold_if_new_model(scene.entity(id)));
                }
                Event::ComponentAdded(id, LINK) => {
                    self.listed.take_if(|_| !self.search.trim().is_empty());
                    self.fold_if_new_model(scene.entity(id));
                }
                Event::EntityCreated(id) | Event::EntityDeleted(id) | Event::EntityMoved(id) => {
                    self.stale.insert(id);
                    self.catalog = None;
                }
                Event::EntityRenamed(_) => self.catalog = None,
                Event::ComponentAdded(..) | Event::ComponentRemoved(..) if self.is_searching() => self.listed = None,
                Event::Selected(id) if scene.entity(id).is_selected() => picked.push(id),
                Event::SelectionChanged if scene.selection_count() == scene.count() => picked.clear(),
                Event::SelectionChanged => picked.extend(scene.last_selected().map(EntityRef::id)),
                _ => {}
            }
        }
        let everything = picked.len() > 1 && picked.len() >= scene.count();
        if let (false, Some(&last)) = (std::mem::take(&mut self.selected_here), picked.last()) {
            self.span = Some((last, last));
            self.reveal = self.reveal.or((!everything).then_some(last));
        }
        let reveal = self.reveal.take();
        for above in reveal.iter().flat_map(|&entity| scene.entity(entity).ancestors()) {
            self.set_folded(above.id(), false);
        }
        let (stale, outdated) = (std::mem::take(&mut self.stale), self.listed.as_ref() != Some(&self.search));
        if self.is_searching() {
            if outdated || self.catalog.is_none() {
                let found = self.catalog.get_or_insert_with(|| Catalog::of(scene)).find(editor, &self.search);
                self.index = Index::of_rows(&found);
            }
        } else if outdated {
            self.catalog = None;
            self.index = Index::begin(scene);
        } else {
            self.index.patch(scene, &stale, &self.folded);
        }
        if !self.index.is_finished() {
            let is_needed = reveal.is_some_and(|entity| self.index.position(entity).is_none());
            self.index.go_on(scene, &self.folded, is_needed || !editor.is_interactive());
        }
        self.listed = Some(self.search.clone());
        self.index.position(reveal?)
    }

    /// A level has many pieces, and their parts would fill the list.
    fn fold_if_new_model(&mut self, entity: EntityRef) {
        if entity.linked_asset().is_some_and(|asset| !asset.path.ends_with(".ron")) && self.models.insert(entity.id()) {
            self.set_folded(entity.id(), true);
        }
    }

    pub fn set_folded(&mut self, entity: Entity, folded: bool) {
        if if folded { self.folded.insert(entity) } else { self.folded.remove(&entity) } {
            self.stale.insert(entity);
        }
    }

    /// Folds or unfolds an entity and everything below it.
    pub fn set_all_folded(&mut self, top: EntityRef, folded: bool) {
        for entity in top.descendants().into_iter().chain([top]).filter(|entity| entity.child_count() > 0) {
            self.set_folded(entity.id(), folded);
        }
    }

    /// Whether the next frame has something new to show.
    pub fn is_unsettled(&self) -> bool {
        self.selected_here || self.reveal.is_some() || !self.stale.is_empty() || !self.index.is_finished()
    }

    /// Selects as a click on a row does: Ctrl adds or takes away, and Shift takes a range.
    pub fn pick(&mut self, scene: Scene, at: usize, ctrl: bool, shift: bool) -> Result<()> {
        let entity = self.index.rows[at].entity;
        let anchor = self.span.filter(|_| shift).and_then(|(anchor, _)| self.index.position(anchor)).unwrap_or(at);
        let mut range: Vec<Entity> =
            self.index.rows.from(anchor.min(at)).take(anchor.abs_diff(at) + 1).map(|row| row.entity).collect();
        // The entity that is selected last leads in the Inspector and the viewport.
        if at < anchor {
            range.reverse();
        }
        self.span = Some((self.index.rows[anchor].entity, entity));
        self.selected_here = true;
        match (ctrl, shift) {
            (true, false) if scene.entity(entity).is_selected() => scene.deselect(&range),
            (true, _) => scene.select_also(&range),
            (false, _) => scene.select(&range),
        }
    }

    /// Moves the selection, or folds, with the arrow keys, Home and End.
    pub fn navigate(&mut self, ui: &mut Ui) -> Result<()> {
        let keys = ["ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight", "Home", "End"];
        let Some(last) = self.index.rows.len().checked_sub(1) else { return Ok(()) };
        let Some(key) = keys.into_iter().find(|key| ui.take_key(key)) else { return Ok(()) };
        let scene = ui.scene();
        let cursor = self.span.map(|(_, cursor)| cursor).filter(|&cursor| scene.entity(cursor).is_selected());
        let from =
            cursor.or_else(|| scene.last_selected().map(EntityRef::id)).and_then(|cursor| self.index.position(cursor));
        let to = match (key, from) {
            ("End", _) => last,
            ("Home", _) | (_, None) => 0,
            ("ArrowUp", Some(at)) => at.saturating_sub(1),
            ("ArrowDown", Some(at)) => last.min(at + 1),
            ("ArrowRight", Some(at)) if self.index.is_open(at) => at + 1,
            ("ArrowLeft", Some(at)) if self.is_searching() || !self.index.is_open(at) => {
                let parent = scene.entity(self.index.rows[at].entity).parent();
                parent.and_then(|parent| self.index.position(parent.id())).unwrap_or(at)
            }
            (_, Some(at)) => {
                self.set_folded(self.index.rows[at].entity, key == "ArrowLeft");
                return Ok(());
            }
        };
        self.reveal = Some(self.index.rows[to].entity);
        self.pick(scene, to, false, ui.input().shift)
    }

    /// Ends a rename, and gives the typed name to the entity and to any that are selected with it.
    pub fn finish_renaming(&mut self, editor: Editor) -> Result<()> {
        let Some(Renaming { entity, text, .. }) = self.renaming.take() else { return Ok(()) };
        let entity = editor.scene().entity(entity);
        if text.trim().is_empty() || !entity.exists() || text == entity.name() {
            return Ok(());
        }
        editor.transaction("Rename", || with_selection(entity).into_iter().try_for_each(|each| each.set_name(&text)))
    }
}

/// What an action on a row applies to: the whole selection if the row is part of it.
pub fn with_selection(entity: EntityRef) -> Vec<EntityRef> {
    if entity.is_selected() { entity.scene().selected() } else { vec![entity] }
}
