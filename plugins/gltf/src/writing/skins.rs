//! Writes the skins of nodes.

use super::document::Document;
use mortise_sdk::bytemuck::cast_slice;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::ExportedEntity;
use serde_json::{Value, json};
use std::collections::HashMap;

/// Gives each skinned entity's node its skin. A bone that is not exported gets an empty node at its place in the world.
/// Those are added to `nodes`, and returned for the scene to list.
pub fn write(document: &mut Document, entities: &[ExportedEntity], nodes: &mut Vec<Value>) -> Vec<usize> {
    let (mut stand_ins, mut accessors) = (Vec::new(), HashMap::new());
    for (index, exported) in entities.iter().enumerate().filter(|(_, exported)| !exported.joints.is_empty()) {
        let (mut joints, mut matrices) = (Vec::new(), Vec::new());
        for joint in &exported.joints {
            matrices.extend(joint.joint_from_mesh.to_cols_array());
            joints.push(joint.index.unwrap_or_else(|| {
                let (mut node, mut world) = (json!({ "name": "Bone" }), Transform::default());
                world.set_matrix(joint.world_from_joint);
                super::nodes::pose(&mut node, world);
                stand_ins.push(nodes.len());
                nodes.push(node);
                nodes.len() - 1
            }));
        }
        let accessor = *accessors.entry(cast_slice::<f32, u32>(&matrices).to_vec()).or_insert_with(|| {
            let accessor = document.floats(&matrices, 16, None);
            document.push("accessors", accessor)
        });
        nodes[index]["skin"] =
            document.push_once("skins", json!({ "joints": joints, "inverseBindMatrices": accessor })).into();
    }
    if stand_ins.is_empty() {
        return stand_ins;
    }
    log::warn!("some bones are left out of the export, so empty nodes hold their poses");
    // glTF wants the joints of a skin under one root.
    nodes.push(json!({ "name": "Bones", "children": stand_ins }));
    vec![nodes.len() - 1]
}
