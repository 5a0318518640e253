//! Refuses a model that is too large before any memory is spent on it. A small file can describe a vast one, since
//! many meshes may share their data and a picture may be compressed a thousandfold.

use super::buffers::{Buffers, Source};
use super::json::Json;
use mortise_sdk::prelude::*;
use std::collections::BTreeSet;
use std::io::Cursor;

const MAX_VERTICES: u64 = 100_000_000;
const MAX_TRIANGLES: u64 = 100_000_000;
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

pub fn check_meshes(root: &Json) -> Result<()> {
    let (mut vertices, mut triangles) = (0, 0);
    for mesh in root.get("meshes").items()? {
        let mut shared = BTreeSet::new();
        for primitive in mesh.get("primitives").items()? {
            let (positions, indices) = (primitive.get("attributes").get("POSITION"), primitive.get("indices"));
            if shared.insert(positions.whole().ok()) {
                vertices += count_of(&positions);
            }
            let corners = count_of(if indices.is_present() { &indices } else { &positions });
            // In a strip or a fan, each corner makes a triangle.
            triangles += if primitive.get("mode").whole_or(4)? > 4 { corners } else { corners / 3 };
        }
    }
    check(vertices, MAX_VERTICES, "vertices").and(check(triangles, MAX_TRIANGLES, "triangles"))
}

pub fn check_pictures(root: &Json, buffers: &Buffers, import: &mut Import) -> Result<()> {
    let pixels_in = |bytes: &[u8]| {
        let size = image::ImageReader::new(Cursor::new(bytes)).with_guessed_format().ok()?.into_dimensions().ok()?;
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
