//! Draws a [`RenderScene`] through the `gpu` table, within the limits of WebGL 2.
//!
//! A picture starts with the [`camera_targets`] and the [`bloom`], if the scene has any. Then [`view`] prepares the
//! [`light`], and draws the multisampled view itself, with the [`plugin_passes`] between its stages.
//!
//! [`draw_calls`] plans a pass, with the help of [`culling`], [`visible_instances`], [`blend_order`] and [`quads`].
//! [`uniforms`], [`pipelines`], [`materials`], [`surface_shader`], [`textures`] with their [`mip_levels`], and
//! [`render_targets`] hold what is on
//! the graphics adapter, and `shaders/` holds its programs. [`picking`] finds the entities in some pixels, and
//! [`scene_pictures`] draws through a scene's own camera.

mod blend_order;
mod bloom;
mod camera_targets;
mod culling;
mod draw_calls;
mod light;
mod materials;
mod mip_levels;
mod picking;
mod pipelines;
mod plugin_passes;
mod quads;
mod render_targets;
pub mod scene_pictures;
pub mod surface_shader;
mod textures;
mod uniforms;
mod view;
mod visible_instances;

use crate::scene::{Allowance, Pace, RenderScene};
use bloom::Glow;
use camera_targets::CameraTargets;
use light::Lighting;
use materials::Surfaces;
use mortise_sdk::gpu::{BindGroup, BindingKind, Buffer, BufferKind, Draw, Handle};
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::services::{Picture, Shot};
use pipelines::{Pipelines, Program};
use plugin_passes::PluginPasses;
use render_targets::Targets;
use std::collections::HashMap;
use uniforms::{Frame, Region, SAFE_SIDE};
use view::{Drawn, Piece};

pub struct Painter {
    editor: Editor,
    pipelines: Pipelines,
    surfaces: Surfaces,
    uniforms: Buffer,
    frame_group: BindGroup,
    lighting: Lighting,
    camera_targets: CameraTargets,
    plugin_passes: PluginPasses,
    /// The seconds that the scene which is being drawn has played for.
    time: f32,
    /// Whether the shot that is being drawn snaps its sprites to pixels.
    snap: bool,
    canvases: HashMap<String, Canvas>,
    /// Counts requests for a canvas.
    requests: u64,
}

/// The targets of one view, and what they hold.
struct Canvas {
    targets: Targets,
    glow: Option<Glow>,
    /// The render scene's version, the redraws of the cameras' targets, and the shot.
    shows: Option<(u64, u64, Shot)>,
    /// The time that it shows, if that matters.
    time: Option<f32>,
    picture: Picture,
    last_request: u64,
}

impl Canvas {
    /// The old canvas if that has this size, and otherwise a new one.
    fn of_size(old: Option<Self>, size: [u32; 2]) -> Result<Self> {
        match old {
            Some(canvas) if canvas.targets.size == size => Ok(canvas),
            old => {
                let picture = old.map(|old| old.picture).unwrap_or_default();
                Ok(Self { targets: Targets::new(size)?, glow: None, shows: None, time: None, picture, last_request: 0 })
            }
        }
    }
}

impl Painter {
    pub fn new(editor: Editor) -> Result<Self> {
        let uniforms = Buffer::zeroed(BufferKind::UNIFORM, Frame::BYTES)?;
        Ok(Self {
            editor,
            pipelines: Pipelines::default(),
            surfaces: Surfaces::new(editor.assets())?,
            frame_group: BindGroup::new(&[(BindingKind::UNIFORM, uniforms.handle())])?,
            uniforms,
            lighting: Lighting::new()?,
            camera_targets: CameraTargets::default(),
            plugin_passes: PluginPasses::default(),
            time: 0.0,
            snap: false,
            canvases: HashMap::new(),
            requests: 0,
        })
    }

