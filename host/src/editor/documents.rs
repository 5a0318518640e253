//! The open documents, by generational handle, and their files.

use super::Editor;
use super::log::WARNING;
use crate::document::{Document, Types};
use crate::files::project::SCENE_SUFFIX;
use crate::files::scene_writer::{self, Form};
use crate::files::{self, Progress, scene_reader};
use mortise_plugin_api::DocumentId;
use mortise_value::records::point;
use mortise_value::{Data, Result, bail, encode, failure};
use slotmap::{DefaultKey, Key, KeyData, SlotMap};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// How many kinds of unclaimed data the warning about a scene names.
const MAX_EXAMPLES: usize = 5;

pub struct Open {
    pub document: Document,
    /// Absolute; `None` until it is saved.
    pub path: Option<PathBuf>,
}

#[derive(Default)]
pub struct Documents {
    open: SlotMap<DefaultKey, Open>,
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
    pub fn get(&self, id: DocumentId) -> Result<&Open> {
        self.open.get(key(id)).ok_or_else(|| failure!("that scene is no longer open"))
    }

    pub fn get_mut(&mut self, id: DocumentId) -> Result<&mut Open> {
        self.open.get_mut(key(id)).ok_or_else(|| failure!("that scene is no longer open"))
    }

    /// Opens a document that has neither a file nor a tab.
    pub(super) fn insert(&mut self, document: Document) -> DocumentId {
        DocumentId(self.open.insert(Open { document, path: None }).data().as_ffi())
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

impl Open {
    /// Its name on its tab.
    pub fn title(&self) -> String {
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

    fn add_tab(&self, document: Document, path: Option<PathBuf>) -> DocumentId {
        let mut documents = self.documents.borrow_mut();
        let id = DocumentId(documents.open.insert(Open { document, path }).data().as_ffi());
        documents.tabs.push(id);
        drop(documents);
        self.activate(id);
        self.settle();
        id
    }

    pub fn new_scene(&self) -> DocumentId {
        let types = self.documents.borrow().types.clone();
        self.add_tab(Document::new(types), None)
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
        if documents.active == id {
            documents.active = documents.tabs[position.min(documents.tabs.len() - 1)];
        }
    }

    pub(super) fn read_scene(&self, path: &Path) -> Result<Document> {
        scene_reader::open(path, &self.documents.borrow().types, &Progress::default())
    }

    pub(super) fn open_tab(&self, path: &Path) -> Result<DocumentId> {
        let document = self.read_scene(path)?;
        let unclaimed = document.unclaimed();
        // A plugin that is being built may yet claim it.
        if !unclaimed.is_empty() && self.builds().is_empty() {
            let examples = unclaimed.iter().take(MAX_EXAMPLES).map(|(name, entity)| format!("{name} of {entity:?}"));
            let examples =
                examples.chain((unclaimed.len() > MAX_EXAMPLES).then(|| "more".into())).collect::<Vec<_>>().join(", ");
            self.log.write(
                WARNING,
                "files",
                format_args!("{}: no loaded plugin claims {examples}; such data is kept as it is", path.display()),
            );
        }
        Ok(self.add_tab(document, Some(std::path::absolute(path)?)))
    }

    /// Opens a scene in place of the active one, whose unsaved edits are dropped. If the file cannot
    /// be read, nothing changes.
    pub fn open_instead(&self, path: &Path) -> Result<()> {
        let old = self.active_tab();
        self.open_tab(path).map(|_| self.close(old))
    }

    /// Opens a scene in a tab of its own, or goes to the tab that it has.
    pub fn open(&self, path: &Path) -> Result<()> {
        if let Some(tab) = self.tab_of(path) {
            self.activate(tab);
            return Ok(());
        }
        let active = self.active_tab();
        let blank =
            self.path(active).is_none() && self.read(active, |document| Ok(document.history().steps.is_empty()))?;
        if blank { self.open_instead(path) } else { self.open_tab(path).map(drop) }
    }

    pub(crate) fn tab_of(&self, path: &Path) -> Option<DocumentId> {
        let path = path.canonicalize().ok()?;
        self.tabs()
            .into_iter()
            .find(|tab| self.path(*tab).and_then(|open| open.canonicalize().ok()).as_ref() == Some(&path))
    }

    /// The text that saving would write.
    pub fn scene_text(&self, id: DocumentId) -> Result<String> {
        self.read(id, |document| Ok(whole_text(document)))
    }

    /// Saves a document to its file, or to this one, which then becomes its file.
    pub fn save(&self, id: DocumentId, path: Option<&Path>) -> Result<()> {
        let id = self.original(id);
        let Some(path) = path.map(Path::to_owned).or_else(|| self.path(id)) else {
            bail!("this scene has no file yet: give a path to save it to");
        };
        if self.tab_of(&path).is_some_and(|tab| tab != id) {
            bail!("{} is open in another tab: close that first", path.display());
        }
        let named_as_scene = files::file_name(&path).ends_with(SCENE_SUFFIX) || self.tab_of(&path) == Some(id);
        if !named_as_scene
            && path.metadata().is_ok_and(|file| file.len() > 0)
            && !self.read_scene(&path).is_ok_and(|old| old.count() > 0)
        {
            bail!("{} is not a scene, and is left as it is: choose a name that ends in {SCENE_SUFFIX}", path.display());
        }
        let arguments = encode(&(id.0, std::path::absolute(&path)?.to_string_lossy().into_owned()).to_value());
        for hook in self.extensions(point::SAVE) {
            self.call(point::SAVE, &hook.id, &arguments)
                .map_err(|error| error.within(format_args!("{} was not saved", path.display())))?;
        }
        files::write(&path, self.scene_text(id)?)?;
        let mut documents = self.documents.borrow_mut();
        let open = documents.get_mut(id)?;
        let path = open.path.insert(std::path::absolute(path)?).to_string_lossy().into_owned();
        open.document.mark_saved();
        drop(documents);
        self.call_all(point::SAVED, &(id.0, path));
        Ok(())
    }
}

pub(super) fn whole_text(document: &Document) -> String {
    let mut bytes = Vec::new();
    scene_writer::stream(document, Form::Saved, &mut bytes, &Progress::default()).expect("memory takes any text");
    String::from_utf8(bytes).expect("a scene is text")
}
