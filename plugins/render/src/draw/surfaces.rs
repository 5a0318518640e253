//! Materials and their textures on the graphics adapter. One that is missing is plain white.

use mortise_sdk::Assets;
use mortise_sdk::gpu::{BindGroup, BindingKind, Buffer, BufferKind, Compare, Format, Handle, Sampler};
use mortise_sdk::gpu::{Texture, TextureSpec, Wrap};
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::{Image, Material};
use std::collections::HashMap;

struct Surface {
    material: Material,
    /// Those of the material and of its texture.
    generations: [u64; 2],
    group: BindGroup,
    /// These live as long as the group that names them.
    _resources: (Buffer, Texture),
}

pub struct Surfaces {
    assets: Assets,
    sampler: Sampler,
    known: HashMap<AssetRef, Surface>,
}

impl Surfaces {
    pub fn new(assets: Assets) -> Result<Self> {
        Ok(Self { assets, sampler: Sampler::new(true, [Wrap::REPEAT; 2], Compare::ALWAYS)?, known: HashMap::new() })
    }

    /// A material's bind group, and whether it is see-through.
    pub fn get(&mut self, reference: &AssetRef) -> Result<(Handle, bool)> {
        let generations = |material: &Material| [reference, &material.texture].map(|one| self.assets.generation(one));
        if self.known.get(reference).is_none_or(|known| known.generations != generations(&known.material)) {
            let material: Material = self.assets.get(reference).unwrap_or_default();
            let color = Buffer::new(BufferKind::UNIFORM, &[material.color.to_linear()])?;
            let texture = self.assets.get(&material.texture).ok().and_then(|image| {
                let warn = |error| log::warn!("the texture {:?} cannot be used: {error}", material.texture.path);
                upload(image).map_err(warn).ok()
            });
            let texture = texture.map_or_else(|| upload(Image::from_fn(1, 1, |_, _| Color::WHITE)), Ok)?;
            let group = BindGroup::new(&[
                (BindingKind::UNIFORM, color.handle()),
                (BindingKind::TEXTURE, texture.handle()),
                (BindingKind::SAMPLER, self.sampler.handle()),
            ])?;
            let surface =
                Surface { generations: generations(&material), material, group, _resources: (color, texture) };
            self.known.insert(reference.clone(), surface);
        }
        let surface = &self.known[reference];
        Ok((surface.group.handle(), surface.material.color.a < 1.0))
    }
}

/// A texture with all its mip levels.
fn upload(mut image: Image) -> Result<Texture> {
    let Image { width, height, .. } = image;
    if image.pixels.0.is_empty() || image.pixels.0.len() as u128 != u128::from(width) * u128::from(height) * 4 {
        bail!("it is {width}x{height} pixels, but has {} bytes", image.pixels.0.len());
    }
    let levels = width.max(height).ilog2() + 1;
    let texture = Texture::new(TextureSpec { size: [width, height], format: Format::RGBA8_SRGB, levels, samples: 1 })?;
    for level in 0..levels {
        texture.write(level, [0, 0, image.width, image.height], &image.pixels.0)?;
        image = halve(&image);
    }
    Ok(texture)
}

/// Averages squares of the channels, which is close to averaging light.
fn halve(image: &Image) -> Image {
    let energy = |x: u32, y: u32| {
        let start = (y.min(image.height - 1) as usize * image.width as usize + x.min(image.width - 1) as usize) * 4;
        let pixel = Vec4::from_array([0, 1, 2, 3].map(|channel| f32::from(image.pixels.0[start + channel]) / 255.0));
        pixel * pixel
    };
    Image::from_fn((image.width / 2).max(1), (image.height / 2).max(1), |x, y| {
        let sum: Vec4 = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(dx, dy)| energy(x * 2 + dx, y * 2 + dy)).iter().sum();
        (sum / 4.0).map(f32::sqrt).to_array().into()
    })
}
