//! Declares functions that run when something happens.

use super::parameters::{Argument, Call, Function, Kind, Output, Param};
use crate::component::qualified;
use crate::records::{FileChange, point};
use crate::runtime::entry::plugin_id;
use crate::{Changes, Data, Entity, EntityRef, Event, FileChanges, LogReader, Result, Scene, failure};
use std::path::PathBuf;

plain_kinds! {
    /// `#[on_load]`: runs once the plugin is in place, also after each reload.
    OnLoad => point::LOAD;
    /// `#[on_unload]`: runs before the plugin is replaced or disabled, and when the editor closes.
    OnUnload => point::UNLOAD;
    /// `#[on_reparent]`: runs inside a move that keeps the pose, before the entity moves.
    ///
    /// It takes the entity as an `EntityRef`, and its coming parent as an `Option<Entity>`.
    OnReparent => point::REPARENT;
    /// `#[on_save]`: runs before a scene is written, which an error prevents. It takes the `Scene`,
    /// and the file as a `PathBuf`.
    OnSave => point::SAVE;
    /// `#[on_saved]`: runs once a scene has been written. It takes what [`OnSave`] does.
    OnSaved => point::SAVED;
    /// `#[on_check]`: gives `mortise check` the problems of the open scene, as a `Vec<String>`.
    OnCheck => point::CHECK;
    /// `#[on_file_drop]`: runs for each file that is dropped on the window. It takes a `PathBuf`.
    OnFileDrop => point::FILE_DROP;
    /// `#[on_files_changed]`: runs after the editor has changed files, also by undo, redo or a rollback. It may take the
    /// changes as a `Vec<FileChange>`. What it writes to files stays out of the history.
    OnFilesChanged => point::FILES_CHANGED;
    /// `#[on_plugins_changed]`: runs whenever any plugin has been loaded, reloaded or unloaded.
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

/// `#[listener]`: runs for each [`Event`], which it takes as `&Event`. It may also take the
/// [`Scene`] in which it happened.
///
/// It runs inside the transaction that caused the event, so its own edits join that undo step.
/// After undo and redo it is told what they changed, and can then write only derived components.
/// It does not hear its own plugin's log, nor what systems write to a playing scene's columns.
///
/// With `#[listener(batch)]` it runs once for all that has happened, and may take `&[Event]`.
pub struct Listener(String, bool);

impl Listener {
    #[doc(hidden)]
    pub fn new(function: &str, _doc: &str) -> Self {
        Self(qualified(function), false)
    }

    options! {
        /// It takes all the events at once.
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
