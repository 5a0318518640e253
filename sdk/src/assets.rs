//! The asset store: immutable meshes, images and the like, shared by all plugins.

use crate::runtime::host::{check, host, receive, send};
use crate::{AssetRef, Data, Editor, Result};
use std::marker::PhantomData;

/// Something that the store can hold.
pub trait Asset: Data {
    /// Its kind, which `#[field(asset = "...")]` names.
    const KIND: &'static str;
}

/// The editor's asset store. What is put there outlives a reload, and is not saved.
#[derive(Clone, Copy)]
pub struct Assets(pub(crate) PhantomData<Editor>);

impl Assets {
    /// Stores an asset, in place of any that the reference named before.
    pub fn put<T: Asset>(self, reference: &AssetRef, asset: &T) -> Result<()> {
        check(host().assets.put()(reference.key().into(), T::KIND.into(), send(asset)[..].into()))
    }

    /// A copy of an asset.
    pub fn get<T: Asset>(self, reference: &AssetRef) -> Result<T> {
        receive(|out| host().assets.get()(reference.key().into(), T::KIND.into(), out))
    }

    /// Forgets an asset.
    pub fn remove(self, reference: &AssetRef) -> Result<()> {
        check(host().assets.remove()(reference.key().into()))
    }

    /// A number that grows each time the asset is replaced; zero if there is none.
    pub fn generation(self, reference: &AssetRef) -> u64 {
        if reference.is_empty() { 0 } else { host().assets.generation()(reference.key().into()) }
    }

    /// A number that grows with every change to the store.
    pub fn store_generation(self) -> u64 {
        host().assets.generation()("".into())
    }

    /// The assets of a kind, sorted.
    pub fn list(self, kind: &str) -> Vec<AssetRef> {
        receive(|out| host().assets.keys()(kind.into(), out)).unwrap_or_default()
    }
}
