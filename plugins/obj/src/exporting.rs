//! Writes entities as OBJ in world space. Skins and morphs are applied to the vertices.

use crate::exporting_materials;
use mortise_sdk::glam::Mat3;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::Material;
use std::collections::HashMap;
use std::fmt::Write;

pub fn write(export: &mut Export) -> Result<()> {
    let contents = export.contents();
    contents.warn_of_the_rest(&[]);
    if contents.meshes.iter().any(|(_, mesh)| !mesh.joints.0.is_empty() || !mesh.morphs.is_empty()) {
        log::warn!("OBJ has no skins, morph targets or clips, so each mesh is written in its present shape");
    }
    let mut material_names = Names::default();
    let names: Vec<String> = contents.materials.iter().map(|(name, _)| material_names.unique(name)).collect();
    let mut file = ObjFile { text: "# Written by Mortise\n".into(), vertices: 0, uvs: 0 };
    if !names.is_empty() {
        writeln!(file.text, "mtllib {}", exporting_materials::write(export, &names, &contents.materials)?)?;
    }
    let (mut objects, mut groups) = (Names::default(), Names::default());
    for entity in &contents.entities {
        let Some((_, mesh)) = entity.mesh.map(|mesh| &contents.meshes[mesh]) else { continue };
        let bent = entity.bent(mesh);
        let (mesh, world_from_mesh) =
            bent.as_ref().map_or((mesh, entity.world_from_local), |(mesh, pose)| (mesh, *pose));
        let object = objects.unique(&entity.entity.name());
        writeln!(file.text, "o {object}")?;
        for (slot, material) in mesh.slots().into_iter().zip(&entity.materials).filter(|(slot, _)| !slot.is_empty()) {
            let name = &names[*material];
            writeln!(file.text, "g {}\nusemtl {name}", groups.unique(&format!("{object}_{name}")))?;
            file.group(mesh, &mesh.indices.0[slot], world_from_mesh, &contents.materials[*material].1)
                .map_err(|error| error.within(&object))?;
        }
    }
    export.write(file.text.into_bytes());
    Ok(())
}

/// Gives out names that are one word each, so that none can end its line or start a comment.
#[derive(Default)]
struct Names(HashMap<String, usize>);

impl Names {
    fn unique(&mut self, wanted: &str) -> String {
        let breaks = |letter: char| letter.is_whitespace() || letter.is_control() || "#\\/".contains(letter);
        let wanted = if wanted.is_empty() { "Unnamed".into() } else { wanted.replace(breaks, "_") };
        let mut name = wanted.clone();
        while self.0.contains_key(&name) {
            let uses = self.0.entry(wanted.clone()).or_default();
            *uses += 1;
            name = format!("{wanted}_{uses}");
        }
        self.0.insert(name.clone(), 1);
        name
    }
}

struct ObjFile {
    text: String,
    /// How many have been written. There is a normal for each.
    vertices: usize,
    uvs: usize,
}

impl ObjFile {
    /// Writes one slot's triangles and the vertices that they use.
    fn group(&mut self, mesh: &Mesh, indices: &[u32], world_from_local: Mat4, material: &Material) -> Result<()> {
        let mut used = indices.to_vec();
        used.sort_unstable();
        used.dedup();
        let Mat3 { x_axis, y_axis, z_axis } = Mat3::from_mat4(world_from_local);
        let mirrored = x_axis.cross(y_axis).dot(z_axis) < 0.0;
        // The cofactors turn normals as the inverse transpose does, and exist for a flattened pose too.
        let cofactors = Mat3::from_cols(y_axis.cross(z_axis), z_axis.cross(x_axis), x_axis.cross(y_axis));
        let normal_matrix = if mirrored { -cofactors } else { cofactors };
        for vertex in used.iter().map(|vertex| *vertex as usize) {
            let position = world_from_local.transform_point3(mesh.positions.0[vertex]);
            if !position.is_finite() {
                bail!("it is too far from the origin to be written");
            }
            write!(self.text, "v {} {} {}", position.x, position.y, position.z)?;
            if let Some(Color { r, g, b, .. }) = mesh.colors.0.get(vertex).copied().map(Color::from_linear) {
                write!(self.text, " {r} {g} {b}")?;
            }
            let normal = (normal_matrix * mesh.normals.0[vertex]).normalize_or(Vec3::Y);
            writeln!(self.text, "\nvn {:.6} {:.6} {:.6}", normal.x, normal.y, normal.z)?;
            // MTL cannot turn a map, so its whole placement goes into the coordinates.
            if let Some(uv) = mesh.uvs.0.get(vertex).map(|uv| material.placement.apply(*uv)) {
                writeln!(self.text, "vt {} {}", uv.x, 1.0 - uv.y)?;
            }
        }
        let textured = !mesh.uvs.0.is_empty();
        for triangle in indices.chunks_exact(3) {
            self.text.push('f');
            for corner in if mirrored { [0, 2, 1] } else { [0, 1, 2] } {
                let number = used.partition_point(|vertex| *vertex <= triangle[corner]);
                let vertex = self.vertices + number;
                if textured {
                    write!(self.text, " {vertex}/{}/{vertex}", self.uvs + number)?;
                } else {
                    write!(self.text, " {vertex}//{vertex}")?;
                }
            }
            self.text.push('\n');
        }
        self.vertices += used.len();
        self.uvs += if textured { used.len() } else { 0 };
        Ok(())
    }
}
