//! Finds and runs the render passes of other plugins, and gives them the camera, colour and depth.

use super::render_targets::Targets;
use super::uniforms::Frame;
use super::view::Piece;
use mortise_sdk::extensions::{self, Listed};
use mortise_sdk::gpu::{self, Draw};
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::{RenderPass, RenderPassInfo};
use std::collections::BTreeMap;

#[derive(Default)]
pub struct PluginPasses {
    /// The passes that have failed, each with its error.
    failed: BTreeMap<String, Error>,
    /// Those that had failed before the registry last changed. Each gets another try.
    retried: BTreeMap<String, Error>,
    generation: u64,
}

impl PluginPasses {
    /// The passes that have to run for a scene. A thumbnail has no scene, and no passes.
    pub fn due(&mut self, scene: Scene) -> Vec<Listed<RenderPassInfo>> {
        if std::mem::replace(&mut self.generation, extensions::generation()) != self.generation {
            self.retried = std::mem::take(&mut self.failed);
        }
        let is_due = |pass: &&Listed<RenderPassInfo>| {
            let has = |component: &String| !scene.component_numbers(component).is_empty();
            scene != Scene::default() && !self.failed.contains_key(&pass.id) && pass.info.components.iter().all(has)
        };
        RenderPass::POINT.list().iter().filter(is_due).cloned().collect()
    }

    pub fn run(&mut self, pass: &Listed<RenderPassInfo>, drawing: &Drawing) {
        let Err(error) = RenderPass::POINT.call(&pass.id, (drawing.clone(),)) else { return };
        // The editor has already told of a plugin that panicked.
        if RenderPass::POINT.has(&pass.id) && self.retried.get(&pass.id) != Some(&error) {
            log::error!("the render pass {} is set aside until its plugin is loaded again: {error}", pass.id);
        }
        self.failed.insert(pass.id.clone(), error);
    }
}

/// Draws the depth of the solid meshes, and sends the uniforms that `render_passes.wgsl` in the SDK reads.
pub fn prepare(piece: Piece<'_>, targets: &Targets, solid: &[Draw], time: f32) -> Result<Drawing> {
    let (inputs, view) = (targets.pass_inputs()?, piece.shot.view);
    gpu::run(inputs.depth_pass(), solid)?;
    let clip_from_world = Frame::new(piece.render_scene, piece.shot, piece.region, time).clip_from_world;
    let ([width, height], [x, y, ..]) = (view.pixels().map(|side| side as f32), piece.region.map(|at| at as f32));
    let camera = [
        view.eye.extend(time),
        view.forward.extend(f32::from(view.orthographic)),
        view.right().extend(view.near),
        view.up.extend(view.far),
        vec4(width, height, x, y),
        Vec4::X * view.height / height,
    ];
    inputs.uniforms.write(0, &[&[0, 1, 2, 3].map(|column| clip_from_world.col(column))[..], &camera].concat())?;
    let pass = targets.view_pass();
    Ok(Drawing {
        scene: piece.render_scene.scene,
        view,
        time,
        inputs: inputs.group.handle().0,
        color: pass.color.0,
        depth: pass.depth.0,
    })
}
