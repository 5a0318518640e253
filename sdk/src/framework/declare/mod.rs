//! The kinds of extension that the host itself calls, and the one for a third party's extension point. Each type here
//! stands behind one attribute.

mod commands;
mod editing_systems;
mod extension;
mod hooks;
mod listeners;
mod panels;
mod subjects;
#[allow(missing_docs, reason = "only macros name some of these")]
pub mod systems;

pub use commands::{Command, Service};
pub use editing_systems::EditingSystem;
pub use extension::Extension;
pub use hooks::{OnCheck, OnFileDrop, OnFilesChanged, OnLoad, OnNewProject, OnPluginsChanged};
pub use hooks::{OnReparent, OnSave, OnSaved, OnUnload};
pub use listeners::Listener;
pub use panels::{Dock, Panel, Status, Toolbar};
pub use subjects::{HasSubject, TakesComponents, WhichComponent};
pub use systems::{Later, System, SystemInfo, Time};
