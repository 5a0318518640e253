//! A picture of the whole sky, as it is shown and as it lights the scene.
//!
//! Its columns go once around the horizon, with -Z in the middle, and its rows go from straight up to straight down.

use half::f16;
use mortise_sdk::gpu::{BindGroup, BindingKind, Format, Sampler, Texture, TextureSpec};
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::Image;
use std::f32::consts::{PI, TAU};

pub struct Panorama {
    /// Reads it as the background.
    pub backdrop: BindGroup,
    /// Each mip level is what a rougher surface mirrors. The last is what a matt one receives.
    pub blurred: Texture,
    _sharp: Texture,
}

/// Linear light. It is half as high as it is wide.
struct Level {
    width: usize,
    light: Vec<Vec3>,
}

impl Level {
    /// Each texel is the mean of the source's pixels that it covers.
    fn resampled(width: usize, [from_width, from_height]: [usize; 2], source: impl Fn(usize) -> Vec3) -> Self {
        let span =
            |at: usize, of: usize, among: usize| at * among / of..((at + 1) * among / of).max(at * among / of + 1);
        let texel = |at: usize| {
            let (columns, rows) = (span(at % width, width, from_width), span(at / width, width / 2, from_height));
            let count = (columns.len() * rows.len()) as f32;
            rows.flat_map(|y| columns.clone().map(move |x| y * from_width + x)).map(&source).sum::<Vec3>() / count
        };
        Self { width, light: (0..width * width / 2).map(texel).collect() }
    }

    fn resized(&self, width: usize) -> Self {
        Self::resampled(width, [self.width, self.width / 2], |at| self.light[at])
    }

    /// The direction of each texel.
    fn directions(width: usize) -> Vec<Vec3> {
        let direction = |at: usize| {
            let [u, v] = [at % width, at / width].map(|place| (place as f32 + 0.5) / width as f32);
            let ((east, north), (out, up)) = (((u - 0.5) * TAU).sin_cos(), (v * 2.0 * PI).sin_cos());
            vec3(east * out, up, -north * out)
        };
        (0..width * width / 2).map(direction).collect()
    }

    /// Each texel is the mean of the light around it, weighted by a power of the cosine.
    fn blurred(&self, width: usize, power: i32) -> Self {
        let sources = Self::directions(self.width);
        let least = 0.004f32.powf(1.0 / power as f32);
        let gather = |toward: &Vec3| {
            let mut sum = Vec4::ZERO;
            for (row, lights) in sources.chunks(self.width).zip(self.light.chunks(self.width)) {
                // Texels near the poles are smaller.
                let size = row[0].with_y(0.0).length();
                if size * toward.with_y(0.0).length() + row[0].y * toward.y > least {
                    let near =
                        row.iter().map(|from| from.dot(*toward)).zip(lights).filter(|(cosine, _)| *cosine > least);
                    near.for_each(|(cosine, light)| sum += light.extend(1.0) * (cosine.powi(power) * size));
                }
            }
            sum.truncate() / sum.w.max(1e-9)
        };
        Self { width, light: Self::directions(width).iter().map(gather).collect() }
    }

    fn size(&self) -> [u32; 2] {
        [self.width as u32, self.width as u32 / 2]
    }
}

fn upload(levels: &[Level]) -> Result<Texture> {
    let spec =
        TextureSpec { size: levels[0].size(), format: Format::RGBA16_FLOAT, levels: levels.len() as u32, samples: 1 };
    let texture = Texture::new(spec)?;
    for (level, index) in levels.iter().zip(0..) {
        let halves = |light: &Vec3| {
            light.min(Vec3::splat(f16::MAX.into())).extend(1.0).to_array().map(|part| f16::from_f32(part).to_bits())
        };
        let ([width, height], texels) = (level.size(), Vec::from_iter(level.light.iter().map(halves)));
        texture.write(index, [0, 0, width, height], mortise_sdk::bytemuck::cast_slice(&texels))?;
    }
    Ok(texture)
}

impl Panorama {
    pub fn new(image: &Image, sampler: &Sampler) -> Result<Self> {
        let size @ [width, height] = [image.width, image.height].map(|side| side as usize);
        if width * height == 0 || image.pixels.0.len() != width * height * 4 {
            bail!("it is {width}x{height} pixels, but has {} bytes", image.pixels.0.len());
        }
        let whole = Level::resampled(width.next_multiple_of(2).clamp(512, 4096), size, |at| image.light(at));
        let mut levels = vec![whole.resized(512)];
        for width in [256, 128] {
            levels.push(levels[levels.len() - 1].resized(width));
        }
        let coarse = levels[2].resized(64);
        levels.extend([coarse.blurred(64, 44), coarse.blurred(32, 6), coarse.blurred(16, 1)]);
        // Every adapter takes a side of 2048.
        let sharp = upload(std::slice::from_ref(&whole)).or_else(|_| upload(&[whole.resized(2048)]))?;
        let backdrop =
            BindGroup::new(&[(BindingKind::TEXTURE, sharp.handle()), (BindingKind::SAMPLER, sampler.handle())])?;
        Ok(Self { backdrop, blurred: upload(&levels)?, _sharp: sharp })
    }
}
