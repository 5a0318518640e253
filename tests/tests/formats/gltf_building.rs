//! Builds glTF files from numbers, and reads the numbers back from an export.

use mortise_tests::Sandbox;
use serde_json::{Value, json};

pub fn data_uri(bytes: &[u8]) -> String {
    format!("data:application/octet-stream,{}", bytes.iter().map(|byte| format!("%{byte:02x}")).collect::<String>())
}

/// Adds an item to one of a file's lists, and gives its index.
pub fn push(gltf: &mut Value, list: &str, item: Value) -> usize {
    let mut items = gltf[list].as_array().cloned().unwrap_or_default();
    items.push(item);
    gltf[list] = json!(items);
    items.len() - 1
}

/// Adds a buffer, and gives a view of it all.
pub fn view_of(gltf: &mut Value, bytes: &[u8]) -> Value {
    let buffer = push(gltf, "buffers", json!({ "byteLength": bytes.len(), "uri": data_uri(bytes) }));
    json!({ "buffer": buffer, "byteLength": bytes.len() })
}

pub fn accessor(gltf: &mut Value, bytes: &[u8], component: u32, kind: &str, count: usize) -> usize {
    let view = view_of(gltf, bytes);
    let view = push(gltf, "bufferViews", view);
    push(gltf, "accessors", json!({ "bufferView": view, "componentType": component, "type": kind, "count": count }))
}

/// Adds an accessor of floats, whose elements have `width` each.
pub fn floats(gltf: &mut Value, width: usize, numbers: &[f32]) -> usize {
    let bytes = Vec::from_iter(numbers.iter().flat_map(|number| number.to_le_bytes()));
    let kind = ["SCALAR", "VEC2", "VEC3", "VEC4"].get(width - 1).unwrap_or(&"MAT4");
    accessor(gltf, &bytes, 5126, kind, numbers.len() / width)
}

/// The item of one of a file's lists that `index` names.
#[track_caller]
pub fn item<'a>(gltf: &'a Value, list: &str, index: &Value) -> &'a Value {
    &gltf[list][index.as_u64().unwrap() as usize]
}

/// The numbers of an accessor of floats or shorts in `out.gltf`.
#[track_caller]
pub fn read(sandbox: &Sandbox, gltf: &Value, index: &Value) -> Value {
    let accessor = item(gltf, "accessors", index);
    let view = item(gltf, "bufferViews", &accessor["bufferView"]);
    let [start, length] = ["byteOffset", "byteLength"].map(|key| view[key].as_u64().unwrap() as usize);
    let bytes = &std::fs::read(sandbox.path("out.bin")).unwrap()[start..start + length];
    if accessor["componentType"] == 5126 {
        bytes.chunks(4).map(|number| f32::from_le_bytes(number.try_into().unwrap())).collect()
    } else {
        bytes.chunks(2).map(|number| u16::from_le_bytes(number.try_into().unwrap())).collect()
    }
}
