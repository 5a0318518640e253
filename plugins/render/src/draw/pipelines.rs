//! Every pipeline, and the shader that each runs. Most are compiled at their first use.

use super::draw_calls::INSTANCE;
use super::light;
use super::quads::QUAD;
use super::surface_shader::Shader;
use crate::scene::{INFLUENCES, VERTEX};
use mortise_sdk::gpu::{BindingKind, Compare, Format, Handle, Pipeline, PipelineSpec, Raster, VertexLayout};
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::ToneMapping;
use std::collections::HashMap;
use std::collections::hash_map::Entry;

const COMMON: &str = concat!(include_str!("shaders/frame.wgsl"), include_str!("shaders/display.wgsl"));
const MESHES: &str = concat!(include_str!("shaders/lighting.wgsl"), include_str!("shaders/meshes.wgsl"));
const SHAPES_2D: &str = include_str!("shaders/shapes_2d.wgsl");
const BACKDROP: &str = concat!(include_str!("shaders/backdrop.wgsl"), include_str!("shaders/filters.wgsl"));

const UNIFORM: &[BindingKind] = &[BindingKind::UNIFORM];
const PICTURE: &[BindingKind] = &[BindingKind::TEXTURE, BindingKind::SAMPLER];
const MAP: BindingKind = BindingKind::TEXTURE;
pub const SURFACE: &[BindingKind] = &[MAP, BindingKind::SAMPLER, BindingKind::UNIFORM, MAP, MAP, MAP, MAP];

/// What a scene's light and environment need of the shaders. A software adapter runs both sides of a branch, so what
/// a scene lacks is left out of them.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Look {
    pub lamps: bool,
    /// There are so many lamps that they are looked up in a grid.
    pub cells: bool,
    pub lamp_shadows: bool,
    pub panorama: bool,
    pub fog: bool,
    pub tone_mapping: ToneMapping,
    /// The light is written as it is, for bloom.
    pub glow: bool,
}

/// What a pass makes of the things in it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Job {
    /// It has the group of the lights.
    Shade(Look, Handle),
    /// It has the group of the light's matrix.
    Shadow(Handle),
    /// The distance of each solid thing, for plugins' passes.
    Depth,
    /// The selection's shape.
    Mask,
    /// Each thing's number, for picking.
    Identify,
}

impl Job {
    /// The job without its group, which is all that a pipeline depends on, and that group. The frame's uniforms begin
    /// with the camera's matrix, so they serve the jobs that have no group of their own.
    pub fn split(self, frame: Handle) -> (Self, Handle) {
        match self {
            Self::Shade(look, group) => (Self::Shade(look, Handle::default()), group),
            Self::Shadow(group) => (Self::Shadow(Handle::default()), group),
            other => (other, frame),
        }
    }

    fn look(self) -> Look {
        if let Self::Shade(look, _) = self { look } else { Look::default() }
    }
}

/// What a mesh and its surface need of the shaders.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Variant {
    pub textured: bool,
    pub mapped: bool,
    pub masked: bool,
    pub blended: bool,
    pub culled: bool,
    pub mirrored: bool,
    pub skinned: bool,
}

/// A step in blurring the glow.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Blur {
    Brightest,
    Halve,
    Double,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Program {
    Meshes(Job, Variant),
    Shapes2d {
        job: Job,
        has_sheets: bool,
    },
    /// Writes only the depth of the 2D shapes' solid parts.
    FlatDepth {
        has_sheets: bool,
    },
    Sky(Look),
    Grid,
    Outline,
    /// Empties one tile of the lamps' shadows.
    ClearShadows,
    Blur(Blur),
    AddGlow,
    CopyToTarget,
}

impl Program {
    pub fn shapes_2d(job: Job, has_sheets: bool) -> Self {
        let plain = |look: Look| Job::Shade(Look { fog: look.fog, ..Look::default() }, Handle::default());
        Self::Shapes2d { job: if let Job::Shade(look, _) = job { plain(look) } else { job }, has_sheets }
    }
}

