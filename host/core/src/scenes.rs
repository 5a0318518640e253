//! The open scenes, their order as tabs, and the copies that stand in for them during Play.
//!
//! This is only their storage. Edits go through `editing`, and `opening` adds and closes tabs.

use mortise_document::{Document, Types};
use mortise_files::disk::{Progress, Stamp, file_name};
use mortise_files::format::{scene_reader, scene_writer};
use mortise_files::platform::real_path;
use mortise_files::project::SCENE_SUFFIX;
use mortise_plugin_api::DocumentId;
use mortise_value::records::ComponentInfo;
use mortise_value::{Result, bail, failure};
use slotmap::{DefaultKey, Key, KeyData, SlotMap};
use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A document and its file.
pub struct Opened {
    pub document: Document,
    /// An absolute path, or `None` until the scene is saved.
    pub path: Option<PathBuf>,
    /// That file as the editor last read or wrote it.
    pub stamp: Option<Stamp>,
}

impl Opened {
    pub(crate) fn untitled(document: Document) -> Self {
        Self { document, path: None, stamp: None }
    }
}

/// A document that stands in for a tab's own, so that nothing done to it lasts.
struct PlayCopy {
    id: DocumentId,
    /// The plugin that began it.
    plugin: String,
}

#[derive(Default)]
pub struct Scenes {
    open: RefCell<SlotMap<DefaultKey, Opened>>,
    /// There is always at least one.
    tabs: RefCell<Vec<DocumentId>>,
    active_tab: Cell<DocumentId>,
    /// By the tab that each stands in for.
    copies: RefCell<BTreeMap<DocumentId, PlayCopy>>,
    types: RefCell<Arc<Types>>,
    /// The plugins that have derived entities.
    derivers: RefCell<BTreeSet<String>>,
}

fn key(id: DocumentId) -> DefaultKey {
    KeyData::from_ffi(id.0).into()
}

fn closed() -> mortise_value::Error {
    failure!("that scene is no longer open")
}

/// Reading and writing.
impl Scenes {
    #[inline]
    pub(crate) fn read_opened<T>(&self, id: DocumentId, work: impl FnOnce(&Opened) -> T) -> Result<T> {
        self.open.borrow().get(key(id)).map(work).ok_or_else(closed)
    }

    #[inline]
    pub(crate) fn write_opened<T>(&self, id: DocumentId, work: impl FnOnce(&mut Opened) -> T) -> Result<T> {
        let lent = |_| failure!("a scene cannot be edited while a system runs over it: leave that to its `Later`");
        self.open.try_borrow_mut().map_err(lent)?.get_mut(key(id)).map(work).ok_or_else(closed)
    }

    #[inline]
    pub fn read<T>(&self, id: DocumentId, work: impl FnOnce(&Document) -> Result<T>) -> Result<T> {
        self.read_opened(id, |opened| work(&opened.document))?
    }

    /// Changes a document outside any transaction.
    #[inline]
    pub fn write<T>(&self, id: DocumentId, work: impl FnOnce(&mut Document) -> T) -> Result<T> {
        self.write_opened(id, |opened| work(&mut opened.document))
    }

    pub(crate) fn if_open(&self, id: DocumentId, work: impl FnOnce(&mut Document)) {
        self.write(id, work).ok();
    }

    /// Fails while a plugin has been lent a scene's columns, which must then stay where they are.
    pub(crate) fn check_not_lent(&self) -> Result<()> {
        self.write(self.active_tab(), |_| ())
    }

    /// The text that saving would write.
    pub fn text(&self, id: DocumentId) -> Result<String> {
        self.read(id, |document| Ok(scene_writer::saved_text(document)))
    }

    pub fn is_modified(&self, id: DocumentId) -> bool {
        self.read(self.original(id), |document| Ok(document.is_modified())).unwrap_or(false)
    }
}

/// Tabs and their files.
impl Scenes {
    pub fn tabs(&self) -> Vec<DocumentId> {
        self.tabs.borrow().clone()
    }

    /// The document whose tab is in front.
    pub fn active_tab(&self) -> DocumentId {
        self.active_tab.get()
    }

    /// The document that the user sees and edits: the active tab's, or the copy that stands in for it.
    pub fn active(&self) -> DocumentId {
        let tab = self.active_tab();
        self.copies.borrow().get(&tab).map_or(tab, |copy| copy.id)
    }

    pub(crate) fn set_active(&self, id: DocumentId) {
        self.active_tab.set(self.original(id));
    }

    fn insert(&self, opened: Opened) -> DocumentId {
        DocumentId(self.open.borrow_mut().insert(opened).data().as_ffi())
    }

    /// Freeing a vast document takes longer than a frame, so another thread does that.
    fn discard(&self, id: DocumentId) {
        if let Some(vast) = self.open.borrow_mut().remove(key(id)).filter(|it| it.document.count() > 50_000) {
            std::thread::spawn(move || drop(vast));
        }
    }

    pub(crate) fn add_tab(&self, opened: Opened) -> DocumentId {
        let id = self.insert(opened);
        self.tabs.borrow_mut().push(id);
        id
    }

