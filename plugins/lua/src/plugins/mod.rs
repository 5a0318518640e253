//! Loads the plugins that are a folder with a `plugin.lua`. Each version of each has a Lua state of its own.
//!
//! The top level of `plugin.lua` declares extensions through the `plugin` table, which is filled by [`data`],
//! [`commands`], [`drawing`], [`hooks`], [`formats`], [`assets`] and [`render_passes`]. [`calls`] registers each, and
//! runs it later.
//!
//! [`sources`] loads the plugin's files, [`fields`] makes schemas from tables, and [`options`] reads tables of options.
//! [`memory`] holds state and settings. [`ui`] and [`viewport`] are the objects that a plugin draws with.

mod assets;
mod calls;
mod commands;
mod data;
mod drawing;
mod fields;
mod formats;
mod hooks;
mod memory;
mod options;
mod render_passes;
mod sources;
mod ui;
mod viewport;

use crate::runtime::context::{Role, own_chunk};
use calls::{Pace, Plugin};
use mlua::Lua;
use mortise_sdk::kinds::{Loader, ScriptPlugin};
use mortise_sdk::{Editor, Result, bail, declare_as, icons};

const ENTRY: &str = "plugin.lua";

#[declare_as(Loader, entry = ENTRY)]
fn load(editor: &mut Editor, loading: &mut ScriptPlugin) -> Result<()> {
    let lua = crate::api::start(*editor, Role::Plugin, crate::game_scripts::SCRIPTS)?;
    Plugin::attach(&lua, loading.clone());
    install(&lua, loading)?;
    // Loading a plugin is no edit, so whatever its top level does to the scene is taken back.
    let mut outcome = Ok(());
    let _ = editor.transaction::<()>("", || {
        outcome = calls::run(&lua, Pace::Loading, || {
            Plugin::of(&lua).sources.compile(&lua, ENTRY)?.call::<()>(())?;
            Plugin::of(&lua).check_component_names()
        });
        bail!("rolled back")
    });
    loading.version = Plugin::of(&lua).finish_loading();
    outcome
}

fn install(lua: &Lua, loading: &ScriptPlugin) -> mlua::Result<()> {
    let plugin = lua.create_table_from([("id", &*loading.id), ("folder", &*loading.folder.to_string_lossy())])?;
    for add in [data::add, commands::add, drawing::add, hooks::add, formats::add, assets::add, render_passes::add] {
        add(lua, &plugin)?;
    }
    lua.globals().set("plugin", plugin)?;
    lua.globals().set("icons", lua.create_table_from(icons::ALL.iter().copied())?)?;
    own_chunk(lua, include_str!("prelude.lua")).exec()?;
    ui::install(lua)?;
    sources::install_require(lua)
}
