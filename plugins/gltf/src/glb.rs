//! GLB: a header, a chunk of JSON and a chunk of binary data.

use mortise_sdk::prelude::*;

const MAGIC: &[u8; 4] = b"glTF";
const JSON: &[u8; 4] = b"JSON";
const BINARY: &[u8; 4] = b"BIN\0";

/// A file's JSON and binary chunk. A file that is not a GLB is all JSON.
pub fn split(file: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    if !file.starts_with(MAGIC) {
        return Ok((file, None));
    }
    let cut_off = || failure!("it is cut off or corrupt: its GLB chunks need more than its {} bytes", file.len());
    let word = |at: usize| {
        let bytes = file.get(at..).and_then(<[u8]>::first_chunk).ok_or_else(cut_off)?;
        Ok::<_, Error>(u32::from_le_bytes(*bytes) as usize)
    };
    if word(4)? != 2 {
        bail!("it is GLB version {}, and only version 2 is supported", word(4)?);
    }
    let (mut chunks, mut at) = (Vec::new(), 12);
    while at + 8 <= word(8)? {
        let chunk = file.get(at + 4..at + 8 + word(at)?).ok_or_else(cut_off)?;
        chunks.push(chunk.split_at(4));
        at += 4 + chunk.len();
    }
    let chunk = |wanted: &[u8]| chunks.iter().find(|(kind, _)| *kind == wanted).map(|(_, data)| *data);
    Ok((chunk(JSON).ok_or_else(|| failure!("it is corrupt: it has no JSON chunk"))?, chunk(BINARY)))
}

/// The GLB of these chunks.
pub fn join(json: Vec<u8>, binary: Vec<u8>) -> Result<Vec<u8>> {
    let length = |bytes: usize| u32::try_from(bytes).map_err(|_| failure!("a GLB holds at most 4 GB: export as .gltf"));
    let mut file = [*MAGIC, 2_u32.to_le_bytes(), [0; 4]].concat();
    for (kind, mut data, padding) in [(JSON, json, b' '), (BINARY, binary, 0)] {
        if !data.is_empty() {
            data.resize(data.len().next_multiple_of(4), padding);
            file.extend(length(data.len())?.to_le_bytes());
            file.extend(kind);
            file.append(&mut data);
        }
    }
    let whole = length(file.len())?;
    file[8..12].copy_from_slice(&whole.to_le_bytes());
    Ok(file)
}
