//! The asset store: blobs by key, which the host neither reads nor saves.

use mortise_value::{Result, bail};
use std::collections::BTreeMap;

struct Stored {
    /// Each blob with its kind. There are several only where parts of one file share a name.
    blobs: Vec<(String, Box<[u8]>)>,
    generation: u64,
}

#[derive(Default)]
pub struct AssetStore {
    stored: BTreeMap<String, Stored>,
    generation: u64,
}

impl AssetStore {
    pub fn put(&mut self, key: &str, kind: &str, bytes: &[u8]) -> Result<()> {
        if key.is_empty() {
            bail!("an asset needs an id or a path");
        }
        let is_there = self
            .stored
            .get(key)
            .is_some_and(|old| matches!(&old.blobs[..], [only] if only.0 == kind && *only.1 == *bytes));
        if !is_there {
            self.generation += 1;
            self.stored
                .insert(key.into(), Stored { blobs: vec![(kind.into(), bytes.into())], generation: self.generation });
        }
        Ok(())
    }

    /// Adds a blob of another kind beside the one that a key has.
    pub fn add_kind(&mut self, key: &str, kind: &str, bytes: &[u8]) {
        if let Some(stored) = self.stored.get_mut(key) {
            self.generation += 1;
            stored.blobs.retain(|(old, _)| old != kind);
            stored.blobs.push((kind.into(), bytes.into()));
            stored.generation = self.generation;
        }
    }

    pub fn get(&self, key: &str, kind: &str) -> Result<&[u8]> {
        let Some(Stored { blobs, .. }) = self.stored.get(key) else { bail!("there is no {kind} {key:?}") };
        match blobs.iter().find(|(own, _)| own == kind) {
            Some((_, bytes)) => Ok(bytes),
            None => bail!("the asset {key:?} is of the kind {}, not {kind}", blobs[0].0),
        }
    }

    pub fn remove(&mut self, key: &str) {
        self.generation += u64::from(self.stored.remove(key).is_some());
    }

    /// A blob's generation, or for the empty key the store's.
    pub fn generation(&self, key: &str) -> u64 {
        if key.is_empty() { self.generation } else { self.stored.get(key).map_or(0, |stored| stored.generation) }
    }

    pub fn keys(&self, kind: &str) -> Vec<String> {
        let of_kind = self.stored.iter().filter(|(_, stored)| stored.blobs.iter().any(|(own, _)| own == kind));
        of_kind.map(|(key, _)| key.clone()).collect()
    }
}
