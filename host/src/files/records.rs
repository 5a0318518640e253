//! Files of named fields that have a schema but no Rust type here: projects, materials and the like.

use super::syntax::Parser;
use crate::document::fit::{self, Mode};
use mortise_value::{Name, Result, StructType, Value};
use std::path::Path;

/// The fields as they are written, without `format`, and those fitted to `ty`.
fn read_both(path: &Path, ty: &StructType) -> Result<(Vec<(Name, Value)>, Value)> {
    let (origin, text) = (path.display().to_string(), super::read_text(path)?);
    let (mut parser, mut fields, mut offsets) = (Parser::new(&origin, &text), Vec::new(), Vec::new());
    parser.fields(|parser, name, offset| {
        if name == "format" {
            return parser.format(offset);
        }
        offsets.push((name, parser.offset()));
        parser.value().map(|value| fields.push((name.into(), value)))
    })?;
    parser.end()?;
    let fitted = fit::fields(fields.clone(), ty, None, Mode::Read).map_err(|misfit| {
        let field = offsets.iter().find(|(name, _)| misfit.path.split('.').next() == Some(name));
        parser.error_at(field.map_or(0, |(_, offset)| *offset), format_args!("{} {}", misfit.path, misfit.reason))
    })?;
    Ok((fields, Value::fields(ty.fields.iter().map(|field| field.name.as_str()).zip(fitted.values))))
}

pub fn read(path: &Path, ty: &StructType) -> Result<Value> {
    read_both(path, ty).map(|(_, fitted)| fitted)
}

/// Writes these fields, one to a line. Any others that the file has stay, in their places.
pub fn write(path: &Path, changed: Vec<(Name, Value)>) -> Result<()> {
    let old = if path.exists() { read_both(path, &StructType::default())?.0 } else { Vec::new() };
    let fields: indexmap::IndexMap<Name, Value> = old.into_iter().chain(changed).collect();
    let mut text = format!("(\n    format: {},\n", super::FORMAT);
    for (name, value) in fields {
        text += &format!("    {}: ", mortise_value::FieldName(&name));
        super::scene_writer::wrapped(&mut text, &value, 1)?;
        text += ",\n";
    }
    super::write(path, text + ")\n")
}
