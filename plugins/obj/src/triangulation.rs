//! Cuts a polygon of n corners into n - 2 triangles that cover it and face the way it does.

use earcut::Earcut;
use mortise_sdk::prelude::*;

/// A polygon's normal, whose length is twice its area. It holds for a concave one too.
pub fn area_normal(corners: &[Vec3]) -> Vec3 {
    let from_first = |corner: Vec3| corner - corners[0];
    corners[1..].windows(2).map(|edge| from_first(edge[0]).cross(from_first(edge[1]))).sum()
}

/// Keeps its buffers from one polygon to the next.
#[derive(Default)]
pub struct Cutter {
    earcut: Earcut<f64>,
    flat: Vec<Vec2>,
    triangles: Vec<u32>,
}

impl Cutter {
    /// Three places in `corners` for each triangle.
    pub fn cut(&mut self, corners: &[Vec3]) -> &[u32] {
        if corners.len() == 3 {
            return &[0, 1, 2];
        }
        // Dropping an axis, unlike turning the polygon, leaves straight edges exactly straight.
        let normal = area_normal(corners);
        let axis = normal.abs().max_position();
        let [right, up] = if normal[axis] < 0.0 { [2, 1] } else { [1, 2] }.map(|step| (axis + step) % 3);
        let offsets = corners.iter().map(|corner| corner - corners[0]);
        self.flat.clear();
        self.flat.extend(offsets.map(|offset| vec2(offset[right], offset[up])));
        let flat = &self.flat;
        let area = |triangle: &[u32]| {
            let [a, b, c] = [0, 1, 2].map(|corner| flat[triangle[corner] as usize]);
            (b - a).perp_dot(c - a)
        };

        let count = corners.len() as u32;
        self.triangles.clear();
        self.triangles.extend((2..count).flat_map(|corner| [0, corner - 1, corner]));
        // A fan covers the polygon exactly if none of its triangles is turned over.
        if self.triangles.chunks_exact(3).all(|triangle| area(triangle) > 0.0) {
            return &self.triangles;
        }
        self.earcut.earcut(flat.iter().map(|corner| corner.to_array().map(f64::from)), &[], &mut self.triangles);
        if self.triangles.chunks_exact(3).map(area).sum::<f32>() < 0.0 {
            self.triangles.chunks_exact_mut(3).for_each(|triangle| triangle.swap(1, 2));
        }

        // Earcut drops corners that repeat or lie on a straight edge. Each comes back in a triangle
        // of no area, which keeps the count and joins the corner to the faces that share it.
        let wanted = (corners.len() - 2) * 3;
        if self.triangles.len() < wanted {
            let mut used = vec![false; corners.len()];
            self.triangles.iter().for_each(|corner| used[*corner as usize] = true);
            let sliver = flat.iter().map(|corner| corner.length_squared()).fold(0.0, f32::max) * 1e-6;
            let mut straight: Vec<[u32; 3]> =
                (0..count).map(|corner| [(corner + count - 1) % count, corner, (corner + 1) % count]).collect();
            straight.retain(|triangle| area(triangle).abs() <= sliver);
            straight.sort_by_key(|[_, corner, _]| used[*corner as usize]);
            self.triangles.extend(straight.into_iter().flatten());
        }
        self.triangles.resize(wanted, 0);
        &self.triangles
    }
}
