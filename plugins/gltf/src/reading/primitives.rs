//! Reads one primitive of a glTF mesh: its vertices, with their joints and morph targets, and its triangles.

use super::buffers::Buffers;
use super::draco::Draco;
use super::json::Json;
use mortise_sdk::Packed;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::MorphTarget;

pub struct Primitive<'a> {
    source: &'a Json<'a>,
    buffers: &'a Buffers<'a>,
    draco: Option<Draco<'a>>,
}

/// Only a position that is not finite is an error: exporters do write such normals for faces of no area.
fn finite<const N: usize, T: From<[f32; N]>>(elements: Vec<[f32; N]>) -> Packed<T> {
    let finite = |element: [f32; N]| element.map(|number| if number.is_finite() { number } else { 0.0 }).into();
    Packed(elements.into_iter().map(finite).collect())
}

impl<'a> Primitive<'a> {
    pub fn new(source: &'a Json, buffers: &'a Buffers) -> Result<Self> {
        Ok(Self { source, buffers, draco: Draco::of(source, buffers)? })
    }

    /// The primitive as a mesh that has passed its check. `uvs` names the attribute with its texture coordinates.
    pub fn mesh(&self, uvs: &str, import: &mut Import) -> Result<Mesh> {
        let mut mesh = Mesh {
            positions: Packed(self.attribute::<3>("POSITION")?.into_iter().map(Vec3::from).collect()),
            normals: finite(self.attribute::<3>("NORMAL")?),
            uvs: finite(self.attribute::<2>(uvs)?),
            colors: finite(self.attribute::<4>("COLOR_0")?),
            tangents: finite(self.attribute::<4>("TANGENT")?),
            morphs: self
                .source
                .get("targets")
                .items()?
                .iter()
                .map(|one| self.morph(one, import))
                .collect::<Result<_>>()?,
            ..Mesh::default()
        };
        mesh.normals.0.iter_mut().for_each(|normal| *normal = normal.normalize_or(Vec3::Y));
        (mesh.joints.0, mesh.weights.0) = self.influences(mesh.positions.0.len(), import)?.into_iter().unzip();
        mesh.indices.0 = self.triangles(mesh.positions.0.len())?;
        mesh.check().map_err(|error| self.source.error(format_args!("is corrupt: {error}")))?;
        for name in self.source.get("attributes").keys() {
            let is_influence = name.starts_with("JOINTS_") || name.starts_with("WEIGHTS_");
            if !is_influence && !["POSITION", "NORMAL", uvs, "COLOR_0", "TANGENT"].contains(&name) {
                import.warn(format_args!("the vertex attribute {name} is left out"));
            }
        }
        Ok(mesh)
    }

    /// An attribute's elements, or none if the primitive lacks it.
    fn attribute<const N: usize>(&self, name: &str) -> Result<Vec<[f32; N]>> {
        let index = self.source.get("attributes").get(name);
        match &self.draco {
            Some(draco) if index.is_present() && draco.has(name) => draco.vectors(name, &index, [1.0; N]),
            _ => self.optional(&index),
        }
    }

    fn optional<const N: usize>(&self, index: &Json) -> Result<Vec<[f32; N]>> {
        if index.is_present() { self.buffers.vectors(index, [1.0; N]) } else { Ok(Vec::new()) }
    }

    fn morph(&self, target: &Json, import: &mut Import) -> Result<MorphTarget> {
        for name in target.keys().filter(|name| !["POSITION", "NORMAL"].contains(name)) {
            import.warn(format_args!("what morph targets add to {name} is left out"));
        }
        let offsets = |name| self.optional::<3>(&target.get(name)).map(finite);
        Ok(MorphTarget { name: String::new(), positions: offsets("POSITION")?, normals: offsets("NORMAL")? })
    }

    /// The four strongest joints of each vertex, with weights that add up to 1.
    fn influences(&self, vertices: usize, import: &mut Import) -> Result<Vec<([u16; 4], Vec4)>> {
        let attributes = self.source.get("attributes");
        let (mut strongest, mut has_more) = (Vec::<[(u16, f32); 4]>::new(), false);
        for set in (0..).take_while(|set| attributes.get(&format!("JOINTS_{set}")).is_present()) {
            let joints = self.attribute::<4>(&format!("JOINTS_{set}"))?;
            let weights: Packed<[f32; 4]> = finite(self.attribute(&format!("WEIGHTS_{set}"))?);
            if joints.len() != vertices || weights.0.len() != vertices {
                return Err(attributes.error(format_args!("needs {vertices} of both JOINTS_{set} and WEIGHTS_{set}")));
            }
            strongest.resize(vertices, Default::default());
            for (kept, (joints, weights)) in strongest.iter_mut().zip(joints.into_iter().zip(weights.0)) {
                for (joint, weight) in joints.into_iter().zip(weights).filter(|(_, weight)| *weight > 0.0) {
                    has_more |= kept[3].1 > 0.0;
                    if weight > kept[3].1 {
                        kept[3] = (joint as u16, weight);
                        kept.sort_by(|a, b| b.1.total_cmp(&a.1));
                    }
                }
            }
        }
        if has_more {
            import.warn("where more than four joints move a vertex, all but the four strongest are left out");
        }
        let split = |kept: [(u16, f32); 4]| {
            let weights = Vec4::from(kept.map(|(_, weight)| weight));
            let shares = Some(weights / weights.element_sum()).filter(|shares| shares.is_finite());
            (kept.map(|(joint, _)| joint), shares.unwrap_or(Vec4::X))
        };
        Ok(strongest.into_iter().map(split).collect())
    }

    /// Three indices for each triangle of a list, strip or fan.
    pub fn triangles(&self, vertices: usize) -> Result<Vec<u32>> {
        if let Some(draco) = &self.draco {
            return Ok(draco.indices());
        }
        let (accessor, mode) = (self.source.get("indices"), self.source.get("mode"));
        let mut indices =
            if accessor.is_present() { self.buffers.indices(&accessor)? } else { (0..vertices as u32).collect() };
        if let Some(index) = indices.iter().find(|index| **index as usize >= vertices) {
            return Err(
                accessor.error(format_args!("has an index out of range: it names vertex {index} of {vertices}"))
            );
        }
        let runs = indices.windows(3);
        Ok(match mode.whole_or(4)? {
            4 => {
                indices.truncate(indices.len() / 3 * 3);
                indices
            }
            5 => {
                runs.enumerate().flat_map(|(number, run)| [run[0], run[1 + number % 2], run[2 - number % 2]]).collect()
            }
            6 => runs.flat_map(|run| [run[1], run[2], indices[0]]).collect(),
            other => return Err(mode.error(format_args!("is {other}, which is not a kind of primitive"))),
        })
    }
}

/// A text that is equal for primitives with the same vertices.
pub fn vertex_key(primitive: &Json) -> String {
    let packed = primitive.extension(super::draco::EXTENSION);
    format!("{} {} {packed}", primitive.get("attributes"), primitive.get("targets"))
}
