//! The asset store: blobs by key. Plugins fill it and read it, and the host neither reads nor saves them.

use mortise_value::{Result, bail};
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

struct Stored {
    /// Each blob with its kind. There are several only where parts of one file share a name.
    blobs: Vec<(String, Box<[u8]>)>,
    generation: u64,
}

#[derive(Default)]
pub struct AssetStore {
    stored: RefCell<BTreeMap<String, Stored>>,
    generation: Cell<u64>,
}

impl AssetStore {
    fn next_generation(&self) -> u64 {
        self.generation.set(self.generation.get() + 1);
        self.generation.get()
    }

    pub(crate) fn put(&self, key: &str, kind: &str, bytes: &[u8]) -> Result<()> {
        if key.is_empty() {
            bail!("an asset needs an id or a path");
        }
        let mut stored = self.stored.borrow_mut();
        let is_same = |old: &Stored| matches!(&old.blobs[..], [only] if only.0 == kind && *only.1 == *bytes);
        if !stored.get(key).is_some_and(is_same) {
            let blobs = vec![(kind.into(), bytes.into())];
            stored.insert(key.into(), Stored { blobs, generation: self.next_generation() });
        }
        Ok(())
    }

    /// Adds a blob of another kind beside the one that a key has.
    pub(crate) fn add_kind(&self, key: &str, kind: &str, bytes: &[u8]) {
        if let Some(stored) = self.stored.borrow_mut().get_mut(key) {
            stored.blobs.retain(|(old, _)| old != kind);
            stored.blobs.push((kind.into(), bytes.into()));
            stored.generation = self.next_generation();
        }
    }

    pub(crate) fn read(&self, key: &str, kind: &str, read: impl FnOnce(&[u8])) -> Result<()> {
        let stored = self.stored.borrow();
        let Some(Stored { blobs, .. }) = stored.get(key) else { bail!("there is no {kind} {key:?}") };
        let Some((_, bytes)) = blobs.iter().find(|(own, _)| own == kind) else {
            bail!("the asset {key:?} is of the kind {}, not {kind}", blobs[0].0)
        };
        read(bytes);
        Ok(())
    }

    pub(crate) fn remove(&self, key: &str) {
        if self.stored.borrow_mut().remove(key).is_some() {
            self.next_generation();
        }
    }

    /// A number that grows whenever the blob with this key is replaced. For the empty key, it grows with every change.
    pub fn generation(&self, key: &str) -> u64 {
        let of_blob = || self.stored.borrow().get(key).map_or(0, |stored| stored.generation);
        if key.is_empty() { self.generation.get() } else { of_blob() }
    }

    pub(crate) fn keys(&self, kind: &str) -> Vec<String> {
        let stored = self.stored.borrow();
        let of_kind = stored.iter().filter(|(_, stored)| stored.blobs.iter().any(|(own, _)| own == kind));
        of_kind.map(|(key, _)| key.clone()).collect()
    }
}
