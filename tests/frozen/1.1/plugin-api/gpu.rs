//! The table for drawing with the graphics adapter. It is a small interface, modelled on WebGPU, in which handles stand
//! for resources.
//!
//! The host opens the adapter at the first call, which fails if there is no adapter. A validation error fails the call
//! that caused it. Work runs in the order of the calls. Any plugin can use a handle, but the handle is revoked when the
//! plugin that made it goes away.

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
        /// The pipeline has no such attachment.
        NONE = 0,
        /// Four bytes, which shaders read and write with no conversion.
        RGBA8 = 1,
        /// Four bytes that are stored as sRGB. Shaders see linear values.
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
    /// What a sampler returns for coordinates outside a texture.
    Wrap {
        /// The texture's edge is extended.
        CLAMP = 0,
        /// The texture repeats.
        REPEAT = 1,
        /// The texture repeats, and every other copy is mirrored.
        MIRROR = 2,
    }
}

constants! {
    /// When a fragment passes the depth test.
    Compare {
        /// The fragment always passes. For a sampler, this means that it makes no comparison.
        ALWAYS = 0,
        /// The fragment passes if its depth is less than or equal to the stored depth.
        LESS_EQUAL = 1,
        /// The fragment passes if its depth is greater than or equal to the stored depth.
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
        /// Draws a line for each two vertices, instead of a triangle for each three.
        LINES = 1,
        /// Back faces are not drawn.
        CULL_BACK = 1 << 1,
        /// Front faces wind clockwise.
        CLOCKWISE = 1 << 2,
        /// Depth is written.
        WRITE_DEPTH = 1 << 3,
        /// Colour is blended using straight (not premultiplied) alpha.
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
    /// The number of mip levels. A texture can be a render target only if it has exactly one.
    pub levels: u32,
    /// The number of samples in each pixel: 1 or 4. A texture with 4 can only be drawn to and resolved.
    pub samples: u32,
}

/// The layout of one vertex buffer. Its attributes are tightly packed, and their shader locations continue from those
/// of the previous buffer.
#[repr(C)]
#[derive(StableAbi, Clone, Copy)]
pub struct VertexLayout<'a> {
    /// Its attributes.
    pub attributes: RSlice<'a, Attribute>,
    /// Whether the buffer advances once for each instance, instead of once for each vertex.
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
    /// The fragment entry point. It is empty if there is no fragment shader.
    pub fragment: RStr<'a>,
    /// Its vertex buffers.
    pub buffers: RSlice<'a, VertexLayout<'a>>,
    /// The kinds of the bindings in each bind group. Groups and bindings are numbered from zero.
    pub groups: RSlice<'a, RSlice<'a, BindingKind>>,
    /// The format of the colour target.
    pub color: Format,
    /// The format of the depth target.
    pub depth: Format,
    /// The depth test.
    pub compare: Compare,
    /// Constant and slope-scaled depth bias.
    pub depth_bias: [f32; 2],
    /// The number of samples in each pixel of the targets.
    pub samples: u32,
    /// The other fixed-function state, such as culling and blending.
    pub raster: Raster,
}

/// One resource in a bind group.
#[repr(C)]
#[derive(StableAbi, Clone, Copy)]
pub struct Binding {
    /// How the shader sees the resource.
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
    /// The texture into which a multisampled colour target is resolved.
    pub resolve: GpuHandle,
    /// The depth target.
    pub depth: GpuHandle,
    /// Whether the targets are cleared first.
    pub clear: bool,
    /// The colour to which the colour target is cleared.
    pub clear_color: [f32; 4],
    /// The depth to which the depth target is cleared.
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
    /// The byte offset at which each vertex buffer starts.
    pub offsets: [u64; 4],
    /// Its index buffer.
    pub indices: GpuHandle,
    /// The first index to draw, or the first vertex if there is no index buffer.
    pub first: u32,
    /// How many indices or vertices to draw.
    pub count: u32,
    /// How many instances to draw.
    pub instances: u32,
}

table! {
    /// Draws with the editor's graphics adapter.
    GpuTable, GpuRef, "gpu" {
        /// Creates a buffer of `size` bytes, filled with zeroes.
        buffer: extern "C" fn(kind: BufferKind, size: u64, out: &mut GpuHandle) -> Status,
        /// Writes into a buffer. The offset and the length must be multiples of four.
        write_buffer: extern "C" fn(buffer: GpuHandle, offset: u64, bytes: RSlice<'_, u8>) -> Status,
        /// Creates a texture that is filled with zeroes.
        texture: extern "C" fn(spec: TextureSpec, out: &mut GpuHandle) -> Status,
        /// Writes tightly packed rows into the region `[x, y, width, height]` of a mip level.
        write_texture: extern "C" fn(texture: GpuHandle, level: u32, region: &[u32; 4], bytes: RSlice<'_, u8>) -> Status,
        /// Waits for all earlier work to finish, and then reads a region as tightly packed rows.
        read_texture: extern "C" fn(texture: GpuHandle, region: &[u32; 4], out: Sink<'_, u8>) -> Status,
        /// Creates a sampler.
        sampler: extern "C" fn(linear: bool, wrap: &[Wrap; 2], compare: Compare, out: &mut GpuHandle) -> Status,
        /// Creates a bind group. It can be used with any pipeline whose group has the same kinds of binding.
        bind_group: extern "C" fn(bindings: RSlice<'_, Binding>, out: &mut GpuHandle) -> Status,
        /// Creates a render pipeline.
        pipeline: extern "C" fn(spec: PipelineSpec<'_>, out: &mut GpuHandle) -> Status,
        /// Runs one render pass.
        pass: extern "C" fn(spec: PassSpec, draws: RSlice<'_, Draw>) -> Status,
        /// Releases a handle. Work that has already been submitted is not affected.
        release: extern "C" fn(handle: GpuHandle),
        /// Like `pass`, but each draw goes into its own region `[x, y, width, height]` of the targets.
        pass_in_regions: extern "C" fn(spec: PassSpec, draws: RSlice<'_, Draw>, regions: RSlice<'_, [u32; 4]>) -> Status,
    }
}
