//! Carries errors into Lua, and words Lua's errors as `file:line: cause` with a traceback.

use mlua::{Error, IntoLua, Lua, Value};

/// The name of the chunk that holds the API's own Lua code.
pub const PRELUDE: &str = "[mortise]";
const TRACEBACK: &str = "stack traceback:";

pub trait OrRaise<T> {
    /// Turns the editor's refusal into a Lua error.
    fn or_raise(self) -> mlua::Result<T>;
}

impl<T> OrRaise<T> for mortise_sdk::Result<T> {
    fn or_raise(self) -> mlua::Result<T> {
        self.map_err(|error| Error::external(error.to_string()))
    }
}

/// The message, and the traceback from where the error began.
fn parts(error: &Error) -> (String, String) {
    match error {
        Error::CallbackError { cause, traceback } => match parts(cause) {
            // Rust raised it, so the place to blame is the script's innermost line.
            (message, inner) if inner.is_empty() => {
                let mut frames = traceback
                    .lines()
                    .skip(1)
                    .map(str::trim)
                    .filter(|frame| !frame.starts_with('[') && !frame.starts_with("__mlua"));
                let place = frames.find_map(|frame| frame.split_once(": in "));
                (place.map_or(message.clone(), |(place, _)| format!("{place}: {message}")), traceback.clone())
            }
            inner => inner,
        },
        Error::RuntimeError(text) => {
            let (message, traceback) = text.split_at(text.find(TRACEBACK).unwrap_or(text.len()));
            (message.trim_end().into(), traceback.into())
        }
        Error::SyntaxError { message, .. } => (message.clone(), String::new()),
        other => (other.to_string(), String::new()),
    }
}

pub fn message(error: &Error) -> String {
    parts(error).0
}

pub fn with_traceback(error: &Error) -> String {
    let (message, traceback) = parts(error);
    let frames = traceback.lines().filter(|frame| !frame.contains(PRELUDE) && frame.trim() != "[C]: in ?");
    frames.fold(message, |text, frame| text + "\n" + frame)
}

/// A caught error as a script sees it: a refused call is a string, and anything else is itself.
pub fn as_string(lua: &Lua, caught: Value) -> mlua::Result<Value> {
    match caught {
        Value::Error(error) => message(&error).into_lua(lua),
        other => Ok(other),
    }
}
