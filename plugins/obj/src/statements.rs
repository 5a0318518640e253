//! The syntax that OBJ and MTL share: a keyword and its arguments on each line.

use mortise_sdk::prelude::*;
use std::borrow::Cow;

/// One line, with those that continue it.
#[derive(Clone, Copy)]
pub struct Statement<'a> {
    /// The line on which it starts, from 1.
    pub line: usize,
    /// How much of the file lies before its end, from 0 to 1.
    pub progress: f32,
    pub keyword: &'a str,
    arguments: &'a str,
}

impl<'a> Statement<'a> {
    /// Its arguments, up to any comment.
    pub fn words(self) -> impl Iterator<Item = &'a str> {
        self.arguments.split_ascii_whitespace().take_while(|word| !word.starts_with('#'))
    }

    /// The rest of it, if its first argument is this word.
    pub fn after(self, word: &str) -> Option<Self> {
        let arguments = self.arguments.trim_ascii_start().strip_prefix(word)?;
        Some(Self { arguments, ..self })
    }

    /// Its arguments as one name. Only a `#` between spaces starts a comment, because 3ds Max
    /// writes names such as `Material #25`.
    pub fn name(self) -> &'a str {
        self.arguments.split(" # ").next().unwrap_or_default().trim()
    }

    /// Its first `N` arguments as numbers, and how many there are.
    pub fn numbers<const N: usize>(self) -> Result<([f32; N], usize)> {
        let (mut numbers, mut count) = ([0.0; N], 0);
        for (number, word) in numbers.iter_mut().zip(self.words()) {
            *number = match word.parse() {
                Ok(number) => number,
                // These are how Microsoft's C library prints what is not a number.
                Err(_) if ["#IND", "#QNAN", "#INF", "nan("].iter().any(|mark| word.contains(mark)) => f32::NAN,
                Err(_) => bail!("{} needs numbers such as -1.5, but has {word:?}", self.keyword),
            };
            count += 1;
        }
        Ok((numbers, count))
    }
}

/// OBJ names no encoding. Bytes that are not UTF-8 are read as Latin-1, so that different names stay different.
fn decode(bytes: &[u8]) -> Cow<'_, str> {
    match encoding_rs::UTF_8.decode(bytes) {
        (_, encoding, true) if encoding == encoding_rs::UTF_8 => {
            let chunks = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).utf8_chunks();
            chunks
                .flat_map(|chunk| [chunk.valid().into(), encoding_rs::mem::decode_latin1(chunk.invalid())])
                .collect::<String>()
                .into()
        }
        (text, ..) => text,
    }
}

/// Calls `visit` for each statement of a file, and puts the line's number in front of any error.
pub fn read(bytes: &[u8], mut visit: impl FnMut(Statement) -> Result<()>) -> Result<()> {
    let text = decode(bytes);
    let text = text.trim_end_matches(['\0', '\x1a']);
    if text.contains('\0') {
        bail!("it is corrupt: it holds binary data, and should be text");
    }
    let mut lines = text.split(if text.contains('\n') { '\n' } else { '\r' }).zip(1..);
    let (mut joined, mut done) = (String::new(), 0);
    while let Some((first, line)) = lines.next() {
        done += first.len() + 1;
        let mut whole = first.trim_ascii();
        if whole.is_empty() || whole.starts_with('#') {
            continue;
        }
        if whole.ends_with('\\') {
            whole.clone_into(&mut joined);
            while joined.ends_with('\\') {
                joined.pop();
                joined.push(' ');
                joined.push_str(lines.next().map_or("", |(next, _)| next.trim_ascii()));
            }
            whole = &joined;
        }
        let end = whole.bytes().position(|byte| byte.is_ascii_whitespace()).unwrap_or(whole.len());
        let (keyword, arguments) = whole.split_at(end);
        visit(Statement { line, progress: done as f32 / text.len() as f32, keyword, arguments })
            .map_err(|error| error.within(format_args!("line {line}")))?;
    }
    Ok(())
}
