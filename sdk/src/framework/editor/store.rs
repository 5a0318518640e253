//! The host's store of encoded values by key. [`Assets`](crate::Assets) is built on it.

use super::Editor;
use crate::framework::extensions::{Callable, host_functions};
use crate::framework::runtime::host::{check, host, receive, send};
use mortise_plugin_api::Sink;
use mortise_value::{Data, Packed, Result, Value, decode};
use std::marker::PhantomData;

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
        check(host().assets.put()(key.into(), kind.into(), send(value)[..].into()))
    }

    /// Stores a value beside the one of another kind that the key already has.
    pub fn put_beside(self, key: &str, kind: &str, value: &impl Data) -> Result<()> {
        host_functions::ADD_ASSET_KIND.call((key.into(), kind.into(), Packed(send(value))))
    }

    /// Returns a copy of a value. Fails if the key has none of this kind.
    pub fn get<T: Data>(self, key: &str, kind: &str) -> Result<T> {
        // It may be large, so it is decoded where it lies.
        let mut value = Ok(Value::None);
        check(host().assets.get()(key.into(), kind.into(), Sink::new(&mut |blob: &[u8]| value = decode(blob))))?;
        T::from_value(value?)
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
