//! Walks through a pattern search as Lua will, to pay for its steps before Lua takes them.
//!
//! A short pattern can backtrack for years, and Lua's own matcher cannot be interrupted. This one
//! can, and it gives no results: those still come from Lua.

use mlua::{Error, Result};

/// Lua's own limit.
const MOST_DEPTH: usize = 200;
/// Steps are paid for in lots of this many.
const LOT: u64 = 4096;

struct Search<'a> {
    text: &'a [u8],
    pattern: &'a [u8],
    /// Where each capture starts, and where it ends once it has.
    captures: Vec<(usize, Option<usize>)>,
    steps: u64,
    pay: &'a mut dyn FnMut(u64) -> Result<()>,
}

fn malformed(what: &str) -> Error {
    Error::external(format!("malformed pattern ({what})"))
}

fn in_class(letter: u8, class: u8) -> bool {
    let inside = match class.to_ascii_lowercase() {
        b'a' => letter.is_ascii_alphabetic(),
        b'c' => letter.is_ascii_control(),
        b'd' => letter.is_ascii_digit(),
        b'g' => letter.is_ascii_graphic(),
        b'l' => letter.is_ascii_lowercase(),
        b'p' => letter.is_ascii_punctuation(),
        b's' => letter.is_ascii_whitespace() || letter == 0x0b,
        b'u' => letter.is_ascii_uppercase(),
        b'w' => letter.is_ascii_alphanumeric(),
        b'x' => letter.is_ascii_hexdigit(),
        b'z' => letter == 0,
        _ => return letter == class,
    };
    inside != class.is_ascii_uppercase()
}

/// Whether a letter is one of those that an item such as `a`, `%d` or `[^x-z]` stands for.
fn accepts(item: &[u8], letter: u8) -> bool {
    let (mut set, wanted) = match item {
        [b'.'] => return true,
        [b'%', class] => return in_class(letter, *class),
        [b'[', b'^', set @ .., b']'] => (set, false),
        [b'[', set @ .., b']'] => (set, true),
        _ => return item == [letter],
    };
    loop {
        let (found, rest) = match set {
            [] => return !wanted,
            [b'%', class, rest @ ..] => (in_class(letter, *class), rest),
            [b'%'] => (letter == b']', &[][..]),
            [low, b'-', high, rest @ ..] => ((*low..=*high).contains(&letter), rest),
            [only, rest @ ..] => (*only == letter, rest),
        };
        if found {
            return wanted;
        }
        set = rest;
    }
}

/// Splits the first item off a pattern.
fn first_item(pattern: &[u8]) -> Result<(&[u8], &[u8])> {
    let mut end = if pattern.starts_with(b"[^") { 2 } else { 1 };
    match pattern {
        [b'%'] => return Err(malformed("ends with '%'")),
        [b'%', ..] => end = 2,
        [b'[', ..] => loop {
            end += if *pattern.get(end).ok_or_else(|| malformed("missing ']'"))? == b'%' { 2 } else { 1 };
            if pattern.get(end) == Some(&b']') {
                return Ok(pattern.split_at(end + 1));
            }
        },
        _ => {}
    }
    Ok(pattern.split_at(end))
}

