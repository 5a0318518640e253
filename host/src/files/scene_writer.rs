//! Writes a scene file's text. The same scene gives the same bytes, whichever plugins are loaded.

use crate::document::{Document, Snapshot};
use mortise_value::{Entity, FieldName, Quoted, Value};
use std::collections::BTreeMap;
use std::fmt::{self, Write};

/// A component that is longer than this gets a line for each field.
const LINE_WIDTH: usize = 200;

/// The subtrees of these entities, which become the file's roots.
pub fn write(document: &Document, roots: &[Entity]) -> String {
    let mut text = String::new();
    file(&mut text, document, roots).expect("a string takes any text");
    text
}

fn file(out: &mut String, document: &Document, roots: &[Entity]) -> fmt::Result {
    let mut used = BTreeMap::new();
    for &root in roots {
        for id in document.subtree(root) {
            let snapshot = document.snapshot(id);
            for row in &snapshot.rows {
                used.entry(row.layout.name).or_insert_with(|| row.layout.clone());
            }
            entity(out, &snapshot, id != root)?;
        }
    }
    let mut head = format!("(\n    format: {},\n    schemas: {{\n", super::FORMAT);
    for (name, layout) in &used {
        if let Some(fingerprint) = document.fingerprint(layout) {
            writeln!(head, "        {}: {},", Quoted(name), Quoted(fingerprint))?;
        }
    }
    out.insert_str(0, &(head + "    },\n    entities: [\n"));
    out.write_str("    ],\n)\n")
}

fn entity(out: &mut String, entity: &Snapshot, with_parent: bool) -> fmt::Result {
    const FIELD: &str = "            ";
    writeln!(out, "        (\n{FIELD}id: \"{}\",\n{FIELD}name: {},", entity.id, Quoted(&entity.name))?;
    if with_parent {
        writeln!(out, "{FIELD}parent: \"{}\",", entity.parent)?;
    }
    if !entity.active {
        writeln!(out, "{FIELD}active: false,")?;
    }
    let disabled: Vec<Value> =
        entity.rows.iter().filter(|row| !row.enabled).map(|row| Value::Text(row.layout.name.into())).collect();
    if !disabled.is_empty() {
        writeln!(out, "{FIELD}disabled: {},", Value::List(disabled))?;
    }
    writeln!(out, "{FIELD}components: {{")?;
    for row in &entity.rows {
        write!(out, "{FIELD}    {}: ", Quoted(row.layout.name))?;
        wrapped(out, &Value::Struct(row.fields(true)), 4)?;
        out.write_str(",\n")?;
    }
    writeln!(out, "{FIELD}}},\n        ),")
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
