//! Gives the entities of skinned nodes their bones.

use super::buffers::Buffers;
use super::json::Json;
use super::meshes::Drawn;
use mortise_sdk::Packed;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::{Skin, SkinBinding};
use std::collections::HashMap;
use std::collections::hash_map::Entry;

/// `entities` has the entity of each node that is in the scene.
pub fn read(
    root: &Json,
    entities: &[Option<usize>],
    meshes: &[Option<Drawn>],
    buffers: &Buffers,
    import: &mut Import,
) -> Result<()> {
    let mut skins = HashMap::new();
    for (node, entity) in root.get("nodes").items()?.iter().zip(entities) {
        let (Some(entity), Some(index), Some(mesh)) = (*entity, node.get("skin").present(), node.get("mesh").present())
        else {
            continue;
        };
        let (source, mesh) = (index.follow("skins")?, mesh.follow("meshes")?);
        let Some(highest) = meshes[mesh.index].as_ref().and_then(|drawn| drawn.highest_joint) else {
            import.warn("skins of meshes that name no joints are left out");
            continue;
        };
        let skin = match skins.entry(source.index) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(skin(&source, entities, buffers, import)?),
        };
        let Some(skin) = skin else { continue };
        if usize::from(highest) >= skin.joints.len() {
            let count = skin.joints.len();
            return Err(mesh.error(format_args!("has a joint out of range: it names joint {highest} of {count}")));
        }
        import.add(entity, skin);
    }
    Ok(())
}

fn skin(source: &Json, entities: &[Option<usize>], buffers: &Buffers, import: &mut Import) -> Result<Option<Skin>> {
    let (name, mut joints) = (source.name("Skin"), Vec::new());
    for joint in source.get("joints").items()? {
        let Some(entity) = entities[joint.follow("nodes")?.index] else {
            import.warn(format_args!("the skin {name:?} is left out: it has a joint that is not in the scene"));
            return Ok(None);
        };
        joints.push(Import::reference(entity));
    }
    let index = source.get("inverseBindMatrices");
    let mut matrices = vec![Mat4::IDENTITY; joints.len()];
    if index.is_present() {
        matrices =
            buffers.numbers::<16>(&index)?.chunks_exact(16).take(joints.len()).map(Mat4::from_cols_slice).collect();
    }
    if matrices.len() < joints.len() || !matrices.iter().all(Mat4::is_finite) {
        return Err(index.error(format_args!("needs a finite matrix for each of the {} joints", joints.len())));
    }
    Ok(Some(Skin { binding: import.asset(&name, &SkinBinding { joint_from_mesh: Packed(matrices) }), joints }))
}
