//! Turns a text into glyphs: shaping and line breaks here, typefaces in [`fonts`], and each
//! glyph's picture in the [`atlas`]. Nothing touches the graphics adapter until it is drawn.

mod atlas;
mod fonts;

pub use atlas::{Page, TEXELS_PER_UNIT};

use atlas::{Atlas, EM};
use cosmic_text::{Buffer, CacheKey, CacheKeyFlags, Metrics, Shaping};
use fonts::Fonts;
use mortise_sdk::Assets;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::{TextAlignment, TextRenderer, VerticalAlignment};
use std::rc::Rc;

#[derive(Clone)]
pub struct Glyph {
    pub page: Rc<Page>,
    /// In ems, with Y up.
    pub place: Rect,
    /// On its page, from 0 to 1 with Y down.
    pub uv: Rect,
}

/// A text's glyphs around its origin.
pub struct Layout {
    pub glyphs: Vec<Glyph>,
    /// The box of its lines, in ems.
    pub extent: Rect,
    /// All that it follows from.
    source: Source,
}

impl PartialEq for Layout {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source
    }
}

#[derive(PartialEq)]
struct Source {
    text: String,
    font: (AssetRef, u64),
    alignment: (TextAlignment, VerticalAlignment),
    line_spacing: f32,
}

#[derive(Default)]
pub struct Typesetter {
    /// Read at the first text.
    fonts: Option<Fonts>,
    atlas: Atlas,
    /// How many texts it has laid out.
    pub layouts: u64,
}

impl Typesetter {
    /// The text's layout, which is `known` if that still fits.
    pub fn lay_out(&mut self, assets: Assets, text: &TextRenderer, known: Option<&Rc<Layout>>) -> Rc<Layout> {
        let source = Source {
            text: text.text.clone(),
            font: (text.font.clone(), assets.generation(&text.font)),
            alignment: (text.alignment, text.vertical_alignment),
            line_spacing: text.line_spacing.clamp(0.1, 1000.0),
        };
        if let Some(known) = known.filter(|known| known.source == source) {
            return known.clone();
        }
        self.layouts += 1;
        let fonts = self.fonts.get_or_insert_with(Fonts::new);
        let mut lines = shape(fonts, assets, &source);
        let lacks_a_glyph = lines.layout_runs().flat_map(|line| line.glyphs).any(|glyph| glyph.glyph_id == 0);
        if lacks_a_glyph && fonts.add_the_systems() {
            lines = shape(fonts, assets, &source);
        }
        Rc::new(arrange(&lines, source, fonts, &mut self.atlas))
    }
}

fn shape(fonts: &mut Fonts, assets: Assets, source: &Source) -> Buffer {
    let face = fonts.face(assets, &source.font.0);
    let mut buffer = Buffer::new_empty(Metrics::new(EM, EM * source.line_spacing));
    // The shaper panics on a line that holds two paragraphs of opposite direction.
    let text = source.text.replace(['\u{1c}', '\u{1d}', '\u{1e}', '\u{85}', '\u{2028}', '\u{2029}'], "\n");
    buffer.set_text(&mut fonts.system, &text, &face.as_attrs(), Shaping::Advanced, None);
    buffer
}

fn arrange(lines: &Buffer, source: Source, fonts: &mut Fonts, atlas: &mut Atlas) -> Layout {
    let height = lines.layout_runs().last().map_or(0.0, |line| line.line_top + line.line_height);
    let top = match source.alignment.1 {
        VerticalAlignment::Top => 0.0,
        VerticalAlignment::Middle => height / 2.0,
        VerticalAlignment::Baseline => lines.layout_runs().next().map_or(0.0, |line| line.line_y),
        VerticalAlignment::Bottom => height,
    };
    let part_before_origin = match source.alignment.0 {
        TextAlignment::Left => 0.0,
        TextAlignment::Center => 0.5,
        TextAlignment::Right => 1.0,
    };
    let (mut glyphs, mut width) = (Vec::new(), 0.0f32);
    for line in lines.layout_runs() {
        // A line that reads from the right does not begin at zero.
        let start = line.glyphs.iter().map(|glyph| glyph.x).fold(f32::INFINITY, f32::min);
        let left = -start - line.line_w * part_before_origin;
        width = width.max(line.line_w);
        for glyph in line.glyphs {
            let flags = glyph.cache_key_flags | CacheKeyFlags::DISABLE_HINTING;
            let (font, id) = if glyph.glyph_id == 0 { fonts.missing_letter } else { (glyph.font_id, glyph.glyph_id) };
            let (key, ..) = CacheKey::new(font, id, EM, (0.0, 0.0), glyph.font_weight, flags);
            let pen = vec2(left + glyph.x, top - line.line_y - glyph.y) / EM + vec2(glyph.x_offset, glyph.y_offset);
            glyphs.extend(atlas.glyph(&mut fonts.system, key).map(|found| Glyph {
                place: Rect { min: found.place.min + pen, max: found.place.max + pen },
                ..found
            }));
        }
    }
    let extent = Rect::new(vec2(-width * part_before_origin, top - height) / EM, vec2(width, height) / EM);
    Layout { glyphs, extent, source }
}
