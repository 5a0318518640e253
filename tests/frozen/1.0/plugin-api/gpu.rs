//! A small WebGPU-shaped interface on handles.
//!
//! The adapter is opened at the first call, which fails if there is none. A validation error fails
//! the call that caused it. Work runs in the order of the calls. A handle can be used by any plugin,
//! and is revoked with the plugin that made it.

use crate::{RSlice, RStr, Sink, StableAbi, Status};

/// A generational handle to a buffer, texture, sampler, bind group or pipeline. Zero means none.
#[repr(transparent)]
#[derive(StableAbi, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct GpuHandle(pub u64);

constants! {
    /// What a buffer holds.
    BufferKind {
        /// Vertices or instances.
        VERTEX = 0,
        /// 32-bit indices.
        INDEX = 1,
        /// Uniforms.
        UNIFORM = 2,
    }
}

constants! {
    /// A texture's format.
    Format {
        /// No attachment.
        NONE = 0,
        /// Four bytes, read and written as they are.
        RGBA8 = 1,
        /// Four bytes in sRGB, linear in shaders.
        RGBA8_SRGB = 2,
        /// Four half floats.
        RGBA16_FLOAT = 3,
        /// One byte.
        R8 = 4,
        /// One 32-bit integer.
        R32_UINT = 5,
        /// 32-bit depth.
        DEPTH32 = 6,
    }
}

constants! {
    /// What a shader finds at a binding.
    BindingKind {
        /// A uniform buffer.
        UNIFORM = 0,
        /// `texture_2d<f32>`.
        TEXTURE = 1,
        /// `texture_2d<u32>`.
        UINT_TEXTURE = 2,
        /// `texture_depth_2d`.
        DEPTH_TEXTURE = 3,
        /// `sampler`.
        SAMPLER = 4,
        /// `sampler_comparison`.
        COMPARISON_SAMPLER = 5,
    }
}

constants! {
    /// What lies outside a texture.
    Wrap {
        /// Its edge.
        CLAMP = 0,
        /// Itself again.
        REPEAT = 1,
        /// Its mirror image.
        MIRROR = 2,
    }
}

constants! {
    /// When a fragment passes the depth test.
    Compare {
        /// Always; for a sampler, no comparison.
        ALWAYS = 0,
        /// When its depth is less or equal.
        LESS_EQUAL = 1,
        /// When its depth is greater or equal.
        GREATER_EQUAL = 2,
    }
}

constants! {
    /// The type of a vertex attribute.
    Attribute {
        /// `f32`.
        F32 = 0,
        /// `vec2<f32>`.
        VEC2 = 1,
        /// `vec3<f32>`.
        VEC3 = 2,
        /// `vec4<f32>`.
        VEC4 = 3,
        /// `u32`.
        U32 = 4,
        /// Four bytes read as `vec4<f32>` from 0 to 1.
        UNORM8X4 = 5,
    }
}

flags! {
    /// A pipeline's fixed-function state.
    Raster {
        /// Pairs of vertices are lines, not triples triangles.
        LINES = 1,
        /// Back faces are dropped.
        CULL_BACK = 1 << 1,
        /// Front faces wind clockwise.
        CLOCKWISE = 1 << 2,
        /// Depth is written.
        WRITE_DEPTH = 1 << 3,
        /// Colour is blended by straight alpha.
        BLEND = 1 << 4,
    }
}

/// A two-dimensional texture.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextureSpec {
    /// Width and height.
    pub size: [u32; 2],
    /// Its format.
    pub format: Format,
    /// Mip levels; only a texture with one can be drawn to.
    pub levels: u32,
    /// 1 or 4; a texture with 4 can only be drawn to and resolved.
    pub samples: u32,
}

/// One vertex buffer: tightly packed attributes, whose locations count on from the buffer before.
#[repr(C)]
#[derive(StableAbi, Clone, Copy)]
pub struct VertexLayout<'a> {
    /// Its attributes.
    pub attributes: RSlice<'a, Attribute>,
    /// It steps once an instance, not once a vertex.
    pub per_instance: bool,
}

