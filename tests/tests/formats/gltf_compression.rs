//! Meshes that meshoptimizer or Draco has compressed.

use crate::gltf_building::*;
use crate::reading::*;
use mortise_tests::{Sandbox, vec3};
use serde_json::{Value, json};

/// Two triangles, whose positions are whole numbers behind the exponential filter.
fn packed_square(extension: &str, mode: &str) -> Value {
    let mut gltf = json!({
        "asset": { "version": "2.0" },
        "extensionsRequired": [extension],
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1 }] }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3" },
            { "bufferView": 1, "componentType": 5123, "count": 6, "type": "SCALAR" },
        ],
        "buffers": [{ "byteLength": 60, "extensions": { extension: { "fallback": true } } }],
    });
    let vertices = meshopt::encode_vertex_buffer(&[[0_u32, 0, 0], [2, 0, 0], [0, 3, 0], [2, 3, 0]]).unwrap();
    let encode = if mode == "INDICES" { meshopt::encode_index_sequence } else { meshopt::encode_index_buffer };
    let indices = encode(&[0, 1, 2, 2, 1, 3], 4).unwrap();
    for (bytes, mode, count, stride) in [(vertices, "ATTRIBUTES", 4, 12), (indices, mode, 6, 2)] {
        let mut packed = view_of(&mut gltf, &bytes);
        (packed["mode"], packed["count"], packed["byteStride"]) = (json!(mode), json!(count), json!(stride));
        push(
            &mut gltf,
            "bufferViews",
            json!({ "buffer": 0, "byteLength": count * stride, "extensions": { extension: packed } }),
        );
    }
    gltf["bufferViews"][0]["extensions"][extension]["filter"] = json!("EXPONENTIAL");
    gltf
}

#[test]
fn meshopt_views_are_unpacked() {
    for (extension, mode) in [("EXT_meshopt_compression", "TRIANGLES"), ("KHR_meshopt_compression", "INDICES")] {
        let sandbox = Sandbox::default();
        sandbox.write("in.gltf", packed_square(extension, mode).to_string());
        assert_eq!(convert(&sandbox, "in.gltf", "out.obj"), "");
        assert_eq!(Vec::from_iter(triangles(&sandbox.read("out.obj")).into_iter().map(facing)), [vec3(0., 0., 3.); 2]);
    }
}

#[test]
fn a_corrupt_or_vast_meshopt_view_is_an_error() {
    const EXTENSION: &str = "EXT_meshopt_compression";
    for (view, key, value, cause) in [
        (0, "byteLength", json!(20), "bufferViews[0].extensions.EXT_meshopt_compression is corrupt"),
        (0, "byteStride", json!(6), "cannot have 4 elements of 6 bytes"),
        (0, "byteStride", json!(260), "cannot have 4 elements of 260 bytes"),
        (0, "filter", json!("QUATERNION"), "cannot be \"QUATERNION\" for elements of 12 bytes"),
        (0, "count", json!(10_000_000), "cannot hold 10000000 elements"),
        (0, "count", json!(3_000_000_000_u32), "it is too large"),
        (1, "count", json!(7), "cannot have 7 elements of 2 bytes"),
    ] {
        let mut gltf = packed_square(EXTENSION, "TRIANGLES");
        gltf["bufferViews"][view]["extensions"][EXTENSION][key] = value;
        refused("bad.gltf", gltf.to_string(), cause);
    }
}

/// A triangle as a Draco 2.2 stream, with sequential connectivity and positions that are stored as they are.
fn draco_triangle(faces: &[u8]) -> Value {
    let (header, points_and_indices, attribute) =
        (b"DRACO\x02\x02\x01\0\0\0", [3, 1, 0, 1, 2], [1, 1, 0, 9, 3, 0, 7, 0]);
    let positions = [0_f32, 0., 0., 2., 0., 0., 0., 3., 0.].map(f32::to_le_bytes);
    let mut gltf = json!({
        "asset": { "version": "2.0" },
        "extensionsRequired": ["KHR_draco_mesh_compression"],
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{
            "attributes": { "POSITION": 0 },
            "extensions": { "KHR_draco_mesh_compression": { "bufferView": 0, "attributes": { "POSITION": 7 } } },
        }] }],
        "accessors": [{ "componentType": 5126, "count": 3, "type": "VEC3" }],
    });
    let view = view_of(&mut gltf, &[header, faces, &points_and_indices, &attribute, positions.as_flattened()].concat());
    push(&mut gltf, "bufferViews", view);
    gltf
}

#[test]
fn a_draco_primitive_is_decoded_unless_it_is_corrupt() {
    let (sandbox, mut gltf) = (Sandbox::default(), draco_triangle(&[1]));
    sandbox.write("in.gltf", gltf.to_string());
    assert_eq!(convert(&sandbox, "in.gltf", "out.obj"), "");
    assert_eq!(triangles(&sandbox.read("out.obj")), [[vec3(0., 0., 0.), vec3(2., 0., 0.), vec3(0., 3., 0.)]]);
    gltf["bufferViews"][0]["byteLength"] = json!(40);
    let corrupt = "meshes[0].primitives[0].extensions.KHR_draco_mesh_compression is corrupt";
    refused("cut.gltf", gltf.to_string(), corrupt);
    refused("vast.gltf", draco_triangle(&[0xff, 0xff, 0xff, 0x7f]).to_string(), corrupt);
}
