//! One scene's meshes, flats, lights and cameras in world space, and how changes reach them.

use super::batches::{Batches, Kind, Source};
use super::flats::Flats;
use super::marks::{Inheritance, Marked, Marks};
use super::model::{Model, Models};
use super::stale::Stale;
use crate::text::Typesetter;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::{Camera, Light};
use mortise_sdk::{Assets, EntityMap, EntitySet, Mirror};
use std::cell::{Cell, OnceCell};
use std::collections::BTreeMap;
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
    /// The scene, or if that is playing its original.
    pub tab: Scene,
    /// Differs whenever a picture of it might.
    pub version: u64,
    pub batches: Batches,
    pub flats: Flats,
    pub lights: BTreeMap<Entity, Fixture<Light>>,
    pub cameras: BTreeMap<Entity, Fixture<Camera>>,
    /// The box around all that shows, and the version that it is of.
    pub(super) extent: Cell<Option<(u64, Bounds)>>,
    /// The cameras in hierarchy order, once that has been needed.
    camera_order: OnceCell<Vec<Entity>>,
    /// The playing copy in which very many entities have changed at once.
    busy_game: Option<Scene>,
    marked: Marked,
    /// The entities that have had one of the [`rare`] components. They are read one by one, and the rest in bulk.
    singular: EntitySet,
    /// The model and material of each generated mesh.
    generated: EntityMap<(Option<Rc<Model>>, AssetRef)>,
    mirror: Mirror,
    store_generation: u64,
}

/// All that is drawn, besides `MeshRenderer`.
fn rare() -> [&'static str; 6] {
    let [sprite, circle, text] = Flats::components();
    [sprite, circle, text, GeneratedMesh::name(), Light::name(), Camera::name()]
}

impl Stage {
    /// Whether something with these marks is drawn, in a view that obeys isolation or in one that does not.
    pub fn shows(&self, marks: Marks, isolate: bool) -> bool {
        !marks.hidden && (marks.isolated || !(isolate && self.marked.is_isolating()))
    }

    /// The first in hierarchy order, if there are several.
    pub fn primary_camera(&self) -> Option<Fixture<Camera>> {
        let primary = |id: &Entity| self.cameras.get(id).copied().filter(|camera| camera.value.primary);
        if self.cameras.keys().filter_map(primary).count() < 2 {
            return self.cameras.keys().find_map(primary);
        }
        let order = self.camera_order.get_or_init(|| {
            let cameras = self.cameras.keys().map(|id| self.scene.entity(*id)).collect();
            self.scene.in_order(cameras).into_iter().map(EntityRef::id).collect()
        });
        order.iter().find_map(primary)
    }

    /// Catches up with its scene and the asset store, and gives whether a picture might differ.
    pub fn update(&mut self, assets: Assets, models: &mut Models, typesetter: &mut Typesetter) -> bool {
        /// So many entities are read at a time, which the processor's cache can hold.
        const BLOCK: usize = 4096;
        let mut changed =
            std::mem::replace(&mut self.store_generation, assets.store_generation()) != self.store_generation;
        if changed {
            self.batches.refresh_models(|reference| models.get(assets, reference));
            self.flats.refresh_fonts(assets, typesetter);
        }
        let drawn = |name: &str| [Transform::name(), MeshRenderer::name()].contains(&name) || rare().contains(&name);
        let events = self.mirror.read(self.scene, drawn);
        if events.is_empty() && !changed {
            return false;
        }
        let was_isolating = self.marked.is_isolating();
        let anew = events.contains(&Event::Reset);
        let (ids, moved) = if anew {
            changed = true;
            (self.start_over(), false)
        } else {
            let stale = self.sort_events(events, &mut changed);
            let moved = stale.moved;
            (stale.expand(self.scene, || self.everything()), moved)
        };
        changed |= was_isolating != self.marked.is_isolating();
        if !anew && self.scene != self.tab && ids.len() > BLOCK {
            self.busy_game = Some(self.scene);
        }
        let restless = !anew && self.busy_game == Some(self.scene);
        let mut inheritance = Inheritance::default();
        for ids in ids.chunks(BLOCK) {
            let (scene, poses) = (self.scene, self.scene.world_matrices(ids));
            let inherit = |(id, place)| Marks { restless, ..inheritance.marks(&self.marked, scene.entity(id), &place) };
            let marks: Vec<Marks> = ids.iter().copied().zip(scene.places(ids)).map(inherit).collect();
            let mut read = vec![false; ids.len()];
            changed |= self.read_plain_meshes(ids, (&poses, &marks), &mut read, |mesh| models.get(assets, mesh));
            for index in (0..ids.len()).filter(|index| !read[*index]) {
                let (entity, pose, marks) = (scene.entity(ids[index]), poses[index], marks[index]);
                changed |= self.read_mesh(entity, pose, marks, assets, models);
                if self.singular.contains(&entity.id()) {
                    changed |= self.flats.read(entity, pose, marks, assets, typesetter);
                    changed |= moved && self.flats.of(entity.id()).next().is_some() && self.flats.reorder();
                    changed |= read_fixture(&mut self.lights, entity, pose, marks);
                    let is_new = !self.cameras.contains_key(&entity.id());
                    read_fixture(&mut self.cameras, entity, pose, marks);
                    if (moved || is_new) && self.cameras.contains_key(&entity.id()) {
                        self.camera_order.take();
                    }
                    if !entity.exists() {
                        self.singular.remove(&entity.id());
                    }
                }
            }
        }
        self.batches.settle();
        changed
    }

