//! Every pipeline, and the shader that each runs. Each is compiled at its first use.

use super::draw_calls::INSTANCE;
use super::quads::QUAD;
use crate::scene::VERTEX;
use mortise_sdk::Result;
use mortise_sdk::gpu::{BindingKind, Compare, Format, Handle, Pipeline, PipelineSpec, Raster, VertexLayout};
use std::collections::HashMap;
use std::collections::hash_map::Entry;

pub const SAMPLES: u32 = 4;

const MESHES: &str = concat!(
    include_str!("shaders/frame.wgsl"),
    include_str!("shaders/lighting.wgsl"),
    include_str!("shaders/meshes.wgsl")
);
const SHAPES_2D: &str = concat!(include_str!("shaders/frame.wgsl"), include_str!("shaders/shapes_2d.wgsl"));
const BACKDROP: &str = concat!(include_str!("shaders/frame.wgsl"), include_str!("shaders/backdrop.wgsl"));

const FRAME: &[BindingKind] = &[BindingKind::UNIFORM];
const SHADOWS: &[BindingKind] = &[BindingKind::DEPTH_TEXTURE, BindingKind::COMPARISON_SAMPLER];
const PICTURE: &[BindingKind] = &[BindingKind::TEXTURE, BindingKind::SAMPLER];
const MAP: BindingKind = BindingKind::TEXTURE;
const SURFACE: &[BindingKind] = &[MAP, BindingKind::SAMPLER, BindingKind::UNIFORM, MAP, MAP, MAP, MAP];

/// What a pass makes of the things in it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Job {
    Shade,
    Shadow,
    /// The selection's shape.
    Mask,
    /// Each thing's number, for picking.
    Identify,
}

/// A software adapter runs both sides of a branch, so what a surface lacks is left out of its shader.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Variant {
    pub textured: bool,
    pub mapped: bool,
    pub masked: bool,
    pub blended: bool,
    pub culled: bool,
    pub mirrored: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Program {
    Meshes(Job, Variant),
    Shapes2d(Job),
    /// Writes only the depth of the 2D shapes' solid parts.
    FlatDepth,
    Sky,
    Grid,
    Outline,
}

#[derive(Default)]
pub struct Pipelines(HashMap<Program, Pipeline>);

impl Pipelines {
    pub fn get(&mut self, program: Program) -> Result<Handle> {
        Ok(match self.0.entry(program) {
            Entry::Occupied(known) => known.get().handle(),
            Entry::Vacant(place) => place.insert(compile(program)?).handle(),
        })
    }
}

/// The targets of a job's pass.
fn targets(job: Job) -> PipelineSpec<'static> {
    let view = PipelineSpec {
        fragment: "shade",
        groups: &[FRAME],
        color: Format::RGBA8,
        depth: Format::DEPTH32,
        compare: Compare::GREATER_EQUAL,
        samples: SAMPLES,
        ..PipelineSpec::default()
    };
    match job {
        Job::Shade => view,
        Job::Shadow => {
            PipelineSpec { fragment: "", color: Format::NONE, compare: Compare::LESS_EQUAL, samples: 1, ..view }
        }
        Job::Mask => {
            PipelineSpec { fragment: "fill", color: Format::R8, depth: Format::NONE, compare: Compare::ALWAYS, ..view }
        }
        Job::Identify => PipelineSpec { fragment: "identify", samples: 1, ..view },
    }
}

fn compile(program: Program) -> Result<Pipeline> {
    let backdrop = PipelineSpec { shader: BACKDROP, vertex: "cover", raster: Raster::BLEND, ..targets(Job::Shade) };
    let shapes_2d = |job| PipelineSpec {
        shader: SHAPES_2D,
        vertex: "place",
        buffers: &[VertexLayout::PerInstance(QUAD)],
        groups: &[FRAME, PICTURE],
        raster: if job == Job::Identify { Raster::default() } else { Raster::BLEND },
        // A little nearer than it is, so that it can lie on a wall.
        depth_bias: [16.0, 1.0],
        ..targets(job)
    };
    Pipeline::new(match program {
        Program::Meshes(job, variant) => return compile_for_meshes(job, variant),
        Program::Shapes2d(job) => shapes_2d(job),
        Program::FlatDepth => PipelineSpec {
            fragment: "solid",
            raster: Raster::BLEND | Raster::WRITE_DEPTH,
            depth_bias: [-16.0, -1.0],
            ..shapes_2d(Job::Shade)
        },
        Program::Sky => PipelineSpec { fragment: "sky", raster: Raster::default(), ..backdrop },
        Program::Grid => PipelineSpec { vertex: "lay_grid", fragment: "grid", ..backdrop },
        Program::Outline => {
            PipelineSpec { fragment: "outline", groups: &[FRAME, PICTURE], compare: Compare::ALWAYS, ..backdrop }
        }
    })
}

fn compile_for_meshes(job: Job, variant: Variant) -> Result<Pipeline> {
    let Variant { textured, mapped, masked, blended, culled, mirrored } = variant;
    let flags = [
        (Raster::BLEND, blended),
        (Raster::WRITE_DEPTH, !blended && job != Job::Mask),
        (Raster::CULL_BACK, culled),
        (Raster::CLOCKWISE, mirrored),
    ];
    let targets = targets(job);
    Pipeline::new(PipelineSpec {
        shader: &format!(
            "const TEXTURED = {textured}; const MAPPED = {mapped}; const MASKED = {masked}; const MIRRORED = {mirrored};
            const FOR_SUN = {};\n{MESHES}",
            job == Job::Shadow
        ),
        vertex: "place",
        fragment: if job == Job::Shadow && masked { "block_sun" } else { targets.fragment },
        buffers: &[VertexLayout::PerVertex(VERTEX), VertexLayout::PerInstance(INSTANCE)],
        groups: if job == Job::Shade { &[FRAME, SURFACE, SHADOWS] } else { &[FRAME, SURFACE] },
        raster: flags.into_iter().filter(|(_, set)| *set).fold(Raster::default(), |all, (flag, _)| all | flag),
        ..targets
    })
}
