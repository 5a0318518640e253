//! Draws a [`RenderScene`] through the `gpu` table, within the limits of WebGL 2. A picture takes up to three passes:
//! the sun's shadow map, a mask of the selection, and the multisampled view itself.
//!
//! [`draw_calls`] plans a pass, with the help of [`culling`], [`visible_instances`], [`blend_order`] and [`quads`].
//! [`uniforms`], [`pipelines`], [`materials`], [`textures`] and [`render_targets`] hold what is on the graphics
//! adapter, and `shaders/` holds its programs. [`picking`] finds the entities in some pixels, and [`scene_pictures`]
//! draws through a scene's own camera.

mod blend_order;
mod culling;
mod draw_calls;
mod materials;
mod picking;
mod pipelines;
mod quads;
mod render_targets;
pub mod scene_pictures;
mod textures;
mod uniforms;
mod visible_instances;

use crate::scene::RenderScene;
use culling::Frustum;
use materials::Surfaces;
use mortise_sdk::gpu::{self, BindGroup, BindingKind, Buffer, BufferKind, Compare, Draw, Format, Handle, Pass};
use mortise_sdk::gpu::{Sampler, Texture, Wrap};
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::services::{Picture, Shot};
use pipelines::{Job, Pipelines, Program};
use render_targets::Targets;
use std::collections::HashMap;
use uniforms::{Frame, Region, SHADOW_SIZE};

pub struct Painter {
    editor: Editor,
    pipelines: Pipelines,
    surfaces: Surfaces,
    uniforms: Buffer,
    frame_group: BindGroup,
    shadow_map: Texture,
    shadow_group: BindGroup,
    /// Lives as long as the group that names it.
    _shadow_sampler: Sampler,
    /// The render scene's version, the sun's matrix, the isolation and the simplifying that the shadow map holds.
    shadows_of: Option<(u64, Mat4, bool, bool)>,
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
    pub fn new(editor: Editor) -> Result<Self> {
        let uniforms = Buffer::zeroed(BufferKind::UNIFORM, Frame::BYTES)?;
        let shadow_map = Texture::target([SHADOW_SIZE; 2], Format::DEPTH32, 1)?;
        let sampler = Sampler::new(true, [Wrap::CLAMP; 2], Compare::LESS_EQUAL)?;
        Ok(Self {
            editor,
            pipelines: Pipelines::default(),
            surfaces: Surfaces::new(editor.assets())?,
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
    pub fn draw_canvas(&mut self, name: String, render_scene: &RenderScene, shot: &Shot) -> Result<Picture> {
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
        let wanted = Some((render_scene.version, shot.clone()));
        if canvas.shows != wanted {
            let drawn = self.draw(render_scene, shot, [0, 0, width, height], &canvas.targets, true)?;
            canvas.picture = Picture { redraws: canvas.picture.redraws + 1, ..drawn };
            canvas.shows = wanted;
        }
        canvas.last_request = self.requests;
        Ok(self.canvases.entry(name).insert_entry(canvas).get().picture.clone())
    }

    /// Draws a view of any size at full detail, piece by piece, and hands over each piece's pixels.
    pub fn read_tiles(
        &mut self,
        render_scene: &RenderScene,
        shot: &Shot,
        mut take: impl FnMut(Region, &[u8]),
    ) -> Result<()> {
        let [width, height] = shot.view.pixels();
        for region @ [_, _, width, height] in uniforms::tiles([0, 0, width, height]) {
            let targets = Targets::new([width, height])?;
            self.draw(render_scene, shot, region, &targets, false)?;
            take(region, &targets.resolved.read([0, 0, width, height])?);
        }
        Ok(())
    }

    fn draw(
        &mut self,
        render_scene: &RenderScene,
        shot: &Shot,
        region: Region,
        targets: &Targets,
        simplify: bool,
    ) -> Result<Picture> {
        let frame = Frame::new(render_scene, shot, region);
        self.uniforms.write(0, &frame.uniforms)?;
        self.surfaces.begin_picture();
        let shown = |flags| render_scene.shows(flags, shot.isolate);
        if let Some(shadow) = frame.shadow {
            let shadows_of = Some((render_scene.version, shadow.0, shot.isolate, simplify));
            if shadows_of != self.shadows_of {
                let casters =
                    self.plan(render_scene, Job::Shadow, &Frustum::of_sun(shot.view, shadow, simplify), shown)?;
                let pass = Pass { depth: self.shadow_map.handle(), clear: true, clear_depth: 1.0, ..Pass::default() };
                gpu::run(pass, &casters.opaque)?;
                self.shadows_of = shadows_of;
            }
        }

        let frustum = Frustum::of_view(shot.view, frame.clip_from_world, simplify);
        let plan = self.plan(render_scene, Job::Shade, &frustum, shown)?;
        let mut calls = plan.opaque.clone();
        if shot.sky.a > 0.0 {
            calls.push(self.call(Program::Sky, 3, &[])?);
        }
        calls.extend(&plan.depth);
        if shot.grid.is_some() {
            calls.push(self.call(Program::Grid, 6, &[])?);
        }
        calls.extend(&plan.blended);
        let selected = self.plan(render_scene, Job::Mask, &frustum, |flags| {
            shot.outline.is_some() && flags.selected && shown(flags)
        })?;
        if !(selected.opaque.is_empty() && selected.blended.is_empty()) {
            gpu::run(targets.mask_pass(), &selected.calls())?;
            calls.push(self.call(Program::Outline, 3, &[targets.mask_group.handle()])?);
        }
        gpu::run(targets.view_pass(), &calls)?;
        let drawn = plan.calls();
        Ok(Picture {
            texture: targets.resolved.handle().0,
            meshes: plan.meshes,
            triangles: drawn.iter().map(|call| u64::from(call.instances) * u64::from(call.count / 3)).sum(),
            draw_calls: drawn.len() as u64,
            ..Picture::default()
        })
    }

    /// A call for one instance of `count` vertices. The frame's uniforms are the first group of every pipeline.
    fn call(&mut self, program: Program, count: u32, groups: &[Handle]) -> Result<Draw> {
        let mut call = Draw { pipeline: self.pipelines.get(program)?, count, instances: 1, ..Draw::default() };
        call.groups[0] = self.frame_group.handle();
        call.groups[1..=groups.len()].copy_from_slice(groups);
        Ok(call)
    }
}
