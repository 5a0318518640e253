//! Draws a [`Stage`] through the `gpu` table, within the limits of WebGL 2.
//!
//! A picture takes up to three passes: the sun's shadow map, a mask of the selection, and the
//! multisampled view itself.

mod frame;
mod picking;
mod pipelines;
mod surfaces;
mod targets;

use crate::scene::{Kind, Stage};
use frame::{Frame, Region, SHADOW_SIZE};
use mortise_sdk::Assets;
use mortise_sdk::gpu::{self, BindGroup, BindingKind, Buffer, BufferKind, Compare, Draw, Format, Handle, Pass};
use mortise_sdk::gpu::{Pipeline, Sampler, Texture, Wrap};
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::services::{Picture, Shot};
use pipelines::Pipelines;
use std::collections::HashMap;
use surfaces::Surfaces;
use targets::Targets;

pub struct Painter {
    pipelines: Pipelines,
    surfaces: Surfaces,
    uniforms: Buffer,
    frame_group: BindGroup,
    shadow_map: Texture,
    shadow_group: BindGroup,
    /// Lives as long as the group that names it.
    _shadow_sampler: Sampler,
    /// The stage's version, the sun's matrix and the isolation that the shadow map holds.
    shadows_of: Option<(u64, Mat4, bool)>,
    canvases: HashMap<String, Canvas>,
    /// Counts requests for a canvas.
    requests: u64,
}

/// The targets of one view, and what they hold.
struct Canvas {
    targets: Targets,
    shows: Option<(u64, Shot)>,
    picture: Picture,
    last_request: u64,
}

impl Painter {
    pub fn new(assets: Assets) -> Result<Self> {
        let uniforms = Buffer::zeroed(BufferKind::UNIFORM, Frame::BYTES)?;
        let shadow_map = Texture::target([SHADOW_SIZE; 2], Format::DEPTH32, 1)?;
        let sampler = Sampler::new(true, [Wrap::CLAMP; 2], Compare::LESS_EQUAL)?;
        Ok(Self {
            pipelines: Pipelines::new()?,
            surfaces: Surfaces::new(assets)?,
            frame_group: BindGroup::new(&[(BindingKind::UNIFORM, uniforms.handle())])?,
            shadow_group: BindGroup::new(&[
                (BindingKind::DEPTH_TEXTURE, shadow_map.handle()),
                (BindingKind::COMPARISON_SAMPLER, sampler.handle()),
            ])?,
            uniforms,
            shadow_map,
            _shadow_sampler: sampler,
            shadows_of: None,
            canvases: HashMap::new(),
            requests: 0,
        })
    }

    /// Brings the canvas of this name up to date, which is no work if it already is.
    pub fn draw_canvas(&mut self, name: String, stage: &mut Stage, shot: &Shot) -> Result<Picture> {
        /// Nothing says when a view closes, so a canvas goes once this many requests were for others.
        const PATIENCE: u64 = 500;
        self.requests += 1;
        self.canvases.retain(|_, canvas| self.requests - canvas.last_request < PATIENCE);
        let size @ [width, height] = shot.view.pixels();
        let mut canvas = match self.canvases.remove(&name) {
            Some(canvas) if canvas.targets.size == size => canvas,
            old => {
                let picture = old.map(|old| old.picture).unwrap_or_default();
                Canvas { targets: Targets::new(size)?, shows: None, picture, last_request: 0 }
            }
        };
        let wanted = Some((stage.version, shot.clone()));
        if canvas.shows != wanted {
            let drawn = self.draw(stage, shot, [0, 0, width, height], &canvas.targets)?;
            canvas.picture = Picture { redraws: canvas.picture.redraws + 1, ..drawn };
            canvas.shows = wanted;
        }
        canvas.last_request = self.requests;
        Ok(self.canvases.entry(name).insert_entry(canvas).get().picture.clone())
    }

