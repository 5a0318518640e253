//! Draws one view, or one piece of a large one, stage by stage.

use super::bloom::Glow;
use super::culling::Frustum;
use super::draw_calls::Plan;
use super::pipelines::{Job, Look, Program};
use super::render_targets::Targets;
use super::uniforms::{Frame, Region};
use super::{Painter, plugin_passes};
use crate::scene::RenderScene;
use mortise_sdk::gpu::{self, Draw, Handle, Pass};
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::services::{Picture, Shot};

/// What to draw.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    pub render_scene: &'a RenderScene,
    pub shot: &'a Shot,
    pub region: Region,
    /// Whether levels of detail may be used.
    pub simplify: bool,
    /// The bloom of the whole view.
    pub glow: Option<&'a Glow>,
}

pub struct Drawn {
    pub picture: Picture,
    /// It would look different at another time.
    pub is_animated: bool,
    /// It shows the target of a camera.
    pub shows_target: bool,
}

/// The calls that have not been run yet. With no bloom and no plugin's pass, a whole view is one pass.
struct Pending<'a> {
    targets: &'a Targets,
    calls: Vec<Draw>,
    is_first: bool,
}

impl Pending<'_> {
    /// Runs the calls, and leaves the picture so far in a texture.
    fn run(&mut self, resolve: Handle) -> Result<()> {
        let pass = Pass { resolve, clear: std::mem::take(&mut self.is_first), ..self.targets.view_pass() };
        gpu::run(pass, &std::mem::take(&mut self.calls))
    }
}

impl Painter {
    /// Sends the uniforms of a piece, and gives its frustum.
    pub(super) fn aim(&mut self, piece: Piece<'_>) -> Result<Frustum> {
        let frame = Frame::new(piece.render_scene, piece.shot, piece.region, self.time);
        self.uniforms.write(0, &frame.uniforms)?;
        self.snap = piece.shot.snap;
        Ok(Frustum::of_view(piece.shot.view, frame.clip_from_world, piece.simplify))
    }

    pub(super) fn sky_call(&mut self, look: Look, panorama: Option<Handle>) -> Result<Draw> {
        let Look { panorama: has_panorama, fog, tone_mapping, glow, .. } = look;
        let look = Look { panorama: has_panorama, fog, tone_mapping, glow, ..Look::default() };
        self.call(Program::Sky(look), 3, panorama.as_slice())
    }

    pub(super) fn draw(&mut self, piece: Piece<'_>, targets: &Targets, ghosts: Option<&RenderScene>) -> Result<Drawn> {
        let Piece { render_scene, shot, .. } = piece;
        self.surfaces.begin_picture();
        let frustum = self.aim(piece)?;
        let lit = self.light(render_scene, shot, &frustum)?;
        let shown = |flags| render_scene.shows(flags, shot.isolate);
        let passes = self.plugin_passes.due(render_scene.scene);
        let mut drawing = Drawing::default();
        if !passes.is_empty() {
            let solid = self.plan(render_scene, Job::Depth, &frustum, shown)?;
            drawing = plugin_passes::prepare(piece, targets, &solid.opaque, self.time)?;
        }
        let run_stage = |this: &mut Self, pending: &mut Pending<'_>, stage: Stage| {
            passes.iter().filter(|pass| pass.info.stage == stage).try_for_each(|pass| {
                pending.run(targets.so_far()?.texture.handle())?;
                this.plugin_passes.run(pass, &drawing);
                Result::<()>::Ok(())
            })
        };

        let plan = self.plan(render_scene, Job::Shade(lit.look, lit.group), &frustum, shown)?;
        let mut pending = Pending { targets, calls: plan.opaque.clone(), is_first: true };
        if shot.sky.a > 0.0 {
            pending.calls.push(self.sky_call(lit.look, lit.panorama.as_ref().map(|sky| sky.backdrop.handle()))?);
        }
        run_stage(self, &mut pending, Stage::AfterOpaque)?;
        pending.calls.extend(&plan.depth);
        if shot.grid.is_some() {
            pending.calls.push(self.call(Program::Grid, 6, &[])?);
        }
        pending.calls.extend(&plan.blended);
        let ghosts = ghosts.map(|ghosts| self.plan(ghosts, Job::Shade(lit.look, lit.group), &frustum, |_| true));
        let ghosts = ghosts.transpose()?;
        pending.calls.extend(ghosts.iter().flat_map(Plan::calls));
        run_stage(self, &mut pending, Stage::AfterTransparent)?;
        if let Some(glow) = piece.glow {
            let so_far = targets.so_far()?;
            pending.run(so_far.texture.handle())?;
            pending.calls.push(self.call(Program::AddGlow, 3, &[glow.group(), so_far.group.handle()])?);
            // That call reads the texture that is filled anew for a plugin's pass, so it must run first.
            if passes.iter().any(|pass| pass.info.stage == Stage::Post) {
                pending.run(Handle::default())?;
            }
        }
        run_stage(self, &mut pending, Stage::Post)?;
        pending.calls.extend(&plan.on_screen);

        let outlined = |flags: crate::scene::Flags| shot.outline.is_some() && flags.selected && shown(flags);
        let selected = self.plan(render_scene, Job::Mask, &frustum, outlined)?;
        if !selected.calls().is_empty() {
            gpu::run(targets.mask_pass(), &selected.calls())?;
            pending.calls.push(self.call(Program::Outline, 3, &[targets.resolved_mask.group.handle()])?);
        }
        pending.run(targets.resolved.texture.handle())?;
        let drawn = plan.calls();
        let picture = Picture {
            texture: targets.resolved.texture.handle().0,
            meshes: plan.meshes,
            triangles: drawn.iter().map(|call| u64::from(call.instances) * u64::from(call.count / 3)).sum(),
            draw_calls: drawn.len() as u64,
            ..Picture::default()
        };
        Ok(Drawn { picture, is_animated: plan.is_animated || lit.is_animated, shows_target: plan.shows_target })
    }
}
