//! Breaks text of the fixed-width face into lines, with no help from the window, so that the
//! height of any number of entries is known at once.

/// Ideographs and emoji take two columns, and a tab is drawn as four spaces.
fn width(letter: char) -> usize {
    match letter {
        '\t' => 4,
        '\u{2e80}'.. => 2,
        _ => 1,
    }
}

/// The length in bytes of as much of the line as fits, up to a space if there is one.
fn fitting(line: &str, columns: usize) -> usize {
    let (mut used, mut after_space) = (0, None);
    for (at, letter) in line.char_indices() {
        used += width(letter);
        if letter == ' ' {
            after_space = Some(at + 1);
        }
        if used > columns && at > 0 {
            return after_space.unwrap_or(at);
        }
    }
    line.len()
}

/// The text's lines, none wider than `columns`.
pub fn wrap(text: &str, columns: usize) -> impl Iterator<Item = &str> {
    text.lines().flat_map(move |line| {
        let mut rest = Some(line);
        std::iter::from_fn(move || {
            let (piece, more) = rest.map(|rest| rest.split_at(fitting(rest, columns)))?;
            rest = Some(more).filter(|more| !more.is_empty());
            Some(piece)
        })
    })
}
