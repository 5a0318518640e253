//! Assets, such as meshes, images and materials, and the importers and exporters for their files.
//!
//! The host keeps an *asset store*: immutable values that are looked up by [`AssetRef`]. A plugin may put its own
//! assets there. The assets in a project's files are loaded into the store on first use, by whichever plugin provides
//! the [`services`].

/// Defines what the declarations of importers and exporters share.
macro_rules! format_options {
    () => {
        #[doc(hidden)]
        pub fn new(function: &str, _doc: &str) -> Self {
            let info = FormatInfo { title: $crate::title_case(function), ..FormatInfo::default() };
            Self($crate::component::qualified(function), info)
        }

        $crate::declare::options! {
            /// The format's name.
            named(title: &str) => |this| this.1.title = title.into();
            /// The format's file extensions, without the dot.
            extensions(endings: &[&str]) => |this| this.1.extensions = endings.iter().map(|end| end.to_lowercase()).collect();
        }
    };
}

mod contents;
mod exporting;
mod importing;
pub mod services;
mod terminal;
mod types;

pub use contents::{Contents, ExportedEntity};
pub use exporting::{Export, Exporter};
pub use importing::{FormatInfo, Import, Imported, ImportedAsset, ImportedEntity, Importer};
pub use types::AssetType;

use crate::runtime::host::{check, host, receive, send};
use crate::{AssetRef, Data, Editor, Result, Type, Value};
use std::marker::PhantomData;

/// A type that the asset store can hold.
pub trait Asset: Data {
    /// The name of this kind of asset, as written in `#[field(asset = "...")]`.
    const KIND: &'static str;
}

/// The kind of the marker that the store holds for a file that is missing or cannot be read.
pub const MISSING: &str = "missing";

/// The drag-and-drop kind whose value is an [`AssetRef`].
pub const DRAG: &str = "asset";

/// The editor's asset store. What you put there survives a hot reload, but is not saved.
#[derive(Clone, Copy)]
pub struct Assets(pub(crate) PhantomData<Editor>);

impl Assets {
    /// Stores an asset. It replaces any asset that was stored under the same reference.
    pub fn put<T: Asset>(self, reference: &AssetRef, asset: &T) -> Result<()> {
        self.put_value(reference, T::KIND, asset)
    }

    /// Like [`Assets::put`], for a kind that is known only at run time.
    pub fn put_value(self, reference: &AssetRef, kind: &str, asset: &impl Data) -> Result<()> {
        check(host().assets.put()(reference.key().into(), kind.into(), send(asset)[..].into()))
    }

    /// Stores an asset under a reference that already has an asset of another kind, and keeps both. This lets a mesh
    /// and a material in one file have the same name.
    pub fn put_beside(self, reference: &AssetRef, kind: &str, asset: &impl Data) -> Result<()> {
        Editor::new().run("assets.add_kind", (reference.key().to_owned(), kind.to_owned(), crate::Packed(send(asset))))
    }

    /// Changes a material or another asset that is a RON file, and writes that file. The write is part of the open undo
    /// step.
    pub fn update<T: Asset>(self, reference: &AssetRef, change: impl FnOnce(&mut T)) -> Result<()> {
        let mut asset = T::from_value(self.read_fields(reference)?.1)?;
        change(&mut asset);
        self.set_fields(reference, &asset.to_value())
    }

    /// Reads an asset that is a RON file, and returns its type and the fields that the file has now.
    pub fn read_fields(self, reference: &AssetRef) -> Result<(Type, Value)> {
        Editor::new().call(services::READ_FIELDS, (reference.clone(),))
    }

    /// Like [`Assets::update`], but changes the fields that a struct value names.
    pub fn set_fields(self, reference: &AssetRef, fields: &Value) -> Result<()> {
        Editor::new().call(services::SET_FIELDS, (reference.clone(), fields.clone()))
    }

    /// Returns a copy of an asset. Fails if the store does not have it, or if it is of another kind. When the editor
    /// has a window, files load in the background, so this fails until the asset's file has loaded.
    pub fn get<T: Asset>(self, reference: &AssetRef) -> Result<T> {
        self.get_value(reference, T::KIND)
    }

    /// Like [`Assets::get`], for a kind that is known only at run time.
    pub fn get_value<T: Data>(self, reference: &AssetRef, kind: &str) -> Result<T> {
        self.generation(reference);
        // It may be large, so it is decoded where it lies.
        let mut value = Ok(Value::None);
        let mut read = |blob: &[u8]| value = mortise_value::decode(blob);
        check(host().assets.get()(reference.key().into(), kind.into(), mortise_plugin_api::Sink::new(&mut read)))?;
        T::from_value(value?)
    }

    /// Like [`Assets::get`], but first waits for the asset's file to load.
    pub fn get_now<T: Asset>(self, reference: &AssetRef) -> Result<T> {
        services::optional::<()>(services::REQUEST, (reference.clone(), true));
        self.get(reference)
    }

    /// Removes an asset from the store.
    pub fn remove(self, reference: &AssetRef) -> Result<()> {
        check(host().assets.remove()(reference.key().into()))
    }

    /// Returns a number that grows each time the asset is replaced, or zero if the store does not have the asset. In
    /// that case the call also starts loading the asset's file.
    pub fn generation(self, reference: &AssetRef) -> u64 {
        let stored = || host().assets.generation()(reference.key().into());
        if reference.is_empty() {
            return 0;
        }
        if stored() == 0 {
            services::optional::<()>(services::REQUEST, (reference.clone(), false));
        }
        stored()
    }

    /// Returns whether the asset is neither in the store nor being loaded. The user has then been warned, and you
    /// should show a placeholder.
    pub fn is_missing(self, reference: &AssetRef) -> bool {
        let unserved = || self.generation(reference) == 0 && !Editor::new().provides(services::REQUEST);
        !reference.is_empty() && (self.get_value::<Value>(reference, MISSING).is_ok() || unserved())
    }

    /// Returns a number that grows with every change to the store.
    pub fn store_generation(self) -> u64 {
        host().assets.generation()("".into())
    }

    /// Returns the reference brought up to date: with its file's stable id, and with the path that the file has after
    /// any move.
    pub fn current(self, reference: &AssetRef) -> AssetRef {
        services::optional(services::CURRENT, (reference.clone(),)).unwrap_or_else(|| reference.clone())
    }

    /// Lists the assets of a kind, or of every kind if `kind` is empty. Those that plugins have stored come first, and
    /// then the project's.
    pub fn list(self, kind: &str) -> Vec<AssetRef> {
        let mut listed: Vec<AssetRef> = receive(|out| host().assets.keys()(kind.into(), out)).unwrap_or_default();
        listed.retain(|asset| !is_file(asset));
        listed.extend(services::optional::<Vec<AssetRef>>(services::LIST, (kind.to_owned(),)).unwrap_or_default());
        listed
    }
}

/// Returns whether a reference is to a file or a part of a file. It returns false for a plugin's own asset, whose name
/// has the form `prefix:name`.
pub fn is_file(reference: &AssetRef) -> bool {
    let prefix = reference.path.split_once(':').map(|(prefix, _)| prefix);
    !reference.is_empty() && !prefix.is_some_and(|prefix| prefix.len() > 1 && !prefix.contains(['/', '.', '#']))
}
