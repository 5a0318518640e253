//! Writes a scene file's text. The same scene gives the same bytes, whichever plugins are loaded.

use super::{comments, parallel, plain_rows};
use crate::disk::Progress;
use mortise_document::{Comment, Document, RowView, Slot, Snapshot};
use mortise_value::{Entity, FieldName, Quoted, Result, Value};
use std::collections::BTreeSet;
use std::fmt::{self, Write};

/// A component that is longer than this gets a line for each field.
pub(super) const LINE_WIDTH: usize = 200;
/// How many entities one core formats at a time.
const BLOCK: usize = 1024;
const TAIL: &str = "    ],\n)\n";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// As a scene file has it, without what is derived.
    Saved,
    /// With derived entities and rows, marked as such: for the clipboard and the journal.
    Whole,
}

/// The subtrees of these entities, which become the file's roots.
pub fn text(document: &Document, roots: &[Entity], form: Form) -> String {
    let (mut writer, mut used) = (Writer::default(), BTreeSet::new());
    for &root in roots {
        for slot in document.slots(root) {
            let is_root = document.at(slot).id == root;
            used.extend(writer.stored(document, slot, form, is_root).map(|row| row.layout.name));
        }
    }
    head(document, |name| used.contains(name)) + writer.out.as_str() + tail(document).as_str()
}

/// A whole document, formatted on several cores.
pub fn stream(document: &Document, form: Form, out: &mut impl std::io::Write, progress: &Progress) -> Result<()> {
    out.write_all(head(document, |name| form == Form::Whole || document.saves(name)).as_bytes())?;
    let (mut slots, mut done) = (document.slots(Entity::NONE).skip(1), 0);
    let blocks =
        std::iter::from_fn(|| Some(Vec::from_iter(slots.by_ref().take(BLOCK))).filter(|block| !block.is_empty()));
    let format = |block: Vec<Slot>| {
        let mut writer = Writer { out: String::with_capacity(block.len() * 512), ..Writer::default() };
        block.into_iter().for_each(|slot| drop(writer.stored(document, slot, form, false)));
        writer.out
    };
    parallel::run(blocks, format, |text| {
        done += BLOCK as u64;
        progress.set(done, document.count() as u64);
        progress.check().and_then(|()| Ok(out.write_all(text.as_bytes())?))
    })?;
    Ok(out.write_all(tail(document).as_bytes())?)
}

/// Appends one whole entity.
pub fn entity(out: &mut String, entity: &Snapshot) {
    let Snapshot { id, name, parent, active, rows, owner, inside } = entity;
    let mut writer = Writer { out: std::mem::take(out), ..Writer::default() };
    let links = [("parent", *parent), ("inside", *inside), ("owner", *owner)];
    writer.entity(*id, name, links, *active, rows.iter().map(|row| row.view())).expect("a string takes any text");
    *out = writer.out;
}

fn head(document: &Document, is_used: impl Fn(&str) -> bool) -> String {
    let used = document.layouts().filter(|layout| !layout.is_derived() && is_used(layout.name));
    let schemas: String = used
        .filter_map(|layout| {
            Some(format!("        {}: {},\n", Quoted(layout.name), Quoted(document.fingerprint(layout)?)))
        })
        .collect();
    let head = format!("(\n    format: {},\n    schemas: {{\n{schemas}    }},\n    entities: [\n", super::FORMAT);
    comments::insert(&head, own_comments(document).filter(|comment| comment.subject != comments::END))
}

fn tail(document: &Document) -> String {
    comments::insert(TAIL, own_comments(document).filter(|comment| comment.subject == comments::END))
}

/// The comments that belong to no entity.
fn own_comments(document: &Document) -> impl Iterator<Item = &Comment> {
    document.comments.get(&Entity::NONE).into_iter().flatten()
}

#[derive(Default)]
struct Writer<'a> {
    out: String,
    /// The latest row of each type, and where its text is. Neighbours often have equal ones.
    latest: Vec<(RowView<'a>, std::ops::Range<usize>)>,
}

impl<'a> Writer<'a> {
    /// Writes the entity in a slot unless the form leaves it out, and gives the rows that it wrote.
    fn stored(
        &mut self,
        document: &'a Document,
        slot: Slot,
        form: Form,
        is_root: bool,
    ) -> impl Iterator<Item = RowView<'a>> + use<'a> {
        let (node, whole) = (document.at(slot), form == Form::Whole);
        let rows = document.views_at(slot).filter(move |row| !row.layout.is_derived() && (whole || !row.derived));
        let (mut parent, mut inside) = (node.parent, document.inside(node.id));
        match document.parent_at(slot).owner.some() {
            _ if is_root => (parent, inside) = (Entity::NONE, Entity::NONE),
            Some(owner) if !whole => (parent, inside) = (owner, parent),
            _ => {}
        }
        if whole || node.owner == Entity::NONE {
            let links = [("parent", parent), ("inside", inside), ("owner", node.owner)];
            let start = self.out.len();
            self.entity(node.id, &node.name, links, node.active, rows.clone()).expect("a string takes any text");
            if let Some(own) = document.comments.get(&node.id) {
                let plain = self.out.split_off(start);
                self.out += &comments::insert(&plain, own);
                self.latest.clear();
            }
        } else if let Some(own) = document.comments.get(&node.id) {
            // It has gone into a prefab, and its comments stay where it was.
            self.out.extend(own.iter().flat_map(|comment| ["        ", &comment.text, "\n"]));
        }
        rows
    }

