//! The editor with no screen: open scenes, transactions, settings and plugins. It uses neither egui nor wgpu.
//!
//! [`start`] makes an [`Editor`], which is a set of parts. Each part has its own state, and holds only the parts that
//! it needs. Each module uses only those above it in this list:
//!
//! - [`log`], [`jobs`], [`resources`], [`asset_store`], [`desktop`] and [`screen`] are small and stand alone.
//! - [`registry`] lists every extension, [`scenes`] holds the open scenes, and [`project`] the open project.
//! - [`settings`] holds what the user has chosen, and [`held_values`] asks about prefab overrides and their like.
//! - [`calls`] is the one way into a plugin's code.
//! - [`editing`] is where an edit goes: transactions, listeners, changes to files and undo.
//! - [`reloading`] is where a plugin's library goes: it is built, checked and swapped in.
//! - [`opening`] gives scenes their tabs, and [`saving`] writes them.
//! - `editor` joins the parts.
//! - `functions` and [`tables`] are what plugins call.
//!
//! Plugins call the editor while it is calling them. So all state is in cells, and no borrow is held across a call.

pub mod asset_store;
pub mod calls;
pub mod desktop;
pub mod editing;
mod editor;
mod functions;
pub mod held_values;
pub mod jobs;
pub mod log;
pub mod opening;
pub mod project;
pub mod registry;
pub mod reloading;
pub mod resources;
pub mod saving;
pub mod scenes;
pub mod screen;
pub mod settings;
pub mod tables;

pub use editor::{Editor, Setup};

use mortise_value::Result;
use std::rc::Rc;

/// An editor with the chosen plugins loaded, on an empty scene.
pub fn start(setup: Setup) -> Result<Rc<Editor>> {
    let editor = Editor::new(setup, tables::find, tables::with_editor)?;
    functions::provide_all(&editor);
    editor.tabs.new_scene();
    editor.plugins.hold_back_suspects();
    editor.plugins.load_chosen();
    Ok(editor)
}
