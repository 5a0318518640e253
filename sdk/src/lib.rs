//! Write plugins for the Mortise editor in safe Rust.
//!
//! ```
//! use mortise_sdk::prelude::*;
//!
//! /// How much damage an entity can take.
//! #[derive(Component, Default)]
//! struct Health {
//!     #[field(range = 0.0..=100.0)]
//!     points: f32,
//! }
//!
//! #[command("health.heal", title = "Heal", menu = "Edit")]
//! fn heal(editor: &mut Editor) -> Result<()> {
//!     for entity in editor.scene().selected() {
//!         entity.update(|health: &mut Health| health.points = 100.0)?;
//!     }
//!     Ok(())
//! }
//!
//! export_plugin!();
//! # fn main() {}
//! ```
//!
//! The editor, also called the *host*, owns all data and records every edit. So a plugin needs no undo code, and can be
//! replaced at any moment. [`declare`] lists what a plugin can add. A plugin does its work through [`Editor`],
//! [`Scene`] and [`ui::Ui`].
//!
//! These terms appear throughout:
//!
//! - A component's *stored name* is the name that scene files use, such as `health.Health`.
//! - A *schema* describes a type's fields. The editor uses it to draw, save and migrate values.
//! - *Unclaimed* data matches no loaded schema, as when a plugin is missing or a field was removed. The editor keeps it
//!   until the user discards it.
//! - *Derived* data is computed from other data, and is not saved.
//! - The *open undo step* is the step that edits are being added to. Each command opens one.

#![warn(missing_docs)]

#[cfg(panic = "abort")]
compile_error!(
    "a Mortise plugin cannot be built with panic = \"abort\", because a panic would then end the editor instead of only \
     the plugin: remove that setting from the profile, from cargo's configuration, or from RUSTFLAGS and CARGO_PROFILE_*"
);

extern crate self as mortise_sdk;

// The code is in two storeys, `framework` and `domains`. This file gives their items the paths that users know.
mod domains;
mod framework;

pub use domains::assets::{Asset, Assets};
pub use domains::{audio, panels, physics, play, spatial};
pub use framework::editor::{
    Editor, FileChanges, FileStamp, LogReader, Settings, SharedValue, State, StateGuard, Store, TEMPORARY_PREFIX, Task,
    Watch, slashed,
};
pub use framework::runtime::names::{short_name, title_case};
pub use framework::scene::{
    Changes, Component, EntityHasher, EntityMap, EntityRef, EntitySet, Event, Mirror, Place, Scene, Walk, exact_name,
};
pub use framework::{extensions, gpu, icons, ui};
pub use mortise_value::prefetch::bytes as prefetch;
pub use mortise_value::{
    AssetRef, Bytes, Color, Condition, Data, Entity, EnumType, Error, Field, Hints, Name, Packed, PartIds,
    PartNumbering, PrefabWrites, RecursiveType, Result, StructType, Type, Value, Variant, bail, failure, glam, record,
    records,
};
pub use mortise_value::{commands, extension_points, services};
pub use mortise_value::{number_of, numbered, split_number, type_name};
pub use {bytemuck, log};

pub mod assets {
    //! Assets, such as meshes, images and materials, and the importers and exporters for their files.
    //!
    //! The host keeps an *asset store*: immutable values that are looked up by [`AssetRef`](crate::AssetRef). A plugin may put its own
    //! assets there. The assets in a project's files are loaded into the store on first use, by whichever plugin provides
    //! the [`services`].

    pub use crate::domains::assets::*;
    pub use crate::domains::spatial::{Contents, ExportedEntity};

    /// The services behind [`Assets`].
    pub mod services {
        pub use crate::domains::assets::services::*;
        pub use crate::domains::spatial::services::THUMBNAIL;
    }
}

