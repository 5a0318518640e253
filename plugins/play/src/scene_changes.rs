//! Takes the game from one scene to another.

use crate::session::{self, Session};
use mortise_sdk::play::services::{LOAD_SCENE, LOADED};
use mortise_sdk::prelude::*;
use mortise_sdk::slashed;
use std::path::{Component as Step, Path, PathBuf};

fn root(editor: &Editor) -> Result<PathBuf> {
    Ok(editor.asset_root(None)?.folder.into())
}

#[command(LOAD_SCENE, hidden)]
fn load(editor: &mut Editor, path: String) -> Result<()> {
    editor.frame()?;
    // A game's scripts come here, and may reach no file outside the project.
    let is_inside = Path::new(&path).components().all(|step| matches!(step, Step::Normal(_) | Step::CurDir));
    let present = if is_inside { editor.assets().current(&AssetRef::new(&path)).path } else { String::new() };
    if !(present.ends_with(".scene.ron") && root(editor)?.join(&present).is_file()) {
        bail!("{path:?} is not a scene of this project; a scene has a path such as scenes/main.scene.ron");
    }
    editor.state::<Session>()?.next = Some(present);
    Ok(())
}

/// Gives the path of the scene that is playing.
#[command("game.scene", for_scripts, hidden)]
fn current(editor: &mut Editor, session: &Session) -> Result<String> {
    let (root, first) = (root(editor)?, editor.scene().path().unwrap_or_default());
    Ok(if session.loaded.is_empty() {
        slashed(first.strip_prefix(root).unwrap_or(&first))
    } else {
        session.loaded.clone()
    })
}

/// Changes to the scene that was asked for, if any was. If that cannot be read, the game ends.
pub fn follow(editor: &mut Editor) -> Result<()> {
    let session = editor.state::<Session>()?;
    let Some((old, path)) = session.scene.zip(session.next.clone()) else { return Ok(()) };
    drop(session);
    let mut changed = Ok(());
    session::exclusively(editor, |editor| {
        session::leave(editor, old)?;
        changed = old.change_copy(&root(editor)?.join(&path)).and_then(|new| {
            let mut session = editor.state::<Session>()?;
            (session.scene, session.loaded, session.next) = (Some(new), path, None);
            drop(session);
            session::call_all(editor, LOADED, (new,))?;
            session::enter(editor, new)
        });
        Ok(())
    })?;
    changed.or_else(|error| session::stop(editor).and(Err(error)))
}