    /// Draws a view of any size piece by piece, and hands over each piece's pixels.
    pub fn read_tiles(&mut self, stage: &mut Stage, shot: &Shot, mut take: impl FnMut(Region, &[u8])) -> Result<()> {
        let [width, height] = shot.view.pixels();
        for region @ [_, _, width, height] in frame::tiles([0, 0, width, height]) {
            let targets = Targets::new([width, height])?;
            self.draw(stage, shot, region, &targets)?;
            take(region, &targets.resolved.read([0, 0, width, height])?);
        }
        Ok(())
    }

    fn draw(&mut self, stage: &mut Stage, shot: &Shot, region: Region, targets: &Targets) -> Result<Picture> {
        let frame = Frame::new(stage, shot, region);
        self.uniforms.write(0, &frame.uniforms)?;
        let shown = shown_batches(stage, shot)?;
        let (mut opaque, mut translucent, mut casters, mut selected) = (vec![], vec![], vec![], vec![]);
        for (kind, draw) in &shown {
            let (surface, see_through) = self.surfaces.get(&kind.material)?;
            let groups = [self.shadow_group.handle(), surface];
            if kind.translucent || see_through {
                translucent.push(self.bind(*draw, &self.pipelines.translucent, &groups));
            } else {
                opaque.push(self.bind(*draw, &self.pipelines.opaque, &groups));
                casters.push(self.bind(*draw, &self.pipelines.shadow, &[]));
            }
            if kind.marks.selected && shot.outline.is_some() {
                selected.push(self.bind(*draw, &self.pipelines.mask, &[]));
            }
        }

        let shadows_of = frame.shadow_from_world.map(|matrix| (stage.version, matrix, shot.isolate));
        if shadows_of.is_some() && shadows_of != self.shadows_of {
            gpu::run(
                Pass { depth: self.shadow_map.handle(), clear: true, clear_depth: 1.0, ..Pass::default() },
                &casters,
            )?;
            self.shadows_of = shadows_of;
        }
        let shape = |count| Draw { count, instances: 1, ..Draw::default() };
        let mut draws = opaque;
        draws.push(self.bind(shape(3), &self.pipelines.sky, &[]));
        draws.extend(shot.grid.is_some().then(|| self.bind(shape(6), &self.pipelines.grid, &[])));
        draws.extend(translucent);
        if !selected.is_empty() {
            gpu::run(targets.mask_pass(), &selected)?;
            draws.push(self.bind(shape(3), &self.pipelines.outline, &[targets.mask_group.handle()]));
        }
        gpu::run(targets.view_pass(), &draws)?;
        Ok(Picture {
            texture: targets.resolved.handle().0,
            meshes: shown.iter().map(|(_, draw)| u64::from(draw.instances)).sum(),
            triangles: shown.iter().map(|(_, draw)| u64::from(draw.instances) * u64::from(draw.count / 3)).sum(),
            draw_calls: shown.len() as u64,
            redraws: 0,
        })
    }

    /// Completes a draw call. The frame's uniforms are the first group of every pipeline.
    fn bind(&self, mut draw: Draw, pipeline: &Pipeline, groups: &[Handle]) -> Draw {
        draw.pipeline = pipeline.handle();
        draw.groups[0] = self.frame_group.handle();
        draw.groups[1..=groups.len()].copy_from_slice(groups);
        draw
    }
}

/// The batches that a shot shows, each uploaded and with its draw call.
fn shown_batches(stage: &mut Stage, shot: &Shot) -> Result<Vec<(std::rc::Rc<Kind>, Draw)>> {
    let shown: Vec<bool> = stage.batches.by_kind.keys().map(|kind| stage.shows(kind.marks, shot.isolate)).collect();
    let mut draws = Vec::new();
    for ((kind, batch), _) in stage.batches.by_kind.iter_mut().zip(shown).filter(|(_, shown)| *shown) {
        draws.extend(batch.draw()?.map(|draw| (kind.clone(), draw)));
    }
    Ok(draws)
}
