//! Where the gizmo sits, and which way its axes point.

use crate::handles::Mode;
use crate::options::Options;
use mortise_sdk::Changes;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::services;

#[derive(Clone, Copy)]
pub struct Anchor {
    pub origin: Vec3,
    /// At unit length, and square to each other.
    pub axes: [Vec3; 3],
}

/// The selection's place, which is worked out again only after a change.
#[derive(Default)]
pub struct Anchors {
    changes: Changes,
    center: bool,
    place: Option<(Vec3, Quat)>,
}

impl Anchors {
    /// There is none while nothing that has a pose is selected.
    pub fn current(&mut self, scene: Scene, mode: Mode, options: &Options) -> Option<Anchor> {
        if !services::WORLD_POSES.is_provided() {
            return None;
        }
        if self.changes.any(scene) || self.center != options.center {
            self.center = options.center;
            self.place = place(scene, options.center);
        }
        let (origin, rotation) = self.place?;
        let rotation = if options.local || mode == Mode::Scale { rotation } else { Quat::IDENTITY };
        Some(Anchor { origin, axes: Vec3::AXES.map(|axis| rotation * axis) })
    }
}

fn place(scene: Scene, center: bool) -> Option<(Vec3, Quat)> {
    let roots: Vec<EntityRef> = scene.selected_roots().into_iter().filter(|root| root.has::<Transform>()).collect();
    let last = *roots.last()?;
    let origin = if center {
        let ids: Vec<Entity> = roots.into_iter().map(EntityRef::id).collect();
        let origins = || Bounds::around(scene.world_matrices(&ids).iter().map(|pose| pose.w_axis.truncate()));
        scene.bounds_of(&ids).or_else(origins)?.center()
    } else {
        last.world_position()
    };
    origin.is_finite().then(|| (origin, last.world_rotation()))
}
