//! One scene's meshes, flats, lights and cameras in world space, and how changes reach them.

use super::batches::{Batches, Kind, Source};
use super::flats::Flats;
use super::marks::{Inheritance, Marks};
use super::model::{Model, Models};
use crate::text::Typesetter;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::{Camera, Isolated, Light, Locked};
use mortise_sdk::{Assets, Changes};
use std::cell::Cell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

/// A light or camera that is switched on, and where it is.
#[derive(Clone, Copy, PartialEq)]
pub struct Fixture<T> {
    pub value: T,
    pub position: Vec3,
    pub rotation: Quat,
    pub marks: Marks,
}

#[derive(Default)]
pub struct Stage {
    pub scene: Scene,
    /// Differs whenever a picture of it might.
    pub version: u64,
    pub batches: Batches,
    pub flats: Flats,
    pub lights: BTreeMap<Entity, Fixture<Light>>,
    pub cameras: BTreeMap<Entity, Fixture<Camera>>,
    /// The box around all that shows, and the version that it is of.
    pub(super) extent: Cell<Option<(u64, Bounds)>>,
    /// Some entity is isolated.
    isolating: bool,
    /// The model and material of each generated mesh.
    generated: HashMap<Entity, (Option<Rc<Model>>, AssetRef)>,
    selection: HashSet<Entity>,
    changes: Changes,
    store_generation: u64,
}

/// The entities that have to be read again.
#[derive(Default)]
struct Stale {
    everything: bool,
    entities: HashSet<Entity>,
    subtrees: Vec<Entity>,
}

impl Stage {
    pub fn new(scene: Scene) -> Self {
        Self { scene, ..Self::default() }
    }

    /// Whether something with these marks is drawn, in a view that obeys isolation or in one that does not.
    pub fn shows(&self, marks: Marks, isolate: bool) -> bool {
        !marks.hidden && (marks.isolated || !(isolate && self.isolating))
    }

    /// Catches up with the scene and the asset store, and gives whether a picture might differ.
    pub fn update(&mut self, assets: Assets, models: &mut Models, typesetter: &mut Typesetter) -> bool {
        let mut changed =
            std::mem::replace(&mut self.store_generation, assets.store_generation()) != self.store_generation;
        if changed {
            for (kind, batch) in &mut self.batches.by_kind {
                if let Source::Asset(reference) = &kind.source {
                    batch.set_model(models.get(assets, reference));
                }
            }
            self.flats.refresh_fonts(assets, typesetter);
        }
        let events = self.changes.read(self.scene);
        if events.is_empty() {
            return changed;
        }
        let isolating = !self.scene.ids_with(Isolated::name()).is_empty();
        changed |= std::mem::replace(&mut self.isolating, isolating) != isolating;
        let stale = self.sort_events(&events, &mut changed);
        let ids = self.expand(stale);
        let mut inheritance = Inheritance::default();
        for (&id, world_from_local) in ids.iter().zip(self.scene.world_matrices(&ids)) {
            let entity = self.scene.entity(id);
            let marks = inheritance.marks(entity);
            changed |= self.read_mesh(entity, world_from_local, marks, assets, models);
            changed |= self.flats.read(entity, world_from_local, marks, assets, typesetter);
            changed |= read_fixture(&mut self.lights, entity, world_from_local, marks);
            read_fixture(&mut self.cameras, entity, world_from_local, marks);
        }
        changed
    }

    fn sort_events(&mut self, events: &[Event], changed: &mut bool) -> Stale {
        let inherited = [Transform::name(), Locked::name(), Isolated::name()];
        let own = [[MeshRenderer::name(), Light::name(), Camera::name()], Flats::components()].concat();
        let mut stale = Stale::default();
        for event in events {
            match (event, event.component()) {
                (Event::Reset, _) => {
                    (self.batches, self.generated, self.flats) = Default::default();
                    (stale.everything, *changed) = (true, true);
                }
                (Event::EntityMoved(id), _) => {
                    *changed |= self.flats.reorder();
                    stale.subtrees.push(*id);
                }
                (Event::EntityActiveChanged(id), _) => stale.subtrees.push(*id),
                (Event::EntityDeleted(id), _) => _ = stale.entities.insert(*id),
                (_, Some((id, name))) if inherited.contains(&name) => stale.subtrees.push(id),
                (_, Some((id, name))) if own.contains(&name) => _ = stale.entities.insert(id),
                (_, Some((id, name))) if name == GeneratedMesh::name() => {
                    self.generated.remove(&id);
                    *changed |= self.batches.remove(id);
                    stale.entities.insert(id);
                }
                _ => {}
            }
        }
        if stale.everything || events.iter().any(Event::is_selection) {
            let selection: HashSet<Entity> = self.scene.selection().into_iter().collect();
            stale.subtrees.extend(selection.symmetric_difference(&self.selection));
            self.selection = selection;
        }
        stale
    }

