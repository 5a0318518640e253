//! Draws what cameras see into their targets, before any view that may show those.

use super::pipelines::Program;
use super::textures::Map;
use super::{Canvas, Painter, scene_pictures};
use crate::scene::RenderScene;
use mortise_sdk::gpu::{self, Pass};
use mortise_sdk::prelude::*;
use std::collections::HashMap;
use std::rc::Rc;

/// When cameras see targets, all are drawn this many times. A screen that shows itself is then this many deep.
const ROUNDS: usize = 3;

#[derive(Default)]
pub struct CameraTargets {
    /// The render scene's version that they hold.
    version: u64,
    /// The time that they hold, if that matters.
    time: Option<f32>,
    /// Counts how often they have been drawn.
    pub redraws: u64,
    canvases: HashMap<Entity, Canvas>,
    /// The textures that were drawn into.
    filled: Vec<Rc<Map>>,
}

fn pass_into(target: &Map) -> Pass {
    Pass { color: target.texture.handle(), clear: true, clear_color: [0.0, 0.0, 0.0, 1.0], ..Pass::default() }
}

impl Painter {
    pub(super) fn fill_targets(&mut self, render_scene: &RenderScene) -> Result<()> {
        let (known, fixtures) = (&mut self.camera_targets, &render_scene.fixtures);
        let is_current = known.version == render_scene.version && known.time.is_none_or(|time| time == self.time);
        let is_idle =
            (fixtures.targets.is_empty() && known.filled.is_empty()) || render_scene.scene == Scene::default();
        if is_idle || (is_current && self.plugin_passes.due(render_scene.scene).is_empty()) {
            return Ok(());
        }
        let feeds = fixtures.targets.iter().filter_map(|(id, target)| Some((*id, self.surfaces.target(target)?)));
        let feeds = Vec::from_iter(feeds);
        let known = &mut self.camera_targets;
        known.canvases.retain(|id, _| fixtures.targets.contains_key(id));
        // Each starts out black, so that a picture does not depend on the pictures before it.
        let before = std::mem::replace(&mut known.filled, feeds.iter().map(|(_, target)| target.clone()).collect());
        before.iter().chain(&known.filled).try_for_each(|target| gpu::run(pass_into(target), &[]))?;
        (known.version, known.time, known.redraws) = (render_scene.version, None, known.redraws + 1);

        let mut due = feeds;
        for _ in 0..ROUNDS {
            for feed in std::mem::take(&mut due) {
                let ((id, target), size) = (&feed, feed.1.size);
                let shot = scene_pictures::through(
                    render_scene,
                    &fixtures.cameras[id],
                    size.map(|side| side as f32).into(),
                    1.0,
                );
                let mut canvas = Canvas::of_size(self.camera_targets.canvases.remove(id), size)?;
                let drawn = self.redraw(&mut canvas, render_scene, &shot, None)?;
                gpu::run(
                    pass_into(target),
                    &[self.call(Program::CopyToTarget, 3, &[canvas.targets.resolved.group.handle()])?],
                )?;
                self.camera_targets.canvases.insert(*id, canvas);
                self.camera_targets.time = self.camera_targets.time.or(drawn.is_animated.then_some(self.time));
                due.extend(drawn.shows_target.then_some(feed));
            }
        }
        Ok(())
    }
}
