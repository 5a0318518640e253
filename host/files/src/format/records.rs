//! Files of named fields that have a schema but no Rust type here: projects, settings, materials and the like.

use super::patching;
use super::syntax::Parser;
use mortise_document::fit::{self, Fitted, Mode};
use mortise_value::{FieldName, Name, Result, StructType, Value};
use std::path::Path;

const FORMAT: &str = "format";

/// Such a file as it is written. The default stands for one that does not exist yet.
#[derive(Default)]
pub struct Record {
    origin: String,
    text: String,
    /// Without `format`.
    pub fields: Vec<(Name, Value)>,
    /// Where each field's value is in the text.
    offsets: Vec<usize>,
}

impl Record {
    pub fn read(path: &Path) -> Result<Self> {
        let (origin, text) = (path.display().to_string(), crate::disk::read_text(path)?);
        let (mut parser, mut fields, mut offsets) = (Parser::new(&origin, &text), Vec::new(), Vec::new());
        parser.fields(|parser, name, offset| {
            if name == FORMAT {
                return parser.format(offset);
            }
            offsets.push(parser.offset());
            parser.value().map(|value| fields.push((name.into(), value)))
        })?;
        parser.end()?;
        Ok(Self { origin, text, fields, offsets })
    }

    pub fn read_or_empty(path: &Path) -> Result<Self> {
        if path.exists() { Self::read(path) } else { Ok(Self::default()) }
    }

    /// Its fields under a schema. An error has the line of the field that does not fit.
    pub fn fit(&self, ty: &StructType, mode: Mode) -> Result<Fitted> {
        fit::fields(self.fields.clone(), ty, None, mode).map_err(|misfit| {
            let place = self.fields.iter().position(|(name, _)| misfit.path.split('.').next() == Some(name));
            let cause = format_args!("{} {}", misfit.path, misfit.reason);
            Parser::new(&self.origin, &self.text).error_at(place.map_or(0, |place| self.offsets[place]), cause)
        })
    }

    /// Its text with exactly these fields. Comments and layout stay. A file that has neither gets a line for each field.
    pub fn text_with(&self, mut fields: Vec<(Name, Value)>) -> Result<String> {
        fields.retain(|(name, _)| name != FORMAT);
        if !patching::has_layout(&self.text) {
            let mut text = format!("(\n    {FORMAT}: {},\n", super::FORMAT);
            for (name, value) in fields {
                text += &format!("    {}: ", FieldName(&name));
                super::scene_writer::wrapped(&mut text, &value, 1)?;
                text += ",\n";
            }
            return Ok(text + ")\n");
        }
        let mut old = Vec::new();
        Parser::new("", &self.text)
            .fields(|parser, name, _| parser.value().map(|value| old.push((Name::from(name), value))))?;
        let place = old.iter().position(|(name, _)| name == FORMAT).unwrap_or(0);
        fields.insert(place.min(fields.len()), (FORMAT.into(), Value::Int(super::FORMAT)));
        patching::patch(&self.text, &Value::Struct(old), &Value::Struct(fields))
    }
}

pub fn read(path: &Path, ty: &StructType) -> Result<Value> {
    Ok(Record::read(path)?.fit(ty, Mode::Read)?.claimed(ty))
}

/// The file's text with these fields replaced or added. Any others that it has stay, in their places.
pub fn text(path: &Path, changed: Vec<(Name, Value)>) -> Result<String> {
    let old = Record::read_or_empty(path)?;
    let fields: indexmap::IndexMap<Name, Value> = old.fields.iter().cloned().chain(changed).collect();
    old.text_with(fields.into_iter().collect())
}

pub fn write(path: &Path, changed: Vec<(Name, Value)>) -> Result<()> {
    crate::disk::write(path, text(path, changed)?)
}
