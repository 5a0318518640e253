//! Turns Rapier's contacts between colliders into events between entities.
//!
//! Two entities touch for as long as any of their colliders do. So a collider can be built again, and the plugin can be
//! reloaded, and no event is repeated.

use crate::groups::Mover;
use crate::world::{World, from_user_data};
use mortise_sdk::EntityHasher;
use mortise_sdk::prelude::*;
use rapier3d::prelude::{
    ColliderHandle, ColliderSet, CollisionEvent, ContactPair, EventHandler, RigidBodySet, SoftBodySet,
    SoftBodyTearEvent,
};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::BuildHasherDefault;
use std::sync::Mutex;

/// What Rapier reports during a step.
#[derive(Default)]
pub struct Contacts(Mutex<Vec<CollisionEvent>>);

impl EventHandler for Contacts {
    fn handle_collision_event(
        &self,
        _: &RigidBodySet,
        _: &ColliderSet,
        event: CollisionEvent,
        _: Option<&ContactPair>,
    ) {
        self.0.lock().expect("nothing panics under this lock").push(event);
    }

    fn handle_contact_force_event(&self, _: f32, _: &RigidBodySet, _: &ColliderSet, _: &ContactPair, _: f32) {}

    fn handle_soft_body_tear_event(&self, _: &SoftBodySet, _: &SoftBodyTearEvent) {}
}

/// One of two entities that touch: the collider's entity, and the root of its group.
pub type Side = (Entity, Entity);

/// Two sides, and whether either is a trigger.
pub type Pair = (Side, Side, bool);

/// A pair is the same whichever side is named first.
fn key((first, second, is_trigger): Pair) -> Pair {
    (first.min(second), first.max(second), is_trigger)
}

#[derive(Data, Default)]
pub struct Touches {
    /// The pairs that have been announced as touching.
    announced: BTreeSet<Pair>,
    /// For each character, what its latest move ran into.
    bumps: BTreeMap<Entity, Vec<Pair>>,
    /// How many contacts and bumps each pair has.
    #[field(skip)]
    counts: HashMap<Pair, u32, BuildHasherDefault<EntityHasher>>,
    #[field(skip)]
    contacts: HashMap<(ColliderHandle, ColliderHandle), Pair>,
    /// The pairs whose count has changed, in the order of that.
    #[field(skip)]
    changed: Vec<Pair>,
    /// The world that the contacts are from.
    #[field(skip)]
    world: Option<u64>,
    #[field(skip)]
    events: Vec<GameEvent>,
}

impl World {
    /// It is `None` for a trigger that only lies in the scenery.
    pub fn pair(&self, first: ColliderHandle, second: ColliderHandle) -> Option<Pair> {
        let [Some(first), Some(second)] = [first, second].map(|handle| {
            let collider = self.rapier.colliders.get(handle)?;
            let body = &self.rapier.bodies[collider.parent()?];
            let (root, is_trigger) = (from_user_data(body.user_data), collider.is_sensor());
            let mover = &self.groups.get(&root)?.mover;
            let is_visitor = mover.is_mobile() || (*mover == Mover::Nothing && !body.is_fixed() && !is_trigger);
            Some(((from_user_data(collider.user_data), root), is_trigger, is_visitor))
        }) else {
            return None;
        };
        (first.2 || second.2).then_some((first.0, second.0, first.1 || second.1))
    }
}

impl Touches {
    fn count(&mut self, pair: Pair, change: i32) {
        let count = self.counts.entry(key(pair)).or_default();
        *count = count.saturating_add_signed(change);
        self.changed.push(pair);
    }

    /// Takes in the contacts of one step.
    pub fn follow(&mut self, world: &World, contacts: &Contacts) {
        // A new world reports every contact again, and those that it does not report have ended.
        if self.world.replace(world.serial) != Some(world.serial) {
            (self.counts, self.contacts, self.changed) =
                (HashMap::default(), HashMap::new(), self.announced.iter().copied().collect());
            self.bumps.clone().into_values().flatten().for_each(|pair| self.count(pair, 1));
        }
        for event in contacts.0.lock().expect("nothing panics under this lock").drain(..) {
            let (first, second) = (event.collider1(), event.collider2());
            let handles =
                if first.into_raw_parts() < second.into_raw_parts() { (first, second) } else { (second, first) };
            if let Some(ended) = self.contacts.remove(&handles) {
                self.count(ended, -1);
            }
            if let Some(begun) = world.pair(first, second).filter(|_| event.started()) {
                self.contacts.insert(handles, begun);
                self.count(begun, 1);
            }
        }
        self.bumps.retain(|character, _| world.groups.contains_key(character));
        self.announce_changes();
    }

    /// A character keeps a little distance, so Rapier sees no contact where it runs into something.
    pub fn note_bumps(&mut self, character: Entity, pairs: Vec<Pair>) {
        pairs.iter().for_each(|pair| self.count(*pair, 1));
        self.bumps.insert(character, pairs).into_iter().flatten().for_each(|pair| self.count(pair, -1));
    }

    fn announce_changes(&mut self) {
        for pair @ (first, second, is_trigger) in std::mem::take(&mut self.changed) {
            let touches = self.counts.get(&key(pair)).is_some_and(|count| *count > 0);
            let name = if touches {
                self.announced.insert(key(pair)).then_some(if is_trigger { "trigger_enter" } else { "collision" })
            } else {
                self.counts.remove(&key(pair));
                (self.announced.remove(&key(pair)) && is_trigger).then_some("trigger_exit")
            };
            let Some(name) = name else { continue };
            // A body also hears what happens to the colliders below it.
            for ((collider, root), (_, other)) in [(first, second), (second, first)] {
                let hearers = [collider].into_iter().chain((root != collider).then_some(root));
                self.events.extend(hearers.map(|entity| GameEvent { name: name.into(), entity, other }));
            }
        }
    }

    pub fn take_events(&mut self) -> Vec<GameEvent> {
        std::mem::take(&mut self.events)
    }

    pub fn clear(&mut self) {
        *self = Self::default();
    }
}