    /// Removes a tab that is not the only one.
    pub(crate) fn remove_tab(&self, tab: DocumentId) {
        let mut tabs = self.tabs.borrow_mut();
        let Some(position) = tabs.iter().position(|other| *other == tab) else { return };
        tabs.remove(position);
        self.discard(tab);
        self.drop_copy(tab);
        if self.active_tab() == tab {
            self.active_tab.set(tabs[position.min(tabs.len() - 1)]);
        }
    }

    pub fn path(&self, id: DocumentId) -> Option<PathBuf> {
        self.read_opened(self.original(id), |opened| opened.path.clone()).ok()?
    }

    /// The tab that a file is open in.
    pub fn tab_of(&self, path: &Path) -> Option<DocumentId> {
        let path = real_path(path).ok()?;
        let shows_it =
            |tab: &DocumentId| self.path(*tab).is_some_and(|open| real_path(&open).is_ok_and(|open| open == path));
        self.tabs().into_iter().find(shows_it)
    }

    /// The name on a scene's tab.
    pub fn title(&self, id: DocumentId) -> String {
        self.path(id).map_or("Untitled".into(), |path| file_name(&path).trim_end_matches(SCENE_SUFFIX).into())
    }
}

/// Copies for Play.
impl Scenes {
    /// The tab that a copy stands in for. Any other document is its own original.
    pub fn original(&self, id: DocumentId) -> DocumentId {
        self.copies.borrow().iter().find(|(_, copy)| copy.id == id).map_or(id, |(tab, _)| *tab)
    }

    pub fn is_playing(&self, tab: DocumentId) -> bool {
        self.copies.borrow().contains_key(&tab)
    }

    /// The tabs' documents, and then their copies.
    pub(crate) fn all(&self) -> Vec<DocumentId> {
        self.tabs.borrow().iter().copied().chain(self.copies.borrow().values().map(|copy| copy.id)).collect()
    }

    pub(crate) fn begin_copy(&self, tab: DocumentId, plugin: String) -> Result<DocumentId> {
        if !self.tabs.borrow().contains(&tab) || self.is_playing(tab) {
            bail!("only a scene that is open and not playing can be copied for play");
        }
        self.write(tab, |document| document.steps_mut().finish_gesture())?;
        let id = self.insert(Opened::untitled(self.read(tab, |document| Ok(document.copy()))?));
        self.copies.borrow_mut().insert(tab, PlayCopy { id, plugin });
        Ok(id)
    }

    /// Has a copy of a scene file take the place of a copy. A scene that is open is copied with its unsaved edits.
    pub(crate) fn change_copy(&self, copy: DocumentId, file: &Path) -> Result<DocumentId> {
        let tab = self.original(copy);
        let plugin = self.copies.borrow().get(&tab).filter(|_| tab != copy).map(|copy| copy.plugin.clone());
        let plugin = plugin.ok_or_else(|| failure!("only a scene that is playing can change to another"))?;
        let mut document = match self.tab_of(file) {
            Some(open) => self.read(open, |document| Ok(document.copy()))?,
            None => self.read_file(file)?.copy(),
        };
        // No cache of the tab's own scene can go on into this one.
        document.copied_at = u64::MAX;
        self.end_copy(copy)?;
        let id = self.insert(Opened::untitled(document));
        self.copies.borrow_mut().insert(tab, PlayCopy { id, plugin });
        Ok(id)
    }

    pub(crate) fn end_copy(&self, copy: DocumentId) -> Result<()> {
        let tab = self.original(copy);
        if tab != copy {
            self.check_not_lent()?;
            self.drop_copy(tab);
        }
        Ok(())
    }

    pub(crate) fn drop_copy(&self, tab: DocumentId) {
        if let Some(copy) = self.copies.borrow_mut().remove(&tab) {
            self.discard(copy.id);
        }
    }
}

/// What depends on the loaded plugins.
impl Scenes {
    /// The component types that are registered now.
    pub fn types(&self) -> Arc<Types> {
        self.types.borrow().clone()
    }

    /// Reads a scene file without opening it in a tab.
    pub(crate) fn read_file(&self, path: &Path) -> Result<Document> {
        scene_reader::open(path, &self.types(), &Progress::default())
    }

    /// Migrates every document to these component types, and returns a sentence for each type that changed.
    pub(crate) fn adopt_types(&self, components: impl Iterator<Item = ComponentInfo>) -> Vec<String> {
        let types = Arc::new(self.types().succeeding(components));
        self.types.replace(types.clone());
        let mut open = self.open.borrow_mut();
        let migrated = open.values_mut().flat_map(|opened| opened.document.set_types(types.clone()));
        migrated.map(|migrated| migrated.to_string()).collect()
    }

    pub(crate) fn note_deriver(&self, plugin: &str) {
        self.derivers.borrow_mut().insert(plugin.into());
    }

    /// Clears up after a plugin that has stopped or gone. Its play copies end, since nothing else would end them now.
    /// If it derived entities, all derived entities go, since edits to them would no longer be saved. Any other plugin
    /// that derives is told to start over.
    pub(crate) fn withdraw(&self, plugin: &str) -> Result<()> {
        if let (true, Ok(mut open)) = (self.derivers.borrow().contains(plugin), self.open.try_borrow_mut()) {
            open.values_mut().for_each(|opened| opened.document.underive());
        }
        let own =
            Vec::from_iter(self.copies.borrow().values().filter(|copy| copy.plugin == plugin).map(|copy| copy.id));
        own.into_iter().try_for_each(|copy| self.end_copy(copy))
    }
}