#[derive(Default)]
pub struct Pipelines(HashMap<Program, Pipeline>);

impl Pipelines {
    /// Compiles those that the first plain mesh, the first selection and the first sprite need, so that none of them holds up
    /// a frame.
    pub fn prepare(&mut self) -> Result<()> {
        let shade = Job::Shade(Look::default(), Handle::default());
        let programs = [
            Program::Meshes(shade, Variant::default()),
            Program::Meshes(Job::Shadow(Handle::default()), Variant::default()),
            Program::Outline,
            Program::Meshes(Job::Mask, Variant::default()),
            Program::shapes_2d(Job::Mask, false),
            Program::shapes_2d(shade, false),
        ];
        programs.into_iter().try_for_each(|program| self.get(program).map(drop))
    }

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
        groups: &[UNIFORM],
        color: Format::RGBA8,
        depth: Format::DEPTH32,
        compare: Compare::GREATER_EQUAL,
        samples: Drawing::SAMPLES,
        ..PipelineSpec::default()
    };
    match job {
        Job::Shade(Look { glow: true, .. }, _) => PipelineSpec { color: Format::RGBA16_FLOAT, samples: 1, ..view },
        Job::Shade(..) => view,
        Job::Shadow(_) => {
            PipelineSpec { fragment: "", color: Format::NONE, compare: Compare::LESS_EQUAL, samples: 1, ..view }
        }
        Job::Depth => PipelineSpec { fragment: "measure", color: Format::R32_UINT, samples: 1, ..view },
        Job::Mask => {
            PipelineSpec { fragment: "fill", color: Format::R8, depth: Format::NONE, compare: Compare::ALWAYS, ..view }
        }
        Job::Identify => PipelineSpec { fragment: "identify", samples: 1, ..view },
    }
}

/// The constants and functions that every shader has.
fn common(Look { lamps, cells, lamp_shadows, panorama, fog, tone_mapping, glow }: Look) -> String {
    let (filmic, clamped) = (tone_mapping == ToneMapping::Filmic, tone_mapping == ToneMapping::Clamp);
    format!(
        "const LAMPS = {lamps}; const CELLS = {cells}; const LAMP_SHADOWS = {lamp_shadows}; const PANORAMA = {panorama};
        const FOG = {fog}; const FILMIC = {filmic}; const CLAMPED = {clamped}; const GLOW = {glow};\n{COMMON}"
    )
}

