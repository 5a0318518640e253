//! Assets: meshes, images, materials and the like, and the files that they come from.
//!
//! The host keeps a store of immutable values by reference. A plugin may put its own there. Those
//! of a project's files are put there on first use, by whichever plugin provides [`services`].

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
            /// The endings of its files, without the dot.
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

/// Something that the store can hold.
pub trait Asset: Data {
    /// Its kind, which `#[field(asset = "...")]` names.
    const KIND: &'static str;
}

/// The kind of what stands in the store for a file that is missing or cannot be read.
pub const MISSING: &str = "missing";

/// The kind of drag that carries an [`AssetRef`].
pub const DRAG: &str = "asset";

/// The editor's asset store. What is put there outlives a reload, and is not saved.
#[derive(Clone, Copy)]
pub struct Assets(pub(crate) PhantomData<Editor>);

impl Assets {
    /// Stores an asset, in place of any that the reference named before.
    pub fn put<T: Asset>(self, reference: &AssetRef, asset: &T) -> Result<()> {
        self.put_value(reference, T::KIND, asset)
    }

    /// [`Assets::put`] for a kind that is known only at run time.
    pub fn put_value(self, reference: &AssetRef, kind: &str, asset: &impl Data) -> Result<()> {
        check(host().assets.put()(reference.key().into(), kind.into(), send(asset)[..].into()))
    }

    /// Stores an asset beside the one that the reference names, which is of another kind. A mesh and a material of
    /// one file can then have the same name.
    pub fn put_beside(self, reference: &AssetRef, kind: &str, asset: &impl Data) -> Result<()> {
        Editor::new().run("assets.add_kind", (reference.key().to_owned(), kind.to_owned(), crate::Packed(send(asset))))
    }

    /// Changes a material or another asset that is a RON file, and writes that file. This is part of the open undo step.
    pub fn update<T: Asset>(self, reference: &AssetRef, change: impl FnOnce(&mut T)) -> Result<()> {
        let mut asset = T::from_value(self.read_fields(reference)?.1)?;
        change(&mut asset);
        self.set_fields(reference, &asset.to_value())
    }

    /// The type and the fields of an asset that is a RON file, as that file has them now.
    pub fn read_fields(self, reference: &AssetRef) -> Result<(Type, Value)> {
        Editor::new().call(services::READ_FIELDS, (reference.clone(),))
    }

    /// [`Assets::update`] for the fields that a struct value names.
    pub fn set_fields(self, reference: &AssetRef, fields: &Value) -> Result<()> {
        Editor::new().call(services::SET_FIELDS, (reference.clone(), fields.clone()))
    }

    /// A copy of an asset. In a window, a file's asset is not there until it has loaded.
    pub fn get<T: Asset>(self, reference: &AssetRef) -> Result<T> {
        self.get_value(reference, T::KIND)
    }

    /// [`Assets::get`] for a kind that is known only at run time.
    pub fn get_value<T: Data>(self, reference: &AssetRef, kind: &str) -> Result<T> {
        self.generation(reference);
        // It may be large, so it is decoded where it lies.
        let mut value = Ok(Value::None);
        let mut read = |blob: &[u8]| value = mortise_value::decode(blob);
        check(host().assets.get()(reference.key().into(), kind.into(), mortise_plugin_api::Sink::new(&mut read)))?;
        T::from_value(value?)
    }

    /// [`Assets::get`], which first waits for the asset's file to load.
    pub fn get_now<T: Asset>(self, reference: &AssetRef) -> Result<T> {
        services::optional::<()>(services::REQUEST, (reference.clone(), true));
        self.get(reference)
    }

    /// Forgets an asset.
    pub fn remove(self, reference: &AssetRef) -> Result<()> {
        check(host().assets.remove()(reference.key().into()))
    }

    /// A number that grows each time the asset is replaced. It is zero while there is none, and
    /// asking is what starts its file loading.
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

    /// Whether the reference names something that is not there and is not on its way. It has then
    /// been warned of, and a placeholder should be shown.
    pub fn is_missing(self, reference: &AssetRef) -> bool {
        let unserved = || self.generation(reference) == 0 && !Editor::new().provides(services::REQUEST);
        !reference.is_empty() && (self.get_value::<Value>(reference, MISSING).is_ok() || unserved())
    }

    /// A number that grows with every change to the store.
    pub fn store_generation(self) -> u64 {
        host().assets.generation()("".into())
    }

    /// The reference as it should be written now: with its file's stable id, and the path that the
    /// file has after any move.
    pub fn current(self, reference: &AssetRef) -> AssetRef {
        services::optional(services::CURRENT, (reference.clone(),)).unwrap_or_else(|| reference.clone())
    }

    /// The assets of a kind, or of any if it is empty: plugins' own and then the project's.
    pub fn list(self, kind: &str) -> Vec<AssetRef> {
        let mut listed: Vec<AssetRef> = receive(|out| host().assets.keys()(kind.into(), out)).unwrap_or_default();
        listed.retain(|asset| !is_file(asset));
        listed.extend(services::optional::<Vec<AssetRef>>(services::LIST, (kind.to_owned(),)).unwrap_or_default());
        listed
    }
}

/// Whether a reference is to a file or a part of one, and not to a plugin's own `prefix:name`.
pub fn is_file(reference: &AssetRef) -> bool {
    let prefix = reference.path.split_once(':').map(|(prefix, _)| prefix);
    !reference.is_empty() && !prefix.is_some_and(|prefix| prefix.len() > 1 && !prefix.contains(['/', '.', '#']))
}
