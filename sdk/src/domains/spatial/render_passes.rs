//! Declares render passes, with which a plugin draws into the picture of every view.

use super::View;
use mortise_sdk::extensions;
use mortise_sdk::glam::Vec4;
use mortise_sdk::gpu::{self, BindGroup, BindingKind, Buffer, BufferKind, Compare, Draw, Format, Handle, Pass};
use mortise_sdk::gpu::{Pipeline, PipelineSpec, Raster};
use mortise_sdk::kinds::{Call, Description, Kind, Wrapper, qualified};
use mortise_sdk::{Component, Data, Result, Scene, bail, builder_methods, extension_points, lends, record};
use std::cell::RefCell;
use std::collections::HashMap;

/// When a render pass runs.
#[derive(Data, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stage {
    /// After the solid meshes and the sky.
    #[default]
    AfterOpaque,
    /// After see-through meshes, sprites and text.
    AfterTransparent,
    /// After bloom. Only what is anchored to the screen, and the selection's outline, are drawn later.
    Post,
}

record! {
    /// Describes an extension at [`RenderPass::POINT`].
    pub struct RenderPassInfo {
        /// When it runs.
        stage: Stage,
        /// The stored names of the components that the scene must have for it to run.
        components: Vec<String>,
    }

    /// A picture that is being drawn.
    pub struct Drawing {
        /// The scene.
        scene: Scene,
        /// The camera, and the size of the whole picture.
        view: View,
        /// Seconds since Play began, or zero in a scene that is not playing.
        time: f32,
        /// The number in the [`Handle`] of the bind group that has the camera, and the colour and depth so far.
        inputs: u64,
        /// The number in the [`Handle`] of the colour target.
        color: u64,
        /// The number in the [`Handle`] of the depth target.
        depth: u64,
    }
}

/// `#[render_pass(stage = Stage::Post)]` declares a function that draws into the picture. It runs for every view,
/// including those of `mortise render` and of cameras with a target.
///
/// The function takes `&`[`Drawing`]. It can read the scene, and should not edit it. If it fails, the error is logged,
/// and the pass is left out until its plugin is loaded again.
pub struct RenderPass(String, RenderPassInfo);

impl RenderPass {
    extension_points! {
        /// The extension point of render passes. Those of one stage run in load order.
        pub const POINT: fn(drawing: Drawing) = "render_pass", described by RenderPassInfo;
    }

    #[doc(hidden)]
    pub fn new(function: &str, _doc: &str) -> Self {
        Self(qualified(function), RenderPassInfo::default())
    }

    builder_methods! {
        /// When it runs. The default is [`Stage::AfterOpaque`].
        stage(stage: Stage) => |this| this.1.stage = stage;
    }

    /// Runs the pass only in scenes that have this component: `with(Water)`. Other scenes then pay nothing for it.
    #[must_use]
    pub fn with<T: Component>(mut self) -> Self {
        self.1.components.push(T::name().into());
        self
    }
}

impl Kind for RenderPass {
    fn describe(&self) -> Result<Description> {
        Ok(Description::new(Self::POINT, &self.0, &self.1))
    }
    fn run(&self, call: &mut Call, function: Wrapper) -> Result<()> {
        let (drawing,) = call.arguments(Self::POINT)?;
        call.lend(drawing);
        function(call)
    }
}

lends!(RenderPass => &Drawing);

/// How many `numbers` a shader can be given.
const MOST_NUMBERS: usize = 1024;

const NUMBERS: &str = "@group(1) @binding(0) var<uniform> numbers: array<vec4<f32>, 1024>;";

