//! A mesh's triangles in a tree of boxes, so that a ray tests only those near it.

use super::bounding_tree::{BoundingTree, Reach, curve_place};
use mortise_sdk::prelude::*;

pub struct TriangleTree {
    /// Each triangle's vertices. Neighbours in the list are near each other in space.
    triangles: Vec<[u32; 3]>,
    tree: BoundingTree,
}

impl TriangleTree {
    pub fn new(mesh: &Mesh, bounds: Bounds) -> Self {
        let corners = |triangle: &[u32; 3]| triangle.map(|vertex| mesh.positions.0[vertex as usize]);
        let mut triangles = mesh.indices.0.as_chunks::<3>().0.to_vec();
        triangles.sort_by_cached_key(|triangle| curve_place(corners(triangle).iter().sum::<Vec3>() / 3.0, bounds));
        let mut tree = BoundingTree::default();
        tree.refit(triangles.len(), |index| Bounds::around(corners(&triangles[index])).unwrap_or(bounds), None);
        Self { triangles, tree }
    }

    /// Hands over the vertices of each triangle whose boxes are all `wanted`.
    pub fn search(&self, wanted: impl Fn(Bounds) -> bool, mut take: impl FnMut([u32; 3])) {
        let reach = |bounds| if wanted(bounds) { Reach::Part } else { Reach::Nothing };
        self.tree.search(self.triangles.len(), reach, |run, _| self.triangles[run].iter().copied().for_each(&mut take));
    }
}
