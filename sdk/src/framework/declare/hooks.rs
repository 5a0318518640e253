//! Declares hooks and listeners: functions that the editor calls when something happens.

use crate::framework::editor::{FileChanges, LogReader};
use crate::framework::runtime::call::{Argument, Call, Description, Kind, Output, Param, Wrapper};
use crate::framework::runtime::names::{plugin_id, qualified};
use crate::framework::scene::{Changes, EntityRef, Event, Scene};
use crate::{builder_methods, lends, plain_kinds};
use mortise_plugin_api::DocumentId;
use mortise_value::records::{FileChange, point};
use mortise_value::{Entity, OrNone, Result, decode_integer_pair, failure};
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

lends!(OnSave, OnSaved, Listener => Scene);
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

/// `#[listener]` declares a function that runs for each [`Event`]. It takes the event as `&Event`, and may also take
/// the [`Scene`] in which the event happened.
///
/// A listener runs inside the transaction that caused the event, so its own edits join that undo step. It also gets
/// events for what undo and redo change, but it can then write only derived components. It gets no events for its own
/// plugin's log messages, or for what systems write to a playing scene's columns.
///
/// With `#[listener(batch)]`, the function runs once for all the new events, and may take them as `&[Event]`.
pub struct Listener(String, bool);

impl Listener {
    #[doc(hidden)]
    pub fn new(function: &str, _doc: &str) -> Self {
        Self(qualified(function), false)
    }

    builder_methods! {
        /// Calls the function once with all the new events, instead of once for each.
        batch() => |this| this.1 = true;
    }
}

/// Where a listener's new events begin: in a scene's changes, or with no scene in the log.
#[derive(Clone, Copy)]
struct Unread(Option<Scene>, u64);

impl Unread {
    #[inline(always)]
    fn events(self) -> Vec<Event> {
        let Self(scene, cursor) = self;
        if let Some(scene) = scene {
            return Changes::from_cursor(scene, cursor).read_with(scene, |_| false);
        }
        let entries = LogReader::from_cursor(cursor).read().into_iter();
        entries.filter(|entry| entry.plugin != plugin_id()).map(|entry| Event::Logged(Box::new(entry))).collect()
    }
}

impl Kind for Listener {
    fn describe(&self) -> Result<Description> {
        Ok(Description::new(point::LISTENER, &self.0, &()))
    }

    fn run(&self, call: &mut Call, function: Wrapper) -> Result<()> {
        let (OrNone(id), cursor) = call.arguments(point::LISTENER)?;
        self.tell(Unread(id.map(Scene), cursor), call, function)
    }

    // Each library has its own copy of the SDK. With many listening plugins, the copies of the general decoder alone would
    // not fit in the processor's cache.
    fn run_encoded(&self, arguments: &[u8], function: Wrapper) -> Option<Result<()>> {
        let [id, cursor] = decode_integer_pair(arguments)?;
        let unread = Unread(Some(Scene(DocumentId(id.try_into().ok()?))), cursor.try_into().ok()?);
        Some(self.tell(unread, &mut Call::without_arguments(), function))
    }
}

impl Listener {
    #[inline(always)]
    fn tell(&self, unread: Unread, call: &mut Call, function: Wrapper) -> Result<()> {
        call.lend(unread.0.unwrap_or_else(Scene::active));
        call.lend(unread);
        if self.1 {
            return function(call);
        }
        unread.events().into_iter().try_for_each(|event| {
            call.lend(event);
            function(call)
        })
    }
}

impl Param<Listener> for Event {
    type Guard = Box<Self>;
    fn fetch(call: &mut Call) -> Result<Box<Self>> {
        let batch = |_| failure!("a #[listener(batch)] takes its events as &[Event]");
        call.lent::<Self>().cloned().map(Box::new).map_err(batch)
    }
}

impl Param<Listener> for [Event] {
    type Guard = Vec<Event>;
    fn fetch(call: &mut Call) -> Result<Vec<Event>> {
        Ok(call.lent::<Unread>()?.events())
    }
}
