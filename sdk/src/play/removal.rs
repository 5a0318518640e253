//! Lets destroy hooks run while their entity is still there.

use super::services::REMOVING;
use crate::{Editor, EntityRef, Result};
use std::cell::RefCell;

thread_local! {
    /// What the running hook has asked to destroy; `None` outside one.
    static POSTPONED: RefCell<Option<Vec<EntityRef>>> = const { RefCell::new(None) };
}

/// Tells the game that an entity, or one of its components, is about to go. Gives whether a hook has
/// then removed it already.
pub fn announce_removal(entity: EntityRef, component: Option<&str>) -> Result<bool> {
    let editor = Editor::new();
    let is_there = || component.map_or_else(|| entity.exists(), |name| entity.has_named(name));
    if entity.scene().original().is_none() || !editor.provides(REMOVING) || !is_there() {
        return Ok(false);
    }
    editor.call(REMOVING, (entity.scene(), entity.id(), component.map(String::from))).map(|()| !is_there())
}

/// Gives whether a running hook will destroy the entity when it returns.
pub fn postpone_destroy(entity: EntityRef) -> bool {
    POSTPONED.with_borrow_mut(|postponed| postponed.as_mut().map(|doomed| doomed.push(entity)).is_some())
}

/// Runs a hook, and then destroys what it asked to. By then it has written its components back and
/// returned its state, both of which a destroy hook may want.
pub(super) fn destroying_afterward(hook: impl FnOnce() -> Result<()>) -> Result<()> {
    let outer = POSTPONED.replace(Some(Vec::new()));
    let outcome = hook();
    let doomed = POSTPONED.replace(outer).unwrap_or_default();
    outcome?;
    doomed.into_iter().filter(|entity| entity.exists()).try_for_each(EntityRef::destroy)
}
