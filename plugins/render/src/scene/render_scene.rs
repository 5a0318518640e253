//! One scene's meshes, 2D shapes, lights and cameras in world space, and how the scene's changes reach them.

use super::batches::{Batch, BatchKey, Batches, Source, is_mirrored};
use super::bent_entities::BentEntities;
use super::changed_entities::ChangedEntities;
use super::fixtures::{Fixtures, Placed};
use super::inherited_flags::{Flags, Inheritance, OwnFlags};
use super::model::{Model, Models};
use super::pace::{Backlog, Pace};
use super::prepared_mesh::PreparedMesh;
use super::shapes_2d::Shapes2d;
use crate::text::Typesetter;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::{Camera, Environment, PreviewPose};
use mortise_sdk::{Assets, EntityMap, EntitySet, Mirror, Walk};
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
    /// The scene that the mirror last read.
    last_read: Scene,
    /// The store's generation, and the count of the meshes that other threads have prepared.
    generations: (u64, u64),
    backlog: Backlog,
    /// Something in the backlog has a new place in the hierarchy.
    is_reordered: bool,
    /// If the last update changed only poses: the entities that moved, and the same with their descendants. It is kept
    /// because a game usually moves the same entities again.
    last_posed: Option<(Vec<Entity>, Vec<Entity>)>,
}

