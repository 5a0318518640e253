//! Reads RON into values with no schema.
//!
//! The `ron` crate cannot do this: without a Rust type it forgets the names of enum variants, and
//! unclaimed data must be written back just as it was read.

use mortise_value::{AssetRef, Error, Name, Result, Value, failure};
use std::borrow::Cow;
use std::fmt::Display;
use std::ops::Range;

/// Below the limit of the encoding that carries values to plugins.
const MAX_NESTING: usize = 100;

pub struct Parser<'a> {
    /// Names the text in errors.
    origin: &'a str,
    text: &'a str,
    at: usize,
    depth: usize,
    /// Where the comments are that have been passed.
    comments: Vec<Range<usize>>,
}

fn is_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn is_raw_word(letter: char) -> bool {
    is_word(letter) || matches!(letter, '.' | '+' | '-')
}

fn byte_list(bytes: &[u8]) -> Value {
    Value::List(bytes.iter().map(|byte| Value::Int((*byte).into())).collect())
}

impl<'a> Parser<'a> {
    pub fn new(origin: &'a str, text: &'a str) -> Self {
        Self { origin, text, at: 0, depth: 0, comments: Vec::new() }
    }

    pub fn comments(&self) -> &[Range<usize>] {
        &self.comments
    }

    /// An error as `origin:line:column: cause`.
    pub fn error_at(&self, offset: usize, cause: impl Display) -> Error {
        let before = &self.text[..offset];
        let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
        failure!("{}:{}:{column}: {cause}", self.origin, before.matches('\n').count() + 1)
    }

