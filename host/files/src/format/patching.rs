//! Changes the value in a RON text while keeping the text's comments and layout.
//!
//! Only what differs is spelled anew. A comment belongs to the field or item after it, or to the one on its own line,
//! and moves with that.

use super::scene_writer::wrapped;
use super::syntax::Parser;
use mortise_document::list_matching::{align, align_keys};
use mortise_value::{FieldName, Name, Result, Value};
use std::ops::Range;

const INDENT: &str = "    ";

/// A field, item or entry in the text.
struct Member {
    /// The white space and comments in front of it start here.
    lead: usize,
    /// Its name or key starts here, if it has one.
    start: usize,
    value: Range<usize>,
    has_comma: bool,
    /// The end of its comma, and of any comment after it on its line.
    end: usize,
}

/// A member as it should be.
struct Wanted<'a> {
    /// Its name or key with the colon; empty for an item.
    label: String,
    value: &'a Value,
    /// The place and value of the member that it was, and whether that had the same label.
    old: Option<(usize, &'a Value, bool)>,
}

struct Patcher<'a> {
    text: &'a str,
    newline: &'static str,
    out: String,
}

/// `text` with its value, which is `old`, changed to `new`.
pub fn patch(text: &str, old: &Value, new: &Value) -> Result<String> {
    let mut patcher = Patcher { text, newline: if text.contains("\r\n") { "\r\n" } else { "\n" }, out: String::new() };
    let mut parser = Parser::new("", text);
    let start = parser.offset();
    parser.value()?;
    patcher.out += &text[..start];
    patcher.value(start..parser.position(), old, new, 0)?;
    Ok(patcher.out + &text[parser.position()..])
}

/// Whether a text has a layout or comments of its own.
pub fn has_layout(text: &str) -> bool {
    text.trim().contains('\n') || text.contains("/*") || text.contains("//")
}

/// The members of `new`, if it is the same sort of container as `old`.
fn wanted<'a>(old: &'a Value, new: &'a Value) -> Option<Vec<Wanted<'a>>> {
    let item = |value, old: Option<(usize, &'a Value)>| Wanted {
        label: String::new(),
        value,
        old: old.map(|(place, old)| (place, old, true)),
    };
    Some(match (old, new) {
        (Value::Struct(old), Value::Struct(fields)) => {
            let field = |(place, (name, value)): (usize, &'a (Name, Value))| {
                let same = old.iter().position(|(own, _)| own == name);
                let renamed = || old.get(place).filter(|(own, _)| new.field(own).is_none()).map(|_| place);
                let old = same.or_else(renamed).map(|place| (place, &old[place].1, same.is_some()));
                Wanted { label: format!("{}: ", FieldName(name)), value, old }
            };
            fields.iter().enumerate().map(field).collect()
        }
        (Value::Map(old), Value::Map(entries)) => {
            let entry = |((key, value), source): (&'a (Value, Value), Option<usize>)| Wanted {
                label: format!("{key}: "),
                ..item(value, source.map(|place| (place, &old[place].1)))
            };
            entries.iter().zip(align_keys(old, entries)).map(entry).collect()
        }
        (Value::List(old), Value::List(items)) => items
            .iter()
            .zip(align(old, items))
            .map(|(value, source)| item(value, source.map(|place| (place, &old[place]))))
            .collect(),
        (Value::Tuple(old), Value::Tuple(items)) => {
            items.iter().enumerate().map(|(place, value)| item(value, old.get(place).map(|old| (place, old)))).collect()
        }
        (Value::Some(old), Value::Some(new)) => vec![item(new, Some((0, old)))],
        (Value::Variant(name, Some(old)), Value::Variant(same, Some(new))) if name == same => return wanted(old, new),
        _ => return None,
    })
}

