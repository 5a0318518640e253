//! Finds the modules that a game script requires, without running it.

use crate::runtime::source::tokens;

/// Where `require(name)` looks, from the project's folder: beside the script that asks, under `scripts`, and at the top.
pub fn places(name: &str, beside: Option<&str>) -> Vec<String> {
    let tail = name.strip_suffix(".lua").unwrap_or(name).replace('.', "/");
    if tail.split('/').any(str::is_empty) {
        return Vec::new();
    }
    let in_folders = beside.into_iter().chain(["scripts"]).map(|folder| format!("{folder}/{tail}.lua"));
    in_folders.chain([format!("{tail}.lua")]).collect()
}

/// The names that a script gives to `require` as plain strings. A name that it computes cannot be known, and a module
/// that it asks for inside a `pcall` is optional.
pub fn required(source: &str) -> Vec<&str> {
    let tokens: Vec<&str> = tokens(source).collect();
    // How many brackets have been opened since that of the outermost `pcall`.
    let (mut names, mut protected) = (Vec::new(), 0);
    for place in 0..tokens.len() {
        match (place.checked_sub(1).map(|before| tokens[before]), &tokens[place..]) {
            (Some("pcall" | "xpcall"), ["(", ..]) => protected += 1,
            (_, ["(", ..]) if protected > 0 => protected += 1,
            (_, [")", ..]) if protected > 0 => protected -= 1,
            (Some("." | ":"), _) => {}
            (_, ["require", "(", name, ")", ..] | ["require", name, ..]) if protected == 0 => {
                names.extend(quoted(name))
            }
            _ => {}
        }
    }
    names
}

fn quoted(token: &str) -> Option<&str> {
    token.strip_prefix(['"', '\''])?.strip_suffix(['"', '\'']).filter(|text| !text.contains('\\'))
}
