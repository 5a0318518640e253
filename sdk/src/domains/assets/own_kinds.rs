//! Declares how the editor treats a plugin's own kind of asset: how it is shown, opened, dropped and checked.

use super::Asset;
use mortise_sdk::kinds::{Call, Description, Draws, Kind, Output, Param, Wrapper, qualified};
use mortise_sdk::ui::Rect;
use mortise_sdk::{AssetRef, Editor, Entity, EntityRef, Result, Scene, Value, bail, builder_methods};
use mortise_sdk::{extension_points, lends, record};

record! {
    /// Describes an extension that is for one kind of asset.
    pub struct AssetKindInfo {
        /// The [`Asset::KIND`].
        kind: String,
    }

    /// Where in a scene the user has dropped an asset.
    #[derive(Copy)]
    pub struct Landing {
        /// The scene.
        scene: Scene,
        /// The entity that a new one should be a child of, if any.
        parent: Option<Entity>,
        /// The entity that was under the pointer, if any.
        onto: Option<Entity>,
    }
}

impl Landing {
    /// Creates an entity under [`Landing::parent`].
    pub fn spawn(&self, name: &str) -> Result<EntityRef> {
        self.scene.entity(self.parent.unwrap_or_default()).spawn_child(name)
    }
}

macro_rules! asset_kinds {
    ($($(#[$doc:meta])* $kind:ident: fn($($argument:ident: $ty:ty)?) -> $result:ty = $point:literal;)*) => {$(
        $(#[$doc])*
        ///
        /// The function may take the [`AssetRef`], and the asset as `&T`, which also says what kind of asset it is for.
        /// With `&mut T` it edits the asset's file, in a way that can be undone.
        pub struct $kind(String, AssetKindInfo);

        impl $kind {
            extension_points! {
                /// The extension point. Of several extensions for one kind of asset, the last one is used. Checks all run.
                pub const POINT: fn(asset: AssetRef $(, $argument: $ty)?) -> $result = $point, described by AssetKindInfo;
            }

            #[doc(hidden)]
            pub fn new(function: &str, _doc: &str) -> Self {
                Self(qualified(function), AssetKindInfo::default())
            }

            builder_methods! {
                /// The kind of asset, if the function does not take the asset itself.
                kind(kind: &str) => |this| this.1.kind = kind.into();
            }
        }

        impl Kind for $kind {
            fn describe(&self) -> Result<Description> {
                if self.1.kind.is_empty() {
                    bail!("{} must take an asset, or name its kind with kind = \"...\"", self.0);
                }
                Ok(Description::new(Self::POINT, &self.0, &self.1))
            }
            fn run(&self, call: &mut Call, function: Wrapper) -> Result<()> {
                let (asset, $($argument)?) = call.arguments(Self::POINT)?;
                call.lend(asset);
                $(call.lend($argument);)?
                call.reply(Self::POINT, &<$result>::default());
                function(call)
            }
        }

        impl<T: Asset> Param<$kind> for T {
            type Guard = Box<Self>;
            fn describe(declaration: &mut $kind) {
                declaration.1.kind = T::KIND.into();
            }
            fn fetch(call: &mut Call) -> Result<Box<Self>> {
                read(call)
            }
            fn finish(asset: Box<Self>, call: &mut Call) -> Result<()> {
                write_changes(call, asset.to_value())
            }
        }

        lends!($kind => AssetRef);
        $(lends!($kind => $ty);)?
    )*};
}

asset_kinds! {
    /// `#[asset_inspector]` declares a function that draws a selected asset in the Inspector, in place of its default
    /// fields. It takes `&mut Ui`.
    AssetInspector: fn() -> () = "asset_inspector";
    /// `#[asset_thumbnail]` declares a function that paints an asset's picture in the Project panel and the Inspector.
    /// It takes `&mut Ui`, and the [`Rect`] to paint in.
    AssetThumbnail: fn(room: Rect) -> () = "asset_thumbnail";
    /// `#[on_asset_open]` declares a function that runs when the user double-clicks an asset. It usually shows a panel.
    OnAssetOpen: fn() -> () = "asset_open";
    /// `#[on_asset_drop]` declares a function that runs when the user drops an asset into a viewport or the Hierarchy.
    /// It takes a [`Landing`]. If it returns an [`EntityRef`], that entity is moved to the pointer and selected.
    OnAssetDrop: fn(landing: Landing) -> Option<Entity> = "asset_drop";
    /// `#[asset_check]` declares a function that returns an asset's problems as a `Vec<String>`. The Inspector shows them,
    /// and `mortise check` reports them.
    AssetCheck: fn() -> Vec<String> = "asset_check";
}

impl Draws for AssetInspector {}
impl Draws for AssetThumbnail {}

/// The asset's fields as the function got them.
struct Before(Value);

fn read<T: Asset>(call: &mut Call) -> Result<Box<T>> {
    let asset: T = Editor::current().assets().get_now(call.lent()?)?;
    call.lend(Before(asset.to_value()));
    Ok(Box::new(asset))
}

/// The fields that have not changed stay as the file has them.
fn write_changes(call: &mut Call, after: Value) -> Result<()> {
    let (Before(before), Value::Struct(mut fields)) = (call.lent()?, after) else { return Ok(()) };
    fields.retain(|(name, value)| before.field(name) != Some(value));
    if fields.is_empty() { Ok(()) } else { Editor::current().assets().set_fields(call.lent()?, &Value::Struct(fields)) }
}

impl Output<OnAssetDrop> for Option<EntityRef> {
    fn deliver(self, call: &mut Call) -> Result<()> {
        call.reply(OnAssetDrop::POINT, &self.map(EntityRef::id));
        Ok(())
    }
}

impl Output<OnAssetDrop> for EntityRef {
    fn deliver(self, call: &mut Call) -> Result<()> {
        Output::<OnAssetDrop>::deliver(Some(self), call)
    }
}

impl Output<AssetCheck> for Vec<String> {
    fn deliver(self, call: &mut Call) -> Result<()> {
        call.reply(AssetCheck::POINT, &self);
        Ok(())
    }
}