impl Patcher<'_> {
    fn value(&mut self, span: Range<usize>, old: &Value, new: &Value, level: usize) -> Result<()> {
        if old == new {
            self.out += &self.text[span];
            return Ok(());
        }
        match wanted(old, new).filter(|_| level == 0 || has_layout(&self.text[span.clone()])) {
            Some(wanted) => self.container(span, &wanted, level),
            None => self.spell(new, level),
        }
    }

    fn spell(&mut self, value: &Value, level: usize) -> Result<()> {
        let mut text = String::new();
        wrapped(&mut text, value, level)?;
        self.out += &text.replace('\n', self.newline);
        Ok(())
    }

    /// The end of the comments that follow a place on its line, if nothing else follows there.
    fn past_trailing_comments(&self, place: usize) -> usize {
        let line = self.text[place..].lines().next().unwrap_or_default();
        let is_last_line = place + line.len() == self.text.len();
        if !is_last_line && Parser::new("", line).is_done() { place + line.len() } else { place }
    }

    /// Where the first member's lead starts, and the members.
    fn members(&self, start: usize, are_labelled: bool) -> Result<(usize, Vec<Member>)> {
        let mut parser = Parser::new("", self.text);
        parser.skip(start);
        let close = parser.open_bracket()?;
        let first = self.past_trailing_comments(parser.position());
        let mut members: Vec<Member> = Vec::new();
        while !parser.eat(close) {
            let start = parser.offset();
            if are_labelled {
                parser.label(close == ')')?;
            }
            let value_start = parser.offset();
            parser.value()?;
            let value = value_start..parser.position();
            let has_comma = parser.eat(',');
            let end = self.past_trailing_comments(if has_comma { parser.position() } else { value.end });
            members.push(Member { lead: members.last().map_or(first, |last| last.end), start, value, has_comma, end });
        }
        Ok((first, members))
    }

    fn container(&mut self, span: Range<usize>, wanted: &[Wanted<'_>], level: usize) -> Result<()> {
        let text = self.text;
        let (first, members) = self.members(span.start, Parser::new("", &text[span.clone()]).has_labels())?;
        let tail = &text[members.last().map_or(first, |last| last.end)..span.end];
        let fresh_lead = match members.last().and_then(|last| text[last.lead..last.start].rsplit_once('\n')) {
            Some((_, indent)) if indent.trim().is_empty() => format!("{}{indent}", self.newline),
            _ if text[span.clone()].contains('\n') => format!("{}{}", self.newline, INDENT.repeat(level + 1)),
            _ => " ".into(),
        };
        self.out += &text[span.start..first];
        let mut is_in_comment = text[span.start..first].contains("//");
        for (place, Wanted { label, value, old }) in wanted.iter().enumerate() {
            let Some((member, old, has_same_label)) = old.map(|(place, old, same)| (&members[place], old, same)) else {
                self.go_on(&fresh_lead, std::mem::take(&mut is_in_comment));
                self.out += label;
                self.spell(value, level + 1)?;
                self.out.push(',');
                continue;
            };
            self.go_on(&text[member.lead..member.start], is_in_comment);
            self.out += if has_same_label { &text[member.start..member.value.start] } else { label };
            self.value(member.value.clone(), old, value, level + 1)?;
            self.out.extend((!member.has_comma && place + 1 < wanted.len()).then_some(','));
            let after = &text[member.value.end..member.end];
            self.out += after;
            is_in_comment = after.rsplit('\n').next().is_some_and(|line| line.contains("//"));
        }
        let ends_on_new_line = fresh_lead.contains('\n') && wanted.last().is_some_and(|last| last.old.is_none());
        self.go_on(tail, is_in_comment || ends_on_new_line);
        Ok(())
    }

    /// Appends text. It needs a new line if it would otherwise land in a comment.
    fn go_on(&mut self, text: &str, needs_new_line: bool) {
        if needs_new_line && !text.starts_with(['\r', '\n']) {
            self.out += self.newline;
        }
        self.out += text;
    }
}
