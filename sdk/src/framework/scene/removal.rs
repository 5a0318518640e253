//! Orders deletions in a playing scene, so that destroy hooks run while their entity still exists.

use super::{EntityRef, Scene};
use crate::framework::extensions::Callable;
use mortise_value::{Entity, Result, services};
use std::cell::RefCell;

services! {
    /// Announces that an entity of a playing scene is about to be deleted with its descendants, or that one of its
    /// components is about to be removed. The plugin that runs the game provides this.
    pub const REMOVING: fn(scene: Scene, entity: Entity, component: Option<String>) = "play.removing/1";
}

thread_local! {
    /// The entities that the running hook has asked to destroy. This is `None` when no hook is running.
    static POSTPONED: RefCell<Option<Vec<EntityRef>>> = const { RefCell::new(None) };
}

/// Tells the game that an entity, or one of its components, is about to be removed. Returns whether a destroy hook has
/// then removed it already.
pub(super) fn announce_removal(entity: EntityRef, component: Option<&str>) -> Result<bool> {
    let is_there = || component.map_or_else(|| entity.exists(), |name| entity.has_named(name));
    if entity.scene().original().is_none() || !REMOVING.is_provided() || !is_there() {
        return Ok(false);
    }
    REMOVING.call((entity.scene(), entity.id(), component.map(String::from))).map(|()| !is_there())
}

/// If a hook is running, queues the entity to be destroyed when the hook returns. Returns whether it did.
pub(super) fn postpone_destroy(entity: EntityRef) -> bool {
    POSTPONED.with_borrow_mut(|postponed| postponed.as_mut().map(|doomed| doomed.push(entity)).is_some())
}

/// Runs a hook, during which [`EntityRef::destroy`] only queues its entity. The queued entities are destroyed after it.
/// By then the hook has written its components back and
/// released its state, and a destroy hook may need both.
pub fn postponing_destroys(hook: impl FnOnce() -> Result<()>) -> Result<()> {
    let outer = POSTPONED.replace(Some(Vec::new()));
    let outcome = hook();
    let doomed = POSTPONED.replace(outer).unwrap_or_default();
    outcome?;
    doomed.into_iter().filter(|entity| entity.exists()).try_for_each(EntityRef::destroy)
}
