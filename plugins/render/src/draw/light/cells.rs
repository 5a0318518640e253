//! A grid over the lamps in view, which lists for each of its cells the lamps that reach it. So a pixel pays only for
//! the lamps around it.
//!
//! The texture is one long row of numbers, folded. First comes one for each cell, which has the length of the cell's
//! list in its lowest byte, and the list's start above that. Then come the lists.

use super::choice::MOST_LIGHTS;
use mortise_sdk::gpu::{Format, Texture};
use mortise_sdk::prelude::*;

const MOST_CELLS: usize = 4096;
/// As in `lighting.wgsl`.
const WIDTH: usize = 1024;

/// The place and range of each lamp, and the index of the first among the lights.
type Source = (Vec<(Vec3, f32)>, usize);

pub struct Cells {
    pub texture: Texture,
    /// What it was last filled from, and the grid that this gave.
    filled: Option<(Source, [Vec4; 2])>,
}

impl Cells {
    pub fn new() -> Result<Self> {
        Ok(Self { texture: Texture::target([1; 2], Format::R32_UINT, 1)?, filled: None })
    }

    /// Lists the lamps with these centres and ranges, the first of which has the index `first` among the lights. Gives
    /// the grid's corner with its cells per metre, and its number of cells along each axis.
    pub fn fill(&mut self, lamps: Vec<(Vec3, f32)>, first: usize) -> Result<[Vec4; 2]> {
        let source = (lamps, first);
        match &self.filled {
            Some((known, grid)) if *known == source => return Ok(*grid),
            Some(_) => {}
            None => {
                let size = [WIDTH, MOST_CELLS * (MOST_LIGHTS + 1) / WIDTH].map(|side| side as u32);
                self.texture = Texture::target(size, Format::R32_UINT, 1)?;
            }
        }
        // A lamp that reaches very far must not make the sums overflow.
        let around = |&(at, range): &(Vec3, f32)| Bounds { min: at - range.min(1e9), max: at + range.min(1e9) };
        let bounds = source.0.iter().map(around).reduce(Bounds::union).unwrap_or_default();
        let counts_for = |side: f32| (bounds.size() / side).ceil().max(Vec3::ONE);
        let mut sides =
            std::iter::successors(Some(0.25), |side| Some(side * 1.1)).take_while(|side: &f32| side.is_finite());
        let side = sides.find(|side| counts_for(*side).element_product() <= MOST_CELLS as f32);
        let (side, counts) = side.map_or((f32::MAX, Vec3::ONE), |side| (side, counts_for(side)));

        let mut lists = vec![Vec::new(); counts.element_product() as usize];
        for (lamp @ (center, range), index) in source.0.iter().zip(first as u32..) {
            let cell_of = |point: Vec3| ((point - bounds.min) / side).min(counts - 1.0).to_array().map(|at| at as u32);
            let (low, high) = (cell_of(around(lamp).min), cell_of(around(lamp).max));
            for (y, z) in (low[2]..=high[2]).flat_map(|z| (low[1]..=high[1]).map(move |y| (y, z))) {
                for cell in (low[0]..=high[0]).map(|x| vec3(x as f32, y as f32, z as f32)) {
                    let corner = bounds.min + cell * side;
                    if center.max(corner).min(corner + side).distance(*center) <= *range {
                        lists[((cell.z * counts.y + cell.y) * counts.x + cell.x) as usize].push(index);
                    }
                }
            }
        }
        let mut numbers = vec![0; lists.len()];
        for (cell, list) in lists.into_iter().enumerate() {
            numbers[cell] = (numbers.len() << 8 | list.len()) as u32;
            numbers.extend(list);
        }
        numbers.resize(numbers.len().next_multiple_of(WIDTH), 0);
        let region = [0, 0, WIDTH, numbers.len() / WIDTH].map(|number| number as u32);
        self.texture.write(0, region, mortise_sdk::bytemuck::cast_slice(&numbers))?;
        Ok(self.filled.insert((source, [bounds.min.extend(1.0 / side), counts.extend(0.0)])).1)
    }
}
