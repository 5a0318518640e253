//! Finds random places on the surfaces around a point.

use crate::brush::ScatterOptions;
use crate::grid::MOST_PIECES;
use crate::pieces::Piece;
use crate::stroke::Stroke;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::services::Probe;
use std::f32::consts::TAU;

/// One dab of the brush tries no more places than this.
const MOST_TRIES: f32 = 300.0;

impl Stroke {
    /// Adds pieces in the disc around a hit. They keep their distance from each other, and from those placed before.
    pub fn scatter(&mut self, scene: Scene, around: Hit, options: ScatterOptions) -> Result<()> {
        let ScatterOptions { radius, spacing, .. } = options;
        let near = scene.pieces_in(Bounds::default().moved(around.point).grown(radius * 2.0 + spacing), &[])?;
        let is_scattered = |id: &Entity| self.pieces.iter().any(|piece| piece.is_shown_by(scene.entity(*id)));
        let earlier = Vec::from_iter(near.into_iter().map(|(id, _)| id).filter(is_scattered));
        let poses = scene.world_matrices(&earlier).into_iter().chain(self.added.iter().map(|(_, pose)| *pose));
        let mut taken = Vec::from_iter(poses.map(|pose| pose.w_axis.truncate()));
        taken.retain(|point| point.distance(around.point) < radius * 2.0 + spacing);

        let tilt = Quat::from_rotation_arc(Vec3::Y, around.normal);
        for _ in 0..((radius / spacing).powi(2) * 6.0).clamp(1.0, MOST_TRIES) as u32 {
            let offset = Vec2::from_angle(fastrand::f32() * TAU) * radius * fastrand::f32().sqrt();
            let in_disc = around.point + tilt * vec3(offset.x, 0.0, offset.y);
            let reach = radius.max(0.01);
            let ray = Ray { origin: in_disc + around.normal * reach, direction: -around.normal };
            let hit = scene.probe(Probe { ray, ignored: mortise_sdk::Packed(earlier.clone()), isolate: true })?;
            // Beside a surface there is nothing to stand on, unless the brush itself is on the bare grid.
            let on_grid = Some(Hit { point: in_disc, ..around }).filter(|_| around.entity == Entity::NONE);
            let Some(hit) = hit.filter(|hit| hit.distance <= reach * 2.0).or(on_grid) else { continue };
            let index = fastrand::usize(..self.pieces.len());
            let pose = random_pose(&self.pieces[index], hit, options);
            if self.added.len() < MOST_PIECES
                && taken.iter().all(|other| other.distance(pose.w_axis.truncate()) >= spacing)
            {
                taken.push(pose.w_axis.truncate());
                self.added.push((index, pose));
            }
        }
        Ok(())
    }
}

fn random_pose(piece: &Piece, hit: Hit, options: ScatterOptions) -> Mat4 {
    let up_to = |most: f32| (fastrand::f32() * 2.0 - 1.0) * most;
    let (up, scale) = (if options.lean { hit.normal } else { Vec3::Y }, 1.0 + up_to(options.scale));
    let rotation = Quat::from_rotation_arc(Vec3::Y, up) * Quat::from_rotation_y(up_to(options.turn).to_radians());
    Mat4::from_scale_rotation_translation(
        Vec3::splat(scale),
        rotation,
        hit.point - up * piece.shape.bounds.min.y * scale,
    )
}