    /// Does some drawing at a pace, and also gives whether that had to leave something out for now.
    pub fn at<T>(&mut self, pace: Pace, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<(T, bool)> {
        self.surfaces.allowance = Allowance::at(pace);
        Ok((work(self)?, self.surfaces.allowance.is_behind()))
    }

    fn set_clock(&mut self, render_scene: &RenderScene) {
        let frame = (render_scene.scene != render_scene.tab).then(|| self.editor.frame().ok()).flatten();
        self.time = frame.map_or(0.0, |frame| frame.elapsed as f32);
    }

    /// Brings the canvas of this name up to date, which is no work if it already is.
    pub fn draw_canvas(
        &mut self,
        name: String,
        render_scene: &RenderScene,
        shot: &Shot,
        ghosts: Option<&RenderScene>,
    ) -> Result<Picture> {
        /// Nothing says when a view closes, so a canvas goes once this many requests were for others.
        const PATIENCE: u64 = 500;
        self.requests += 1;
        if shot.outline.is_some() {
            self.pipelines.prepare()?;
        }
        self.canvases.retain(|_, canvas| self.requests - canvas.last_request < PATIENCE);
        let mut canvas = Canvas::of_size(self.canvases.remove(&name), shot.view.pixels())?;
        self.set_clock(render_scene);
        self.fill_targets(render_scene)?;
        // Nothing says what a plugin's pass depends on, so a picture with one is never kept.
        let has_passes = !self.plugin_passes.due(render_scene.scene).is_empty();
        let wanted = Some((render_scene.version, self.camera_targets.redraws, shot.clone()));
        if canvas.shows != wanted || has_passes || canvas.time.is_some_and(|time| time != self.time) {
            let drawn = self.redraw(&mut canvas, render_scene, shot, ghosts)?;
            canvas.picture = Picture { redraws: canvas.picture.redraws + 1, ..drawn.picture };
            (canvas.shows, canvas.time) = (wanted.filter(|_| !has_passes), drawn.is_animated.then_some(self.time));
        }
        canvas.last_request = self.requests;
        Ok(self.canvases.entry(name).insert_entry(canvas).get().picture.clone())
    }

    fn redraw(
        &mut self,
        canvas: &mut Canvas,
        render_scene: &RenderScene,
        shot: &Shot,
        ghosts: Option<&RenderScene>,
    ) -> Result<Drawn> {
        canvas.glow = self.glow(render_scene, shot, canvas.glow.take())?;
        let region = [0, 0, canvas.targets.size[0], canvas.targets.size[1]];
        self.draw(
            Piece { render_scene, shot, region, simplify: true, glow: canvas.glow.as_ref() },
            &canvas.targets,
            ghosts,
        )
    }

    /// Draws a view of any size at full detail, piece by piece, and hands over each piece's pixels.
    pub fn read_tiles(
        &mut self,
        render_scene: &RenderScene,
        shot: &Shot,
        mut take: impl FnMut(Region, &[u8]),
    ) -> Result<()> {
        /// Pieces overlap by this much for plugins' passes, which may read the pixels around their own.
        const OVERLAP: u32 = 128;
        self.set_clock(render_scene);
        self.fill_targets(render_scene)?;
        let (glow, whole) = (self.glow(render_scene, shot, None)?, shot.view.pixels());
        let is_cut = whole.iter().any(|side| *side > SAFE_SIDE);
        let margin = if is_cut && !self.plugin_passes.due(render_scene.scene).is_empty() { OVERLAP } else { 0 };
        for tile @ [x, y, width, height] in uniforms::tiles([0, 0, whole[0], whole[1]], SAFE_SIDE - 2 * margin) {
            let [left, top] = [x, y].map(|start| start.saturating_sub(margin));
            let size = [(x + width + margin).min(whole[0]) - left, (y + height + margin).min(whole[1]) - top];
            let (targets, region) = (Targets::new(size)?, [left, top, size[0], size[1]]);
            self.draw(Piece { render_scene, shot, region, simplify: false, glow: glow.as_ref() }, &targets, None)?;
            take(tile, &targets.resolved.texture.read([x - left, y - top, width, height])?);
        }
        Ok(())
    }

    /// A call for one instance of `count` vertices. The frame's uniforms are the first group of every pipeline.
    fn call(&mut self, program: Program, count: u32, groups: &[Handle]) -> Result<Draw> {
        self.pipelines.get(program).map(|pipeline| self.call_of(pipeline, count, groups))
    }

    fn call_of(&self, pipeline: Handle, count: u32, groups: &[Handle]) -> Draw {
        let mut call = Draw { pipeline, count, instances: 1, ..Draw::default() };
        call.groups[0] = self.frame_group.handle();
        call.groups[1..=groups.len()].copy_from_slice(groups);
        call
    }
}
