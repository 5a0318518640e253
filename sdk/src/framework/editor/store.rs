//! The host's store of encoded values by key. [`Assets`](crate::Assets) is built on it.

use super::Editor;
use crate::framework::runtime::host::{check, host, receive};
use mortise_plugin_api::assets::Blob;
use mortise_value::{Data, Result, Value, decode_pieces, encode_in_pieces};
use std::marker::PhantomData;
use std::mem::MaybeUninit;

/// A value that goes into and out of the [`Store`] without being copied. Any thread can read it, so a large picture or mesh
/// need not hold up the window.
pub struct SharedValue(Blob);

impl SharedValue {
    /// Takes a value over.
    pub fn new(value: Value) -> Self {
        Self(Blob::new(encode_in_pieces(value)))
    }

    /// Returns whether it is so large that reading it would make a frame late.
    pub fn is_large(&self) -> bool {
        self.0.pieces().iter().map(|piece| piece.len()).sum::<usize>() > 2 << 20
    }

    /// Returns a copy of the value.
    pub fn read<T: Data>(&self) -> Result<T> {
        T::from_value(decode_pieces(&self.0.pieces())?)
    }
}

/// The host's asset store, without any loading of files. It holds immutable values by key, each of a *kind* such as
/// `mesh`. Most plugins use [`Editor::assets`] instead.
#[derive(Clone, Copy)]
pub struct Store(PhantomData<Editor>);

impl Editor {
    /// Returns the host's store.
    pub fn store(&self) -> Store {
        Store(PhantomData)
    }
}

impl Store {
    /// Stores a value, in place of all that the key had.
    pub fn put(self, key: &str, kind: &str, value: &impl Data) -> Result<()> {
        self.put_shared(key, kind, SharedValue::new(value.to_value()))
    }

    /// Like [`Store::put`], but does not copy the value.
    pub fn put_shared(self, key: &str, kind: &str, value: SharedValue) -> Result<()> {
        check(host().assets.adopt()(key.into(), kind.into(), value.0, false))
    }

    /// Like [`Store::put_shared`], but the key keeps its values of other kinds.
    pub fn add_shared(self, key: &str, kind: &str, value: SharedValue) -> Result<()> {
        check(host().assets.adopt()(key.into(), kind.into(), value.0, true))
    }

    /// Returns a copy of a value. Fails if the key has none of this kind.
    pub fn get<T: Data>(self, key: &str, kind: &str) -> Result<T> {
        self.share(key, kind)?.read()
    }

    /// Like [`Store::get`], but copies nothing yet.
    pub fn share(self, key: &str, kind: &str) -> Result<SharedValue> {
        let mut blob = MaybeUninit::uninit();
        // SAFETY: there is room for one blob, and the host has written one if it succeeds.
        unsafe {
            check(host().assets.share()(key.into(), kind.into(), blob.as_mut_ptr()))?;
            Ok(SharedValue(blob.assume_init()))
        }
    }

    /// Removes all that a key has.
    pub fn remove(self, key: &str) -> Result<()> {
        check(host().assets.remove()(key.into()))
    }

    /// Returns a number that grows each time a key's value is replaced, or zero if the key has none. For the empty key,
    /// the number grows with every change to the store.
    pub fn generation(self, key: &str) -> u64 {
        host().assets.generation()(key.into())
    }

    /// Lists the keys that have a value of this kind.
    pub fn keys(self, kind: &str) -> Vec<String> {
        receive(|out| host().assets.keys()(kind.into(), out)).unwrap_or_default()
    }
}
