//! Unpacks a buffer view that meshoptimizer has compressed.
//!
//! The library's C++ aborts on a stride or count that the format forbids, so each is checked before the call.

use super::json::Json;
use mortise_sdk::bytemuck::{cast_slice, cast_slice_mut};
use mortise_sdk::prelude::*;

/// The meshopt extension of a buffer or a buffer view, under either of its names.
pub fn extension<'a>(owner: &Json<'a>) -> Option<Json<'a>> {
    ["KHR_meshopt_compression", "EXT_meshopt_compression"].iter().find_map(|name| owner.extension(name).present())
}

pub fn unpack(extension: &Json, packed: &[u8]) -> Result<Vec<u8>> {
    /// The format cannot pack more bytes than this into one.
    const BEST_RATIO: usize = 1024;
    let (count, stride) = (extension.get("count").whole()?, extension.get("byteStride").whole()?);
    if count * stride > packed.len() * BEST_RATIO {
        return Err(extension.error(format_args!("is corrupt: {} bytes cannot hold {count} elements", packed.len())));
    }
    let corrupt = |_| extension.error("is corrupt: its data cannot be decoded");
    let mode = extension.get("mode").text().unwrap_or_default();
    let indices = match (mode, stride) {
        ("ATTRIBUTES", 4..=256) if stride % 4 == 0 => {
            let mut words = VERTEX_DECODERS[stride / 4 - 1](packed, count).map_err(corrupt)?;
            unfilter(&extension.get("filter"), stride, &mut words)?;
            return Ok(cast_slice(&words).to_vec());
        }
        ("TRIANGLES", 2 | 4) if count % 3 == 0 => meshopt::decode_index_buffer::<u32>(packed, count),
        ("INDICES", 2 | 4) => meshopt::decode_index_sequence::<u32>(packed, count),
        _ => {
            return Err(
                extension.error(format_args!("cannot have {count} elements of {stride} bytes in mode {mode:?}"))
            );
        }
    };
    Ok(indices.map_err(corrupt)?.into_iter().flat_map(|index| index.to_le_bytes().into_iter().take(stride)).collect())
}

fn unfilter(filter: &Json, stride: usize, words: &mut [u32]) -> Result<()> {
    match (filter.text().unwrap_or("NONE"), stride) {
        ("NONE", _) => {}
        ("OCTAHEDRAL", 4) => meshopt::decode_filter_oct::<i8>(cast_slice_mut(words)),
        ("OCTAHEDRAL", 8) => meshopt::decode_filter_oct::<i16>(cast_slice_mut(words)),
        ("QUATERNION", 8) => meshopt::decode_filter_quat(cast_slice_mut(words)),
        ("EXPONENTIAL", _) => meshopt::decode_filter_exp::<1>(cast_slice_mut(words)),
        ("COLOR", 4) => meshopt::decode_filter_color::<u8>(cast_slice_mut(words)),
        ("COLOR", 8) => meshopt::decode_filter_color::<u16>(cast_slice_mut(words)),
        (name, _) => return Err(filter.error(format_args!("cannot be {name:?} for elements of {stride} bytes"))),
    }
    Ok(())
}

/// A vertex of `N` words. The library's safe function takes the stride from a type.
#[derive(Clone)]
struct Vertex<const N: usize>([u32; N]);

impl<const N: usize> Default for Vertex<N> {
    fn default() -> Self {
        Self([0; N])
    }
}

fn vertices<const N: usize>(packed: &[u8], count: usize) -> meshopt::Result<Vec<u32>> {
    Ok(meshopt::decode_vertex_buffer::<Vertex<N>>(packed, count)?.into_iter().flat_map(|vertex| vertex.0).collect())
}

type VertexDecoder = fn(&[u8], usize) -> meshopt::Result<Vec<u32>>;

macro_rules! decoders {
    ($($words:literal)*) => { [$(vertices::<$words>),*] };
}

const VERTEX_DECODERS: [VertexDecoder; 64] = decoders!(
    1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32
    33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64
);
