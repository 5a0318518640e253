//! Files of values by id: a user's settings, and the state that plugins keep for a project.

use super::records;
use mortise_value::{Data, Field, Result, StructType, Value};
use std::collections::BTreeMap;
use std::path::PathBuf;

type Values = BTreeMap<String, Value>;

#[derive(Default)]
pub struct ValueFile {
    /// `None` if there is no file, or one that could not be read and so must not be replaced.
    path: Option<PathBuf>,
    pub values: Values,
}

impl ValueFile {
    /// A file that does not exist yet is empty.
    pub fn open(path: PathBuf) -> Result<Self> {
        let all = Field {
            name: "values".into(),
            ty: <Values as Data>::ty(),
            default: Value::Map(Vec::new()),
            ..Field::default()
        };
        let ty = StructType { fields: vec![all], ..StructType::default() };
        let read = path.exists().then(|| records::read(&path, &ty)).transpose()?;
        let values = read.and_then(|read| read.field("values").cloned()).map(Values::from_value).transpose()?;
        Ok(Self { path: Some(path), values: values.unwrap_or_default() })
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
        records::write(&path, vec![("values".into(), values.to_value())])
    }
}
