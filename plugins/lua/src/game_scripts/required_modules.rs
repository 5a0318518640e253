//! Finds the modules that a game script requires, without running it.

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

/// A script's words, strings and single signs, without its comments.
fn tokens(mut rest: &str) -> impl Iterator<Item = &str> {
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
