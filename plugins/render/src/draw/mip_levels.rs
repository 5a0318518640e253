//! Makes an image's mip levels, and sends them to the graphics adapter.

use super::uniforms::SAFE_SIDE;
use crate::scene::Allowance;
use mortise_sdk::gpu::{Format, Texture, TextureSpec};
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::Image;
use std::sync::LazyLock;

/// What an image's numbers mean.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Encoding {
    /// sRGB colours with alpha.
    Color,
    /// The same, and a photo is turned upright.
    Sprite,
    /// sRGB colours whose alpha is ignored.
    Opaque,
    /// Directions or factors, read as they are.
    Data,
}

/// An image and then its halves, down to one pixel. Any thread can make these.
pub fn levels(image: Image, encoding: Encoding) -> Result<Vec<Image>> {
    let Image { width, height, pixels, .. } = if encoding == Encoding::Sprite { image.upright() } else { image };
    if pixels.0.is_empty() || pixels.0.len() as u128 != u128::from(width) * u128::from(height) * 4 {
        bail!("it is {width}x{height} pixels, but has {} bytes", pixels.0.len());
    }
    let half = |larger: &Image| (larger.width.max(larger.height) > 1).then(|| halve(larger, encoding));
    Ok(std::iter::successors(Some(Image::new(width, height, pixels.0)), half).collect())
}

/// A texture that is being filled.
pub struct Upload {
    pub texture: Texture,
    /// The size of its image, even if the texture had to be made smaller.
    pub size: [u32; 2],
    /// The levels that are left, each with its number. The next is last.
    unsent: Vec<(u32, Image)>,
    /// How many rows of that one have been sent.
    rows: usize,
}

impl Upload {
    /// It leaves out the levels that are too large for the adapter or its memory.
    pub fn new(mut levels: Vec<Image>, encoding: Encoding) -> Result<Self> {
        let format = if encoding == Encoding::Data { Format::RGBA8 } else { Format::RGBA8_SRGB };
        let size = [levels[0].width, levels[0].height];
        loop {
            let Image { width, height, .. } = levels[0];
            match Texture::new(TextureSpec { size: [width, height], format, levels: levels.len() as u32, samples: 1 }) {
                Err(_) if width.max(height) > SAFE_SIDE => drop(levels.remove(0)),
                texture => {
                    let unsent = levels.into_iter().enumerate().map(|(level, image)| (level as u32, image)).rev();
                    return Ok(Self { texture: texture?, size, unsent: unsent.collect(), rows: 0 });
                }
            }
        }
    }

    /// Sends as much as is allowed, and gives whether that was the rest.
    pub fn send(&mut self, allowance: &Allowance) -> Result<bool> {
        while let Some((level, image)) = self.unsent.last() {
            let row = image.width as usize * 4;
            let rows = allowance.take(self.rows..image.height as usize, row);
            if rows.is_empty() {
                return Ok(false);
            }
            let region = [0, rows.start as u32, image.width, rows.len() as u32];
            self.texture.write(*level, region, &image.pixels.0[rows.start * row..rows.end * row])?;
            self.rows = rows.end % image.height as usize;
            // Freeing a large picture takes about as long as a frame.
            if let Some((_, sent)) =
                self.unsent.pop_if(|_| self.rows == 0).filter(|(_, sent)| sent.pixels.0.len() > 8 << 20)
            {
                std::thread::spawn(move || drop(sent));
            }
        }
        Ok(true)
    }
}

/// Linear light is counted in this many steps, which tell all sRGB bytes apart.
const STEPS: u32 = 4095;

static LINEAR: LazyLock<[u32; 256]> = LazyLock::new(|| {
    std::array::from_fn(|byte| (Color::rgb(byte as f32 / 255.0, 0.0, 0.0).to_linear().x * STEPS as f32).round() as u32)
});

static SRGB: LazyLock<Vec<u8>> = LazyLock::new(|| {
    (0..=STEPS).map(|light| LINEAR.windows(2).filter(|pair| pair[0] + pair[1] < 2 * light).count() as u8).collect()
});

/// Colours are averaged as light. Where alpha counts they are weighted by it, so that what is clear does not tint an edge.
fn halve(image: &Image, encoding: Encoding) -> Image {
    let (width, height) = ((image.width / 2).max(1), (image.height / 2).max(1));
    let right = if image.width > 1 { 4 } else { 0 };
    let row = image.width as usize * 4;
    let down = if image.height > 1 { row } else { 0 };
    let (source, linear, srgb, color) = (&image.pixels.0[..], &*LINEAR, &SRGB[..], encoding != Encoding::Data);
    let has_alpha = matches!(encoding, Encoding::Color | Encoding::Sprite);
    let mut pixels = vec![0; width as usize * height as usize * 4];
    for (y, line) in pixels.chunks_exact_mut(width as usize * 4).enumerate() {
        for (x, pixel) in line.chunks_exact_mut(4).enumerate() {
            let a = y * 2 * row + x * 8;
            let (b, c, d) = (a + right, a + down, a + down + right);
            let mean = |at: usize| {
                let sum = source[a + at] as u32 + source[b + at] as u32 + source[c + at] as u32 + source[d + at] as u32;
                ((sum + 2) / 4) as u8
            };
            let weight = |texel: usize| if has_alpha { source[texel + 3] as u32 + 1 } else { 1 };
            let (wa, wb, wc, wd) = (weight(a), weight(b), weight(c), weight(d));
            let mean_light = |at: usize| {
                let top = linear[source[a + at] as usize] * wa + linear[source[b + at] as usize] * wb;
                let bottom = linear[source[c + at] as usize] * wc + linear[source[d + at] as usize] * wd;
                srgb[((top + bottom) / (wa + wb + wc + wd)) as usize]
            };
            (pixel[0], pixel[1], pixel[2]) =
                if color { (mean_light(0), mean_light(1), mean_light(2)) } else { (mean(0), mean(1), mean(2)) };
            pixel[3] = mean(3);
        }
    }
    Image::new(width, height, pixels)
}
