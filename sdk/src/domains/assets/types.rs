//! Declares *typed assets*: kinds of asset that are RON files, which the Inspector edits.

use super::Asset;
use mortise_sdk::extensions::{Point, point};
use mortise_sdk::kinds::{Description, Kind};
use mortise_sdk::records::KeptInfo;
use mortise_sdk::{Result, Type, title_case};

/// The extension that [`register_asset_type!`](crate::register_asset_type) declares. Its id is the asset's kind, and a
/// [`KeptInfo`] describes it.
pub struct AssetType(&'static str, KeptInfo);

impl AssetType {
    /// The extension point of asset types.
    pub const POINT: &Point<KeptInfo, (), ()> = point::ASSET_TYPE;

    #[doc(hidden)]
    pub fn of<T: Asset>() -> Self {
        let ty = if let Type::Struct(ty) = T::ty() { ty } else { Default::default() };
        Self(T::KIND, KeptInfo { title: title_case(T::KIND), ty, ..KeptInfo::default() })
    }

    mortise_sdk::builder_methods! {
        /// What users call such an asset. The default comes from its kind.
        title(title: &str) => |this| this.1.title = title.into();
        /// The icon of its files, from [`icons`](crate::icons).
        icon(icon: &str) => |this| this.1.icon = icon.into();
        /// Another kind of asset, whose fields accept this one too.
        stands_for(kind: &str) => |this| this.1.stands_for = kind.into();
    }
}

impl Kind for AssetType {
    fn describe(&self) -> Result<Description> {
        Ok(Description::new(Self::POINT, self.0, &self.1))
    }
}

/// Registers an [`Asset`] type for files named `*.kind.ron`, where `kind` is its [`Asset::KIND`]. The type must be a
/// struct with `#[derive(Data)]`. The Project panel can then create such files, and the Inspector edits their fields.
///
/// The options are the methods of [`AssetType`], as in `register_asset_type!(Loot, icon = icons::STACKS)`.
#[macro_export]
macro_rules! register_asset_type {
    ($asset:ty $(, $option:ident = $value:expr)* $(,)?) => {
        $crate::register_extension!($crate::assets::AssetType::of::<$asset>()$(.$option($value))*, |_| Ok(()));
    };
}
