//! Refuses a model that is too large before any memory is spent on it. A small file can describe a vast one, since
//! many meshes may share their data and a picture may be compressed a thousandfold.

use super::buffers::{Buffers, Source};
use super::json::Json;
use super::{meshopt, primitives};
use mortise_sdk::prelude::*;
use std::collections::BTreeSet;

const MAX_VERTICES: u64 = 100_000_000;
const MAX_TRIANGLES: u64 = 100_000_000;
/// Each vertex counts once for each morph target of its mesh.
const MAX_MORPHED_VERTICES: u64 = 100_000_000;
const MAX_KEYS: u64 = 100_000_000;
const MAX_JOINTS: u64 = 1_000_000;
pub const MAX_UNPACKED_BYTES: u64 = 1 << 31;
/// Of all the pictures inside the file. It is that of 128 pictures of 4096 by 4096.
const MAX_PIXELS: u64 = 1 << 31;

fn check(count: u64, limit: u64, what: &str) -> Result<()> {
    if count > limit {
        bail!("it is too large: it has {count} {what}, and a model can have {limit} at most")
    } else {
        Ok(())
    }
}

/// What cannot be counted counts as nothing here. Reading it gives the error.
fn count_of(index: &Json) -> u64 {
    index.follow("accessors").and_then(|accessor| accessor.get("count").whole()).unwrap_or(0) as u64
}

/// The count of a primitive's longest attribute. In a sound file, they are all equal.
pub fn vertices_of(primitive: &Json) -> u64 {
    let attributes = primitive.get("attributes");
    attributes.keys().map(|name| count_of(&attributes.get(name))).max().unwrap_or(0)
}

pub fn triangles_of(primitive: &Json) -> Result<u64> {
    let corners = primitive.get("indices").present().map_or_else(|| vertices_of(primitive), |index| count_of(&index));
    // In a strip or a fan, each corner makes a triangle.
    Ok(if primitive.get("mode").whole_or(4)? > 4 { corners } else { corners / 3 })
}

pub fn check_meshes(root: &Json) -> Result<()> {
    let (mut vertices, mut triangles, mut morphed) = (0, 0, 0_u64);
    for mesh in root.get("meshes").items()? {
        let (mut shared, mut stored, mut targets) = (BTreeSet::new(), 0, 0);
        for primitive in mesh.get("primitives").items()? {
            let own_targets = primitive.get("targets").items()?;
            let offsets = own_targets.iter().flat_map(|target| ["POSITION", "NORMAL"].map(|name| target.get(name)));
            let longest = offsets.map(|index| count_of(&index)).fold(vertices_of(&primitive), u64::max);
            let own_vertices = if shared.insert(primitives::vertex_key(&primitive)) { longest } else { 0 };
            let own_triangles = triangles_of(&primitive)?;
            (vertices, triangles) = (vertices + own_vertices, triangles + own_triangles);
            // Without normals, each triangle gets vertices of its own.
            let is_flat = !primitive.get("attributes").get("NORMAL").is_present();
            stored += if is_flat { longest.max(own_triangles * 3) } else { own_vertices };
            targets = targets.max(own_targets.len() as u64);
        }
        morphed = morphed.saturating_add(stored.saturating_mul(targets));
    }
    check(vertices, MAX_VERTICES, "vertices")?;
    check(triangles, MAX_TRIANGLES, "triangles")?;
    check(morphed, MAX_MORPHED_VERTICES, "vertices in its morph targets")
}

pub fn check_animation(root: &Json) -> Result<()> {
    let mut keys = 0;
    for animation in root.get("animations").items()? {
        for channel in animation.get("channels").items()? {
            let sampler = channel.get("sampler").pick(&animation.get("samplers"));
            keys += sampler.map_or(0, |sampler| count_of(&sampler.get("input")).max(count_of(&sampler.get("output"))));
        }
    }
    let joints = root.get("skins").items()?.iter().map(|skin| count_of(&skin.get("inverseBindMatrices"))).sum();
    check(keys, MAX_KEYS, "keys in its clips").and(check(joints, MAX_JOINTS, "joints"))
}

pub fn check_compressed_views(root: &Json) -> Result<()> {
    let mut bytes = 0_u64;
    for packed in root.get("bufferViews").items()?.iter().filter_map(meshopt::extension) {
        bytes = bytes.saturating_add(packed.get("count").whole()? as u64 * packed.get("byteStride").whole()? as u64);
    }
    check(bytes, MAX_UNPACKED_BYTES, "bytes of compressed data once that is unpacked")
}

pub fn check_pictures(root: &Json, buffers: &Buffers, import: &mut Import) -> Result<()> {
    let pixels_in = |bytes: &[u8]| {
        let size = mortise_sdk_pictures::size(bytes)?;
        // One that is too large by itself is left out, with a warning.
        mortise_sdk::spatial::Image::check_size(size.0, size.1).ok().map(|()| u64::from(size.0) * u64::from(size.1))
    };
    let pixels_of = |image: &Json| match image.get("bufferView").present() {
        Some(view) => pixels_in(buffers.view(&view.follow("bufferViews").ok()?).ok()?),
        None => match Source::of(&image.get("uri"), import).ok()? {
            Source::Data(bytes) => pixels_in(&bytes),
            Source::File(_) => None,
        },
    };
    check(root.get("images").items()?.iter().filter_map(pixels_of).sum(), MAX_PIXELS, "pixels in its pictures")
}
