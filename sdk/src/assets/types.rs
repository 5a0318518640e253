//! Declares kinds of asset that are RON files, edited in the Inspector.

use super::Asset;
use crate::declare::parameters::Kind;
use crate::records::KeptInfo;
use crate::title_case;

/// What [`register_asset_type!`](crate::register_asset_type) declares. Its id is the asset's kind,
/// and its record a [`KeptInfo`].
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

/// Makes files named `*.kind.ron` assets of this [`Asset`] type, a `#[derive(Data)]` struct. The
/// Project panel can then create them, and the Inspector edits them by their fields.
#[macro_export]
macro_rules! register_asset_type {
    ($asset:ty) => {
        $crate::__register!($crate::assets::AssetType::of::<$asset>(), |_| Ok(()));
    };
}
