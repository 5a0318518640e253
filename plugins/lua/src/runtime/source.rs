//! Compiles a script's text, or splits it into tokens without running it.

use mlua::chunk::ChunkMode;
use mlua::{Function, Lua, Result};

/// Compiles a file's bytes as Lua's own `loadfile` would. That skips a byte-order mark, and a first line that begins
/// with `#`.
pub fn compile(lua: &Lua, name: &str, bytes: &[u8]) -> Result<Function> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let skipped = if bytes.starts_with(b"#") { bytes.iter().take_while(|byte| **byte != b'\n').count() } else { 0 };
    lua.load(&bytes[skipped..]).set_name(format!("@{name}")).set_mode(ChunkMode::Text).into_function()
}

/// A script's words, strings and single signs, without its comments.
pub fn tokens(mut rest: &str) -> impl Iterator<Item = &str> {
    let all = std::iter::from_fn(move || {
        rest = rest.trim_start();
        let token;
        (token, rest) = rest.split_at(token_length(rest)?);
        Some(token)
    });
    all.filter(|token| !token.starts_with("--"))
}

fn token_length(text: &str) -> Option<usize> {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let length = match text.chars().next()? {
        '-' if text.starts_with("--") => long_bracket_length(&text[2..]).map(|length| length + 2).or(text.find('\n')),
        '[' => long_bracket_length(text).or(Some(1)),
        quote @ ('"' | '\'') => string_length(text, quote),
        first if is_word(first) => text.find(|letter| !is_word(letter)),
        sign => Some(sign.len_utf8()),
    };
    Some(length.unwrap_or(text.len()))
}

/// The length of the `[==[ ... ]==]` that a text begins with.
fn long_bracket_length(text: &str) -> Option<usize> {
    let level = text.strip_prefix('[')?.find(|sign| sign != '=').filter(|level| text[level + 1..].starts_with('['))?;
    let closing = format!("]{}]", "=".repeat(level));
    Some(text.find(&closing).map_or(text.len(), |end| end + closing.len()))
}

fn string_length(text: &str, quote: char) -> Option<usize> {
    let mut is_escaped = false;
    let mut ends = |letter: char| {
        let was_escaped = is_escaped;
        is_escaped = letter == '\\' && !was_escaped;
        letter == quote && !was_escaped
    };
    text.char_indices().skip(1).find(|(_, letter)| ends(*letter)).map(|(end, _)| end + 1)
}
