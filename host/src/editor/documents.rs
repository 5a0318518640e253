//! The open documents, by generational handle, and their tabs.

use super::Editor;
use crate::document::{Document, Types};
use crate::files::project::SCENE_SUFFIX;
use crate::files::scene_writer::{self, Form};
use crate::files::stamp::Stamp;
use crate::files::{self, Progress};
use mortise_plugin_api::DocumentId;
use mortise_value::{Result, failure};
use slotmap::{DefaultKey, Key, KeyData, SlotMap};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

/// A document and its file.
pub struct Opened {
    pub document: Document,
    /// Absolute; `None` until it is saved.
    pub path: Option<PathBuf>,
    /// That file as the editor last read or wrote it.
    pub stamp: Option<Stamp>,
}

#[derive(Default)]
pub struct Documents {
    open: SlotMap<DefaultKey, Opened>,
    /// In the order of their tabs. There is always one.
    pub tabs: Vec<DocumentId>,
    active: DocumentId,
    /// The play copy that stands in for a tab, and the plugin that began it.
    pub(super) copies: BTreeMap<DocumentId, (DocumentId, String)>,
    pub types: Arc<Types>,
}

fn key(id: DocumentId) -> DefaultKey {
    KeyData::from_ffi(id.0).into()
}

impl Documents {
    pub fn get(&self, id: DocumentId) -> Result<&Opened> {
        self.open.get(key(id)).ok_or_else(|| failure!("that scene is no longer open"))
    }

    pub fn get_mut(&mut self, id: DocumentId) -> Result<&mut Opened> {
        self.open.get_mut(key(id)).ok_or_else(|| failure!("that scene is no longer open"))
    }

    /// Opens a document that has neither a file nor a tab.
    pub(super) fn insert(&mut self, document: Document) -> DocumentId {
        DocumentId(self.open.insert(Opened { document, path: None, stamp: None }).data().as_ffi())
    }

    pub(super) fn drop_copy(&mut self, tab: DocumentId) {
        if let Some((copy, _)) = self.copies.remove(&tab) {
            self.open.remove(key(copy));
        }
    }

    pub fn each_mut(&mut self) -> impl Iterator<Item = &mut Document> {
        self.open.values_mut().map(|open| &mut open.document)
    }
}

impl Opened {
    /// Its name on its tab.
    fn title(&self) -> String {
        self.path
            .as_deref()
            .map_or("Untitled".into(), |path| files::file_name(path).trim_end_matches(SCENE_SUFFIX).into())
    }
}

impl Editor {
    /// The document whose tab is in front.
    pub fn active_tab(&self) -> DocumentId {
        self.documents.borrow().active
    }

    pub fn tabs(&self) -> Vec<DocumentId> {
        self.documents.borrow().tabs.clone()
    }

    pub fn read<T>(&self, id: DocumentId, work: impl FnOnce(&Document) -> Result<T>) -> Result<T> {
        work(&self.documents.borrow().get(id)?.document)
    }

    /// Fails while a plugin has been lent a scene's columns, which must then stay where they are.
    pub(crate) fn check_not_lent(&self) -> Result<()> {
        self.write(self.active_tab(), |_| ())
    }

    /// Changes a document outside any transaction.
    pub(crate) fn write<T>(&self, id: DocumentId, work: impl FnOnce(&mut Document) -> T) -> Result<T> {
        let lent = |_| failure!("a scene cannot be edited while a system runs over it: leave that to its `Later`");
        Ok(work(&mut self.documents.try_borrow_mut().map_err(lent)?.get_mut(id)?.document))
    }

    pub(super) fn if_open(&self, id: DocumentId, work: impl FnOnce(&mut Document)) {
        self.write(id, work).ok();
    }

    pub fn path(&self, id: DocumentId) -> Option<PathBuf> {
        self.documents.borrow().get(self.original(id)).ok()?.path.clone()
    }

    pub fn is_modified(&self, id: DocumentId) -> bool {
        self.read(self.original(id), |document| Ok(document.is_modified())).unwrap_or(false)
    }

    pub fn activate(&self, id: DocumentId) {
        self.finish_gesture();
        let tab = self.original(id);
        self.documents.borrow_mut().active = tab;
        self.log.repaint();
    }

    pub(super) fn add_tab(&self, opened: Opened) -> DocumentId {
        let opened = self.take_in(opened);
        let mut documents = self.documents.borrow_mut();
        let id = DocumentId(documents.open.insert(opened).data().as_ffi());
        documents.tabs.push(id);
        drop(documents);
        self.activate(id);
        self.settle();
        id
    }

    pub fn new_scene(&self) -> DocumentId {
        let types = self.documents.borrow().types.clone();
        self.add_tab(Opened { document: Document::new(types), path: None, stamp: None })
    }

    /// Closes a document, unsaved edits and all.
    pub fn close(&self, id: DocumentId) {
        let id = self.original(id);
        if self.tabs() == [id] {
            self.new_scene();
        }
        let mut documents = self.documents.borrow_mut();
        let Some(position) = documents.tabs.iter().position(|tab| *tab == id) else { return };
        documents.tabs.remove(position);
        documents.open.remove(key(id));
        documents.drop_copy(id);
        self.journal.forget(id);
        if documents.active == id {
            documents.active = documents.tabs[position.min(documents.tabs.len() - 1)];
        }
    }

    pub(crate) fn title(&self, id: DocumentId) -> String {
        self.documents.borrow().get(self.original(id)).map(Opened::title).unwrap_or_default()
    }

    pub(crate) fn is_playing(&self, tab: DocumentId) -> bool {
        self.documents.borrow().copies.contains_key(&tab)
    }

    /// The text that saving would write.
    pub fn scene_text(&self, id: DocumentId) -> Result<String> {
        self.read(id, |document| Ok(whole_text(document)))
    }
}

pub(super) fn whole_text(document: &Document) -> String {
    let mut bytes = Vec::new();
    scene_writer::stream(document, Form::Saved, &mut bytes, &Progress::default()).expect("memory takes any text");
    String::from_utf8(bytes).expect("a scene is text")
}
