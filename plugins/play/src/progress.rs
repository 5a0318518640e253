//! Values that outlast a scene, and those that outlast the game.

use mortise_sdk::prelude::*;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// The most bytes that each of the two sets of values may take.
const MOST_BYTES: usize = 16 << 20;

/// It lasts until the game stops.
#[derive(State, Default)]
pub struct Kept {
    values: BTreeMap<String, Value>,
    bytes: usize,
}

/// What `progress.ron` holds.
#[derive(Data, Default)]
struct Progress {
    values: BTreeMap<String, Value>,
}

/// Sets a value or removes it, and gives how many bytes the values take then. If that is too many, nothing changes.
fn put(values: &mut BTreeMap<String, Value>, bytes: usize, name: String, value: Option<Value>) -> Result<usize> {
    let size = |value: Option<&Value>| value.map_or(0, |value| name.len() + value.to_bytes().len());
    let bytes = bytes.saturating_sub(size(values.get(&name))) + size(value.as_ref());
    if bytes > MOST_BYTES {
        bail!("{name:?} is too large: a game can keep {} MiB of values at most", MOST_BYTES >> 20);
    }
    match value {
        Some(value) => values.insert(name, value),
        None => values.remove(&name),
    };
    Ok(bytes)
}

/// Keeps a value for the scenes that follow, until the game ends.
#[command("game.set", for_scripts, hidden)]
fn set(editor: &mut Editor, kept: &mut Kept, name: String, value: Option<Value>) -> Result<()> {
    editor.frame()?;
    put(&mut kept.values, kept.bytes, name, value).map(|bytes| kept.bytes = bytes)
}

/// Gives a copy of a value that `game.set` has kept.
#[command("game.get", for_scripts, hidden)]
fn get(kept: &Kept, name: String) -> Option<Value> {
    kept.values.get(&name).cloned()
}

fn read(editor: &Editor) -> Result<(PathBuf, Progress)> {
    let file = editor.user_folder()?.join("progress.ron");
    if !file.exists() {
        return Ok((file, Progress::default()));
    }
    let read = editor.read_ron(&file, &Progress::ty()).and_then(Progress::from_value);
    let progress = read.or_else(|error| set_aside(&file, error).map(|()| Progress::default()))?;
    Ok((file, progress))
}

/// Renames a file that cannot be read. A player cannot mend it, and must be able to save again.
fn set_aside(file: &Path, error: Error) -> Result<()> {
    let mut names = (1..).map(|number| file.with_file_name(format!("progress-unreadable-{number}.ron")));
    let aside = names.find(|name| !name.exists()).unwrap_or_default();
    std::fs::rename(file, &aside).map_err(|_| error.clone())?;
    log::warn!("{error}; the game starts with no progress, and that file is now {}", aside.display());
    Ok(())
}

/// Writes a value to the player's disk, for the next time that the game runs.
#[command("game.save", for_scripts, hidden)]
fn save(editor: &mut Editor, name: String, value: Option<Value>) -> Result<()> {
    editor.frame()?;
    let (file, mut progress) = read(editor)?;
    let bytes = progress.to_bytes().len();
    put(&mut progress.values, bytes, name, value)?;
    let text = format!("(format: 1, values: {})\n", progress.values.to_value());
    editor.outside_history(|| editor.write_file(&file, text.into()))
}

/// Gives a value that `game.save` has written, now or in an earlier run.
#[command("game.load", for_scripts, hidden)]
fn load(editor: &mut Editor, name: String) -> Result<Option<Value>> {
    Ok(read(editor)?.1.values.remove(&name))
}
