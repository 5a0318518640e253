//! Writes a value as one line of RON. Reading that text and writing it again produces the same text, so unclaimed data
//! is preserved byte for byte.

use crate::Value;
use std::fmt::{self, Display, Formatter, Write};

/// Prints text as a RON string.
pub struct Quoted<'a>(pub &'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        out.write_char('"')?;
        let mut rest = self.0;
        while let Some((at, special)) = rest.char_indices().find(|(_, c)| c.is_control() || matches!(c, '"' | '\\')) {
            write!(out, "{}{}", &rest[..at], special.escape_default())?;
            rest = &rest[at + special.len_utf8()..];
        }
        out.write_str(rest)?;
        out.write_char('"')
    }
}

/// Prints a field's name. The path of an unclaimed value is printed as a raw identifier.
pub struct FieldName<'a>(pub &'a str);

impl Display for FieldName<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        if self.0.contains(['.', '+', '-']) || self.0.starts_with(|c: char| c.is_ascii_digit()) {
            out.write_str("r#")?;
        }
        out.write_str(self.0)
    }
}

fn separated<T>(
    out: &mut Formatter<'_>,
    brackets: [char; 2],
    items: &[T],
    write: impl Fn(&mut Formatter<'_>, &T) -> fmt::Result,
) -> fmt::Result {
    out.write_char(brackets[0])?;
    for (index, item) in items.iter().enumerate() {
        if index > 0 {
            out.write_str(", ")?;
        }
        write(out, item)?;
    }
    out.write_char(brackets[1])
}

impl Display for Value {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => out.write_str("None"),
            Self::Some(inner) => write!(out, "Some({inner})"),
            Self::Bool(flag) => write!(out, "{flag}"),
            Self::Int(number) => write!(out, "{number}"),
            Self::F32(number) => write!(out, "{number:?}"),
            Self::F64(number) => write!(out, "{number:?}"),
            Self::Text(text) => Quoted(text).fmt(out),
            Self::Bytes(bytes) => write!(out, "b\"{}\"", bytes.escape_ascii()),
            Self::List(items) => separated(out, ['[', ']'], items, |out, item| item.fmt(out)),
            Self::Tuple(items) => separated(out, ['(', ')'], items, |out, item| item.fmt(out)),
            Self::Map(entries) => {
                separated(out, ['{', '}'], entries, |out, (key, value)| write!(out, "{key}: {value}"))
            }
            Self::Struct(fields) => {
                separated(out, ['(', ')'], fields, |out, (name, value)| write!(out, "{}: {value}", FieldName(name)))
            }
            Self::Variant(name, payload) => {
                // These words mean something else unless they are raw.
                let reserved =
                    ["None", "Some", "Entity", "Asset", "true", "false", "inf", "NaN"].contains(&name.as_str());
                write!(out, "{}{}", if reserved { "r#" } else { "" }, FieldName(name))?;
                payload.as_ref().map_or(Ok(()), |payload| payload.fmt(out))
            }
            Self::Entity(entity) => write!(out, "Entity(\"{entity}\")"),
            Self::Asset(asset) => write!(out, "Asset({}, {})", Quoted(&asset.id), Quoted(&asset.path)),
        }
    }
}