/// So many entities are read at a time, which the processor's cache can hold.
const BLOCK: usize = 2048;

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

    /// How much of a vast scene it has read, from 0 to 1, while that is being opened. No mesh is drawn until then.
    pub fn opening(&self) -> Option<f32> {
        self.backlog.walk.as_ref().map(|walk| walk.progress(self.scene))
    }

    pub fn is_behind(&self) -> bool {
        !self.backlog.is_done()
    }

    pub fn drawn_batches(&self) -> impl Iterator<Item = (&BatchKey, &Batch)> {
        self.batches.iter().filter(|_| self.backlog.walk.is_none())
    }

    /// Catches up with its scene and the asset store, and gives whether a picture might differ.
    pub fn update(&mut self, assets: Assets, models: &mut Models, typesetter: &mut Typesetter, mut pace: Pace) -> bool {
        let generations = (assets.store_generation(), models.arrivals);
        let has_new_assets = std::mem::replace(&mut self.generations, generations) != generations;
        let (mut changed, rare) = (has_new_assets, rare());
        let drawn = |name: &str| is_pose(name) || name == MeshRenderer::name() || rare.contains(&name);
        let mut events = self.mirror.brief().read(self.scene, drawn);
        let has_crossed = std::mem::replace(&mut self.last_read, self.scene) != self.scene;
        if events.is_empty() && !changed && self.backlog.is_done() {
            return false;
        }
        // An edit or an update of the game is read all at once. Otherwise the picture would show only half of it.
        let anew = events.iter().any(|event| matches!(event, Event::Reset));
        let has_edits = !events.iter().all(Event::is_selection);
        if self.scene != self.tab || (has_edits && !anew && !has_crossed) {
            pace = Pace::AtOnce;
        }
        let (was_isolating, was_opening) = (self.own_flags.is_isolating(), self.opening().is_some());
        if anew {
            self.start_over(pace);
        } else {
            if self.backlog.walk.take_if(|_| has_edits).is_some() {
                self.backlog.add(self.everything());
            }
            if has_crossed && pace != Pace::AtOnce && self.backlog.reverted.is_empty() {
                self.backlog.reverted = std::mem::take(&mut events);
            }
            events.extend(self.backlog.take_reverted(pace));
            changed |= self.follow(events, has_new_assets);
        }
        for ids in self.backlog.take(self.scene, pace).chunks(BLOCK) {
            changed |= self.read(ids, assets, models, typesetter);
        }
        // This must come after the edits. Undoing an import removes both a file and its entity, and asking for that file
        // would warn that it is missing.
        if has_new_assets {
            self.batches.refresh_models(|reference| models.get(assets, reference));
            self.shapes_2d.refresh_fonts(assets, typesetter);
        }
        self.is_reordered &= self.is_behind();
        self.batches.settle(self.backlog.is_done());
        changed || anew || was_isolating != self.own_flags.is_isolating() || was_opening != self.opening().is_some()
    }

    /// Puts the entities that some events concern in the backlog, unless they have only moved. It gives whether a picture
    /// might differ already.
    fn follow(&mut self, events: Vec<Event>, has_new_assets: bool) -> bool {
        let mut changed = false;
        let mut stale = self.sort_events(events, &mut changed);
        stale.entities.extend(self.bent.all().filter(|_| has_new_assets));
        self.is_reordered |= stale.moved;
        let has_only_poses = stale.has_only_poses() && self.backlog.is_done() && self.scene != self.tab;
        let mut ids = match self.last_posed.take().filter(|(roots, _)| has_only_poses && *roots == stale.subtrees) {
            Some(same) => self.last_posed.insert(same).1.clone(),
            None => {
                let roots = has_only_poses.then(|| stale.subtrees.clone());
                let ids = stale.expand(self.scene, || self.everything());
                self.last_posed = roots.map(|roots| (roots, ids.clone()));
                ids
            }
        };
        self.bent.add_followers(&mut ids);
        if self.scene != self.tab && ids.len() > BLOCK {
            self.busy_game = Some(self.scene);
        }
        if has_only_poses {
            let (restless, mut others) = (self.busy_game == Some(self.scene), Vec::new());
            for ids in ids.chunks(BLOCK) {
                let poses = self.scene.world_matrices(ids);
                changed |= self.batches.repose(ids, &poses, restless, &self.singular, &mut others);
            }
            ids = others;
        }
        self.backlog.add(ids);
        changed
    }

    fn read(&mut self, ids: &[Entity], assets: Assets, models: &mut Models, typesetter: &mut Typesetter) -> bool {
        let (scene, poses, moved) = (self.scene, self.scene.world_matrices(ids), self.is_reordered);
        let (restless, mut inheritance) = (self.busy_game == Some(scene), Inheritance::default());
        let inherit = |(id, place)| Flags { restless, ..inheritance.flags(&self.own_flags, scene.entity(id), &place) };
        let flags: Vec<Flags> = ids.iter().copied().zip(scene.places(ids)).map(inherit).collect();
        let mut read = vec![false; ids.len()];
        let mut changed = self.read_plain_meshes(ids, (&poses, &flags), &mut read, |mesh| models.get(assets, mesh));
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
        changed
    }

    /// Forgets what it holds, and puts all that there is to read in the backlog.
    fn start_over(&mut self, pace: Pace) {
        (self.batches, self.generated, self.shapes_2d, self.fixtures, self.bent) = Default::default();
        (self.backlog, self.busy_game, self.last_posed) = Default::default();
        self.singular = rare().into_iter().flat_map(|name| self.scene.ids_with(name)).collect();
        self.own_flags = OwnFlags::of(self.scene);
        if pace == Pace::AtOnce || self.scene.count() <= Backlog::SHARE {
            return self.backlog.add(self.everything());
        }
        self.batches = Batches::with_room_for(self.scene.count());
        self.backlog.add(self.singular.iter().copied().collect());
        self.backlog.walk = Some(Walk::default());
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
        // Names are interned, so this spares a comparison of texts for each of a system's many writes.
        let mut pose_name = "";
        for event in events {
            match event {
                Event::ComponentChanged(id, name) if std::ptr::eq(name, pose_name) || is_pose(name) => {
                    pose_name = name;
                    stale.subtrees.push(id);
                    continue;
                }
                Event::SceneChanged => continue,
                Event::ComponentChanged(_, name) if !flags.contains(&name) => {}
                _ => stale.has_more_than_poses = true,
            }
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
            let manner = (flags[index], is_mirrored(pose));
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
