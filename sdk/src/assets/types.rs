//! Declares *typed assets*: kinds of asset that are RON files, which the Inspector edits.

use super::Asset;
use crate::declare::parameters::Kind;
use crate::records::KeptInfo;
use crate::title_case;

/// The extension that [`register_asset_type!`](crate::register_asset_type) declares. Its id is the asset's kind, and a
/// [`KeptInfo`] describes it.
pub struct AssetType(&'static str, KeptInfo);

impl AssetType {
    /// The extension point of asset types.
    pub const POINT: &str = crate::records::point::ASSET_TYPE;

    #[doc(hidden)]
    pub fn of<T: Asset>() -> Self {
        let ty = crate::declare::schema::fields_of::<T>();
        Self(T::KIND, KeptInfo { title: title_case(T::KIND), ty, ..KeptInfo::default() })
    }
}

impl Kind for AssetType {
    crate::declare::described!();
}

/// Registers an [`Asset`] type for files named `*.kind.ron`, where `kind` is its [`Asset::KIND`]. The type must be a
/// struct with `#[derive(Data)]`. The Project panel can then create such files, and the Inspector edits their fields.
#[macro_export]
macro_rules! register_asset_type {
    ($asset:ty) => {
        $crate::__register!($crate::assets::AssetType::of::<$asset>(), |_| Ok(()));
    };
}
