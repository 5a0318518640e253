//! Images on the graphics adapter, with their mip levels. Surfaces that use one image share it.

use super::uniforms::SAFE_SIDE;
use mortise_sdk::Assets;
use mortise_sdk::gpu::{Format, Texture, TextureSpec};
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::{Image, Target};
use std::collections::HashMap;
use std::rc::{Rc, Weak};
use std::sync::LazyLock;

/// What an image's numbers mean.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Encoding {
    /// sRGB colours with alpha.
    Color,
    /// sRGB colours whose alpha is ignored.
    Opaque,
    /// Directions or factors, read as they are.
    Data,
}

pub struct Map {
    pub texture: Texture,
    /// The size of its image, even if the texture had to be made smaller.
    pub size: [u32; 2],
    /// A camera draws into it.
    pub is_target: bool,
}

pub enum Found {
    Ready(Rc<Map>),
    /// Nothing was named, or it is still loading.
    Nothing,
    Missing,
}

pub struct Textures {
    assets: Assets,
    /// By the asset's key and generation.
    known: HashMap<(String, u64, Encoding), Weak<Map>>,
    pub white: Rc<Map>,
    /// The placeholder.
    pub checks: Rc<Map>,
}

impl Textures {
    pub fn new(assets: Assets) -> Result<Self> {
        let check = |x, y| if (x + y) % 2 == 0 { Color::rgb(1.0, 0.0, 1.0) } else { Color::rgb(0.35, 0.0, 0.35) };
        Ok(Self {
            assets,
            known: HashMap::new(),
            white: Rc::new(upload(Image::from_fn(1, 1, |_, _| Color::WHITE), Encoding::Color)?),
            checks: Rc::new(upload(Image::from_fn(4, 4, check), Encoding::Color)?),
        })
    }

    pub fn get(&mut self, reference: &AssetRef, encoding: Encoding) -> Found {
        let generation = self.assets.generation(reference);
        if generation == 0 {
            return if self.assets.is_missing(reference) { Found::Missing } else { Found::Nothing };
        }
        let target = reference
            .path
            .to_lowercase()
            .ends_with(".ron")
            .then(|| self.assets.get::<Target>(reference).ok())
            .flatten();
        // A camera and a material may name one target in different ways, and must get the same texture.
        let key = match target.map(|target| (self.assets.current(reference), target.size)) {
            Some((file, (width, height))) => {
                (file.key().to_owned(), u64::from(width) << 32 | u64::from(height), Encoding::Color)
            }
            None => (reference.key().to_owned(), generation, encoding),
        };
        if let Some(texture) = self.known.get(&key).and_then(Weak::upgrade) {
            return Found::Ready(texture);
        }
        let warn = |error| log::warn!("the texture {:?} cannot be used: {error}", reference.path);
        let made = target.map(blank_target).or_else(|| Some(upload(self.assets.get(reference).ok()?, encoding)));
        let texture = made.and_then(|made| made.map_err(warn).ok());
        let Some(texture) = texture.map(Rc::new) else { return Found::Missing };
        self.known.retain(|_, texture| texture.strong_count() > 0);
        self.known.insert(key, Rc::downgrade(&texture));
        Found::Ready(texture)
    }
}

fn blank_target(Target { size: (width, height) }: Target) -> Result<Map> {
    const LONGEST_SIDE: u32 = 4096;
    if width.min(height) == 0 || width.max(height) > LONGEST_SIDE {
        bail!("it is {width} by {height} pixels, and a target's sides must be from 1 to {LONGEST_SIDE}");
    }
    Ok(Map {
        texture: Texture::target([width, height], Format::RGBA8_SRGB, 1)?,
        size: [width, height],
        is_target: true,
    })
}

/// A texture with all its mip levels, less any that are too large for the adapter or its memory.
fn upload(mut image: Image, encoding: Encoding) -> Result<Map> {
    let Image { width, height, .. } = image;
    if image.pixels.0.is_empty() || image.pixels.0.len() as u128 != u128::from(width) * u128::from(height) * 4 {
        bail!("it is {width}x{height} pixels, but has {} bytes", image.pixels.0.len());
    }
    let format = if encoding == Encoding::Data { Format::RGBA8 } else { Format::RGBA8_SRGB };
    // This is made first, since memory may be short once the texture exists.
    let mut half = halve(&image, encoding);
    loop {
        let levels = image.width.max(image.height).ilog2() + 1;
        let spec = TextureSpec { size: [image.width, image.height], format, levels, samples: 1 };
        match Texture::new(spec).and_then(|texture| fill(&texture, 0, &image).map(|()| texture)) {
            Err(_) if image.width.max(image.height) > SAFE_SIDE => {
                image = half;
                half = halve(&image, encoding);
            }
            Err(error) => return Err(error),
            Ok(texture) => {
                drop(image);
                let smaller = std::iter::successors(Some(half), |larger| Some(halve(larger, encoding)));
                return (1..levels).zip(smaller).try_for_each(|(level, it)| fill(&texture, level, &it)).map(|()| Map {
                    texture,
                    size: [width, height],
                    is_target: false,
                });
            }
        }
    }
}

fn fill(texture: &Texture, level: u32, image: &Image) -> Result<()> {
    texture.write(level, [0, 0, image.width, image.height], &image.pixels.0)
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
    let mut pixels = vec![0; width as usize * height as usize * 4];
    for (y, line) in pixels.chunks_exact_mut(width as usize * 4).enumerate() {
        for (x, pixel) in line.chunks_exact_mut(4).enumerate() {
            let a = y * 2 * row + x * 8;
            let (b, c, d) = (a + right, a + down, a + down + right);
            let mean = |at: usize| {
                let sum = source[a + at] as u32 + source[b + at] as u32 + source[c + at] as u32 + source[d + at] as u32;
                ((sum + 2) / 4) as u8
            };
            let weight = |texel: usize| if encoding == Encoding::Color { source[texel + 3] as u32 + 1 } else { 1 };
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
