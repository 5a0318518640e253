//! The asset store: blobs by key, which the host neither reads nor saves.

use mortise_value::{Result, bail};
use std::collections::BTreeMap;

struct Blob {
    kind: String,
    bytes: Box<[u8]>,
    generation: u64,
}

#[derive(Default)]
pub struct AssetStore {
    blobs: BTreeMap<String, Blob>,
    generation: u64,
}

impl AssetStore {
    pub fn put(&mut self, key: &str, kind: &str, bytes: &[u8]) -> Result<()> {
        if key.is_empty() {
            bail!("an asset needs an id or a path");
        }
        if self.get(key, kind).ok() != Some(bytes) {
            self.generation += 1;
            self.blobs.insert(key.into(), Blob { kind: kind.into(), bytes: bytes.into(), generation: self.generation });
        }
        Ok(())
    }

    pub fn get(&self, key: &str, kind: &str) -> Result<&[u8]> {
        match self.blobs.get(key) {
            Some(blob) if blob.kind == kind => Ok(&blob.bytes),
            Some(blob) => bail!("the asset {key:?} is of the kind {}, not {kind}", blob.kind),
            None => bail!("there is no {kind} {key:?}"),
        }
    }

    pub fn remove(&mut self, key: &str) {
        self.generation += u64::from(self.blobs.remove(key).is_some());
    }

    /// A blob's generation, or for the empty key the store's.
    pub fn generation(&self, key: &str) -> u64 {
        if key.is_empty() { self.generation } else { self.blobs.get(key).map_or(0, |blob| blob.generation) }
    }

    pub fn keys(&self, kind: &str) -> Vec<String> {
        self.blobs.iter().filter(|(_, blob)| blob.kind == kind).map(|(key, _)| key.clone()).collect()
    }
}
