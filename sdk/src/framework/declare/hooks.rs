//! Declares hooks: functions that the editor calls when something happens.

use crate::framework::editor::FileChanges;
use crate::framework::runtime::call::{Argument, Call, Output};
use crate::framework::scene::{EntityRef, Scene};
use crate::{lends, plain_kinds};
use mortise_value::records::{FileChange, point};
use mortise_value::{Entity, Result};
use std::path::PathBuf;

plain_kinds! {
    /// `#[on_load]` runs once the plugin has been loaded, and again after each reload.
    OnLoad at point::LOAD;
    /// `#[on_unload]` runs before the plugin is replaced or disabled, and when the editor closes.
    OnUnload at point::UNLOAD;
    /// `#[on_reparent]` runs just before an entity moves to another parent, if the move is to keep its world pose. Its
    /// edits are part of that move.
    ///
    /// The function takes the entity as an `EntityRef`, and the new parent as an `Option<Entity>`.
    OnReparent at point::REPARENT, lends |(id, entity, parent)| [Scene(id).entity(entity), parent];
    /// `#[on_save]` runs before a scene is saved. If it fails, the scene is not saved. The function takes the `Scene`,
    /// and the file as a `PathBuf`.
    OnSave at point::SAVE, lends |(id, path)| [Scene(id), PathBuf::from(path)];
    /// `#[on_saved]` runs after a scene has been saved. The function takes the same parameters as [`OnSave`].
    OnSaved at point::SAVED, lends |(id, path)| [Scene(id), PathBuf::from(path)];
    /// `#[on_check]` runs during `mortise check`. The function returns the problems of the open scene, as a
    /// `Vec<String>`.
    OnCheck at point::CHECK;
    /// `#[on_file_drop]` runs for each file that the user drops on the window. The function takes a `PathBuf`.
    OnFileDrop at point::FILE_DROP, lends |(path,)| [PathBuf::from(path)];
    /// `#[on_new_project]` runs after a project has been created. The function takes the project's folder as a
    /// `PathBuf`.
    OnNewProject at point::NEW_PROJECT, lends |(folder,)| [PathBuf::from(folder)];
    /// `#[on_files_changed]` runs after the editor has changed files, including by undo, redo or a rollback. The
    /// function may take the changes as a `Vec<FileChange>`. What it writes to files is not recorded in the undo
    /// history.
    OnFilesChanged at point::FILES_CHANGED, lends |(cursor,)| [FileChanges::from_cursor(cursor)];
    /// `#[on_plugins_changed]` runs whenever any plugin has been loaded, reloaded or unloaded.
    OnPluginsChanged at point::PLUGINS_CHANGED;
}

lends!(OnSave, OnSaved => Scene);
lends!(OnSave, OnSaved, OnFileDrop, OnNewProject => PathBuf);
lends!(OnReparent => EntityRef);
lends!(OnReparent => Option<Entity>);

impl Argument<OnFilesChanged> for Vec<FileChange> {
    fn fetch(call: &mut Call, _: usize, _: &str) -> Result<Self> {
        call.lent::<FileChanges>().copied()?.read()
    }
}

impl Output<OnCheck> for Vec<String> {
    fn deliver(self, call: &mut Call) -> Result<()> {
        call.reply(point::CHECK, &self);
        Ok(())
    }
}
