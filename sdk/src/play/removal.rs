//! Orders deletions in a playing scene, so that destroy hooks run while their entity still exists.

use super::services::REMOVING;
use crate::{Editor, EntityRef, Result};
use std::cell::RefCell;

thread_local! {
    /// The entities that the running hook has asked to destroy. This is `None` when no hook is running.
    static POSTPONED: RefCell<Option<Vec<EntityRef>>> = const { RefCell::new(None) };
}

/// Tells the game that an entity, or one of its components, is about to be removed. Returns whether a destroy hook has
/// then removed it already.
pub fn announce_removal(entity: EntityRef, component: Option<&str>) -> Result<bool> {
    let editor = Editor::new();
    let is_there = || component.map_or_else(|| entity.exists(), |name| entity.has_named(name));
    if entity.scene().original().is_none() || !editor.provides(REMOVING) || !is_there() {
        return Ok(false);
    }
    editor.call(REMOVING, (entity.scene(), entity.id(), component.map(String::from))).map(|()| !is_there())
}

/// If a hook is running, queues the entity to be destroyed when the hook returns. Returns whether it did.
pub fn postpone_destroy(entity: EntityRef) -> bool {
    POSTPONED.with_borrow_mut(|postponed| postponed.as_mut().map(|doomed| doomed.push(entity)).is_some())
}

/// Runs a hook, and then destroys the entities that it queued. By then the hook has written its components back and
/// released its state, and a destroy hook may need both.
pub(super) fn destroying_afterward(hook: impl FnOnce() -> Result<()>) -> Result<()> {
    let outer = POSTPONED.replace(Some(Vec::new()));
    let outcome = hook();
    let doomed = POSTPONED.replace(outer).unwrap_or_default();
    outcome?;
    doomed.into_iter().filter(|entity| entity.exists()).try_for_each(EntityRef::destroy)
}
