//! The asset store: blobs by key. Plugins fill it and read it, and the host neither reads nor saves them.

use mortise_plugin_api::assets::Blob;
use mortise_value::{Result, bail};
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Default)]
struct Stored {
    /// Each blob with its kind. There are several only where parts of one file share a name.
    blobs: Vec<(String, Arc<Blob>)>,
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

    /// With `beside`, the key keeps its blobs of other kinds.
    pub(crate) fn put(&self, key: &str, kind: &str, blob: Blob, beside: bool) -> Result<()> {
        if key.is_empty() {
            bail!("an asset needs an id or a path");
        }
        let mut stored = self.stored.borrow_mut();
        let stored = stored.entry(key.into()).or_default();
        if !matches!(&stored.blobs[..], [only] if only.0 == kind && only.1.pieces() == blob.pieces()) {
            stored.blobs.retain(|(old, _)| beside && old != kind);
            stored.blobs.push((kind.into(), blob.into()));
            stored.generation = self.next_generation();
        }
        Ok(())
    }

    pub(crate) fn get(&self, key: &str, kind: &str) -> Result<Arc<Blob>> {
        let stored = self.stored.borrow();
        let Some(Stored { blobs, .. }) = stored.get(key) else { bail!("there is no {kind} {key:?}") };
        let Some((_, blob)) = blobs.iter().find(|(own, _)| own == kind) else {
            bail!("the asset {key:?} is of the kind {}, not {kind}", blobs[0].0)
        };
        Ok(blob.clone())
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