impl Search<'_> {
    fn step(&mut self, steps: usize) -> Result<()> {
        self.steps += steps as u64;
        if self.steps < LOT { Ok(()) } else { (self.pay)(std::mem::take(&mut self.steps)) }
    }

    fn takes(&mut self, item: &[u8], at: usize) -> Result<bool> {
        self.step(item.len()).map(|()| self.text.get(at).is_some_and(|letter| accepts(item, *letter)))
    }

    /// Where a match of `pattern` that begins at `at` ends.
    fn end(&mut self, mut at: usize, mut pattern: &[u8], depth: usize) -> Result<Option<usize>> {
        if depth > MOST_DEPTH {
            return Err(Error::external("pattern too complex"));
        }
        loop {
            self.step(1)?;
            pattern = match pattern {
                [] => return Ok(Some(at)),
                [b'$'] => return Ok((at == self.text.len()).then_some(at)),
                [b'(', rest @ ..] => {
                    // A capture of a position is never matched again, which a backward span says.
                    let position = rest.strip_prefix(b")");
                    self.captures.push(position.map_or((at, None), |_| (1, Some(0))));
                    let end = self.end(at, position.unwrap_or(rest), depth + 1)?;
                    self.captures.pop();
                    return Ok(end);
                }
                [b')', rest @ ..] => {
                    let open = self.captures.iter().rposition(|(_, end)| end.is_none());
                    let open = open.ok_or_else(|| Error::external("invalid pattern capture"))?;
                    self.captures[open].1 = Some(at);
                    let end = self.end(at, rest, depth + 1)?;
                    self.captures[open].1 = None;
                    return Ok(end);
                }
                [b'%', b'b', open, close, rest @ ..] => {
                    let Some(end) = self.balanced(at, *open, *close)? else { return Ok(None) };
                    at = end;
                    rest
                }
                [b'%', b'b', ..] => return Err(malformed("missing arguments to '%b'")),
                [b'%', b'f', rest @ ..] => {
                    if !rest.starts_with(b"[") {
                        return Err(Error::external("missing '[' after '%f' in pattern"));
                    }
                    let (set, rest) = first_item(rest)?;
                    self.step(set.len())?;
                    let inside = |at: usize| accepts(set, self.text.get(at).copied().unwrap_or(0));
                    if inside(at.wrapping_sub(1)) || !inside(at) {
                        return Ok(None);
                    }
                    rest
                }
                [b'%', digit @ b'0'..=b'9', rest @ ..] => {
                    let Some(&(start, Some(end))) = self.captures.get(usize::from(digit.wrapping_sub(b'1'))) else {
                        return Err(Error::external(format!("invalid capture index %{} in pattern", *digit as char)));
                    };
                    self.step(end.saturating_sub(start) / 16)?;
                    match self.text.get(start..end).filter(|again| self.text[at..].starts_with(again)) {
                        Some(again) => at += again.len(),
                        None => return Ok(None),
                    }
                    rest
                }
                _ => match first_item(pattern)? {
                    (item, [b'*' | b'?' | b'-', rest @ ..]) if !self.takes(item, at)? => rest,
                    (item, _) if !self.takes(item, at)? => return Ok(None),
                    (_, [b'?', rest @ ..]) => match self.end(at + 1, rest, depth + 1)? {
                        None => rest,
                        end => return Ok(end),
                    },
                    (item, [b'+', rest @ ..]) => return self.longest(at + 1, item, rest, depth + 1),
                    (item, [b'*', rest @ ..]) => return self.longest(at, item, rest, depth + 1),
                    (item, [b'-', rest @ ..]) => return self.shortest(at, item, rest, depth + 1),
                    (_, rest) => {
                        at += 1;
                        rest
                    }
                },
            };
        }
    }

    fn longest(&mut self, least: usize, item: &[u8], rest: &[u8], depth: usize) -> Result<Option<usize>> {
        let mut most = least;
        while self.takes(item, most)? {
            most += 1;
        }
        (least..=most).rev().find_map(|at| self.end(at, rest, depth).transpose()).transpose()
    }

    fn shortest(&mut self, mut at: usize, item: &[u8], rest: &[u8], depth: usize) -> Result<Option<usize>> {
        loop {
            let end = self.end(at, rest, depth)?;
            if end.is_some() || !self.takes(item, at)? {
                return Ok(end);
            }
            at += 1;
        }
    }

    fn balanced(&mut self, at: usize, open: u8, close: u8) -> Result<Option<usize>> {
        let Some(inside) = self.text[at..].strip_prefix(&[open]) else { return Ok(None) };
        let mut depth = 1;
        let end = inside.iter().position(|letter| {
            depth += if *letter == close { -1 } else { i32::from(*letter == open) };
            depth == 0
        });
        self.step(end.unwrap_or(inside.len())).map(|()| end.map(|end| at + end + 2))
    }
}

/// Pays for a search from Lua's position `from`, and gives the number of matches. `mode` is the
/// name of the library's function, or `plain`.
pub fn rehearse(
    text: &[u8],
    pattern: &[u8],
    from: i64,
    mode: &[u8],
    pay: &mut dyn FnMut(u64) -> Result<()>,
) -> Result<u64> {
    let distance = from.unsigned_abs() as usize;
    let mut at = if from < 0 { text.len().saturating_sub(distance) } else { distance.saturating_sub(1) };
    let plain = mode == b"plain" || (mode == b"find" && !pattern.iter().any(|letter| b"^$*+?.([%-".contains(letter)));
    let bare = pattern.strip_prefix(b"^").filter(|_| !plain && mode != b"gmatch");
    let mut search = Search { text, pattern: bare.unwrap_or(pattern), captures: Vec::new(), steps: 0, pay };
    let (mut matches, mut last) = (0, None);
    while at <= text.len() {
        let end = if plain {
            search.step(1 + pattern.len() / 64).map(|()| text[at..].starts_with(pattern).then_some(at))?
        } else {
            search.end(at, search.pattern, 0)?
        };
        match end.filter(|_| end != last) {
            Some(end) => (at, last, matches) = (end, Some(end), matches + 1),
            None => at += 1,
        }
        if bare.is_some() || (matches > 0 && !mode.starts_with(b"g")) {
            break;
        }
    }
    (search.pay)(search.steps).map(|()| matches)
}
