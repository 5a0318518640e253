//! Turns an object's faces into a mesh: one index for each corner, a normal for each vertex, and
//! the triangles sorted by material.

use crate::parsing::{ABSENT, Corner, Face, Model};
use crate::triangulation::{Cutter, area_normal};
use mortise_sdk::prelude::*;

/// Numbers the different keys that are met at each position. A position has few, so a short chain
/// is much faster than a hash map.
struct Variants {
    /// For each position, its latest variant.
    latest: Vec<u32>,
    /// Each variant's position, its key, and the variant before it at that position.
    variants: Vec<(u32, [u32; 3], u32)>,
}

impl Variants {
    /// Looking no further back keeps the tip of a cone from taking quadratic time.
    const REACH: usize = 32;

    fn new(positions: usize) -> Self {
        Self { latest: vec![ABSENT; positions], variants: Vec::new() }
    }

    /// The variant's number. They are given out in order from 0.
    fn number(&mut self, position: u32, key: [u32; 3]) -> usize {
        let latest = &mut self.latest[position as usize];
        let mut link = *latest;
        for _ in 0..Self::REACH {
            match self.variants.get(link as usize) {
                Some((_, known, _)) if *known == key => return link as usize,
                Some((.., earlier)) => link = *earlier,
                None => break,
            }
        }
        self.variants.push((position, key, *latest));
        *latest = self.variants.len() as u32 - 1;
        *latest as usize
    }

    fn clear(&mut self) {
        self.variants.drain(..).for_each(|(position, ..)| self.latest[position as usize] = ABSENT);
    }
}

pub struct Builder<'a> {
    model: &'a Model,
    vertices: Variants,
    /// A smoothing group shares one normal at a position, even across a seam in the texture.
    smoothed: Variants,
    cutter: Cutter,
    /// Scanners write colours from 0 to 255.
    color_scale: f32,
}

impl<'a> Builder<'a> {
    pub fn new(model: &'a Model) -> Self {
        let bytes = model.colors.iter().flatten().any(|color| color.truncate().max_element() > 2.0);
        let [vertices, smoothed] = [(); 2].map(|()| Variants::new(model.positions.len()));
        Self { model, vertices, smoothed, cutter: Cutter::default(), color_scale: if bytes { 255.0 } else { 1.0 } }
    }

    /// The mesh, and for each of its slots a place in [`Model::materials`].
    pub fn mesh(&mut self, mut faces: Vec<&Face>) -> Result<(Mesh, Vec<usize>)> {
        let model = self.model;
        self.vertices.clear();
        self.smoothed.clear();
        faces.sort_by_key(|face| face.material);
        // Triangles that are all flat can share their vertices, which makes a scan a sixth as large.
        let flat = model.normals.is_empty() && faces.iter().all(|face| face.smoothing == 0 && face.corners.len() == 3);
        let (mut mesh, mut slots) = (Mesh { flat, ..Mesh::default() }, Vec::new());
        let (mut points, mut numbers) = (Vec::new(), Vec::new());
        // The sum of each smoothed normal, and the vertices that wait for one.
        let (mut sums, mut waiting) = (Vec::<Vec3>::new(), Vec::new());
        let mut textured = false;
        for slot in faces.chunk_by(|a, b| a.material == b.material) {
            let start = mesh.indices.0.len();
            for face in slot {
                let corners = &model.corners[face.corners.start as usize..face.corners.end as usize];
                points.clear();
                numbers.clear();
                for corner in corners {
                    self.check(corner).map_err(|error| error.within(format_args!("line {}", face.line)))?;
                    points.push(model.positions[corner.position as usize]);
                }
                let mut facing = None;
                for corner in corners {
                    textured |= corner.uv != ABSENT;
                    let given = model.normals.get(corner.normal as usize).filter(|normal| **normal != Vec3::ZERO);
                    let mut facing = || *facing.get_or_insert_with(|| area_normal(&points));
                    let (key, normal, sum) = match (given, face.smoothing) {
                        (Some(normal), _) => ([corner.uv, corner.normal, 0], *normal, None),
                        (None, _) if flat => ([corner.uv, 0, 0], Vec3::ZERO, None),
                        (None, 0) => {
                            let normal = facing().normalize_or(Vec3::Y);
                            ([corner.uv, ABSENT, face.corners.start], normal, None)
                        }
                        (None, group) => {
                            let sum = self.smoothed.number(corner.position, [group, 0, 0]);
                            sums.resize(sums.len().max(sum + 1), Vec3::ZERO);
                            sums[sum] += facing();
                            ([corner.uv, ABSENT - 1, group], Vec3::ZERO, Some(sum))
                        }
                    };
                    let vertex = self.vertices.number(corner.position, key);
                    if vertex == mesh.positions.0.len() {
                        let uv = model.uvs.get(corner.uv as usize).copied().unwrap_or_default();
                        mesh.vertex(model.positions[corner.position as usize], normal, uv);
                        waiting.extend(sum.map(|sum| (vertex, sum)));
                    }
                    numbers.push(vertex as u32);
                }
                mesh.indices.0.extend(self.cutter.cut(&points).iter().map(|corner| numbers[*corner as usize]));
            }
            mesh.submeshes.push(u32::try_from(mesh.indices.0.len() - start)?);
            slots.push(slot[0].material as usize);
        }
        waiting.into_iter().for_each(|(vertex, sum)| mesh.normals.0[vertex] = sums[sum].normalize_or(Vec3::Y));
        if flat {
            mesh.normals.0 = Vec::new();
        }
        if !textured {
            mesh.uvs.0 = Vec::new();
        }
        mesh.colors.0 = self.colors();
        Ok((mesh, slots))
    }

    fn check(&self, corner: &Corner) -> Result<()> {
        for (what, index, count) in [
            ("vertex", corner.position, self.model.positions.len()),
            ("texture coordinate", corner.uv, self.model.uvs.len()),
            ("normal", corner.normal, self.model.normals.len()),
        ] {
            if index != ABSENT && index as usize >= count {
                bail!("{what} index {} is out of range: the file has {count}", index + 1);
            }
        }
        Ok(())
    }

    /// The colour of each vertex of the mesh that was just built, or none if no vertex has one.
    fn colors(&self) -> Vec<Vec4> {
        let given = self.vertices.variants.iter().map(|(position, ..)| *self.model.colors.get(*position as usize)?);
        if given.clone().all(|color| color.is_none()) {
            return Vec::new();
        }
        let linear = |color: Vec4| {
            let alpha = if color.w > 1.0 { color.w / self.color_scale } else { color.w };
            Color::from((color / self.color_scale).with_w(alpha).to_array()).to_linear()
        };
        given.map(|color| color.map_or(Vec4::ONE, linear)).collect()
    }
}
