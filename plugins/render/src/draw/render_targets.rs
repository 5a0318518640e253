//! The textures that one view is drawn to.

use mortise_sdk::gpu::{BindGroup, BindingKind, Buffer, BufferKind, Compare, Format, Pass, Sampler, Texture, Wrap};
use mortise_sdk::prelude::*;
use std::cell::OnceCell;

/// A texture that is drawn to and then read.
pub struct Readable {
    pub texture: Texture,
    /// The texture and its sampler.
    pub group: BindGroup,
    sampler: Sampler,
}

impl Readable {
    pub fn new(size: [u32; 2], format: Format) -> Result<Self> {
        let (texture, sampler) =
            (Texture::target(size, format, 1)?, Sampler::new(true, [Wrap::CLAMP; 2], Compare::ALWAYS)?);
        let group =
            BindGroup::new(&[(BindingKind::TEXTURE, texture.handle()), (BindingKind::SAMPLER, sampler.handle())])?;
        Ok(Self { texture, group, sampler })
    }
}

/// What a plugin's pass reads.
pub struct PassInputs {
    pub uniforms: Buffer,
    pub group: BindGroup,
    /// Each pixel's depth in metres, as the bits of a float. OpenGL cannot read a depth texture as plain numbers.
    distances: Texture,
    depth: Texture,
}

impl PassInputs {
    pub fn depth_pass(&self) -> Pass {
        Pass { color: self.distances.handle(), depth: self.depth.handle(), clear: true, ..Pass::default() }
    }
}

pub struct Targets {
    pub size: [u32; 2],
    /// The finished picture, in sRGB.
    pub resolved: Readable,
    /// The selection's shape.
    pub resolved_mask: Readable,
    color: Texture,
    depth: Texture,
    mask: Texture,
    so_far: OnceCell<Readable>,
    pass_inputs: OnceCell<PassInputs>,
}

fn made<T>(cell: &OnceCell<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    cell.get().map_or_else(|| make().map(|made| cell.get_or_init(|| made)), Ok)
}

impl Targets {
    pub fn new(size: [u32; 2]) -> Result<Self> {
        Ok(Self {
            size,
            resolved: Readable::new(size, Format::RGBA8)?,
            resolved_mask: Readable::new(size, Format::R8)?,
            color: Texture::target(size, Format::RGBA8, Drawing::SAMPLES)?,
            depth: Texture::target(size, Format::DEPTH32, Drawing::SAMPLES)?,
            mask: Texture::target(size, Format::R8, Drawing::SAMPLES)?,
            so_far: OnceCell::new(),
            pass_inputs: OnceCell::new(),
        })
    }

    /// A copy of the unfinished picture, for what is drawn next to read.
    pub fn so_far(&self) -> Result<&Readable> {
        made(&self.so_far, || Readable::new(self.size, Format::RGBA8))
    }

    pub fn pass_inputs(&self) -> Result<&PassInputs> {
        made(&self.pass_inputs, || {
            let (so_far, distances) = (self.so_far()?, Texture::target(self.size, Format::R32_UINT, 1)?);
            let uniforms = Buffer::zeroed(BufferKind::UNIFORM, 10 * size_of::<Vec4>())?;
            let resources = [uniforms.handle(), so_far.texture.handle(), so_far.sampler.handle(), distances.handle()];
            let group = BindGroup::new(&Vec::from_iter(Drawing::INPUTS.iter().copied().zip(resources)))?;
            Ok(PassInputs { uniforms, group, distances, depth: Texture::target(self.size, Format::DEPTH32, 1)? })
        })
    }

    pub fn mask_pass(&self) -> Pass {
        Pass { color: self.mask.handle(), resolve: self.resolved_mask.texture.handle(), clear: true, ..Pass::default() }
    }

    pub fn view_pass(&self) -> Pass {
        Pass { color: self.color.handle(), depth: self.depth.handle(), ..Pass::default() }
    }
}
