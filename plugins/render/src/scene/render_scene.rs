//! One scene's meshes, 2D shapes, lights and cameras in world space, and how the scene's changes reach them.

use super::batches::{BatchKey, Batches, Source};
use super::bent_entities::BentEntities;
use super::changed_entities::ChangedEntities;
use super::fixtures::{Fixtures, Placed};
use super::inherited_flags::{Flags, Inheritance, OwnFlags};
use super::model::{Model, Models};
use super::prepared_mesh::PreparedMesh;
use super::shapes_2d::Shapes2d;
use crate::text::Typesetter;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::{Camera, Environment, PreviewPose};
use mortise_sdk::{Assets, EntityMap, EntitySet, Mirror};
use std::cell::Cell;
use std::rc::Rc;

#[derive(Default)]
pub struct RenderScene {
    pub scene: Scene,
    /// The scene, or if that is playing its original.
    pub tab: Scene,
    /// Differs whenever a picture of it might.
    pub version: u64,
    pub batches: Batches,
    pub shapes_2d: Shapes2d,
    pub fixtures: Fixtures,
    /// The box around all that shows, and the version that it is of.
    pub(super) extent: Cell<Option<(u64, Bounds)>>,
    /// The playing copy in which very many entities have changed at once.
    busy_game: Option<Scene>,
    own_flags: OwnFlags,
    /// The entities that have had one of the [`rare`] components. They are read one by one, and the rest in bulk.
    singular: EntitySet,
    /// The model and material of each generated mesh.
    generated: EntityMap<(Option<Rc<Model>>, AssetRef)>,
    bent: BentEntities,
    mirror: Mirror,
    store_generation: u64,
}

/// All that is drawn, besides `MeshRenderer`.
fn rare() -> Vec<&'static str> {
    [&Shapes2d::components()[..], &Fixtures::components(), &BentEntities::components(), &[GeneratedMesh::name()]]
        .concat()
}

fn is_pose(component: &str) -> bool {
    component == Transform::name() || component == PreviewPose::name()
}

impl RenderScene {
    /// Whether something with these flags is drawn, in a view that obeys isolation or in one that does not.
    pub fn shows(&self, flags: Flags, isolate: bool) -> bool {
        !flags.hidden && (flags.isolated || !(isolate && self.own_flags.is_isolating()))
    }

    /// The first in hierarchy order, if there are several.
    pub fn primary_camera(&self) -> Option<Placed<Camera>> {
        self.fixtures.primary_camera(self.scene)
    }

    pub fn environment(&self) -> Option<&Environment> {
        self.fixtures.environment(self.scene)
    }

