//! The glow around bright things.
//!
//! A view's own target holds only what the screen can show. So the scene is drawn once more, small and with all its
//! light. What passes the threshold is blurred by halving it several times, and then doubling it again.

use super::Painter;
use super::pipelines::{Blur, Job, Look, Program};
use super::render_targets::Readable;
use super::view::Piece;
use crate::scene::RenderScene;
use mortise_sdk::gpu::{self, Format, Handle, Pass, Texture};
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::services::Shot;

/// The scene is drawn this high, whatever the view's size, so that the glow is equally wide in all views.
const HEIGHT: f32 = 512.0;
const WIDEST: f32 = 2048.0;
const HALVINGS: u32 = 6;

pub struct Glow {
    size: [u32; 2],
    /// The scene's light, and then each halving.
    levels: Vec<Readable>,
    depth: Texture,
}

impl Glow {
    fn new(size: [u32; 2]) -> Result<Self> {
        let level = |level: u32| Readable::new(size.map(|side| side.div_ceil(1 << level)), Format::RGBA16_FLOAT);
        Ok(Self {
            size,
            levels: (0..=HALVINGS).map(level).collect::<Result<_>>()?,
            depth: Texture::target(size, Format::DEPTH32, 1)?,
        })
    }

    pub fn group(&self) -> Handle {
        self.levels[1].group.handle()
    }
}

impl Painter {
    /// Draws the glow of a whole view, if the scene has bloom. It reuses the textures of an `old` one.
    pub(super) fn glow(&mut self, render_scene: &RenderScene, shot: &Shot, old: Option<Glow>) -> Result<Option<Glow>> {
        if render_scene.environment().is_none_or(|environment| environment.bloom <= 0.0) {
            return Ok(None);
        }
        let [width, height] = shot.view.pixels();
        let size = [(HEIGHT * width as f32 / height as f32).clamp(1.0, WIDEST) as u32, HEIGHT as u32];
        let glow = old.filter(|old| old.size == size).map_or_else(|| Glow::new(size), Ok)?;
        let frustum =
            self.aim(Piece { render_scene, shot, region: [0, 0, width, height], simplify: true, glow: None })?;
        let lit = self.light(render_scene, shot, &frustum)?;
        let look = Look { glow: true, ..lit.look };
        let plan = self.plan(render_scene, Job::Shade(look, lit.group), &frustum, |flags| {
            render_scene.shows(flags, shot.isolate)
        })?;
        let sky = self.sky_call(look, lit.panorama.as_ref().map(|sky| sky.backdrop.handle()))?;
        let into =
            |level: usize, clear: bool| Pass { color: glow.levels[level].texture.handle(), clear, ..Pass::default() };
        gpu::run(
            Pass { depth: glow.depth.handle(), ..into(0, true) },
            &[&plan.opaque[..], &[sky], &plan.blended].concat(),
        )?;

        let last = glow.levels.len() - 1;
        let down = (0..last).map(|from| (if from == 0 { Blur::Brightest } else { Blur::Halve }, from, from + 1));
        for (blur, from, to) in down.chain((1..last).rev().map(|to| (Blur::Double, to + 1, to))) {
            let call = self.call(Program::Blur(blur), 3, &[glow.levels[from].group.handle()])?;
            gpu::run(into(to, to > from), &[call])?;
        }
        Ok(Some(glow))
    }
}
