//! The editor's graphics adapter, for a plugin that draws with its own shaders.
//!
//! The interface is modelled on WebGPU. Each resource is freed when it is dropped, and work runs in the order of the
//! calls. A call fails if it causes a validation error, or if there is no adapter. To run on OpenGL too, keep within
//! the limits of WebGL 2.

use crate::framework::runtime::host::{check, collect, host};
use bytemuck::Pod;
use mortise_plugin_api::gpu as api;
use mortise_plugin_api::{RSlice, Status};
use mortise_value::Result;
use std::marker::PhantomData;

pub use api::{Attribute, BindingKind, BufferKind, Compare, Draw, Format, Raster, Wrap};
pub use api::{GpuHandle as Handle, PassSpec as Pass, TextureSpec};

/// A handle that is released when it is dropped. It cannot leave the editor's thread.
#[derive(Debug)]
struct Owned(Handle, PhantomData<*const ()>);

impl Owned {
    fn new(create: impl FnOnce(&mut Handle) -> Status) -> Result<Self> {
        let mut handle = Handle::default();
        check(create(&mut handle))?;
        Ok(Self(handle, PhantomData))
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        host().gpu.release()(self.0);
    }
}

macro_rules! resources {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Debug)]
        pub struct $name(Owned);

        impl $name {
            /// Returns the handle that stands for this resource in a [`Draw`], a [`Pass`] or a [`BindGroup`]. The
            /// handle is valid until the resource is dropped.
            pub fn handle(&self) -> Handle {
                self.0.0
            }
        }
    )*};
}

resources! {
    /// Vertices, indices or uniforms.
    Buffer,
    /// A two-dimensional image that shaders read or draw to.
    Texture,
    /// How a shader reads a texture.
    Sampler,
    /// The resources of one `@group` of a shader.
    BindGroup,
    /// Shaders and their fixed-function state.
    Pipeline,
}

impl Buffer {
    /// Creates a buffer of `size` bytes, filled with zeroes.
    pub fn zeroed(kind: BufferKind, size: usize) -> Result<Self> {
        let gpu = host().gpu.table()?;
        Owned::new(|out| gpu.buffer()(kind, size as u64, out)).map(Self)
    }

    /// Creates a buffer that holds these items.
    pub fn new<T: Pod>(kind: BufferKind, items: &[T]) -> Result<Self> {
        let buffer = Self::zeroed(kind, size_of_val(items))?;
        buffer.write(0, items)?;
        Ok(buffer)
    }

    /// Overwrites the items from index `first` on. Their total size must be a multiple of four bytes.
    pub fn write<T: Pod>(&self, first: usize, items: &[T]) -> Result<()> {
        let offset = (first * size_of::<T>()) as u64;
        check(host().gpu.table()?.write_buffer()(self.handle(), offset, bytemuck::cast_slice(items).into()))
    }
}

impl Texture {
    /// Creates a texture that is filled with zeroes.
    pub fn new(spec: TextureSpec) -> Result<Self> {
        let gpu = host().gpu.table()?;
        Owned::new(|out| gpu.texture()(spec, out)).map(Self)
    }

    /// Creates a texture to draw to, with 1 or 4 samples in each pixel.
    pub fn target(size: [u32; 2], format: Format, samples: u32) -> Result<Self> {
        Self::new(TextureSpec { size, format, levels: 1, samples })
    }

    /// Writes tightly packed rows into the region `[x, y, width, height]` of a mip level.
    pub fn write(&self, level: u32, region: [u32; 4], bytes: &[u8]) -> Result<()> {
        check(host().gpu.table()?.write_texture()(self.handle(), level, &region, bytes.into()))
    }

    /// Waits for all earlier work to finish, and then reads a region as tightly packed rows.
    pub fn read(&self, region: [u32; 4]) -> Result<Vec<u8>> {
        let gpu = host().gpu.table()?;
        collect(|out| gpu.read_texture()(self.handle(), &region, out))
    }
}

