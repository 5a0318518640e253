//! A change cursor for a cache that shows the active scene, whether that is the edited scene or its playing copy.

use super::{Changes, EntityHasher, Event, Scene};
use crate::framework::extensions::host_functions;
use mortise_value::Entity;
use std::collections::HashSet;
use std::hash::BuildHasherDefault;
use std::mem::Discriminant;

/// A change cursor that keeps working when Play starts or stops, so your cache need not be rebuilt. At those moments
/// [`Changes`] reports [`Event::Reset`], but a `Mirror` reports only what differs.
///
/// After Stop, it repeats the events that happened in the playing copy. So treat each event only as the name of
/// something to read again: an entity that was "created" may be gone, and one that was "deleted" may be back.
#[derive(Debug, Default)]
pub struct Mirror {
    changes: Changes,
    /// While this follows a playing copy, the position that it had reached in the original scene.
    home: Option<Changes>,
    /// The events that have happened in the copy, each once. If there are so many that a rebuild is less work, this
    /// holds only a reset.
    strayed: Vec<Event>,
    noted_last: Vec<Event>,
    is_brief: bool,
    noted: HashSet<(Discriminant<Event>, Entity, &'static str), BuildHasherDefault<EntityHasher>>,
}

impl Mirror {
    /// Works as [`Changes::brief`] does.
    pub fn brief(&mut self) -> &mut Self {
        self.is_brief = true;
        self
    }

    /// Returns the events since the last read. `wanted` works as in [`Changes::read_with`].
    pub fn read(&mut self, scene: Scene, wanted: impl Fn(&str) -> bool) -> Vec<Event> {
        let mut earlier = if scene == self.changes.scene { Vec::new() } else { self.cross_to(scene) };
        self.changes.is_brief = self.is_brief;
        let mut events = self.changes.read_with(scene, wanted);
        // Systems mostly write the same entities in every update.
        if self.home.is_some() && !events.is_empty() && !are_same(&events, &self.noted_last) {
            self.note(&events, scene);
            self.noted_last.clone_from(&events);
        }
        if !earlier.is_empty() {
            earlier.append(&mut events);
            events = earlier;
        }
        events
    }

    fn cross_to(&mut self, scene: Scene) -> Vec<Event> {
        let mut events = std::mem::take(&mut self.strayed);
        (self.noted, self.noted_last) = Default::default();
        if let Some(home) = self.home.take() {
            self.changes = home;
        }
        if let Some(original) = scene.original().filter(|original| *original == self.changes.scene) {
            events.extend(self.changes.read(original));
            if scene.read(host_functions::COPIED_AT, (scene.0,)) == Some(self.changes.cursor) {
                self.home = Some(std::mem::replace(&mut self.changes, Changes::from_cursor(scene, 1)));
            }
        }
        events
    }

    fn note(&mut self, events: &[Event], scene: Scene) {
        let most = 1024 + scene.count() / 8;
        for event in events {
            if self.strayed.first() == Some(&Event::Reset) {
                return;
            }
            let (entity, component) = event.component().unwrap_or((event.entity().unwrap_or_default(), ""));
            if *event == Event::Reset || self.strayed.len() > most {
                (self.strayed, self.noted) = (vec![Event::Reset], HashSet::default());
            } else if self.noted.insert((std::mem::discriminant(event), entity, component)) {
                self.strayed.push(event.clone());
            }
        }
    }
}

/// Compares quickly, since a component's name nearly always has the same address.
fn are_same(events: &[Event], others: &[Event]) -> bool {
    let is_same = |pair: (&Event, &Event)| match pair {
        (Event::ComponentChanged(one, name), Event::ComponentChanged(other, own)) if std::ptr::eq(*name, *own) => {
            one == other
        }
        (one, other) => one == other,
    };
    events.len() == others.len() && events.iter().zip(others).all(is_same)
}
