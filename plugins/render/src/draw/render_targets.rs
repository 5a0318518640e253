//! The textures that one view is drawn to.

use super::pipelines::SAMPLES;
use mortise_sdk::Result;
use mortise_sdk::gpu::{BindGroup, BindingKind, Compare, Format, Pass, Sampler, Texture, Wrap};

pub struct Targets {
    pub size: [u32; 2],
    /// The finished picture, in sRGB.
    pub resolved: Texture,
    /// Reads the selection's mask.
    pub mask_group: BindGroup,
    color: Texture,
    depth: Texture,
    mask: Texture,
    resolved_mask: Texture,
    /// Lives as long as the group that names it.
    _sampler: Sampler,
}

impl Targets {
    pub fn new(size: [u32; 2]) -> Result<Self> {
        let resolved_mask = Texture::target(size, Format::R8, 1)?;
        let sampler = Sampler::new(true, [Wrap::CLAMP; 2], Compare::ALWAYS)?;
        Ok(Self {
            size,
            resolved: Texture::target(size, Format::RGBA8, 1)?,
            mask_group: BindGroup::new(&[
                (BindingKind::TEXTURE, resolved_mask.handle()),
                (BindingKind::SAMPLER, sampler.handle()),
            ])?,
            color: Texture::target(size, Format::RGBA8, SAMPLES)?,
            depth: Texture::target(size, Format::DEPTH32, SAMPLES)?,
            mask: Texture::target(size, Format::R8, SAMPLES)?,
            resolved_mask,
            _sampler: sampler,
        })
    }

    pub fn mask_pass(&self) -> Pass {
        Pass { color: self.mask.handle(), resolve: self.resolved_mask.handle(), clear: true, ..Pass::default() }
    }

    pub fn view_pass(&self) -> Pass {
        let (color, resolve, depth) = (self.color.handle(), self.resolved.handle(), self.depth.handle());
        Pass { color, resolve, depth, clear: true, ..Pass::default() }
    }
}