    /// Forgets what it holds, and gives all that there is to read.
    fn start_over(&mut self) -> Vec<Entity> {
        (self.batches, self.generated, self.flats, self.lights, self.cameras) = Default::default();
        self.singular = rare().into_iter().flat_map(|name| self.scene.ids_with(name)).collect();
        self.marked = Marked::of(self.scene);
        self.everything()
    }

    fn everything(&self) -> Vec<Entity> {
        let mut ids = self.scene.ids_with(MeshRenderer::name());
        ids.retain(|id| !self.singular.contains(id));
        ids.extend(&self.singular);
        ids
    }

    fn sort_events(&mut self, events: Vec<Event>, changed: &mut bool) -> Stale {
        let (mut stale, rare, marks) = (Stale::default(), rare(), Marked::components());
        for event in events {
            let Some(id) = event.entity() else { continue };
            let component = event.component().map_or("", |(_, name)| name);
            if component == Transform::name() || matches!(event, Event::EntityMoved(_) | Event::EntityActiveChanged(_))
            {
                stale.moved |= component.is_empty();
                stale.subtrees.push(id);
            } else if event.is_selection() || marks.contains(&component) {
                self.marked.read(self.scene.entity(id));
                stale.subtrees.push(id);
            } else if component == MeshRenderer::name() || matches!(event, Event::EntityDeleted(_)) {
                stale.entities.push(id);
            } else if rare.contains(&component) {
                if component == GeneratedMesh::name() {
                    self.generated.remove(&id);
                    *changed |= self.batches.remove(id);
                }
                self.singular.insert(id);
                stale.entities.push(id);
            }
        }
        stale
    }

    /// Reads the entities that are only a mesh, and notes which those are.
    fn read_plain_meshes(
        &mut self,
        ids: &[Entity],
        (poses, marks): (&[Mat4], &[Marks]),
        read: &mut [bool],
        mut model: impl FnMut(&AssetRef) -> Option<Rc<Model>>,
    ) -> bool {
        // Neighbours are mostly alike, so the last one's batch and colour are kept at hand.
        let (mut changed, mut last) = (false, None::<(MeshRenderer, (Marks, bool), u32, Vec4)>);
        // What this fails to read is read one by one.
        let _ = self.scene.each(ids, false, |index, renderer: &MeshRenderer| {
            let (id, pose) = (ids[index], poses[index]);
            if self.singular.contains(&id) || !pose.is_finite() {
                return;
            }
            let manner = (marks[index], pose.determinant() < 0.0);
            last.take_if(|last| last.0 != *renderer || last.1 != manner);
            let &mut (_, _, batch, color) = last.get_or_insert_with(|| {
                let batch = self.batches.number(Kind::new(renderer.clone(), pose, manner.0), |_| model(&renderer.mesh));
                (renderer.clone(), manner, batch, renderer.color.to_linear())
            });
            changed |= self.batches.put(id, batch, (pose, color));
            read[index] = true;
        });
        changed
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
        let generated = (self.singular.contains(&id) && entity.is_enabled(GeneratedMesh::name())).then(|| {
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
        let color = renderer.color.to_linear();
        let mut kind = Kind::new(renderer, pose, marks);
        if let Some((_, material)) = generated {
            kind.source = Source::Generated(id);
            kind.materials.resize(1, material.clone());
        }
        let batch = self.batches.number(kind, |source| match source {
            Source::Asset(reference) => models.get(assets, reference),
            Source::Generated(_) => generated?.0.clone(),
        });
        self.batches.put(id, batch, (pose, color))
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
