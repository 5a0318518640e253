//! Finds the entities in some pixels, by drawing each one's number into just those pixels.

use super::frame::{Frame, tiles};
use super::{Painter, shown_batches};
use crate::scene::Stage;
use mortise_sdk::gpu::{self, Format, Pass, Texture};
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::services::Shot;
use std::collections::HashSet;

impl Painter {
    /// The unlocked entities that show in the pixels which `area` touches, from the top left.
    pub fn pick(&mut self, stage: &mut Stage, shot: &Shot, area: Rect) -> Result<Vec<Entity>> {
        let size = Vec2::from_array(shot.view.pixels().map(|side| side as f32));
        let pixel = |point: Vec2| ((point - shot.view.rect.min) * shot.view.pixels_per_point).floor();
        let (start, end) = (pixel(area.min).max(Vec2::ZERO), (pixel(area.max) + 1.0).min(size));
        let whole = [start.x, start.y, end.x - start.x, end.y - start.y].map(|number| number as u32);

        let unlocked = shown_batches(stage, shot)?.into_iter().filter(|(kind, _)| !kind.marks.locked);
        let draws: Vec<_> = unlocked.map(|(_, draw)| self.bind(draw, &self.pipelines.numbers, &[])).collect();
        let (mut entities, mut seen, mut previous) = (Vec::new(), HashSet::new(), 0);
        for region @ [_, _, width, height] in tiles(whole) {
            let numbers = Texture::target([width, height], Format::RGBA8, 1)?;
            let depth = Texture::target([width, height], Format::DEPTH32, 1)?;
            self.uniforms.write(0, &Frame::new(stage, shot, region).uniforms)?;
            gpu::run(Pass { color: numbers.handle(), depth: depth.handle(), clear: true, ..Pass::default() }, &draws)?;
            for pixel in numbers.read([0, 0, width, height])?.chunks_exact(4) {
                let number = u32::from_le_bytes([pixel[0], pixel[1], pixel[2], 0]);
                if std::mem::replace(&mut previous, number) != number && seen.insert(number) {
                    entities.extend(stage.batches.entity_numbered(number));
                }
            }
        }
        Ok(entities)
    }
}
