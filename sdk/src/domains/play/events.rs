//! *Game events*: things that happen to an entity in a playing scene, such as a collision or a click on a button.

use super::services::{ANNOUNCE, ANNOUNCE_AFTER};
use mortise_sdk::extensions::Callable;
use mortise_sdk::kinds::{
    Call, Description, HasSubject, Kind, TakesComponents, Wrapper, postponing_destroys, qualified,
};
use mortise_sdk::{
    Component, Editor, Entity, EntityRef, Result, Scene, builder_methods, extension_points, lends, record,
};
use mortise_sdk::{Data, Packed, Type, Value};

record! {
    /// Something that has happened to an entity.
    pub struct GameEvent {
        /// What happened, such as `collision`. A game script hears it in its function of this name.
        name: String,
        /// The entity that it happened to.
        entity: Entity,
        /// The other entity that took part, if any did.
        other: Entity,
    }
}

/// Game events on their way to another plugin. One step of physics can make thousands, so they cross as three lists: the
/// names in runs of equal ones, each with its length; the entities; and the other entities.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GameEvents(pub Vec<GameEvent>);

#[derive(mortise_sdk::Data, Default)]
struct Lists {
    names: Vec<(String, usize)>,
    entities: Packed<Entity>,
    others: Packed<Entity>,
}

impl Data for GameEvents {
    fn ty() -> Type {
        Lists::ty()
    }

    fn to_value(&self) -> Value {
        let names = self.0.chunk_by(|one, next| one.name == next.name).map(|run| (run[0].name.clone(), run.len()));
        let (entities, others) = self.0.iter().map(|event| (event.entity, event.other)).unzip();
        Lists { names: names.collect(), entities: Packed(entities), others: Packed(others) }.to_value()
    }

    fn from_value(value: Value) -> Result<Self> {
        let Lists { names: runs, entities: Packed(entities), others: Packed(others) } = Lists::from_value(value)?;
        let names = runs.into_iter().flat_map(|(name, length)| std::iter::repeat_n(name, length));
        Ok(Self(
            names.zip(entities).zip(others).map(|((name, entity), other)| GameEvent { name, entity, other }).collect(),
        ))
    }
}

/// `#[on_event("collision")]` runs for each game event of that name. With no name, it runs for every event.
///
/// The function may take the [`EntityRef`] that it happened to, the [`GameEvent`], the [`Scene`] and components. If it
/// takes components, it runs only for an entity that has them all enabled. It may edit the scene freely.
pub struct OnEvent {
    id: String,
    name: String,
    components: Vec<&'static str>,
}

impl OnEvent {
    extension_points! {
        /// The extension point of these hooks.
        pub const POINT: fn(scene: Scene, events: GameEvents) = "play.event";
    }

    #[doc(hidden)]
    pub fn new(function: &str, _doc: &str) -> Self {
        Self { id: qualified(function), name: String::new(), components: Vec::new() }
    }

    builder_methods! {
        /// The name of the events that it is for.
        named(name: &str) => |this| this.name = name.into();
    }

    /// Runs the hook only for entities that have this component: `with(Door)`.
    #[must_use]
    pub fn with<T: Component>(mut self) -> Self {
        self.note_component(T::name());
        self
    }
}

impl Kind for OnEvent {
    fn describe(&self) -> Result<Description> {
        Ok(Description::new(Self::POINT, &self.id, &()))
    }

    fn run(&self, call: &mut Call, function: Wrapper) -> Result<()> {
        let (scene, GameEvents(events)) = call.arguments(Self::POINT)?;
        call.lend(scene);
        for event in events.into_iter().filter(|event| self.name.is_empty() || event.name == self.name) {
            let entity = scene.entity(event.entity);
            if entity.exists() && self.components.iter().all(|name| entity.is_enabled(name)) {
                call.lend(entity);
                call.lend(event);
                let outcome = Editor::current().transaction("", || postponing_destroys(|| function(call)));
                outcome
                    .unwrap_or_else(|error| entity.log_at(log::Level::Error, &format!("{}: {error}", self.id), "", 0));
            }
        }
        Ok(())
    }
}

impl TakesComponents for OnEvent {
    fn note_component(&mut self, name: &'static str) {
        self.components.push(name);
    }
}

impl HasSubject for OnEvent {}

lends!(OnEvent => Scene);
lends!(OnEvent => GameEvent);

impl Editor {
    /// Tells scripts and plugins of these events, once the hooks of this stage of the update have run.
    pub fn announce(&self, events: Vec<GameEvent>) -> Result<()> {
        if events.is_empty() { Ok(()) } else { ANNOUNCE.call_if_provided((GameEvents(events),)).map(drop) }
    }
}

impl EntityRef {
    /// Announces an event of this name for the entity, after so many seconds of play. Unlike a [`Timer`](super::Timer), it
    /// outlives a hot reload, and the new code hears it. Fails if nothing is playing.
    pub fn announce_after(self, seconds: f64, name: &str) -> Result<()> {
        ANNOUNCE_AFTER.call((seconds, GameEvent { name: name.into(), entity: self.id(), ..GameEvent::default() }))
    }
}