/// A render pipeline.
#[repr(C)]
#[derive(StableAbi, Clone, Copy)]
pub struct PipelineSpec<'a> {
    /// WGSL source.
    pub shader: RStr<'a>,
    /// The vertex entry point.
    pub vertex: RStr<'a>,
    /// The fragment entry point, or empty.
    pub fragment: RStr<'a>,
    /// Its vertex buffers.
    pub buffers: RSlice<'a, VertexLayout<'a>>,
    /// The bindings of each group, numbered from zero.
    pub groups: RSlice<'a, RSlice<'a, BindingKind>>,
    /// The colour target.
    pub color: Format,
    /// The depth target.
    pub depth: Format,
    /// The depth test.
    pub compare: Compare,
    /// Constant and slope-scaled depth bias.
    pub depth_bias: [f32; 2],
    /// Samples in each pixel of the targets.
    pub samples: u32,
    /// Everything else.
    pub raster: Raster,
}

/// One resource in a bind group.
#[repr(C)]
#[derive(StableAbi, Clone, Copy)]
pub struct Binding {
    /// How the shader sees it.
    pub kind: BindingKind,
    /// The buffer, texture or sampler.
    pub resource: GpuHandle,
}

/// Where a render pass draws.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug, Default)]
pub struct PassSpec {
    /// The colour target.
    pub color: GpuHandle,
    /// Where a multisampled colour target is resolved.
    pub resolve: GpuHandle,
    /// The depth target.
    pub depth: GpuHandle,
    /// Whether the targets are cleared first.
    pub clear: bool,
    /// The colour they are cleared to.
    pub clear_color: [f32; 4],
    /// The depth they are cleared to.
    pub clear_depth: f32,
}

/// One draw call.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug, Default)]
pub struct Draw {
    /// Its pipeline.
    pub pipeline: GpuHandle,
    /// Its bind groups.
    pub groups: [GpuHandle; 4],
    /// Its vertex buffers.
    pub buffers: [GpuHandle; 4],
    /// The byte at which each vertex buffer starts.
    pub offsets: [u64; 4],
    /// Its index buffer.
    pub indices: GpuHandle,
    /// The first index, or vertex if there is no index buffer.
    pub first: u32,
    /// How many.
    pub count: u32,
    /// How many instances.
    pub instances: u32,
}

table! {
    /// Draws with the editor's graphics adapter.
    GpuTable, GpuRef, "gpu" {
        /// A zeroed buffer of `size` bytes.
        buffer: extern "C" fn(kind: BufferKind, size: u64, out: &mut GpuHandle) -> Status,
        /// Writes into a buffer. The offset and length are multiples of four.
        write_buffer: extern "C" fn(buffer: GpuHandle, offset: u64, bytes: RSlice<'_, u8>) -> Status,
        /// A zeroed texture.
        texture: extern "C" fn(spec: TextureSpec, out: &mut GpuHandle) -> Status,
        /// Writes tightly packed rows into the region `[x, y, width, height]` of a mip level.
        write_texture: extern "C" fn(texture: GpuHandle, level: u32, region: &[u32; 4], bytes: RSlice<'_, u8>) -> Status,
        /// Waits for the work so far and reads a region, as tightly packed rows.
        read_texture: extern "C" fn(texture: GpuHandle, region: &[u32; 4], out: Sink<'_, u8>) -> Status,
        /// A sampler.
        sampler: extern "C" fn(linear: bool, wrap: &[Wrap; 2], compare: Compare, out: &mut GpuHandle) -> Status,
        /// A bind group, which fits any pipeline's group of the same kinds.
        bind_group: extern "C" fn(bindings: RSlice<'_, Binding>, out: &mut GpuHandle) -> Status,
        /// A pipeline.
        pipeline: extern "C" fn(spec: PipelineSpec<'_>, out: &mut GpuHandle) -> Status,
        /// Runs one render pass.
        pass: extern "C" fn(spec: PassSpec, draws: RSlice<'_, Draw>) -> Status,
        /// Gives up a handle. Work already asked for is not affected.
        release: extern "C" fn(handle: GpuHandle),
    }
}
