//! Declares hooks and listeners: functions that the editor calls when something happens.

use super::parameters::{Argument, Call, Function, Kind, Output, Param};
use crate::component::qualified;
use crate::records::{FileChange, point};
use crate::runtime::entry::plugin_id;
use crate::{Changes, Data, Entity, EntityRef, Event, FileChanges, LogReader, Result, Scene, failure};
use std::path::PathBuf;

plain_kinds! {
    /// `#[on_load]` runs once the plugin has been loaded, and again after each reload.
    OnLoad => point::LOAD;
    /// `#[on_unload]` runs before the plugin is replaced or disabled, and when the editor closes.
    OnUnload => point::UNLOAD;
    /// `#[on_reparent]` runs just before an entity moves to another parent, if the move is to keep its world pose. Its
    /// edits are part of that move.
    ///
    /// The function takes the entity as an `EntityRef`, and the new parent as an `Option<Entity>`.
    OnReparent => point::REPARENT;
    /// `#[on_save]` runs before a scene is saved. If it fails, the scene is not saved. The function takes the `Scene`,
    /// and the file as a `PathBuf`.
    OnSave => point::SAVE;
    /// `#[on_saved]` runs after a scene has been saved. The function takes the same parameters as [`OnSave`].
    OnSaved => point::SAVED;
    /// `#[on_check]` runs during `mortise check`. The function returns the problems of the open scene, as a
    /// `Vec<String>`.
    OnCheck => point::CHECK;
    /// `#[on_file_drop]` runs for each file that the user drops on the window. The function takes a `PathBuf`.
    OnFileDrop => point::FILE_DROP;
    /// `#[on_files_changed]` runs after the editor has changed files, including by undo, redo or a rollback. The
    /// function may take the changes as a `Vec<FileChange>`. What it writes to files is not recorded in the undo
    /// history.
    OnFilesChanged => point::FILES_CHANGED;
    /// `#[on_plugins_changed]` runs whenever any plugin has been loaded, reloaded or unloaded.
    OnPluginsChanged => point::PLUGINS_CHANGED;
}

impl Argument<OnFilesChanged> for Vec<FileChange> {
    fn fetch(call: &mut Call, _: usize, _: &str) -> Result<Self> {
        FileChanges::from_cursor(call.peek(0)?).read()
    }
}

impl Argument<OnSave> for Scene {
    fn fetch(call: &mut Call, _: usize, _: &str) -> Result<Self> {
        call.peek(0)
    }
}

impl Argument<OnSave> for PathBuf {
    fn fetch(call: &mut Call, _: usize, _: &str) -> Result<Self> {
        call.peek::<String>(1).map(Self::from)
    }
}

impl Argument<OnSaved> for Scene {
    fn fetch(call: &mut Call, _: usize, _: &str) -> Result<Self> {
        call.peek(0)
    }
}

impl Argument<OnSaved> for PathBuf {
    fn fetch(call: &mut Call, _: usize, _: &str) -> Result<Self> {
        call.peek::<String>(1).map(Self::from)
    }
}

impl Output<OnCheck> for Vec<String> {
    fn deliver(self, call: &mut Call) -> Result<()> {
        call.reply = self.to_value();
        Ok(())
    }
}

impl Argument<OnFileDrop> for PathBuf {
    fn fetch(call: &mut Call, _: usize, _: &str) -> Result<Self> {
        call.peek::<String>(0).map(Self::from)
    }
}

impl Argument<OnReparent> for EntityRef {
    fn fetch(call: &mut Call, _: usize, _: &str) -> Result<Self> {
        Ok(call.peek::<Scene>(0)?.entity(call.peek(1)?))
    }
}

impl Argument<OnReparent> for Option<Entity> {
    fn fetch(call: &mut Call, _: usize, _: &str) -> Result<Self> {
        call.peek(2)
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

    options! {
        /// Calls the function once with all the new events, instead of once for each.
        batch() => |this| this.1 = true;
    }
}

impl Kind for Listener {
    fn point(&self) -> &'static str {
        point::LISTENER
    }
    fn id(&self) -> String {
        self.0.clone()
    }
    fn run(&self, call: &mut Call, function: Function) -> Result<()> {
        call.subject = call.peek::<Option<Scene>>(0)?.unwrap_or_else(Scene::active).entity(Entity::NONE);
        if self.1 {
            return function(call);
        }
        events(call)?.into_iter().try_for_each(|event| {
            call.event = Some(event);
            function(call)
        })
    }
}

fn events(call: &Call) -> Result<Vec<Event>> {
    let cursor = call.peek(1)?;
    Ok(match call.peek(0)? {
        Some(scene) => Changes::from_cursor(scene, cursor).read_with(scene, |_| false),
        None => {
            let entries = LogReader::from_cursor(cursor).read().into_iter();
            entries.filter(|entry| entry.plugin != plugin_id()).map(|entry| Event::Logged(Box::new(entry))).collect()
        }
    })
}

provide!(Event, [Listener], |call| call.event.clone().ok_or_else(|| failure!("there is no event"))?);

impl Param<Listener> for [Event] {
    type Guard = Vec<Event>;
    fn fetch(call: &mut Call) -> Result<Vec<Event>> {
        events(call)
    }
}

impl Argument<Listener> for Scene {
    fn fetch(call: &mut Call, _: usize, _: &str) -> Result<Self> {
        Ok(call.subject.scene())
    }
}