    fn expected(&self, what: &str) -> Error {
        let cause = match self.rest().chars().next() {
            None => format!("the file ends where {what} should be: it may have been cut short"),
            _ if ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|marker| self.rest().starts_with(marker)) => {
                "this is a merge conflict marker: resolve the conflict first".into()
            }
            _ if self.rest().starts_with("/*") => "this comment is never closed".into(),
            Some(found) => format!("expected {what}, but found {found:?}"),
        };
        self.error_at(self.at, cause)
    }

    /// The offset just past what has been read.
    pub fn position(&self) -> usize {
        self.at
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// Passes over some bytes that the caller has read from [`Parser::rest`].
    pub fn skip(&mut self, length: usize) {
        self.at += length;
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.find(|letter| !wanted(letter)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    /// Skips white space, comments and attributes such as `#![enable(implicit_some)]`, and gives the offset of what follows.
    pub fn offset(&mut self) -> usize {
        let bytes = self.text.as_bytes();
        while bytes.get(self.at).is_some_and(|byte| matches!(byte, b' ' | b'\n')) {
            self.at += if bytes[self.at..].starts_with(b"    ") { 4 } else { 1 };
        }
        if bytes.get(self.at).is_some_and(|byte| byte.is_ascii_graphic() && !matches!(byte, b'/' | b'#')) {
            self.at
        } else {
            self.past_comments()
        }
    }

    #[inline(never)]
    fn past_comments(&mut self) -> usize {
        loop {
            // RON counts the marks of writing direction as white space too.
            self.take_while(|letter| letter.is_whitespace() || matches!(letter, '\u{200e}' | '\u{200f}'));
            let start = self.at;
            if self.rest().starts_with("//") {
                self.take_while(|letter| !matches!(letter, '\n' | '\r'));
            } else if let Some(length) = self.rest().starts_with("/*").then(|| self.block_comment()).flatten() {
                self.at += length;
            } else if let Some(length) = self.attribute() {
                self.at += length;
                continue;
            } else {
                return self.at;
            }
            // Looking ahead passes some comments twice.
            if self.comments.last().is_none_or(|last| last.start < start) {
                self.comments.push(start..self.at);
            }
        }
    }

    /// The length of the comment that begins here, if it ends.
    fn block_comment(&self) -> Option<usize> {
        let (bytes, mut open, mut at) = (self.rest().as_bytes(), 0, 0);
        loop {
            match bytes.get(at..)? {
                [b'/', b'*', ..] => (open, at) = (open + 1, at + 2),
                [b'*', b'/', ..] if open == 1 => return Some(at + 2),
                [b'*', b'/', ..] => (open, at) = (open - 1, at + 2),
                _ => at += 1,
            }
        }
    }

    /// The length of the attribute that begins here, if one does and it ends. The forms that attributes enable are
    /// always read.
    fn attribute(&self) -> Option<usize> {
        let inner = self.rest().strip_prefix('#')?.trim_start().strip_prefix('!')?.trim_start().strip_prefix('[')?;
        let mut is_in_text = false;
        let end = inner.find(|letter| {
            is_in_text ^= letter == '"';
            letter == ']' && !is_in_text
        })?;
        Some(self.rest().len() - inner.len() + end + 1)
    }

    fn peek(&mut self) -> Option<char> {
        self.offset();
        self.rest().chars().next()
    }

    pub fn eat(&mut self, token: char) -> bool {
        let found = self.text.as_bytes().get(self.offset()) == Some(&(token as u8));
        self.at += usize::from(found);
        found
    }

    pub fn expect(&mut self, token: char) -> Result<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("{token:?}"))) }
    }

    pub fn is_done(&mut self) -> bool {
        self.offset() == self.text.len()
    }

    pub fn end(&mut self) -> Result<()> {
        self.peek().map_or(Ok(()), |_| Err(self.expected("the end of the file")))
    }

    /// An identifier, and whether it is raw.
    fn identifier(&mut self) -> Option<(&'a str, bool)> {
        let first = self.peek()?;
        if self.rest().strip_prefix("r#").is_some_and(|rest| rest.starts_with(is_raw_word)) {
            self.at += 2;
            return Some((self.take_while(is_raw_word), true));
        }
        (first.is_alphabetic() || first == '_').then(|| (self.take_while(is_word), false))
    }

    /// Comma-separated items between two brackets.
    pub fn sequence(&mut self, [open, close]: [char; 2], mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        self.expect(open)?;
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return Err(self.error_at(self.at, format_args!("values are nested more than {MAX_NESTING} deep")));
        }
        while !self.eat(close) {
            item(self)?;
            if !self.eat(',') && self.peek() != Some(close) {
                return Err(self.expected(&format!("',' or {close:?}")));
            }
        }
        self.depth -= 1;
        Ok(())
    }

    /// A struct, with or without a name. `field` reads each value, given its name and that one's offset.
    pub fn fields(&mut self, mut field: impl FnMut(&mut Self, &'a str, usize) -> Result<()>) -> Result<()> {
        let start = self.offset();
        if self.identifier().is_some() && self.peek() != Some('(') {
            self.at = start;
        }
        // Most structs have few fields, and those need no set.
        let (mut few, mut more) = (smallvec::SmallVec::<[&str; 8]>::new(), std::collections::BTreeSet::new());
        self.sequence(['(', ')'], |parser| {
            let offset = parser.offset();
            let (name, _) = parser.identifier().ok_or_else(|| parser.expected("a field's name"))?;
            let is_full = few.len() == few.inline_size();
            if few.contains(&name) || (is_full && !more.insert(name)) {
                return Err(parser.error_at(offset, format_args!("the field {name} is given twice")));
            }
            if !is_full {
                few.push(name);
            }
            parser.expect(':')?;
            field(parser, name, offset)
        })
    }

    /// The next value as a Rust type.
    pub fn read<T: mortise_value::Data>(&mut self, name: &str) -> Result<T> {
        let offset = self.offset();
        T::from_value(self.value()?).map_err(|error| self.error_at(offset, format_args!("{name} {error}")))
    }

    /// The next value, if it is a text in double quotes with no escape.
    pub fn simple_text(&mut self) -> Option<&'a str> {
        self.offset();
        let inner = self.rest().strip_prefix('"')?;
        let length =
            inner.bytes().position(|byte| byte == b'"' || byte == b'\\').filter(|at| inner.as_bytes()[*at] == b'"')?;
        self.at += length + 2;
        Some(&inner[..length])
    }

    /// The next value, which is a text.
    pub fn text(&mut self, name: &str) -> Result<Cow<'a, str>> {
        self.simple_text().map_or_else(|| self.read::<String>(name).map(Cow::Owned), |text| Ok(text.into()))
    }

    /// The value of a `format` field that begins at `offset`, which must be one that this editor reads.
    pub fn format(&mut self, offset: usize) -> Result<()> {
        super::check_format(self.read::<u32>("format")?.into()).map_err(|error| self.error_at(offset, error))
    }

    pub fn value(&mut self) -> Result<Value> {
        match self.peek() {
            Some('(') => self.parenthesized(),
            Some('[') => self.items(['[', ']']).map(Value::List),
            Some('{') => {
                let mut entries = Vec::new();
                self.sequence(['{', '}'], |parser| {
                    let key = parser.value()?;
                    parser.expect(':')?;
                    parser.value().map(|value| entries.push((key, value)))
                })?;
                Ok(Value::Map(entries))
            }
            Some(quote @ ('"' | '\'')) => self.quoted(quote).map(Value::Text),
            Some('r') if self.rest()[1..].trim_start_matches('#').starts_with('"') => {
                self.raw_string().map(Value::Text)
            }
            Some('b') if self.rest()[1..].starts_with(['"', '\'']) => self.bytes(),
            Some('b')
                if self.rest()[1..]
                    .strip_prefix('r')
                    .is_some_and(|raw| raw.trim_start_matches('#').starts_with('"')) =>
            {
                self.at += 1;
                self.raw_string().map(|text| byte_list(text.as_bytes()))
            }
            Some('0'..='9' | '-' | '+' | '.') => self.number(),
            _ => self.word(),
        }
    }

    fn items(&mut self, brackets: [char; 2]) -> Result<Vec<Value>> {
        let mut items = Vec::new();
        self.sequence(brackets, |parser| parser.value().map(|item| items.push(item)))?;
        Ok(items)
    }

    /// Whether the container that comes next is a struct or a map. Nothing is read.
    pub fn has_labels(&mut self) -> bool {
        let start = self.at;
        let has_labels = match self.open_bracket() {
            Ok(')') => self.peek() == Some(')') || (self.identifier().is_some() && self.peek() == Some(':')),
            other => other == Ok('}'),
        };
        self.at = start;
        has_labels
    }

    /// Reads an opening bracket and any name in front of it, and gives the bracket that closes it.
    pub fn open_bracket(&mut self) -> Result<char> {
        self.identifier();
        let found = [['(', ')'], ['[', ']'], ['{', '}']].into_iter().find(|[open, _]| self.eat(*open));
        found.map(|[_, close]| close).ok_or_else(|| self.expected("an opening bracket"))
    }

    /// Reads a field's name or a map's key, and the colon after it.
    pub fn label(&mut self, is_field: bool) -> Result<()> {
        if is_field {
            _ = self.identifier()
        } else {
            _ = self.value()?
        }
        self.expect(':')
    }

    fn parenthesized(&mut self) -> Result<Value> {
        if !self.has_labels() {
            return self.items(['(', ')']).map(Value::Tuple);
        }
        let mut fields: Vec<(Name, Value)> = Vec::new();
        self.fields(|parser, name, _| parser.value().map(|value| fields.push((name.into(), value))))?;
        Ok(Value::Struct(fields))
    }

    fn word(&mut self) -> Result<Value> {
        let start = self.at;
        let (name, raw) = self.identifier().ok_or_else(|| self.expected("a value"))?;
        let end = self.at;
        let payload = if self.peek() == Some('(') { Some(self.parenthesized()?) } else { None };
        if payload.is_none() {
            self.at = end;
        }
        let wrong = |cause: &str| Err(self.error_at(start, cause));
        match (if raw { "" } else { name }, payload.as_ref().map(Value::items)) {
            ("true" | "false", None) => Ok(Value::Bool(name == "true")),
            ("None", None) => Ok(Value::None),
            ("Some", Some(Some([inner]))) => Ok(Value::Some(Box::new(inner.clone()))),
            ("Entity", Some(Some([Value::Text(id)]))) => {
                id.parse().map(Value::Entity).map_err(|error| self.error_at(start, error))
            }
            ("Asset", Some(Some([Value::Text(id), Value::Text(path)]))) => {
                Ok(Value::Asset(Box::new(AssetRef { id: id.clone(), path: path.clone() })))
            }
            ("Some", _) => wrong("write Some(value)"),
            ("Entity", _) => wrong("write Entity(\"uuid\")"),
            ("Asset", _) => wrong("write Asset(\"id\", \"path\"), where the id may be empty"),
            ("inf" | "NaN" | "inff32" | "inff64" | "NaNf32" | "NaNf64", _) => wrong("numbers must be finite"),
            _ => Ok(Value::Variant(name.into(), payload.map(Box::new))),
        }
    }

    fn number(&mut self) -> Result<Value> {
        let start = self.at;
        let typed = self.take_while(|letter| letter.is_ascii_alphanumeric() || matches!(letter, '.' | '_' | '+' | '-'));
        let digits = if typed.contains('_') { &typed.replace('_', "") } else { typed };
        let radix = [("0x", 16), ("0o", 8), ("0b", 2)]
            .into_iter()
            .find(|(prefix, _)| digits.trim_start_matches(['-', '+']).starts_with(prefix));
        // A number may end in its type, as `2.0f32` does. In hexadecimal, an `f` is a digit.
        let is_suffix = |letter| matches!(letter, 'i' | 'u') || (letter == 'f' && radix.is_none());
        let (digits, suffix) = digits.split_at(digits.find(is_suffix).unwrap_or(digits.len()));
        let is_whole = matches!(suffix.get(1..), Some("8" | "16" | "32" | "64" | "128")) && !suffix.starts_with('f');
        let is_fraction = matches!(suffix, "f32" | "f64") || (suffix.is_empty() && digits.contains(['.', 'e', 'E']));
        let number = match radix {
            None if is_fraction => digits.parse().ok().filter(|number: &f64| number.is_finite()).map(Value::F64),
            _ if !(is_whole || suffix.is_empty()) => None,
            Some((prefix, radix)) => i128::from_str_radix(&digits.replacen(prefix, "", 1), radix).ok().map(Value::Int),
            None => digits.parse().ok().map(Value::Int),
        };
        number.ok_or_else(|| self.error_at(start, format_args!("{typed:.40} is not a finite number")))
    }

    /// Passes over the quoted text that begins here, and returns whether it has an escape.
    fn pass_quoted(&mut self, quote: char) -> Result<bool> {
        let start = self.at;
        self.at += 1;
        let mut escaped = false;
        loop {
            self.take_while(|letter| letter != quote && letter != '\\');
            match self.rest().chars().take(2).collect::<Vec<_>>()[..] {
                ['\\', next] => (escaped, self.at) = (true, self.at + 1 + next.len_utf8()),
                [] | ['\\'] => {
                    return Err(
                        self.error_at(start, "this text has no closing quote: the file may have been cut short")
                    );
                }
                _ => break self.at += 1,
            }
        }
        Ok(escaped)
    }

    /// A byte such as `b'a'`, which is a number, or a string of bytes such as `b"ab"`, which is a list of numbers.
    fn bytes(&mut self) -> Result<Value> {
        let (start, is_one) = (self.at, self.rest().starts_with("b'"));
        self.at += 1;
        self.pass_quoted(if is_one { '\'' } else { '"' })?;
        match ron::from_str(&self.text[start..self.at]).map_err(|error| self.error_at(start, error.code))? {
            ron::Value::Bytes(bytes) => Ok(byte_list(&bytes)),
            one => Ok(Value::Int(one.into_rust::<u8>().map_err(|error| self.error_at(start, error))?.into())),
        }
    }

    fn quoted(&mut self, quote: char) -> Result<String> {
        let start = self.at;
        let escaped = self.pass_quoted(quote)?;
        let literal = &self.text[start..self.at];
        match (escaped, quote) {
            (false, _) => Ok(literal[1..literal.len() - 1].to_owned()),
            (true, '"') => ron::from_str(literal),
            (true, _) => ron::from_str::<char>(literal).map(String::from),
        }
        .map_err(|error| self.error_at(start, error.code))
    }

    fn raw_string(&mut self) -> Result<String> {
        let start = self.at;
        self.at += 1;
        let closing = format!("\"{}", self.take_while(|letter| letter == '#'));
        let (text, _) = self.rest()[1..]
            .split_once(&closing)
            .ok_or_else(|| self.error_at(start, "this text has no closing quote"))?;
        self.at += 1 + text.len() + closing.len();
        Ok(text.into())
    }
}
