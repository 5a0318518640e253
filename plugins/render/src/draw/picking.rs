//! Finds the entities in some pixels, by drawing each one's number into just those pixels.

use super::Painter;
use super::pipelines::Job;
use super::uniforms::{SAFE_SIDE, tiles};
use super::view::Piece;
use crate::scene::RenderScene;
use mortise_sdk::gpu::{self, Format, Pass, Texture};
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::services::Shot;
use std::collections::HashSet;

impl Painter {
    /// The unlocked entities that show in the pixels which `area` touches, from the top left.
    pub fn pick(&mut self, render_scene: &RenderScene, shot: &Shot, area: Rect) -> Result<Vec<Entity>> {
        let size = Vec2::from_array(shot.view.pixels().map(|side| side as f32));
        let pixel = |point: Vec2| ((point - shot.view.rect.min) * shot.view.pixels_per_point).floor();
        let (start, end) = (pixel(area.min).max(Vec2::ZERO), (pixel(area.max) + 1.0).min(size));
        let whole = [start.x, start.y, end.x - start.x, end.y - start.y].map(|number| number as u32);

        self.set_clock(render_scene);
        let (mut entities, mut seen) = (Vec::new(), HashSet::new());
        for region @ [_, _, width, height] in tiles(whole, SAFE_SIDE) {
            let numbers = Texture::target([width, height], Format::RGBA8, 1)?;
            let depth = Texture::target([width, height], Format::DEPTH32, 1)?;
            let frustum = self.aim(Piece { render_scene, shot, region, simplify: true, glow: None })?;
            let plan = self.plan(render_scene, Job::Identify, &frustum, |flags| {
                !flags.locked && render_scene.shows(flags, shot.isolate)
            })?;
            let pass = Pass { color: numbers.handle(), depth: depth.handle(), clear: true, ..Pass::default() };
            gpu::run(pass, &plan.calls())?;
            let mut previous = 0;
            for pixel in numbers.read([0, 0, width, height])?.chunks_exact(4) {
                let number = u32::from_le_bytes([pixel[0], pixel[1], pixel[2], 0]) as usize;
                if std::mem::replace(&mut previous, number) != number {
                    let entity = number.checked_sub(1).and_then(|index| plan.numbered.get(index));
                    entities.extend(entity.filter(|entity| seen.insert(**entity)));
                }
            }
        }
        Ok(entities)
    }
}
