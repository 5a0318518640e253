//! Declares systems that keep derived data up to date while the user edits.

use super::{HasSubject, TakesComponents};
use crate::framework::runtime::call::{Call, Description, Kind, Output, Wrapper};
use crate::framework::runtime::names::qualified;
use crate::framework::scene::{Changes, Component, EntityRef, Event, Scene};
use mortise_value::records::point;
use mortise_value::{Entity, OrNone, Result, bail, type_name};
use std::collections::BTreeSet;

/// `#[system(editing)]` declares a function that runs for an entity whenever one of its input components changes.
///
/// The inputs are the components that the function takes as `&T` or `&mut T`. An entity *matches* if it has all of them
/// enabled. The function may also take the [`EntityRef`].
///
/// It may return a derived component. The entity then has that component for as long as it matches.
pub struct EditingSystem {
    id: String,
    inputs: Vec<&'static str>,
    output: Option<&'static str>,
}

impl EditingSystem {
    #[doc(hidden)]
    pub fn new(function: &str, _doc: &str) -> Self {
        Self { id: qualified(function), inputs: Vec::new(), output: None }
    }

    #[doc(hidden)]
    #[must_use]
    pub fn editing(self) -> Self {
        self
    }

    /// Returns every entity that may match, and every entity that has the output but may no longer match.
    fn candidates(&self, scene: Scene) -> BTreeSet<Entity> {
        self.inputs.first().into_iter().chain(&self.output).flat_map(|name| scene.ids_with(name)).collect()
    }

    fn changed(&self, scene: Scene, cursor: u64) -> BTreeSet<Entity> {
        let mut changed = BTreeSet::new();
        for event in Changes::from_cursor(scene, cursor).read_with(scene, |name| self.inputs.contains(&type_name(name)))
        {
            match event.component() {
                Some((entity, name)) if self.inputs.contains(&type_name(name)) => drop(changed.insert(entity)),
                None if event == Event::Reset => return self.candidates(scene),
                _ => {}
            }
        }
        changed
    }

    fn visit(&self, entity: EntityRef, call: &mut Call, function: Wrapper) -> Result<()> {
        if self.inputs.iter().all(|name| entity.is_enabled(name)) {
            call.lend(entity);
            return function(call);
        }
        self.output.filter(|name| entity.has_named(name)).map_or(Ok(()), |name| entity.remove_named(name))
    }
}

impl Kind for EditingSystem {
    fn describe(&self) -> Result<Description> {
        if self.inputs.is_empty() {
            bail!("the system {} must take at least one component", self.id);
        }
        Ok(Description::new(point::LISTENER, &self.id, &()))
    }
    fn run(&self, call: &mut Call, function: Wrapper) -> Result<()> {
        let (OrNone(Some(id)), cursor) = call.arguments(point::LISTENER)? else { return Ok(()) };
        let scene = Scene(id);
        let entities = self.changed(scene, cursor);
        entities.into_iter().try_for_each(|entity| self.visit(scene.entity(entity), call, function))
    }
}

impl HasSubject for EditingSystem {}

impl TakesComponents for EditingSystem {
    fn note_component(&mut self, name: &'static str) {
        self.inputs.push(name);
    }
}

impl<T: Component> Output<EditingSystem> for T {
    fn describe(system: &mut EditingSystem) {
        system.output = Some(T::name());
    }
    fn deliver(self, call: &mut Call) -> Result<()> {
        call.lent::<EntityRef>()?.insert(self)
    }
}
