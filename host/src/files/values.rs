//! Files of values by id: a user's settings, and the state that plugins keep for a project.

use super::syntax::Parser;
use mortise_value::{Data, Result, Value};
use std::collections::BTreeMap;
use std::path::PathBuf;

#[derive(Default)]
pub struct ValueFile {
    /// `None` if there is no file, or one that could not be read and so must not be replaced.
    path: Option<PathBuf>,
    pub values: BTreeMap<String, Value>,
}

impl ValueFile {
    /// A file that does not exist yet is empty.
    pub fn open(path: PathBuf) -> Result<Self> {
        let mut values = BTreeMap::new();
        if path.exists() {
            let (origin, text) = (path.display().to_string(), super::read_text(&path)?);
            let mut parser = Parser::new(&origin, &text);
            parser.fields(|parser, field, offset| match field {
                "format" => parser.format(offset),
                "values" => parser.read(field).map(|read| values = read),
                _ => {
                    Err(parser.error_at(offset, format_args!("there is no field {field}; there are format and values")))
                }
            })?;
            parser.end()?;
        }
        Ok(Self { path: Some(path), values })
    }

    /// A value as a Rust type, or the default if it is missing or has another shape.
    pub fn get<T: Data + Default>(&self, id: &str) -> T {
        self.values.get(id).and_then(|value| T::from_value(value.clone()).ok()).unwrap_or_default()
    }

    /// Changes a value and saves the file.
    pub fn set(&mut self, id: &str, data: &impl Data) -> Result<()> {
        let value = data.to_value();
        if self.values.insert(id.into(), value.clone()) == Some(value.clone()) {
            return Ok(());
        }
        let Some(path) = self.path.clone() else { return Ok(()) };
        // Another editor may have saved other values since this one read them.
        let mut values = Self::open(path.clone())?.values;
        values.insert(id.into(), value);
        let mut text = format!("(\n    format: {},\n    values: ", super::FORMAT);
        super::scene_writer::wrapped(&mut text, &values.to_value(), 1)?;
        super::write(&path, text + ",\n)\n")
    }
}
