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

extern crate self as mortise_sdk;

pub mod assets;
mod bulk;
mod component;
pub mod declare;
mod derived;
mod editor;
mod entity;
mod entries;
mod events;
pub mod extensions;
mod files;
pub mod gpu;
pub mod icons;
mod logging;
mod mirror;
pub mod play;
#[allow(missing_docs, reason = "only macros name these")]
mod runtime;
mod scene;
mod settings;
pub mod spatial;
mod state;
mod tasks;
pub mod ui;

pub use assets::{Asset, Assets};
pub use bulk::{EntityHasher, EntityMap, EntitySet, Place};
pub use component::{Component, short_name, title_case};
pub use editor::Editor;
pub use entity::EntityRef;
pub use events::{Changes, Event};
pub use files::{FileChanges, FileStamp, slashed};
pub use logging::LogReader;
pub use mirror::Mirror;
pub use mortise_value::{
    AssetRef, Bytes, Color, Condition, Data, Entity, EnumType, Error, Field, Hints, Name, Packed, PartIds,
    PartNumbering, PrefabWrites, Result, StructType, Type, Value, Variant, bail, failure, glam, record, records,
};
pub use scene::Scene;
pub use settings::Settings;
pub use state::{State, StateGuard};
pub use tasks::Task;
pub use {bytemuck, log};

/// Makes a struct a component type. The struct must also implement `Default`. [`declare::ComponentType`] lists the
/// options of `#[component(...)]`, and [`declare::FieldSchema`] lists those of `#[field(...)]`.
pub use mortise_sdk_macros::Component;
/// Lets a struct or enum be a component's field or a command's argument. The type must also implement `Default`.
pub use mortise_sdk_macros::Data;
/// Makes a struct a page of Preferences. `#[settings(title = "...")]` sets the page's title. See [`trait@Settings`].
pub use mortise_sdk_macros::Settings;
/// Makes a struct the plugin's own state, which survives a hot reload. See [`trait@State`].
pub use mortise_sdk_macros::State;

macro_rules! attributes {
    ($($attribute:ident => $kind:ident,)*) => {$(
        #[doc = concat!("Declares a function as a [`declare::", stringify!($kind), "`], which lists its options.")]
        pub use mortise_sdk_macros::$attribute;
    )*};
}

attributes! {
    command => Command,
    component_menu => ComponentMenu,
    exporter => Exporter,
    field_editor => FieldEditor,
    field_mark => FieldMark,
    file_template => FileTemplate,
    importer => Importer,
    inspector => Inspector,
    listener => Listener,
    on_awake => OnAwake,
    on_destroy => OnDestroy,
    on_check => OnCheck,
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
    service => Service,
    status => Status,
    system => System,
    tool => Tool,
    toolbar => Toolbar,
}

/// Everything that most plugins need.
pub mod prelude {
    pub use crate::assets::{Export, Import};
    pub use crate::declare::{Dock, Later, Time};
    pub use crate::glam::{Mat4, Quat, Vec2, Vec3, Vec4, vec2, vec3, vec4};
    pub use crate::play::{GameInput, Timer};
    pub use crate::spatial::prelude::*;
    pub use crate::ui::{Button, Number, Rect, Response, Role, Sense, Stroke, Text, TextEdit, Ui};
    pub use crate::{
        AssetRef, Color, Component, Data, Editor, Entity, EntityRef, Error, Event, Result, Scene, Settings, State,
        Task, Value, bail, command, export_plugin, failure, field_editor, icons, inspector, listener, log, on_load,
        on_reparent, on_unload, overlay, panel, service, status, system, tool, toolbar,
    };
    pub use crate::{component_menu, file_template, on_new_project};
    pub use crate::{exporter, field_mark, importer, on_check, on_file_drop, on_save, on_saved};
    pub use crate::{on_awake, on_destroy, on_play, on_start, on_stop, on_update};
    pub use crate::{on_files_changed, on_plugins_changed};
}

/// The items that the macros' generated code uses. They can change in any version.
#[doc(hidden)]
pub mod __private {
    pub use crate::__register as register;
    pub use crate::component::qualified;
    pub use crate::declare::parameters::{Argument, Call, Output, Param};
    pub use crate::declare::schema::*;
    pub use crate::declare::systems::{Run, SystemArgument, SystemParam, attempt, note_failure};
    pub use crate::runtime::columns::{Fielded, Visitor};
    pub use crate::runtime::entry::{Plugin, Registration, Requires, describe};
    pub use crate::{settings::glue as settings, state::glue as state};
    pub use inventory::submit;
    pub use mortise_value::{Data, Fields, Result, Type, Value};
}