pub mod declare {
    //! Everything that a plugin can declare, and the options of each attribute.
    //!
    //! Each attribute has a type here, and each of its options is a method of that type. For example,
    //! `#[panel("Log", dock = Dock::Bottom, closed)]` calls [`Panel::named`], [`Panel::dock`] and [`Panel::closed`].
    //!
    //! A declared function asks for what it needs through its parameters, in any order. Every function but
    //! an importer may take
    //! `&mut Editor`, and a reference to any of the plugin's [`State`](trait@crate::State) and
    //! [`Settings`](trait@crate::Settings) types. Each type below says what else its function can take.
    //!
    //! Every function may return a `Result`. If it fails, the editor reports the error and rolls back the function's edits.

    pub use crate::domains::assets::{AssetCheck, AssetInspector, AssetThumbnail, OnAssetDrop, OnAssetOpen};
    pub use crate::domains::assets::{Exporter, FileTemplate, Importer};
    pub use crate::domains::inspector::{ComponentMenu, FieldEditor, FieldEditorInfo, FieldMark};
    pub use crate::domains::inspector::{Inspector, InspectorInfo, MarkedField};
    pub use crate::domains::play::{OnAwake, OnDestroy, OnEvent, OnPlay, OnStart, OnStop, OnUpdate};
    pub use crate::domains::spatial::{Overlay, RenderPass, Tool};
    pub use crate::framework::declare::{Command, Dock, EditingSystem, Extension, Later, Listener, Panel, Service};
    pub use crate::framework::declare::{OnCheck, OnFileDrop, OnFilesChanged, OnLoad, OnNewProject, OnPluginsChanged};
    pub use crate::framework::declare::{OnReparent, OnSave, OnSaved, OnUnload};
    pub use crate::framework::declare::{Status, System, SystemInfo, Time, Toolbar};
    pub use crate::framework::scene::ComponentType;
    pub use crate::framework::schema::{Editable, FieldSchema, HoldsAssets, HoldsNumbers, HoldsText};
}

pub mod kinds {
    //! Define a kind of extension of your own, as the SDK defines inspectors, tools and importers.
    //!
    //! For most extension points, [`#[extension]`](macro@crate::extension) is enough. A [`Kind`] is for when the
    //! functions should take more convenient parameters than the plain values that cross between plugins, such as an
    //! [`EntityRef`](crate::EntityRef) or a component. Authors then declare their functions with
    //! [`#[declare_as(YourKind)]`](macro@crate::declare_as).
    //!
    //! ```
    //! use mortise_sdk::kinds::HasSubject;
    //! use mortise_sdk::plain_kinds;
    //! use mortise_sdk::prelude::*;
    //!
    //! extension_points! {
    //!     /// Hears that an entity has been hit.
    //!     pub const HIT: fn(scene: Scene, entity: Entity) = "combat.hit";
    //! }
    //!
    //! plain_kinds! {
    //!     /// Runs when an entity is hit. The function takes its `EntityRef`.
    //!     OnHit at HIT, lends |(scene, entity)| [scene.entity(entity)];
    //! }
    //!
    //! impl HasSubject for OnHit {}
    //!
    //! #[declare_as(OnHit)]
    //! fn vanish(entity: EntityRef) -> Result<()> {
    //!     entity.set_active(false)
    //! }
    //! # fn main() {}
    //! ```

    pub use crate::framework::declare::{HasSubject, TakesComponents, WhichComponent};
    pub use crate::framework::runtime::call::{Argument, Call, Description, Kind, Output, Param, Wrapper};
    pub use crate::framework::runtime::names::qualified;
    pub use crate::framework::runtime::scripted::{Loader, ScriptPlugin};
    pub use crate::framework::scene::{REMOVING, postponing_destroys};
    pub use crate::framework::ui::Draws;
}

/// Makes a struct a component type. The struct must also implement `Default`. [`declare::ComponentType`] lists the
/// options of `#[component(...)]`, and [`declare::FieldSchema`] lists those of `#[field(...)]`.
pub use mortise_sdk_macros::Component;
/// Lets a struct or enum be a component's field or a command's argument. The type must also implement `Default`.
pub use mortise_sdk_macros::Data;
/// Makes a struct a page of Preferences. `#[settings(title = "...")]` sets the page's title. See [`trait@Settings`].
pub use mortise_sdk_macros::Settings;
/// Makes a struct the plugin's own state, which survives a hot reload. See [`trait@State`].
pub use mortise_sdk_macros::State;

