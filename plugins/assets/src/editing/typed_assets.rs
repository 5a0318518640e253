//! Reads and edits typed assets, such as materials, for other plugins and for scripts.

use crate::files::formats;
use crate::files::paths::name;
use crate::library::Library;
use mortise_sdk::Type;
use mortise_sdk::assets::services::{READ_FIELDS, SET_FIELDS};
use mortise_sdk::prelude::*;
use std::path::PathBuf;

/// The file of a typed asset.
pub struct TypedFile {
    pub path: PathBuf,
    pub ty: Type,
    name: String,
}

impl TypedFile {
    pub fn of(editor: &Editor, reference: &AssetRef) -> Result<Self> {
        let mut library = Library::of(editor)?;
        let file = library.resolve(reference).0;
        library.look_for(editor, &file)?;
        let (file, part) = library.resolve(reference);
        let (kind, path) = (formats::asset_type(&file).filter(|_| part.is_empty()), library.locate(&file));
        let Some(kind) = kind else {
            bail!("{} is not a material or another asset that a loaded plugin can edit", reference.path)
        };
        if !path.is_file() {
            bail!("{file} is missing");
        }
        Ok(Self { path, ty: Type::Struct(kind.info.ty), name: name(&file).into() })
    }

    pub fn set(&self, editor: &Editor, fields: &Value) -> Result<()> {
        editor.transaction(&format!("Edit {}", self.name), || editor.edit_ron(&self.path, &self.ty, fields))?;
        // The caller may read the asset again before its transaction ends.
        Library::of(editor).map(drop)
    }
}

#[service(READ_FIELDS)]
fn read_fields(editor: &mut Editor, reference: AssetRef) -> Result<(Type, Value)> {
    let TypedFile { path, ty, .. } = TypedFile::of(editor, &reference)?;
    editor.read_ron(&path, &ty).map(|fields| (ty, fields))
}

#[service(SET_FIELDS)]
fn set_fields(editor: &mut Editor, reference: AssetRef, fields: Value) -> Result<()> {
    TypedFile::of(editor, &reference)?.set(editor, &fields)
}
