//! Each glyph's picture, drawn once as a field of distances so that it is sharp at any size.

use super::Glyph;
use cosmic_text::{CacheKey, FontSystem, SwashCache};
use mortise_sdk::gpu::{BindGroup, BindingKind, Compare, Format, Handle, Sampler, Texture, TextureSpec, Wrap};
use mortise_sdk::prelude::*;
use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

/// Texels in the height of the type.
pub const EM: f32 = 64.0;
/// How many texels the distances reach on each side of an edge.
const SPREAD: usize = 6;
/// The distance between a texel of 0 and one of 1.
pub const TEXELS_PER_UNIT: f32 = 2.0 * SPREAD as f32;
const SIDE: u32 = 1024;

/// One texture of the atlas.
#[derive(Default)]
pub struct Page {
    /// The regions that the adapter has not been given yet.
    pending: RefCell<Vec<([u32; 4], Vec<u8>)>>,
    uploaded: OnceCell<(BindGroup, Texture, Sampler)>,
}

impl Page {
    /// The group of its texture and sampler, with every glyph so far.
    pub fn group(&self) -> Result<Handle> {
        let (group, texture, _) = match self.uploaded.get() {
            Some(uploaded) => uploaded,
            None => {
                let texture = Texture::new(TextureSpec { size: [SIDE; 2], format: Format::R8, levels: 1, samples: 1 })?;
                let sampler = Sampler::new(true, [Wrap::CLAMP; 2], Compare::ALWAYS)?;
                let group = BindGroup::new(&[
                    (BindingKind::TEXTURE, texture.handle()),
                    (BindingKind::SAMPLER, sampler.handle()),
                ])?;
                self.uploaded.get_or_init(|| (group, texture, sampler))
            }
        };
        self.pending.take().iter().try_for_each(|(region, texels)| texture.write(0, *region, texels))?;
        Ok(group.handle())
    }
}

/// Fills one page after another, in rows.
#[derive(Default)]
pub struct Atlas {
    /// Placed around the pen; none for one with no ink.
    glyphs: HashMap<CacheKey, Option<Glyph>>,
    page: Rc<Page>,
    next: [u32; 2],
    row_height: u32,
}

impl Atlas {
    pub fn glyph(&mut self, fonts: &mut FontSystem, key: CacheKey) -> Option<Glyph> {
        if !self.glyphs.contains_key(&key) {
            let glyph = self.draw(fonts, key);
            self.glyphs.insert(key, glyph);
        }
        self.glyphs[&key].clone()
    }

    fn draw(&mut self, fonts: &mut FontSystem, key: CacheKey) -> Option<Glyph> {
        let image = SwashCache::new().get_image_uncached(fonts, key)?;
        let (ink, margin) = (image.placement, SPREAD as u32);
        let [width, height] = [ink.width, ink.height].map(|side| side + 2 * margin);
        if image.data.is_empty() || ink.width == 0 || ink.height == 0 || width.max(height) > SIDE {
            return None;
        }
        // A coloured glyph has four channels, of which the last gives its shape.
        let channels = (image.data.len() / (ink.width * ink.height) as usize).max(1);
        let mut coverage = vec![0.0; (width * height) as usize];
        for (index, texel) in (0..ink.width * ink.height).zip(image.data.chunks_exact(channels)) {
            let (x, y) = (index % ink.width + margin, index / ink.width + margin);
            coverage[(y * width + x) as usize] = f32::from(texel[channels - 1]) / 255.0;
        }
        let [x, y] = self.make_room(width, height);
        self.page.pending.borrow_mut().push(([x, y, width, height], distances(&coverage, width as usize)));
        let size = vec2(width as f32, height as f32);
        let corner = vec2(ink.left as f32 - margin as f32, ink.top as f32 + margin as f32 - size.y);
        Some(Glyph {
            page: self.page.clone(),
            place: Rect::new(corner / EM, size / EM),
            uv: Rect::new(vec2(x as f32, y as f32) / SIDE as f32, size / SIDE as f32),
        })
    }

    fn make_room(&mut self, width: u32, height: u32) -> [u32; 2] {
        if self.next[0] + width > SIDE {
            (self.next, self.row_height) = ([0, self.next[1] + self.row_height], 0);
        }
        if self.next[1] + height > SIDE {
            (self.page, self.next, self.row_height) = Default::default();
        }
        let corner = self.next;
        self.next[0] += width;
        self.row_height = self.row_height.max(height);
        corner
    }
}

/// The signed distance to the edge: a half on it, and more inside. Partly covered texels place the
/// edge between their neighbours.
fn distances(coverage: &[f32], width: usize) -> Vec<u8> {
    let to_where = |filled: &dyn Fn(f32) -> f32| {
        let seed = |covered: &f32| match filled(*covered) {
            part if part > 0.0 => (0.5 - part).max(0.0).powi(2),
            _ => f32::INFINITY,
        };
        spread(&spread(&coverage.iter().map(seed).collect::<Vec<_>>(), 1), width)
    };
    let (to_ink, to_paper) = (to_where(&|covered| covered), to_where(&|covered| 1.0 - covered));
    let byte =
        |(ink, paper): (&f32, &f32)| ((0.5 + (paper.sqrt() - ink.sqrt()) / TEXELS_PER_UNIT) * 255.0).round() as u8;
    to_ink.iter().zip(&to_paper).map(byte).collect()
}

/// Carries squared distances along one axis. The margin keeps one row's ink from reaching the next row.
fn spread(squared: &[f32], stride: usize) -> Vec<f32> {
    let mut nearest = squared.to_vec();
    for step in 1..=SPREAD {
        let (cost, offset) = ((step * step) as f32, step * stride);
        for far in offset..squared.len() {
            nearest[far] = nearest[far].min(squared[far - offset] + cost);
            nearest[far - offset] = nearest[far - offset].min(squared[far] + cost);
        }
    }
    nearest
}