/// Declares a function as any [`Kind`](kinds::Kind) of extension. `#[tool("Brush")]` is short for
/// `#[declare_as(Tool, "Brush")]`.
pub use mortise_sdk_macros::declare_as;

macro_rules! attributes {
    ($($attribute:ident => $kind:ident,)*) => {$(
        #[doc = concat!("Declares a function as a [`declare::", stringify!($kind), "`], which lists its options.")]
        pub use mortise_sdk_macros::$attribute;
    )*};
}

attributes! {
    asset_check => AssetCheck,
    asset_inspector => AssetInspector,
    asset_thumbnail => AssetThumbnail,
    command => Command,
    component_menu => ComponentMenu,
    exporter => Exporter,
    extension => Extension,
    field_editor => FieldEditor,
    field_mark => FieldMark,
    file_template => FileTemplate,
    importer => Importer,
    inspector => Inspector,
    listener => Listener,
    on_asset_drop => OnAssetDrop,
    on_asset_open => OnAssetOpen,
    on_awake => OnAwake,
    on_destroy => OnDestroy,
    on_check => OnCheck,
    on_event => OnEvent,
    on_file_drop => OnFileDrop,
    on_files_changed => OnFilesChanged,
    on_load => OnLoad,
    on_new_project => OnNewProject,
    on_play => OnPlay,
    on_plugins_changed => OnPluginsChanged,
    on_reparent => OnReparent,
    on_save => OnSave,
    on_saved => OnSaved,
    on_start => OnStart,
    on_stop => OnStop,
    on_unload => OnUnload,
    on_update => OnUpdate,
    overlay => Overlay,
    panel => Panel,
    render_pass => RenderPass,
    service => Service,
    status => Status,
    system => System,
    tool => Tool,
    toolbar => Toolbar,
}

/// Everything that most plugins need.
pub mod prelude {
    pub use crate::assets::{Export, Import, Landing};
    pub use crate::declare::{Dock, Later, Time};
    pub use crate::extensions::{Callable as _, Extensible as _};
    pub use crate::glam::{Mat4, Quat, Vec2, Vec3, Vec4, vec2, vec3, vec4};
    pub use crate::play::{GameEvent, GameInput, Timer};
    pub use crate::spatial::prelude::*;
    pub use crate::ui::{Button, Number, Rect, Response, Role, Sense, Stroke, Text, TextEdit, Ui};
    pub use crate::{
        AssetRef, Color, Component, Data, Editor, Entity, EntityRef, Error, Event, Result, Scene, Settings, State,
        Task, Value, bail, command, export_plugin, failure, field_editor, icons, inspector, listener, log, on_load,
        on_reparent, on_unload, overlay, panel, service, status, system, tool, toolbar,
    };
    pub use crate::{asset_check, asset_inspector, asset_thumbnail, on_asset_drop, on_asset_open};
    pub use crate::{commands, declare_as, extension, extension_points, services};
    pub use crate::{component_menu, file_template, on_new_project};
    pub use crate::{exporter, field_mark, importer, on_check, on_file_drop, on_save, on_saved};
    pub use crate::{on_awake, on_destroy, on_event, on_play, on_start, on_stop, on_update};
    pub use crate::{on_files_changed, on_plugins_changed, render_pass};
}

/// The items that the macros' generated code uses. They can change in any version.
#[doc(hidden)]
pub mod __private {
    pub use crate::framework::declare::systems::{Run, SystemArgument, SystemParam, attempt, note_failure};
    pub use crate::framework::editor::{settings::glue as settings, state::glue as state};
    pub use crate::framework::runtime::entry::{Plugin, Registration, Requires, describe};
    pub use crate::framework::runtime::names::component_name;
    pub use crate::framework::scene::columns::{Fielded, Visitor};
    pub use crate::framework::schema::*;
    pub use crate::kinds::{Argument, Call, Output, Param, qualified};
    pub use crate::register_extension as register;
    pub use mortise_value::inventory::submit;
    pub use mortise_value::{Data, Fields, Result, Type, Value};
}