    fn entity(
        &mut self,
        id: Entity,
        name: &str,
        links: [(&str, Entity); 3],
        active: bool,
        rows: impl Iterator<Item = RowView<'a>> + Clone,
    ) -> fmt::Result {
        const FIELD: &str = "            ";
        let mut buffer = uuid::Uuid::encode_buffer();
        let out = &mut self.out;
        out.extend(["        (\n", FIELD, "id: \"", spell(id, &mut buffer), "\",\n", FIELD, "name: "]);
        write!(out, "{}", Quoted(name))?;
        for (field, target) in links.into_iter().filter(|(_, target)| *target != Entity::NONE) {
            out.extend([",\n", FIELD, field, ": \"", spell(target, &mut buffer), "\""]);
        }
        out.push_str(",\n");
        if !active {
            writeln!(out, "{FIELD}active: false,")?;
        }
        let (mut disabled, mut derived) = (Vec::new(), Vec::new());
        for row in rows.clone().filter(|row| !row.enabled || row.derived) {
            disabled.extend((!row.enabled).then(|| Value::Text(row.layout.name.into())));
            derived.extend((row.derived && links[2].1 == Entity::NONE).then(|| Value::Text(row.layout.name.into())));
        }
        for (field, names) in
            [("disabled", disabled), ("derived", derived)].into_iter().filter(|(_, names)| !names.is_empty())
        {
            writeln!(out, "{FIELD}{field}: {},", Value::List(names))?;
        }
        out.extend([FIELD, "components: {\n"]);
        rows.into_iter().try_for_each(|row| self.component(row))?;
        self.out.extend([FIELD, "},\n        ),\n"]);
        Ok(())
    }

    fn component(&mut self, row: RowView<'a>) -> fmt::Result {
        let (out, known) =
            (&mut self.out, self.latest.iter().position(|(other, _)| std::ptr::eq(other.layout.name, row.layout.name)));
        if let Some((_, text)) = known.map(|index| &self.latest[index]).filter(|(other, _)| other.is_copy_of(row)) {
            out.extend_from_within(text.clone());
            return Ok(());
        }
        let start = out.len();
        write!(out, "                {}: ", Quoted(row.layout.name))?;
        if plain_rows::write(out, row).is_none() {
            wrapped(out, &Value::Struct(row.fields(true)), 4)?;
        }
        out.push_str(",\n");
        match known {
            Some(index) => self.latest[index] = (row, start..out.len()),
            None => self.latest.push((row, start..out.len())),
        }
        Ok(())
    }
}

fn spell(id: Entity, buffer: &mut [u8]) -> &str {
    uuid::Uuid::from_bytes(id.0).hyphenated().encode_lower(buffer)
}

/// A value on one line if it fits, and otherwise with a line for each field or item.
pub(super) fn wrapped(out: &mut String, value: &Value, level: usize) -> fmt::Result {
    let start = out.len();
    write!(out, "{value}")?;
    if out.len() - start <= LINE_WIDTH {
        return Ok(());
    }
    let (brackets, parts): ([char; 2], Vec<(String, &Value)>) = match value {
        Value::Struct(fields) => {
            (['(', ')'], fields.iter().map(|(name, value)| (format!("{}: ", FieldName(name)), value)).collect())
        }
        Value::Map(entries) => (['{', '}'], entries.iter().map(|(key, value)| (format!("{key}: "), value)).collect()),
        Value::List(items) => (['[', ']'], items.iter().map(|item| (String::new(), item)).collect()),
        _ => return Ok(()),
    };
    out.truncate(start);
    let indent = "    ".repeat(level);
    writeln!(out, "{}", brackets[0])?;
    for (label, part) in parts {
        write!(out, "{indent}    {label}")?;
        wrapped(out, part, level + 1)?;
        out.write_str(",\n")?;
    }
    write!(out, "{indent}{}", brackets[1])
}

/// The text that saving a document would write.
pub fn saved_text(document: &Document) -> String {
    let mut bytes = Vec::new();
    stream(document, Form::Saved, &mut bytes, &Progress::default()).expect("memory takes any text");
    String::from_utf8(bytes).expect("a scene is text")
}
