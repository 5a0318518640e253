//! Finds out what a script declares, outside a game, and remembers that until its files change.

use super::properties::Property;
use super::sandbox;
use super::script_files::Files;
use crate::runtime::context;
use mortise_sdk::FileStamp;
use mortise_sdk::prelude::*;
use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;

#[derive(Clone, Default)]
pub struct Declarations {
    /// The file and those that it requires, each as it was when it was read.
    sources: Vec<(PathBuf, Option<FileStamp>)>,
    /// Those of the last version that could be read.
    pub properties: Rc<Vec<Property>>,
    pub problem: Option<String>,
}

#[derive(State, Default)]
struct DeclarationCache {
    #[field(skip)]
    by_file: HashMap<PathBuf, Declarations>,
}

/// Runs a file's top level in a sandbox of its own, and takes back whatever that did to the scene.
fn read(editor: Editor, path: &str, declared: &mut Declarations) -> Result<()> {
    let lua = sandbox(editor, context::Role::ReadingProperties)?;
    let mut file = None;
    let _ = editor.transaction::<()>("", || {
        file = Some(Files::of(&lua).get(&lua, path));
        bail!("rolled back")
    });
    let Some(file) = file.transpose()? else { return Ok(()) };
    declared.sources = Files::of(&lua).sources();
    declared.problem = file.problem.take();
    if file.is_loaded() {
        declared.properties = file.properties.take();
    }
    Ok(())
}

/// Where a script is, and what it declares.
pub fn of(editor: Editor, script: &AssetRef) -> Result<(PathBuf, Declarations)> {
    let path = editor.assets().current(script).path;
    let file = PathBuf::from(editor.asset_root(None)?.folder).join(&path);
    let is_current = |(file, then): &(PathBuf, _)| FileStamp::of(file) == *then;
    let mut declared = match editor.state::<DeclarationCache>()?.by_file.get(&file).cloned() {
        Some(known) if known.sources.iter().all(is_current) => return Ok((file, known)),
        outdated => outdated.unwrap_or_default(),
    };
    read(editor, &path, &mut declared)?;
    editor.state::<DeclarationCache>()?.by_file.insert(file.clone(), declared.clone());
    Ok((file, declared))
}
