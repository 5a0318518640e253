//! The text of a component that has only numbers, straight to and from its bytes.
//!
//! Most of a large scene is such text. Both ways give just what going through values would.

use super::scene_writer::LINE_WIDTH;
use mortise_document::{Layout, Row, RowView};
use mortise_value::Type;
use std::fmt::Write;
use std::sync::Arc;

/// Each field's name, offset and count of numbers, or none if it is a single one.
fn fields(layout: &Layout) -> impl Iterator<Item = Option<(&str, usize, Option<usize>)>> {
    layout.fields().iter().zip(&layout.offsets).map(|(field, offset)| {
        let count = match field.ty {
            Type::F32 => None,
            Type::Vector(length) => Some(usize::from(length)),
            Type::Color => Some(4),
            _ => return None,
        };
        let is_usual = !field.hints.not_saved && field.name.starts_with(|first: char| first.is_ascii_alphabetic());
        Some((field.name.as_str(), offset.filter(|_| is_usual)?, count))
    })
}

/// Writes the row on one line, or gives none if it is not that simple.
pub fn write(out: &mut String, row: RowView<'_>) -> Option<()> {
    let start = out.len();
    let mut attempt = || {
        let mut separator = "(";
        for field in fields(row.layout) {
            let (name, offset, count) = field?;
            out.extend([std::mem::replace(&mut separator, ", "), name, if count.is_some() { ": (" } else { ": " }]);
            for (index, bytes) in row.inline[offset..].as_chunks().0.iter().take(count.unwrap_or(1)).enumerate() {
                out.push_str(if index == 0 { "" } else { ", " });
                write_number(out, f32::from_le_bytes(*bytes));
            }
            out.extend(count.map(|_| ')'));
        }
        out.push(')');
        (separator != "(" && row.is_plain() && out.len() - start <= LINE_WIDTH).then_some(())
    };
    attempt().or_else(|| {
        out.truncate(start);
        None
    })
}

/// As `{:?}` spells it. Numbers that people type, of two decimals at most, need no search for digits.
fn write_number(out: &mut String, number: f32) {
    let hundredths = (number.abs() * 100.0 + 0.5) as u32;
    if hundredths >= 1_000_000 || hundredths as f32 / 100.0 != number.abs() {
        return write!(out, "{number:?}").expect("a string takes any text");
    }
    out.extend(number.is_sign_negative().then_some('-'));
    for (place, unit) in [100_000, 10_000, 1000, 100, 10, 1].into_iter().enumerate() {
        let digit = hundredths / unit % 10;
        out.extend((place == 4).then_some('.'));
        if if place == 5 { digit != 0 } else { hundredths >= unit || place >= 3 } {
            out.push(char::from(b'0' + digit as u8));
        }
    }
}

/// Reads a row that is spelled as [`write`] spells it, and gives the length of that text.
pub fn read(text: &str, layout: &Arc<Layout>) -> Option<(Row, usize)> {
    let (mut rest, mut whole) = (text, None);
    let mut fill = |bytes: &mut [u8]| {
        let mut separator = "(";
        for field in fields(layout) {
            let (name, offset, count) = field?;
            rest = rest.strip_prefix(std::mem::replace(&mut separator, ", "))?.strip_prefix(name)?;
            rest = if count.is_some() { rest.strip_prefix(": (")? } else { rest.strip_prefix(": ")? };
            for (index, bytes) in bytes[offset..].as_chunks_mut().0.iter_mut().take(count.unwrap_or(1)).enumerate() {
                rest = if index == 0 { rest } else { rest.strip_prefix(", ")? };
                *bytes = read_number(&mut rest)?.to_le_bytes();
            }
            rest = if count.is_some() { rest.strip_prefix(')')? } else { rest };
        }
        rest = rest.strip_prefix(')')?;
        (separator != "(").then_some(())
    };
    let row = layout.plain_row(|bytes| whole = fill(bytes));
    whole.map(|()| (row, text.len() - rest.len()))
}

/// One with no point is an integer, and is left to the general reader.
fn read_number(rest: &mut &str) -> Option<f32> {
    let (digits, after) = rest.split_at(rest.bytes().position(|byte| !matches!(byte, b'0'..=b'9' | b'-' | b'.'))?);
    *rest = after;
    let number = match digits.as_bytes() {
        // The commonest of all. Two exact numbers divide to the nearest, just as parsing rounds.
        &[whole @ b'0'..=b'9', b'.', tenths @ b'0'..=b'9'] => f64::from((whole - b'0') * 10 + (tenths - b'0')) / 10.0,
        bytes => digits.parse().ok().filter(|_| bytes.contains(&b'.'))?,
    };
    Some(number as f32).filter(|number| number.is_finite())
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_are_spelled_as_rust_spells_them() {
        let typed = (0..1_100_000).step_by(7).map(|hundredths| hundredths as f32 / 100.0);
        let any = (0..0x7f80_0000).step_by(40_009).map(f32::from_bits);
        for number in typed.chain(any).flat_map(|number| [number, -number]) {
            let mut text = String::new();
            super::write_number(&mut text, number);
            assert_eq!(text, format!("{number:?}"));
        }
    }
}
