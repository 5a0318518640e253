//! Every pipeline, and the shader that each runs.

use crate::scene::{INSTANCE, VERTEX};
use mortise_sdk::Result;
use mortise_sdk::gpu::{BindingKind, Compare, Format, Pipeline, PipelineSpec, Raster, VertexLayout};

pub const SAMPLES: u32 = 4;

const MESHES: &str = concat!(include_str!("frame.wgsl"), include_str!("meshes.wgsl"));
const BACKDROP: &str = concat!(include_str!("frame.wgsl"), include_str!("backdrop.wgsl"));

const FRAME: &[BindingKind] = &[BindingKind::UNIFORM];
const SHADOWS: &[BindingKind] = &[BindingKind::DEPTH_TEXTURE, BindingKind::COMPARISON_SAMPLER];
const SURFACE: &[BindingKind] = &[BindingKind::UNIFORM, BindingKind::TEXTURE, BindingKind::SAMPLER];
const MASK: &[BindingKind] = &[BindingKind::TEXTURE, BindingKind::SAMPLER];

pub struct Pipelines {
    pub opaque: Pipeline,
    pub translucent: Pipeline,
    pub shadow: Pipeline,
    pub mask: Pipeline,
    pub numbers: Pipeline,
    pub sky: Pipeline,
    pub grid: Pipeline,
    pub outline: Pipeline,
}

impl Pipelines {
    pub fn new() -> Result<Self> {
        let view = PipelineSpec {
            groups: &[FRAME],
            color: Format::RGBA8,
            depth: Format::DEPTH32,
            compare: Compare::GREATER_EQUAL,
            samples: SAMPLES,
            ..PipelineSpec::default()
        };
        // Both sides of a triangle are drawn, so planes and mirrored meshes never vanish.
        let mesh = PipelineSpec {
            shader: MESHES,
            vertex: "place",
            buffers: &[VertexLayout::PerVertex(VERTEX), VertexLayout::PerInstance(INSTANCE)],
            raster: Raster::WRITE_DEPTH,
            ..view
        };
        let lit = PipelineSpec { fragment: "shade", groups: &[FRAME, SHADOWS, SURFACE], ..mesh };
        let backdrop = PipelineSpec { shader: BACKDROP, vertex: "cover", raster: Raster::BLEND, ..view };
        Ok(Self {
            opaque: Pipeline::new(lit)?,
            translucent: Pipeline::new(PipelineSpec { raster: Raster::BLEND, ..lit })?,
            shadow: Pipeline::new(PipelineSpec {
                vertex: "place_for_sun",
                color: Format::NONE,
                compare: Compare::LESS_EQUAL,
                samples: 1,
                ..mesh
            })?,
            mask: Pipeline::new(PipelineSpec {
                fragment: "fill",
                color: Format::R8,
                depth: Format::NONE,
                compare: Compare::ALWAYS,
                raster: Raster::default(),
                ..mesh
            })?,
            numbers: Pipeline::new(PipelineSpec { fragment: "identify", samples: 1, ..mesh })?,
            sky: Pipeline::new(PipelineSpec { fragment: "sky", raster: Raster::default(), ..backdrop })?,
            grid: Pipeline::new(PipelineSpec { vertex: "lay_grid", fragment: "grid", ..backdrop })?,
            outline: Pipeline::new(PipelineSpec {
                fragment: "outline",
                groups: &[FRAME, MASK],
                compare: Compare::ALWAYS,
                ..backdrop
            })?,
        })
    }
}
