//! Gives every entity a pose, works out where that puts it in the world, and keeps it there when it
//! gets a new parent.
//!
//! World poses are worked out when they are asked for, so there is nothing here to go stale.

#![forbid(unsafe_code)]

use mortise_sdk::prelude::*;
use mortise_sdk::spatial::services::WORLD_POSES;
use mortise_sdk::spatial::{Isolated, Locked, PreviewPose, Whole, inverse_pose};
use mortise_sdk::{EntityMap, Packed};

mortise_sdk::register_component!(Transform);
mortise_sdk::register_component!(Locked);
mortise_sdk::register_component!(Isolated);
mortise_sdk::register_component!(Whole);
mortise_sdk::register_component!(PreviewPose);

/// World matrices for the length of one call, in which each ancestor is read once.
struct Poses {
    known: EntityMap<Mat4>,
    /// Whether any entity has a [`PreviewPose`], which holds in place of its `Transform`.
    has_previews: bool,
}

impl Poses {
    fn of(scene: Scene) -> Self {
        Self { known: EntityMap::default(), has_previews: !scene.ids_with(PreviewPose::name()).is_empty() }
    }

    fn parent_from_local(&self, entity: EntityRef) -> Mat4 {
        let preview = self.has_previews.then(|| entity.get::<PreviewPose>()).flatten();
        preview.map(|preview| preview.transform).or_else(|| entity.get()).unwrap_or_default().matrix()
    }

    fn world_from_local(&mut self, entity: EntityRef) -> Mat4 {
        // A loop, because a hierarchy can be deeper than the stack.
        let (mut unknown, mut next) = (Vec::new(), Some(entity));
        while let Some(link) = next.filter(|link| !self.known.contains_key(&link.id())) {
            unknown.push(link);
            next = link.parent();
        }
        let mut world_from_local = next.map_or(Mat4::IDENTITY, |known| self.known[&known.id()]);
        for link in unknown.into_iter().rev() {
            world_from_local *= self.parent_from_local(link);
            self.known.insert(link.id(), world_from_local);
        }
        world_from_local
    }

    fn in_bulk(&mut self, scene: Scene, entities: &[Entity]) -> Result<Vec<Mat4>> {
        /// Fewer are read quicker one by one.
        const BULK: usize = 8;
        if entities.len() < BULK {
            return Ok(entities.iter().map(|id| self.world_from_local(scene.entity(*id))).collect());
        }
        let mut matrices = vec![Mat4::IDENTITY; entities.len()];
        scene.each(entities, true, |index, transform: &Transform| matrices[index] = transform.matrix())?;
        if self.has_previews {
            scene.each(entities, true, |index, preview: &PreviewPose| matrices[index] = preview.transform.matrix())?;
        }
        let own_parents = scene.parents(entities);
        let parents = Vec::from_iter(own_parents.chunk_by(Entity::eq).filter_map(|family| family[0].some()));
        // The parents are read in bulk too, as long as that halves their number. So this recurses only a few times.
        if parents.len() <= entities.len() / 2 {
            let poses = self.in_bulk(scene, &parents)?;
            self.known.extend(parents.into_iter().zip(poses));
        }
        let mut above = (Entity::NONE, Mat4::IDENTITY);
        for (parent, matrix) in own_parents.into_iter().zip(&mut matrices) {
            if parent != above.0 {
                above = (parent, self.world_from_local(scene.entity(parent)));
            }
            *matrix = above.1 * *matrix;
        }
        Ok(matrices)
    }
}

#[service(WORLD_POSES)]
fn world_poses(scene: Scene, entities: Packed<Entity>) -> Result<Packed<Mat4>> {
    Poses::of(scene).in_bulk(scene, &entities.0).map(Packed)
}

/// The parent that the user was last warned of, so that moving many entities there warns once.
#[derive(State, Default)]
struct Warned {
    parent: Option<Entity>,
}

#[on_reparent]
fn keep_world_pose(entity: EntityRef, parent: Option<Entity>, warned: &mut Warned) -> Result<()> {
    let Some(mut transform) = entity.get::<Transform>() else { return Ok(()) };
    let mut poses = Poses::of(entity.scene());
    let [world_from_old, world_from_new] = [entity.parent(), parent.map(|id| entity.scene().entity(id))]
        .map(|parent| parent.map_or(Mat4::IDENTITY, |parent| poses.world_from_local(parent)));
    if world_from_old == world_from_new {
        return Ok(());
    }
    let mut shifted = world_from_old * transform.matrix();
    // The difference of the positions is taken first, which is exact for neighbours far from the origin.
    shifted.w_axis -= world_from_new.w_axis.with_w(0.0);
    let new_from_local = inverse_pose(Mat4 { w_axis: Vec4::W, ..world_from_new }) * shifted;
    if !new_from_local.is_finite() {
        bail!("{:?} is too large or too far away to keep its pose there", entity.name());
    }
    let exact = transform.set_matrix(new_from_local);
    let target = Some(parent.unwrap_or_default());
    if !exact && std::mem::replace(&mut warned.parent, target) != target {
        let text = format!(
            "{:?} would need shear to keep its shape under its new parent, so it has its position and the nearest \
             rotation and scale",
            entity.name()
        );
        entity.log(log::Level::Warn, &text);
    }
    entity.set(&transform)
}

export_plugin!(id = "transform");
