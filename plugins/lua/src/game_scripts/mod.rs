//! The scripts of a playing scene: the `Script` component, and the game script of the project. All of them share one
//! sandboxed Lua state, in which each file is compiled once.
//!
//! [`hooks`] runs them, [`instances`] holds each script on its entity, [`script_files`] loads them, and [`timers`]
//! holds their timers. Outside a game, [`declarations`] finds a script's [`properties`] for the [`inspector`], and the
//! [`importer`] finds its [`required_modules`].

mod declarations;
mod hooks;
mod importer;
mod inspector;
mod instances;
pub mod properties;
mod required_modules;
mod script_files;
mod timers;

use crate::runtime::context::{GameScripts, Role};
use crate::runtime::limits::{self, Allowance};
use mlua::Lua;
use mlua::state::{GcGenParams, GcMode};
use mortise_sdk::prelude::*;
use std::collections::BTreeMap;

/// How long one call of a script's function may run.
const ALLOWANCE: Allowance = Allowance { instructions: 50_000_000, seconds: 10 };

/// What every Lua state is told about the scripts of a game.
pub const SCRIPTS: GameScripts =
    GameScripts { log: instances::log, selves_of: instances::selves_of, gather_properties: properties::gather };

/// Runs a Lua file on its entity while the scene plays.
#[derive(Component, Default, Clone, PartialEq)]
#[component(name = "Script", icon = icons::CODE, multiple)]
pub struct Script {
    /// The file.
    #[field(asset = "script")]
    script: AssetRef,
    /// The values that this entity has in place of the file's defaults.
    properties: BTreeMap<String, Value>,
}

/// A sandbox whose `require` finds the scripts of the scene's project.
fn sandbox(editor: Editor, role: Role) -> Result<Lua> {
    let lua = crate::api::start(editor, role, SCRIPTS)?;
    script_files::install(&lua, editor.asset_root(None)?.folder.into())?;
    timers::install(&lua)?;
    // Nearly all that a game makes are vectors that are dropped at once.
    lua.gc_set_mode(GcMode::Generational(GcGenParams::default()));
    limits::limit_memory(&lua)?;
    Ok(lua)
}
