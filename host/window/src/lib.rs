//! The editor's window, and the functions with which plugins draw. It knows no plugin by name, and of all panels
//! only the one that shows a game.
//!
//! Each module uses only those above it in this list:
//!
//! - [`gpu`] owns the graphics adapter, and what plugins have made on it.
//! - `ui` draws plugins' widgets with egui.
//! - `screen` offers the tables of those two to the editor.
//! - `window` is a menu bar, a dock and a status bar, all filled from the registry.
//! - [`native`] shows that on the user's screen, and `offscreen` runs it with no screen.

pub mod gpu;
pub mod native;
mod offscreen;
mod screen;
mod ui;
mod window;

pub use offscreen::Offscreen;
pub use window::Window;
pub use window::player::{GAME_PANEL, end_game};

/// The icon of File > Build Game.
pub const BUILD_ICON: &str = egui_material_icons::icons::ICON_ROCKET_LAUNCH.codepoint;