fn compile(program: Program) -> Result<Pipeline> {
    let shading = |look| Job::Shade(look, Handle::default());
    let (look, has_sheets) = match program {
        Program::Meshes(job, variant) => return compile_for_meshes(job, variant, None),
        Program::Shapes2d { job, has_sheets } => (job.look(), Some(has_sheets)),
        Program::FlatDepth { has_sheets } => (Look::default(), Some(has_sheets)),
        Program::Sky(look) => (look, None),
        _ => (Look::default(), None),
    };
    let own = has_sheets.map_or(BACKDROP.into(), |has_sheets| format!("const SHEETS = {has_sheets};\n{SHAPES_2D}"));
    let shader = &(common(look) + &own);
    let cover = PipelineSpec { shader, vertex: "cover", groups: &[UNIFORM, PICTURE], ..targets(shading(look)) };
    let over_all = PipelineSpec { compare: Compare::ALWAYS, ..cover };
    let filter = PipelineSpec { color: Format::RGBA16_FLOAT, depth: Format::NONE, samples: 1, ..over_all };
    let shapes_2d = |job| PipelineSpec {
        shader,
        vertex: "place",
        buffers: &[VertexLayout::PerInstance(QUAD)],
        groups: &[UNIFORM, PICTURE],
        raster: if job == Job::Identify { Raster::default() } else { Raster::BLEND },
        // A little nearer than it is, so that it can lie on a wall.
        depth_bias: [16.0, 1.0],
        ..targets(job)
    };
    Pipeline::new(match program {
        Program::Meshes(job, _) | Program::Shapes2d { job, .. } => shapes_2d(job),
        Program::FlatDepth { .. } => PipelineSpec {
            fragment: "solid",
            raster: Raster::BLEND | Raster::WRITE_DEPTH,
            depth_bias: [-16.0, -1.0],
            ..shapes_2d(shading(look))
        },
        Program::Sky(Look { panorama: true, .. }) => PipelineSpec { fragment: "panorama", ..cover },
        Program::Sky(_) => PipelineSpec { fragment: "sky", groups: &[UNIFORM], ..cover },
        Program::Grid => {
            PipelineSpec { vertex: "lay_grid", fragment: "grid", groups: &[UNIFORM], raster: Raster::BLEND, ..cover }
        }
        Program::Outline => PipelineSpec { fragment: "outline", raster: Raster::BLEND, ..over_all },
        Program::ClearShadows => PipelineSpec {
            shader,
            vertex: "cover_far",
            compare: Compare::ALWAYS,
            raster: Raster::WRITE_DEPTH,
            ..targets(Job::Shadow(Handle::default()))
        },
        Program::Blur(Blur::Brightest) => PipelineSpec { fragment: "brightest", ..filter },
        Program::Blur(Blur::Halve) => PipelineSpec { fragment: "halve", ..filter },
        Program::Blur(Blur::Double) => PipelineSpec { fragment: "spread", raster: Raster::BLEND, ..filter },
        Program::AddGlow => PipelineSpec { fragment: "add_glow", groups: &[UNIFORM, PICTURE, PICTURE], ..over_all },
        Program::CopyToTarget => PipelineSpec { fragment: "copy_as_light", color: Format::RGBA8_SRGB, ..filter },
    })
}

/// All the WGSL for drawing meshes. A material's shader comes first, so that its lines keep their numbers.
pub fn source_for_meshes(job: Job, variant: Variant, shader: Option<&Shader>) -> String {
    let Variant { textured, mapped, masked, mirrored, .. } = variant;
    format!(
        "{}\nconst TEXTURED = {textured}; const MAPPED = {mapped}; const MASKED = {masked}; const MIRRORED = {mirrored};
        {}{MESHES}{}",
        Shader::source_or_plain(shader),
        common(job.look()),
        // Only one of the two can be in group 2.
        match job {
            Job::Shade(..) => "fn lens() -> mat4x4<f32> { return frame.clip_from_world; }",
            _ => "@group(2) @binding(0) var<uniform> lens_matrix: mat4x4<f32>; fn lens() -> mat4x4<f32> { return lens_matrix; }",
        }
    )
}

pub fn compile_for_meshes(job: Job, variant: Variant, shader: Option<&Shader>) -> Result<Pipeline> {
    let Variant { masked, blended, culled, mirrored, skinned, .. } = variant;
    let flags = [
        (Raster::BLEND, blended),
        (Raster::WRITE_DEPTH, !blended && job != Job::Mask),
        (Raster::CULL_BACK, culled),
        (Raster::CLOCKWISE, mirrored),
    ];
    let (targets, surface) = (targets(job), [SURFACE, &shader.map(Shader::bindings).unwrap_or_default()].concat());
    let groups = [UNIFORM, &surface, if let Job::Shade(..) = job { light::BINDINGS } else { UNIFORM }, UNIFORM];
    let buffers =
        [VertexLayout::PerVertex(VERTEX), VertexLayout::PerInstance(INSTANCE), VertexLayout::PerVertex(INFLUENCES)];
    Pipeline::new(PipelineSpec {
        shader: &source_for_meshes(job, variant, shader),
        vertex: if skinned { "place_skinned" } else { "place" },
        fragment: if matches!(job, Job::Shadow(_)) && masked { "block_light" } else { targets.fragment },
        buffers: &buffers[..2 + usize::from(skinned)],
        groups: &groups[..3 + usize::from(skinned)],
        raster: flags.into_iter().filter(|(_, set)| *set).fold(Raster::default(), |all, (flag, _)| all | flag),
        ..targets
    })
}