    /// Lists the stale entities, in an order that does not depend on a hasher.
    fn expand(&self, Stale { mut everything, mut entities, subtrees }: Stale) -> Vec<Entity> {
        let (mut covered, mut visits) = (HashSet::new(), 0);
        for root in subtrees {
            // Nested subtrees could be walked many times over; by then it is quicker to read everything.
            everything |= visits > self.scene.count() * 2;
            if !everything && covered.insert(root) {
                let below = self.scene.entity(root).descendants();
                visits += below.len();
                covered.extend(below.into_iter().map(EntityRef::id));
            }
        }
        entities.extend(covered);
        if everything {
            let drawn = [MeshRenderer::name(), GeneratedMesh::name(), Light::name(), Camera::name()];
            entities.extend(drawn.into_iter().chain(Flats::components()).flat_map(|name| self.scene.ids_with(name)));
            entities.extend(self.flats.all.keys().map(|(entity, _)| *entity));
            entities.extend(self.batches.entities().chain(self.lights.keys().chain(self.cameras.keys()).copied()));
        }
        let mut sorted: Vec<Entity> = entities.into_iter().collect();
        sorted.sort_unstable();
        sorted
    }

    fn read_mesh(
        &mut self,
        entity: EntityRef,
        pose: Mat4,
        mut marks: Marks,
        assets: Assets,
        models: &mut Models,
    ) -> bool {
        let id = entity.id();
        let renderer = entity.has::<MeshRenderer>().then(|| entity.get::<MeshRenderer>()).flatten();
        let generated = entity.is_enabled(GeneratedMesh::name()).then(|| {
            &*self.generated.entry(id).or_insert_with(|| {
                let mesh = entity.get::<GeneratedMesh>().unwrap_or_default();
                let material = mesh.material.clone();
                (Model::new(mesh.into(), &entity.name()).map(Model::without_levels).map(Rc::new), material)
            })
        });
        if (renderer.is_none() && generated.is_none()) || !pose.is_finite() {
            return self.batches.remove(id);
        }
        marks.hidden |= renderer.is_some() && !entity.is_enabled(MeshRenderer::name());
        let renderer = renderer.unwrap_or_default();
        let color = renderer.color;
        let mut kind = Kind::new(renderer, pose, marks);
        if let Some((_, material)) = generated {
            kind.source = Source::Generated(id);
            kind.materials.resize(1, material.clone());
        }
        self.batches.put(id, kind, (pose, color), |source| match source {
            Source::Asset(reference) => models.get(assets, reference),
            Source::Generated(_) => generated?.0.clone(),
        })
    }
}

/// Gives whether the entity's fixture changed.
fn read_fixture<T: Component + Copy + PartialEq>(
    fixtures: &mut BTreeMap<Entity, Fixture<T>>,
    entity: EntityRef,
    world_from_local: Mat4,
    marks: Marks,
) -> bool {
    let shown = entity.is_enabled(T::name()) && !marks.hidden && world_from_local.is_finite();
    let Some(value) = shown.then(|| entity.get::<T>()).flatten() else {
        return fixtures.remove(&entity.id()).is_some();
    };
    let forward = entity.forward();
    let rotation = entity.world_rotation();
    // Shear or a mirror can take the true -Z axis away from that of the nearest rotation.
    let rotation = Quat::from_rotation_arc(rotation * Vec3::NEG_Z, forward) * rotation;
    let fixture = Fixture { value, position: world_from_local.w_axis.truncate(), rotation, marks };
    fixtures.insert(entity.id(), fixture) != Some(fixture)
}