impl Sampler {
    /// Creates a sampler. If `linear` is true, it blends neighbouring texels. If `compare` is anything but
    /// [`Compare::ALWAYS`], it is a comparison sampler for depth.
    pub fn new(linear: bool, wrap: [Wrap; 2], compare: Compare) -> Result<Self> {
        let gpu = host().gpu.table()?;
        Owned::new(|out| gpu.sampler()(linear, &wrap, compare, out)).map(Self)
    }
}

impl BindGroup {
    /// Creates a bind group from resources in the order of their `@binding`. It can be used with any pipeline whose
    /// group has the same kinds of binding.
    pub fn new(bindings: &[(BindingKind, Handle)]) -> Result<Self> {
        let bindings: Vec<_> = bindings.iter().map(|&(kind, resource)| api::Binding { kind, resource }).collect();
        let gpu = host().gpu.table()?;
        Owned::new(|out| gpu.bind_group()(bindings[..].into(), out)).map(Self)
    }
}

/// The layout of one vertex buffer of a pipeline. Its attributes are tightly packed, and their shader locations
/// continue from those of the previous buffer.
#[derive(Clone, Copy, Debug)]
pub enum VertexLayout<'a> {
    /// The buffer advances once for each vertex.
    PerVertex(&'a [Attribute]),
    /// The buffer advances once for each instance.
    PerInstance(&'a [Attribute]),
}

/// Describes a [`Pipeline`].
#[derive(Clone, Copy, Debug, Default)]
pub struct PipelineSpec<'a> {
    /// WGSL source.
    pub shader: &'a str,
    /// The vertex entry point.
    pub vertex: &'a str,
    /// The fragment entry point. Leave it empty for no fragment shader.
    pub fragment: &'a str,
    /// Its vertex buffers.
    pub buffers: &'a [VertexLayout<'a>],
    /// The kinds of the bindings in each bind group. Groups and bindings are numbered from zero.
    pub groups: &'a [&'a [BindingKind]],
    /// The format of the colour target.
    pub color: Format,
    /// The format of the depth target.
    pub depth: Format,
    /// The depth test.
    pub compare: Compare,
    /// Constant and slope-scaled depth bias.
    pub depth_bias: [f32; 2],
    /// The number of samples in each pixel of the targets. Zero counts as one.
    pub samples: u32,
    /// The other fixed-function state, such as culling and blending.
    pub raster: Raster,
}

impl Pipeline {
    /// Compiles a pipeline. If the shader has a mistake, the error describes it.
    pub fn new(spec: PipelineSpec<'_>) -> Result<Self> {
        let buffers = spec.buffers.iter().map(|layout| match *layout {
            VertexLayout::PerVertex(list) => api::VertexLayout { attributes: list.into(), per_instance: false },
            VertexLayout::PerInstance(list) => api::VertexLayout { attributes: list.into(), per_instance: true },
        });
        let buffers: Vec<_> = buffers.collect();
        let groups: Vec<RSlice<'_, BindingKind>> = spec.groups.iter().map(|&group| group.into()).collect();
        let raw = api::PipelineSpec {
            shader: spec.shader.into(),
            vertex: spec.vertex.into(),
            fragment: spec.fragment.into(),
            buffers: buffers[..].into(),
            groups: groups[..].into(),
            color: spec.color,
            depth: spec.depth,
            compare: spec.compare,
            depth_bias: spec.depth_bias,
            samples: spec.samples.max(1),
            raster: spec.raster,
        };
        let gpu = host().gpu.table()?;
        Owned::new(|out| gpu.pipeline()(raw, out)).map(Self)
    }
}

/// Runs one render pass.
pub fn run(pass: Pass, draws: &[Draw]) -> Result<()> {
    check(host().gpu.table()?.pass()(pass, draws.into()))
}

/// Runs one render pass, in which each draw goes into its own region `[x, y, width, height]` of the targets.
pub fn run_in_regions(pass: Pass, draws: &[Draw], regions: &[[u32; 4]]) -> Result<()> {
    check(host().gpu.table()?.pass_in_regions()(pass, draws.into(), regions.into()))
}
