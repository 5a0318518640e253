//! Finds out what a script declares, outside a game, and remembers that until its files change.

use super::files::Files;
use super::properties::Property;
use super::sandbox;
use crate::runtime::machine;
use mortise_sdk::FileStamp;
use mortise_sdk::prelude::*;
use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;

#[derive(Clone, Default)]
pub struct Reading {
    /// The file and those that it requires, each as it was when it was read.
    sources: Vec<(PathBuf, Option<FileStamp>)>,
    /// Those of the last version that could be read.
    pub properties: Rc<Vec<Property>>,
    pub problem: Option<String>,
}

#[derive(State, Default)]
struct Readings {
    #[field(skip)]
    by_file: HashMap<PathBuf, Reading>,
}

/// Runs a file's top level in a sandbox of its own, and takes back whatever that did to the scene.
fn read(editor: Editor, path: &str, reading: &mut Reading) -> Result<()> {
    let lua = sandbox(editor, machine::Role::Reading)?;
    let mut file = None;
    let _ = editor.transaction::<()>("", || {
        file = Some(Files::of(&lua).get(&lua, path));
        bail!("rolled back")
    });
    let Some(file) = file.transpose()? else { return Ok(()) };
    reading.sources = Files::of(&lua).sources();
    reading.problem = file.problem.take();
    if file.is_loaded() {
        reading.properties = file.properties.take();
    }
    Ok(())
}

/// Where a script is, and what it declares.
pub fn of(editor: Editor, script: &AssetRef) -> Result<(PathBuf, Reading)> {
    let path = editor.assets().current(script).path;
    let file = PathBuf::from(editor.asset_root(None)?.folder).join(&path);
    let is_current = |(file, then): &(PathBuf, _)| FileStamp::of(file) == *then;
    let known = editor.state::<Readings>()?.by_file.get(&file).cloned();
    if let Some(known) = known.clone().filter(|known| known.sources.iter().all(is_current)) {
        return Ok((file, known));
    }
    let mut reading = known.unwrap_or_default();
    read(editor, &path, &mut reading)?;
    editor.state::<Readings>()?.by_file.insert(file.clone(), reading.clone());
    Ok((file, reading))
}
