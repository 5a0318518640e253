//! Assets, and the importers and exporters for their files.

/// Defines what the declarations of importers and exporters share.
macro_rules! format_options {
    ($($more:expr)?) => {
        #[doc(hidden)]
        pub fn new(function: &str, _doc: &str) -> Self {
            let info = FormatInfo { title: mortise_sdk::title_case(function), ..FormatInfo::default() };
            Self(mortise_sdk::kinds::qualified(function), info $(, $more)?)
        }

        mortise_sdk::builder_methods! {
            /// The format's name.
            named(title: &str) => |this| this.1.title = title.into();
            /// The format's file extensions, without the dot.
            extensions(endings: &[&str]) => |this| this.1.extensions = endings.iter().map(|end| end.to_lowercase()).collect();
        }
    };
}

pub mod browsing;
mod exporting;
pub mod extras;
mod importing;
mod own_kinds;
mod progress_line;
pub mod services;
mod templates;
mod types;

pub use exporting::{Export, Exporter};
pub use importing::{FormatInfo, Import, Imported, ImportedAsset, ImportedEntity, Importer, MovedFiles};
pub use own_kinds::{AssetCheck, AssetInspector, AssetKindInfo, AssetThumbnail, Landing, OnAssetDrop, OnAssetOpen};
pub use templates::FileTemplate;
pub use types::AssetType;

use mortise_sdk::extensions::Callable;
use mortise_sdk::{AssetRef, Data, Editor, Result, SharedValue, Store, Type, Value};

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
pub struct Assets(Store);

impl Editor {
    /// Returns the asset store.
    pub fn assets(&self) -> Assets {
        Assets(self.store())
    }
}

impl Assets {
    /// Stores an asset. It replaces any asset that was stored under the same reference.
    pub fn put<T: Asset>(self, reference: &AssetRef, asset: &T) -> Result<()> {
        self.put_value(reference, T::KIND, asset)
    }

    /// Like [`Assets::put`], for a kind that is known only at run time.
    pub fn put_value(self, reference: &AssetRef, kind: &str, asset: &impl Data) -> Result<()> {
        self.0.put(reference.key(), kind, asset)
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
        services::READ_FIELDS.call((reference.clone(),))
    }

    /// Like [`Assets::update`], but changes the fields that a struct value names.
    pub fn set_fields(self, reference: &AssetRef, fields: &Value) -> Result<()> {
        services::SET_FIELDS.call((reference.clone(), fields.clone()))
    }

    /// Returns a copy of an asset. Fails if the store does not have it, or if it is of another kind. When the editor
    /// has a window, files load in the background, so this fails until the asset's file has loaded.
    pub fn get<T: Asset>(self, reference: &AssetRef) -> Result<T> {
        self.get_value(reference, T::KIND)
    }

    /// Like [`Assets::get`], for a kind that is known only at run time.
    pub fn get_value<T: Data>(self, reference: &AssetRef, kind: &str) -> Result<T> {
        self.share(reference, kind)?.read()
    }

    /// Like [`Assets::get`], but copies nothing yet. Another thread can then read a large asset.
    pub fn share(self, reference: &AssetRef, kind: &str) -> Result<SharedValue> {
        self.generation(reference);
        self.0.share(reference.key(), kind)
    }

    /// Like [`Assets::get`], but first waits for the asset's file to load.
    pub fn get_now<T: Asset>(self, reference: &AssetRef) -> Result<T> {
        self.get_value_now(reference, T::KIND)
    }

    /// Like [`Assets::get_now`], for a kind that is known only at run time.
    pub fn get_value_now<T: Data>(self, reference: &AssetRef, kind: &str) -> Result<T> {
        services::REQUEST.call_if_provided((reference.clone(), true))?;
        self.get_value(reference, kind)
    }

    /// Returns where an asset's file is on disk. The file `rock.png` in the `assets` folder of the plugin `terrain` is the
    /// asset `@terrain/rock.png`.
    pub fn file(self, reference: &AssetRef) -> Result<std::path::PathBuf> {
        services::LOCATE.call((reference.clone(),)).map(Into::into)
    }

    /// Removes an asset from the store.
    pub fn remove(self, reference: &AssetRef) -> Result<()> {
        self.0.remove(reference.key())
    }

    /// Returns a number that grows each time the asset is replaced, or zero if the store does not have the asset. In
    /// that case the call also starts loading the asset's file.
    pub fn generation(self, reference: &AssetRef) -> u64 {
        let stored = || self.0.generation(reference.key());
        if reference.is_empty() {
            return 0;
        }
        if stored() == 0 {
            services::REQUEST.call_or_log((reference.clone(), false));
        }
        stored()
    }

    /// Returns whether the asset is neither in the store nor being loaded. The user has then been warned, and you
    /// should show a placeholder.
    pub fn is_missing(self, reference: &AssetRef) -> bool {
        let unserved = || self.generation(reference) == 0 && !services::REQUEST.is_provided();
        !reference.is_empty() && (self.get_value::<Value>(reference, MISSING).is_ok() || unserved())
    }

    /// Returns a number that grows with every change to the store.
    pub fn store_generation(self) -> u64 {
        self.0.generation("")
    }

    /// Returns the reference brought up to date: with its file's stable id, and with the path that the file has after
    /// any move.
    pub fn current(self, reference: &AssetRef) -> AssetRef {
        services::CURRENT.call_or_log((reference.clone(),)).unwrap_or_else(|| reference.clone())
    }

    /// Lists the assets of a kind, or of every kind if `kind` is empty. Those that plugins have stored come first, and
    /// then the project's.
    pub fn list(self, kind: &str) -> Vec<AssetRef> {
        let mut listed: Vec<AssetRef> = self.0.keys(kind).into_iter().map(AssetRef::new).collect();
        listed.retain(|asset| !is_file(asset));
        listed.extend(services::LIST.call_or_log((kind.to_owned(),)).unwrap_or_default());
        listed
    }

    /// Lists the assets of a kind that are in the same file as this one. It first waits for that file to load.
    pub fn siblings(self, reference: &AssetRef, kind: &str) -> Vec<AssetRef> {
        services::REQUEST.call_or_log((reference.clone(), true));
        let file = |asset: &AssetRef| asset.path.rsplit_once('#').map_or(&*asset.path, |(file, _)| file).to_owned();
        let wanted = file(&self.current(reference));
        self.list(kind).into_iter().filter(|asset| file(asset) == wanted).collect()
    }
}

/// Returns whether a reference is to a file or a part of a file. It returns false for a plugin's own asset, whose name
/// has the form `prefix:name`.
pub fn is_file(reference: &AssetRef) -> bool {
    let prefix = reference.path.split_once(':').map(|(prefix, _)| prefix);
    !reference.is_empty() && !prefix.is_some_and(|prefix| prefix.len() > 1 && !prefix.contains(['/', '.', '#']))
}