const COVER: &str = "
@vertex
fn cover_the_picture(@builtin(vertex_index) index: u32) -> @builtin(position) vec4<f32> {
    return vec4<f32>(vec2<f32>(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn apply_the_effect(@builtin(position) place: vec4<f32>) -> @location(0) vec4<f32> {
    return saturate(effect(pixel_at(place.xy)));
}";

thread_local! {
    /// Pipelines by their source, and the registry's generation when they were made. A script's pipelines are revoked
    /// when it is reloaded, while this library stays.
    static COMPILED: RefCell<(u64, HashMap<String, Pipeline>)> = RefCell::default();
}

impl Drawing {
    /// The WGSL that is added to every shader of a pass. It declares `view`, `color_at`, `depth_at` and `pixel_at`.
    pub const PRELUDE: &str = include_str!("render_passes.wgsl");

    /// The bindings of [`Drawing::inputs`], which is group 0 of every pipeline.
    pub const INPUTS: &[BindingKind] =
        &[BindingKind::UNIFORM, BindingKind::TEXTURE, BindingKind::SAMPLER, BindingKind::UINT_TEXTURE];

    /// How many samples each pixel of the targets has.
    pub const SAMPLES: u32 = 4;

    /// Blends a colour over every pixel. `shader` has the function `effect(pixel: Pixel) -> vec4<f32>`, and can read
    /// `numbers`.
    pub fn effect(&self, shader: &str, numbers: &[Vec4]) -> Result<()> {
        let spec = PipelineSpec {
            vertex: "cover_the_picture",
            fragment: "apply_the_effect",
            raster: Raster::BLEND,
            ..PipelineSpec::default()
        };
        self.run(&format!("{shader}\n{COVER}"), spec, numbers, [3, 1])
    }

    /// Draws triangles that the shader makes from their vertex and instance indices. `shader` has the entry points
    /// `place` and `shade`, and can read `numbers`. The triangles are blended, and hide and are hidden as meshes are.
    pub fn triangles(&self, shader: &str, numbers: &[Vec4], vertices: u32, instances: u32) -> Result<()> {
        let (raster, compare) = (Raster::BLEND | Raster::WRITE_DEPTH, Compare::GREATER_EQUAL);
        let spec = PipelineSpec { vertex: "place", fragment: "shade", raster, compare, ..PipelineSpec::default() };
        self.run(shader, spec, numbers, [vertices, instances])
    }

    fn run(&self, shader: &str, spec: PipelineSpec<'_>, numbers: &[Vec4], [count, instances]: [u32; 2]) -> Result<()> {
        /// A plugin that writes a new shader in each frame must not fill the memory.
        const MOST_KEPT: usize = 64;
        if numbers.len() > MOST_NUMBERS {
            bail!("a shader can be given {MOST_NUMBERS} numbers at most, but there are {}", numbers.len());
        }
        let pipeline = COMPILED.with_borrow_mut(|(generation, compiled)| {
            if std::mem::replace(generation, extensions::generation()) != *generation || compiled.len() > MOST_KEPT {
                compiled.clear();
            }
            if !compiled.contains_key(shader) {
                let (source, groups) = (format!("{shader}\n{NUMBERS}"), &[&[BindingKind::UNIFORM][..]]);
                compiled.insert(shader.into(), self.pipeline(PipelineSpec { shader: &source, groups, ..spec })?);
            }
            Result::<Handle>::Ok(compiled[shader].handle())
        })?;
        let buffer = Buffer::zeroed(BufferKind::UNIFORM, MOST_NUMBERS * size_of::<Vec4>())?;
        buffer.write(0, numbers)?;
        let group = BindGroup::new(&[(BindingKind::UNIFORM, buffer.handle())])?;
        let mut call = Draw { pipeline, count, instances, ..Draw::default() };
        call.groups[1] = group.handle();
        self.draw(&[call])
    }

    /// Compiles a pipeline for [`Drawing::draw`]. Keep it for later pictures.
    ///
    /// This adds the [`PRELUDE`](Self::PRELUDE), and fills in the targets' formats. The spec's `groups` are numbered
    /// from 1. Depth is reversed, so the usual test is [`Compare::GREATER_EQUAL`].
    pub fn pipeline(&self, spec: PipelineSpec<'_>) -> Result<Pipeline> {
        Pipeline::new(PipelineSpec {
            shader: &format!("{}\n{}", spec.shader, Self::PRELUDE),
            groups: &[&[Self::INPUTS], spec.groups].concat(),
            color: Format::RGBA8,
            depth: Format::DEPTH32,
            samples: Self::SAMPLES,
            ..spec
        })
    }

    /// Draws into the picture. This fills in group 0 of each call.
    pub fn draw(&self, calls: &[Draw]) -> Result<()> {
        let mut calls = calls.to_vec();
        calls.iter_mut().for_each(|call| call.groups[0] = Handle(self.inputs));
        gpu::run(Pass { color: Handle(self.color), depth: Handle(self.depth), ..Pass::default() }, &calls)
    }
}
