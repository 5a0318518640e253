//! What plugins may ask of the host about RON files of named fields, such as materials.

use super::Editor;
use crate::document::fit::{self, Remnant};
use crate::files::at;
use crate::files::records::Record;
use crate::files::typed::{self, TypedFile};
use mortise_value::records::{KeptInfo, Unclaimed, point};
use mortise_value::{Name, Result, StructType, Type, Value, bail, failure};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::Path;

/// Every schema that each kind of asset has had since the editor started. A file that fits one of them is no mistake.
#[derive(Default)]
pub struct Schemas(RefCell<BTreeMap<String, Vec<StructType>>>);

fn named_fields(path: &str, value: Value) -> Result<Vec<(Name, Value)>> {
    fit::storable(&value, 0).map_err(|reason| failure!("{path} {reason}"))?;
    let Value::Struct(fields) = value else { bail!("only named fields can be written to {path}") };
    Ok(fields)
}

fn struct_type(path: &str, ty: Type) -> Result<StructType> {
    let Type::Struct(ty) = ty else { bail!("{path} can be read only as a struct") };
    Ok(ty)
}

impl Editor {
    pub(super) fn register_typed_file_commands(&self) {
        self.add_function("file.read_ron", |editor, (path, ty): (String, Type)| {
            Ok(editor.open_typed(&path, &struct_type(&path, ty)?)?.value())
        });
        self.add_function("file.write_ron", |editor, (path, value): (String, Value)| {
            let (old, new) = (Record::read_or_empty(Path::new(&path))?, Value::Struct(named_fields(&path, value)?));
            let fields = typed::updated_fields(old.fields.clone(), &Value::Struct(old.fields.clone()), &new, None);
            editor.write_file(Path::new(&path), old.text_with(fields)?.as_bytes())
        });
        self.add_function("file.edit_ron", |editor, (path, ty, changes): (String, Type, Value)| {
            let (ty, file) = (struct_type(&path, ty)?, Path::new(&path));
            let old = if file.exists() { editor.open_typed(&path, &ty)? } else { TypedFile::blank(&ty)? };
            let text = old.edited(named_fields(&path, changes)?).map_err(at(file))?;
            text.map_or(Ok(()), |text| editor.write_file(file, text.as_bytes()))
        });
        self.add_function("file.unclaimed", |editor, (path, ty): (String, Type)| {
            let describe = |(key, value): (Name, Value)| {
                let Remnant { path, value, .. } = Remnant::read(&key, value);
                Unclaimed { key: key.into(), path, value }
            };
            let ty = struct_type(&path, ty)?;
            Ok(Vec::from_iter(editor.open_typed(&path, &ty)?.fitted.unclaimed.into_iter().map(describe)))
        });
        self.add_function("file.discard_unclaimed", |editor, (path, ty): (String, Type)| {
            let text = editor.open_typed(&path, &struct_type(&path, ty)?)?.without_unclaimed()?;
            editor.write_file(Path::new(&path), text.as_bytes())
        });
    }

    fn open_typed<'a>(&self, path: &str, ty: &'a StructType) -> Result<TypedFile<'a>> {
        let schemas = self.asset_schemas.0.borrow();
        let versions = schemas.values().find(|versions| versions.contains(ty));
        TypedFile::new(Record::read(Path::new(path))?, ty, versions.map_or(&[], Vec::as_slice))
    }

    /// Remembers the schemas that asset types have now.
    pub(crate) fn note_asset_schemas(&self) {
        let mut schemas = self.asset_schemas.0.borrow_mut();
        for kind in self.extensions(point::ASSET_TYPE) {
            let (versions, ty) = (schemas.entry(kind.id.clone()).or_default(), kind.info::<KeptInfo>().ty);
            if !versions.contains(&ty) {
                versions.push(ty);
            }
        }
    }
}
