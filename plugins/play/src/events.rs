//! Holds the game events that plugins announce, and passes them on between the stages of an update.

use crate::session;
use mortise_sdk::play::services::{ANNOUNCE, ANNOUNCE_AFTER};
use mortise_sdk::play::{GameEvents, OnEvent};
use mortise_sdk::prelude::*;
use std::collections::BTreeMap;

#[derive(State, Default)]
pub struct Queue {
    events: Vec<GameEvent>,
    /// The events that are not due yet, by their time in nanoseconds of play.
    later: BTreeMap<u64, Vec<GameEvent>>,
}

/// Allows for rounding: ten steps of 0.1 seconds add up to slightly less than one second.
const TOLERANCE: f64 = 1e-6;

fn nanoseconds(seconds: f64) -> u64 {
    (seconds * 1e9) as u64
}

#[service(ANNOUNCE)]
fn announce(editor: &mut Editor, events: GameEvents) -> Result<()> {
    editor.frame()?;
    editor.state::<Queue>()?.events.extend(events.0);
    Ok(())
}

#[service(ANNOUNCE_AFTER)]
fn announce_after(editor: &mut Editor, seconds: f64, event: GameEvent) -> Result<()> {
    if !(seconds >= 0.0 && seconds.is_finite()) {
        bail!("an event needs a delay of 0 seconds or more, but has {seconds}");
    }
    let due = editor.frame()?.elapsed + seconds;
    editor.state::<Queue>()?.later.entry(nanoseconds(due)).or_default().push(event);
    Ok(())
}

/// Queues the events whose time has come.
pub fn release_due(editor: &Editor, now: f64) -> Result<()> {
    let Queue { events, later } = &mut *editor.state::<Queue>()?;
    events.extend(later.extract_if(..=nanoseconds(now + TOLERANCE), |_, _| true).flat_map(|(_, due)| due));
    Ok(())
}

/// An event that a hook announces in answer waits for the next stage.
pub fn deliver(editor: &Editor, scene: Scene) -> Result<()> {
    let events = std::mem::take(&mut editor.state::<Queue>()?.events);
    if events.is_empty() { Ok(()) } else { session::call_all(editor, OnEvent::POINT, (scene, GameEvents(events))) }
}
