//! New scenes that begin with what a plugin suggests, such as a camera and a light.

use super::derived_entities::contents;
use crate::editor::Editor;
use crate::scenes::Opened;
use mortise_document::Document;
use mortise_files::disk;
use mortise_files::format::scene_writer::saved_text;
use mortise_files::project::Project;
use mortise_value::Result;
use mortise_value::interface::requests::STARTER_ENTITIES;
use std::path::Path;

impl Editor {
    fn starter_document(&self) -> Result<Document> {
        let mut document = Document::new(self.scenes.types());
        let mut records = self.transactions.ask(STARTER_ENTITIES, ()).unwrap_or_default();
        records.iter_mut().for_each(|record| record.id = mortise_document::new_id());
        document.load(contents(records, document.types(), true)?);
        Ok(document)
    }

    /// Opens a tab with a new scene.
    pub fn new_scene_with_starters(&self) -> Result<()> {
        self.tabs.add(Opened::untitled(self.starter_document()?));
        Ok(())
    }

    /// Returns the text of a new scene's file.
    pub(super) fn starter_text(&self) -> Result<String> {
        self.starter_document().map(|document| saved_text(&document))
    }

    /// Makes a project, and fills its start scene.
    pub fn new_project_with_starters(&self, folder: &Path) -> Result<()> {
        self.projects.create(folder, false)?;
        disk::write(&Project::open(folder)?.start_scene(), self.starter_text()?)
    }
}
