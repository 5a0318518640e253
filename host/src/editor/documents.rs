//! The open documents, by generational handle, and their files.

use super::Editor;
use super::log::WARNING;
use crate::document::{Contents, Document, Types};
use crate::files::project::SCENE_SUFFIX;
use crate::files::{self, scene_reader, scene_writer};
use mortise_plugin_api::DocumentId;
use mortise_value::records::point;
use mortise_value::{Data, Entity, Result, bail, encode, failure};
use slotmap::{DefaultKey, Key, KeyData, SlotMap};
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
    /// The document that the user is editing.
    pub fn active(&self) -> DocumentId {
        self.documents.borrow().active
    }

    pub fn tabs(&self) -> Vec<DocumentId> {
        self.documents.borrow().tabs.clone()
    }

    pub fn read<T>(&self, id: DocumentId, work: impl FnOnce(&Document) -> Result<T>) -> Result<T> {
        work(&self.documents.borrow().get(id)?.document)
    }

    pub(super) fn if_open(&self, id: DocumentId, work: impl FnOnce(&mut Document)) {
        if let Ok(open) = self.documents.borrow_mut().get_mut(id) {
            work(&mut open.document);
        }
    }

    pub fn path(&self, id: DocumentId) -> Option<PathBuf> {
        self.documents.borrow().get(id).ok()?.path.clone()
    }

    pub fn is_modified(&self, id: DocumentId) -> bool {
        self.read(id, |document| Ok(document.is_modified())).unwrap_or(false)
    }

    pub fn activate(&self, id: DocumentId) {
        self.finish_gesture();
        self.documents.borrow_mut().active = id;
        self.log.repaint();
    }

    fn add_tab(&self, contents: Contents, path: Option<PathBuf>) -> DocumentId {
        let mut documents = self.documents.borrow_mut();
        let document = Document::with_contents(documents.types.clone(), contents);
        let id = DocumentId(documents.open.insert(Open { document, path }).data().as_ffi());
        documents.tabs.push(id);
        drop(documents);
        self.activate(id);
        self.settle();
        id
    }

    pub fn new_scene(&self) -> DocumentId {
        self.add_tab(Contents::default(), None)
    }

    /// Closes a document, unsaved edits and all.
    pub fn close(&self, id: DocumentId) {
        if self.tabs() == [id] {
            self.new_scene();
        }
        let mut documents = self.documents.borrow_mut();
        let Some(position) = documents.tabs.iter().position(|tab| *tab == id) else { return };
        documents.tabs.remove(position);
        documents.open.remove(key(id));
        if documents.active == id {
            documents.active = documents.tabs[position.min(documents.tabs.len() - 1)];
        }
    }

    pub(super) fn read_scene(&self, path: &Path) -> Result<Contents> {
        scene_reader::read(&path.display().to_string(), &files::read_text(path)?, &self.documents.borrow().types)
    }

    pub(super) fn open_tab(&self, path: &Path) -> Result<DocumentId> {
        let contents = self.read_scene(path)?;
        let mut unclaimed = std::collections::BTreeMap::new();
        for (entity, row) in
            contents.entities.iter().flat_map(|entity| entity.rows.iter().map(move |row| (entity, row)))
        {
            let fields = row.remnants().map(|(_, remnant)| format!("{}.{}", row.layout.name, remnant.path));
            let names: Vec<String> =
                if row.layout.info.is_some() { fields.collect() } else { vec![row.layout.name.into()] };
            names.into_iter().for_each(|name| _ = unclaimed.entry(name).or_insert(&entity.name));
        }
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
        Ok(self.add_tab(contents, Some(std::path::absolute(path)?)))
    }

    /// Opens a scene in place of the active one, whose unsaved edits are dropped. If the file cannot
    /// be read, nothing changes.
    pub fn open_instead(&self, path: &Path) -> Result<()> {
        let old = self.active();
        self.open_tab(path).map(|_| self.close(old))
    }

    /// Opens a scene in a tab of its own, or goes to the tab that it has.
    pub fn open(&self, path: &Path) -> Result<()> {
        if let Some(tab) = self.tab_of(path) {
            self.activate(tab);
            return Ok(());
        }
        let active = self.active();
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
        let Some(path) = path.map(Path::to_owned).or_else(|| self.path(id)) else {
            bail!("this scene has no file yet: give a path to save it to");
        };
        if self.tab_of(&path).is_some_and(|tab| tab != id) {
            bail!("{} is open in another tab: close that first", path.display());
        }
        let named_as_scene = files::file_name(&path).ends_with(SCENE_SUFFIX) || self.tab_of(&path) == Some(id);
        if !named_as_scene
            && path.metadata().is_ok_and(|file| file.len() > 0)
            && !self.read_scene(&path).is_ok_and(|old| !old.entities.is_empty())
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
        open.path = Some(std::path::absolute(path)?);
        open.document.mark_saved();
        Ok(())
    }
}

pub(super) fn whole_text(document: &Document) -> String {
    scene_writer::write(document, &document.children(Entity::NONE).collect::<Vec<_>>())
}
