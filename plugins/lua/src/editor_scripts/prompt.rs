//! The command that runs a line of the Console's prompt.

use crate::api::commands;
use crate::api::logging;
use crate::editor_scripts::script_file::contain_exit;
use crate::runtime::context::Role;
use crate::runtime::errors;
use crate::runtime::limits::{self, Allowance, Halt};
use mlua::Lua;
use mortise_sdk::panels::EVALUATE;
use mortise_sdk::prelude::*;

const A_LINE: Allowance = Allowance { instructions: u64::MAX, seconds: 10 };

/// The prompt's Lua state, whose globals last from line to line.
#[derive(State, Default)]
struct Prompt {
    #[field(skip)]
    lua: Option<Lua>,
}

/// Runs a statement, or an expression whose values it gives as text. `print` writes to the log.
#[command(EVALUATE, hidden, own_steps)]
fn eval(editor: &mut Editor, code: String) -> Result<String> {
    let lua = match &mut editor.state::<Prompt>()?.lua {
        Some(lua) => lua.clone(),
        empty => empty.insert(start_prompt(*editor)?).clone(),
    };
    commands::publish(&lua)?;
    let line = || lua.load(code).set_name("=prompt").eval().and_then(|values| logging::show(&lua, values));
    match limits::within(&lua, A_LINE, line) {
        (_, Some(Halt::Exit(_))) => Ok(String::new()),
        (shown, _) => shown.map_err(|error| Error::new(errors::with_traceback(&error))),
    }
}

fn start_prompt(editor: Editor) -> mlua::Result<Lua> {
    let lua = crate::api::start(editor, Role::Prompt, crate::game_scripts::SCRIPTS)?;
    contain_exit(&lua).map(|()| lua)
}
