//! Everything that a plugin can declare, and the options of each attribute.
//!
//! Each attribute has a type here, and each of its options is a method of that type. For example,
//! `#[panel("Log", dock = Dock::Bottom, closed)]` calls [`Panel::named`], [`Panel::dock`] and [`Panel::closed`].
//!
//! A declared function asks for what it needs through its parameters, in any order. Every function may take
//! `&mut Editor`, and a reference to any of the plugin's [`State`](trait@crate::State) and
//! [`Settings`](trait@crate::Settings) types. Each type below says what else its function can take.
//!
//! Every function may return a `Result`. If it fails, the editor reports the error and rolls back the function's edits.

/// Implements `Param` for a type that is created afresh for each call to these kinds of function.
macro_rules! provide {
    ($ty:ty, [$($kind:ty),*], |$call:ident| $make:expr) => {$(
        impl $crate::declare::parameters::Param<$kind> for $ty {
            type Guard = Box<Self>;
            fn fetch($call: &mut $crate::declare::parameters::Call) -> $crate::Result<Box<Self>> {
                Ok(Box::new($make))
            }
        }
    )*};
}
pub(crate) use provide;

/// Implements `Param` for a type that a `Kind` lends to its function and takes back afterward.
macro_rules! lend {
    ($ty:ty, $kind:ty) => {
        impl $crate::declare::parameters::Param<$kind> for $ty {
            type Guard = Box<Self>;
            fn fetch(call: &mut $crate::declare::parameters::Call) -> $crate::Result<Box<Self>> {
                call.take_lent()
            }
            fn finish(lent: Box<Self>, call: &mut $crate::declare::parameters::Call) -> $crate::Result<()> {
                call.lent = Some(lent);
                Ok(())
            }
        }
    };
}
pub(crate) use lend;

/// Defines the first three methods of `Kind` for a tuple struct that holds an id and then a description.
macro_rules! described {
    () => {
        fn point(&self) -> &'static str {
            Self::POINT
        }
        fn id(&self) -> String {
            self.0.to_string()
        }
        fn info(&self) -> $crate::Result<$crate::Value> {
            Ok($crate::Data::to_value(&self.1))
        }
    };
}
pub(crate) use described;

/// Declares kinds of extension that have no options, and whose function is called once for each call from the host.
macro_rules! plain_kinds {
    ($($(#[$doc:meta])* $kind:ident => $point:expr;)*) => {$(
        $(#[$doc])*
        pub struct $kind(String);

        impl $kind {
            #[doc(hidden)]
            pub fn new(function: &str, _doc: &str) -> Self {
                Self(qualified(function))
            }
        }

        impl Kind for $kind {
            fn point(&self) -> &'static str {
                $point
            }
            fn id(&self) -> String {
                self.0.clone()
            }
        }
    )*};
}

/// Defines builder methods that each set one field.
macro_rules! options {
    ($($(#[$doc:meta])* $name:ident($($argument:ident: $ty:ty)?) => |$this:ident| $set:expr;)*) => {$(
        $(#[$doc])*
        #[must_use]
        pub fn $name(mut self $(, $argument: $ty)?) -> Self {
            let $this = &mut self;
            $set;
            self
        }
    )*};
}
pub(crate) use options;

mod additions;
mod commands;
mod component;
mod editing;
mod hooks;
mod inspectors;
mod panels;
#[allow(missing_docs, reason = "only macros name these")]
pub(crate) mod parameters;
#[allow(missing_docs, reason = "only macros name its functions")]
pub(crate) mod schema;
#[allow(missing_docs, reason = "only macros name some of these")]
pub(crate) mod systems;

pub use crate::assets::{Exporter, Importer};
pub use crate::play::{OnAwake, OnDestroy, OnPlay, OnStart, OnStop, OnUpdate};
pub use crate::spatial::{Overlay, Tool};
pub use additions::{ComponentMenu, FileTemplate, OnNewProject};
pub use commands::{Command, Service};
pub use component::ComponentType;
pub use editing::EditingSystem;
pub use hooks::{
    Listener, OnCheck, OnFileDrop, OnFilesChanged, OnLoad, OnPluginsChanged, OnReparent, OnSave, OnSaved, OnUnload,
};
pub use inspectors::{Editable, FieldEditor, FieldEditorInfo, FieldMark, Inspector, InspectorInfo, MarkedField};
pub use panels::{Dock, Panel, Status, Toolbar};
pub use schema::{FieldSchema, HoldsAssets, HoldsNumbers, HoldsText};
pub use systems::{Later, System, SystemInfo, Time};
