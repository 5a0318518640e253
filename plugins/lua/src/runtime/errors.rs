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

/// A message with the script's innermost line in front.
fn blame(message: &str, traceback: &str) -> String {
    let mut frames = traceback.lines().skip(1).map(str::trim);
    let place = frames.find_map(|frame| {
        frame.split_once(": in ").filter(|_| !frame.starts_with('[') && !frame.starts_with("__mlua"))
    });
    place.map_or(message.into(), |(place, _)| format!("{place}: {message}"))
}

/// The message, and the traceback from where the error began.
fn parts(error: &Error) -> (String, String) {
    match error {
        Error::CallbackError { cause, traceback } => match parts(cause) {
            // Rust raised it, so the place to blame is the script's innermost line.
            (message, inner) if inner.is_empty() && !matches!(**cause, Error::SyntaxError { .. }) => {
                (blame(&message, traceback), traceback.clone())
            }
            inner => inner,
        },
        Error::RuntimeError(text) => {
            let (message, traceback) = text.split_at(text.find(TRACEBACK).unwrap_or(text.len()));
            let own = message.strip_prefix(PRELUDE).and_then(|rest| rest.split_once(": "));
            let message = own.map_or(message.into(), |(_, cause)| blame(cause, traceback));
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

/// Whether a caught error is Lua's for an allocation that was refused.
pub fn is_out_of_memory(caught: &Value) -> bool {
    match caught {
        Value::Error(error) => began_out_of_memory(error),
        _ => caught.as_string().is_some_and(|message| message == "not enough memory"),
    }
}

pub fn began_out_of_memory(error: &Error) -> bool {
    match error {
        Error::CallbackError { cause, .. } => began_out_of_memory(cause),
        _ => matches!(error, Error::MemoryError(_)),
    }
}
