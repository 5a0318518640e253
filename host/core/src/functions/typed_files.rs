//! Reading and editing RON files of named fields, such as materials.

use crate::editor::Editor;
use mortise_document::fit::{self, Remnant};
use mortise_files::disk::at;
use mortise_files::format::records::Record;
use mortise_files::format::typed::{self, TypedFile};
use mortise_value::interface::host;
use mortise_value::records::Unclaimed;
use mortise_value::{Name, Result, StructType, Type, Value, bail, failure};
use std::path::Path;

fn named_fields(path: &str, value: Value) -> Result<Vec<(Name, Value)>> {
    fit::storable(&value, 0).map_err(|reason| failure!("{path} {reason}"))?;
    let Value::Struct(fields) = value else { bail!("only named fields can be written to {path}") };
    Ok(fields)
}

fn struct_type(path: &str, ty: Type) -> Result<StructType> {
    let Type::Struct(ty) = ty else { bail!("{path} can be read only as a struct") };
    Ok(ty)
}

fn open<'a>(editor: &Editor, path: &str, ty: &'a StructType) -> Result<TypedFile<'a>> {
    let record = Record::read(Path::new(path))?;
    editor.asset_schemas.with_versions(ty, |versions| TypedFile::new(record, ty, versions))
}

pub(super) fn provide(editor: &Editor) {
    editor.provide(host::READ_RON, |editor, (path, ty)| Ok(open(editor, &path, &struct_type(&path, ty)?)?.value()));
    editor.provide(host::WRITE_RON, |editor, (path, value)| {
        let (old, new) = (Record::read_or_empty(Path::new(&path))?, Value::Struct(named_fields(&path, value)?));
        let fields = typed::updated_fields(old.fields.clone(), &Value::Struct(old.fields.clone()), &new, None);
        editor.transactions.write_file(Path::new(&path), old.text_with(fields)?.as_bytes())
    });
    editor.provide(host::EDIT_RON, |editor, (path, ty, changes)| {
        let (ty, file) = (struct_type(&path, ty)?, Path::new(&path));
        let old = if file.exists() { open(editor, &path, &ty)? } else { TypedFile::blank(&ty)? };
        let text = old.edited(named_fields(&path, changes)?).map_err(at(file))?;
        text.map_or(Ok(()), |text| editor.transactions.write_file(file, text.as_bytes()))
    });
    editor.provide(host::UNCLAIMED_IN_RON, |editor, (path, ty)| {
        let describe = |(key, value): (Name, Value)| {
            let Remnant { path, value, .. } = Remnant::read(&key, value);
            Unclaimed { key: key.into(), path, value }
        };
        let ty = struct_type(&path, ty)?;
        Ok(Vec::from_iter(open(editor, &path, &ty)?.fitted.unclaimed.into_iter().map(describe)))
    });
    editor.provide(host::DISCARD_UNCLAIMED_IN_RON, |editor, (path, ty)| {
        let text = open(editor, &path, &struct_type(&path, ty)?)?.without_unclaimed()?;
        editor.transactions.write_file(Path::new(&path), text.as_bytes())
    });
}