    /// Catches up with its scene and the asset store, and gives whether a picture might differ.
    pub fn update(&mut self, assets: Assets, models: &mut Models, typesetter: &mut Typesetter) -> bool {
        /// So many entities are read at a time, which the processor's cache can hold.
        const BLOCK: usize = 4096;
        let mut changed =
            std::mem::replace(&mut self.store_generation, assets.store_generation()) != self.store_generation;
        if changed {
            self.batches.refresh_models(|reference| models.get(assets, reference));
            self.shapes_2d.refresh_fonts(assets, typesetter);
        }
        let (has_new_assets, rare) = (changed, rare());
        let drawn = |name: &str| is_pose(name) || name == MeshRenderer::name() || rare.contains(&name);
        let events = self.mirror.brief().read(self.scene, drawn);
        if events.is_empty() && !changed {
            return false;
        }
        let was_isolating = self.own_flags.is_isolating();
        let anew = events.contains(&Event::Reset);
        let (ids, moved) = if anew {
            changed = true;
            (self.start_over(), false)
        } else {
            let mut stale = self.sort_events(events, &mut changed);
            stale.entities.extend(self.bent.all().filter(|_| has_new_assets));
            let (moved, mut ids) = (stale.moved, stale.expand(self.scene, || self.everything()));
            self.bent.add_followers(&mut ids);
            (ids, moved)
        };
        changed |= was_isolating != self.own_flags.is_isolating();
        if !anew && self.scene != self.tab && ids.len() > BLOCK {
            self.busy_game = Some(self.scene);
        }
        let restless = !anew && self.busy_game == Some(self.scene);
        let mut inheritance = Inheritance::default();
        for ids in ids.chunks(BLOCK) {
            let (scene, poses) = (self.scene, self.scene.world_matrices(ids));
            let inherit =
                |(id, place)| Flags { restless, ..inheritance.flags(&self.own_flags, scene.entity(id), &place) };
            let flags: Vec<Flags> = ids.iter().copied().zip(scene.places(ids)).map(inherit).collect();
            let mut read = vec![false; ids.len()];
            changed |= self.read_plain_meshes(ids, (&poses, &flags), &mut read, |mesh| models.get(assets, mesh));
            for index in (0..ids.len()).filter(|index| !read[*index]) {
                let (entity, pose, flags) = (scene.entity(ids[index]), poses[index], flags[index]);
                changed |= self.read_mesh(entity, pose, flags, assets, models);
                if self.singular.contains(&entity.id()) {
                    changed |= self.shapes_2d.read(entity, pose, flags, assets, typesetter);
                    changed |= moved && self.shapes_2d.of(entity.id()).next().is_some() && self.shapes_2d.reorder();
                    changed |= self.fixtures.read(entity, pose, flags, moved);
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
        (self.batches, self.generated, self.shapes_2d, self.fixtures, self.bent) = Default::default();
        self.singular = rare().into_iter().flat_map(|name| self.scene.ids_with(name)).collect();
        self.own_flags = OwnFlags::of(self.scene);
        self.everything()
    }

    fn everything(&self) -> Vec<Entity> {
        let mut ids = self.scene.ids_with(MeshRenderer::name());
        ids.retain(|id| !self.singular.contains(id));
        ids.extend(&self.singular);
        ids
    }

    fn sort_events(&mut self, events: Vec<Event>, changed: &mut bool) -> ChangedEntities {
        let (mut stale, rare, flags) = (ChangedEntities::default(), rare(), OwnFlags::components());
        let (mut is_reselected, mut is_vast) = (false, false);
        for event in events {
            is_reselected |= event.is_selection();
            is_vast |= matches!(event, Event::SelectionChanged);
            let Some(id) = event.entity() else { continue };
            let component = event.component().map_or("", |(_, name)| name);
            if is_pose(component) || matches!(event, Event::EntityMoved(_) | Event::EntityActiveChanged(_)) {
                stale.moved |= component.is_empty();
                stale.subtrees.push(id);
            } else if flags.contains(&component) {
                self.own_flags.read(self.scene.entity(id));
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
        if is_reselected || (stale.moved && self.own_flags.has_selection()) {
            *changed |= self.follow_selection(&mut stale, is_vast);
        }
        stale
    }

    fn follow_selection(&mut self, stale: &mut ChangedEntities, is_vast: bool) -> bool {
        let (subtrees, count) = (self.own_flags.read_selection(self.scene), self.scene.selection_count());
        // With all or nothing selected, whole batches change over, and no mesh needs reading.
        if is_vast && (count == 0 || count == self.scene.count()) {
            self.batches.set_all_selected(count > 0);
            stale.entities.extend(&self.singular);
            return true;
        }
        stale.subtrees.extend(subtrees);
        false
    }

    /// Reads the entities that are only a mesh, and notes which those are.
    fn read_plain_meshes(
        &mut self,
        ids: &[Entity],
        (poses, flags): (&[Mat4], &[Flags]),
        read: &mut [bool],
        mut model: impl FnMut(&AssetRef) -> Option<Rc<Model>>,
    ) -> bool {
        // Neighbours are mostly alike, so the last one's batch and colour are kept at hand.
        let (mut changed, mut last) = (false, None::<(MeshRenderer, (Flags, bool), u32, Vec4)>);
        // What this fails to read is read one by one.
        let _ = self.scene.each(ids, false, |index, renderer: &MeshRenderer| {
            let (id, pose) = (ids[index], poses[index]);
            if self.singular.contains(&id) || !pose.is_finite() {
                return;
            }
            let manner = (flags[index], pose.determinant() < 0.0);
            last.take_if(|last| last.0 != *renderer || last.1 != manner);
            let &mut (_, _, batch, color) = last.get_or_insert_with(|| {
                let batch =
                    self.batches.number(BatchKey::new(renderer.clone(), pose, manner.0), |_| model(&renderer.mesh));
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
        mut flags: Flags,
        assets: Assets,
        models: &mut Models,
    ) -> bool {
        let id = entity.id();
        let renderer = entity.has::<MeshRenderer>().then(|| entity.get::<MeshRenderer>()).flatten();
        let generated = (self.singular.contains(&id) && entity.is_enabled(GeneratedMesh::name())).then(|| {
            &*self.generated.entry(id).or_insert_with(|| {
                let mesh = entity.get::<GeneratedMesh>().unwrap_or_default();
                let material = mesh.material.clone();
                let mesh = PreparedMesh::new(mesh.into(), &entity.name()).map(PreparedMesh::without_levels);
                (mesh.map(Model::new).map(Rc::new), material)
            })
        });
        let mesh = renderer.as_ref().filter(|_| generated.is_none()).map(|renderer| &renderer.mesh);
        let read_bent = || self.bent.read((entity, pose), mesh.unwrap_or(&AssetRef::default()), (assets, models));
        let bent = self.singular.contains(&id).then(read_bent).flatten();
        if (renderer.is_none() && generated.is_none()) || !pose.is_finite() {
            return self.batches.remove(id);
        }
        flags.hidden |= renderer.is_some() && !entity.is_enabled(MeshRenderer::name());
        let renderer = renderer.unwrap_or_default();
        let color = renderer.color.to_linear();
        let mut kind = BatchKey::new(renderer, pose, flags);
        if let Some((model, pose, mirrored)) = bent {
            let kind = BatchKey { source: Source::Own(id), mirrored, ..kind };
            let batch = self.batches.number(kind, |_| Some(Rc::new(model)));
            self.batches.put(id, batch, (pose, color));
            return true;
        }
        if let Some((_, material)) = generated {
            kind.source = Source::Own(id);
            kind.materials.resize(1, material.clone());
        }
        let batch = self.batches.number(kind, |source| match source {
            Source::Asset(reference) => models.get(assets, reference),
            Source::Own(_) => generated?.0.clone(),
        });
        self.batches.put(id, batch, (pose, color))
    }
}
