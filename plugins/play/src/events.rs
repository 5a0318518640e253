//! Holds the game events that plugins announce, and passes them on between the stages of an update.

use crate::session;
use mortise_sdk::play::services::ANNOUNCE;
use mortise_sdk::play::{GameEvents, OnEvent};
use mortise_sdk::prelude::*;

#[derive(State, Default)]
pub struct Queue {
    events: Vec<GameEvent>,
}

#[service(ANNOUNCE)]
fn announce(editor: &mut Editor, events: GameEvents) -> Result<()> {
    editor.frame()?;
    editor.state::<Queue>()?.events.extend(events.0);
    Ok(())
}

/// An event that a hook announces in answer waits for the next stage.
pub fn deliver(editor: &Editor, scene: Scene) -> Result<()> {
    let events = std::mem::take(&mut editor.state::<Queue>()?.events);
    if events.is_empty() { Ok(()) } else { session::call_all(editor, OnEvent::POINT, (scene, GameEvents(events))) }
}
