//! `mortise play`, and the program of a built game. Both play a project with no editor UI.

use crate::arguments::{GameOptions, Options, Picture};
use crate::editors::{provided, run_script};
use crate::scenes::write_picture;
use crate::setup::{start_editor_on, start_with};
use mortise_core::Editor;
use mortise_core::log::{INFO, Log};
use mortise_core::reloading;
use mortise_core::resources::Resources;
use mortise_files::game_folder::{Game, PLUGINS, PROJECT};
use mortise_files::home::{Home, library_in};
use mortise_value::interface::requests::{ADVANCE_GAME, SET_PICTURE, START_GAME};
use mortise_value::{Result, failure};
use mortise_window::gpu::Gpu;
use mortise_window::native;
use std::path::{Path, PathBuf};
use std::rc::Rc;

pub fn project(options: &Options, path: Option<PathBuf>, game: &GameOptions) -> Result<()> {
    play(game, |gpu| {
        let editor = start_editor_on(gpu, Home::find()?, options.plugins(false), Log::new(INFO))?;
        editor.journal.switch_off();
        options.open(&editor, path)?;
        editor.builds.check_named_plugins().map(|()| editor)
    })
}

/// `folder` holds the program.
pub fn built_game(folder: &Path, Game { id, plugins, .. }: Game, game: &GameOptions) -> Result<()> {
    let library = |id: String| {
        let own = folder.join(PLUGINS).join(&id);
        library_in(&own)
            .map(|library| (id, library))
            .ok_or_else(|| failure!("{} is missing: copy the game's whole folder", own.display()))
    };
    let resources = Resources::of_game(folder, plugins.into_iter().map(library).collect::<Result<_>>()?);
    play(game, |gpu| {
        let options = reloading::Options::default();
        let editor = start_with(gpu, Home::of_game(&id)?, resources, options, Log::new(INFO))?;
        editor.journal.switch_off();
        editor.projects.enter(&folder.join(PROJECT))?;
        editor.tabs.open(&editor.project.read(|project| project.start_scene()).unwrap_or_default()).map(|()| editor)
    })
}

fn play(game: &GameOptions, open: impl FnOnce(Gpu) -> Result<Rc<Editor>>) -> Result<()> {
    let start = |gpu: Gpu| {
        let editor = open(gpu)?;
        provided(&editor, "play", START_GAME, (game.frames.is_none(),))?;
        if game.frames.is_some() {
            editor.call(SET_PICTURE, (game.size.map(|side| side as f32).into(),))?;
        }
        game.script.as_ref().map_or(Ok(()), |script| run_script(&editor, script, Vec::new())).map(|()| editor)
    };
    let Some(frames) = game.frames else {
        return native::play(game.size, start);
    };
    let editor = start(Gpu::default())?;
    for _ in 0..frames {
        if !editor.call(ADVANCE_GAME, (1.0 / 60.0,))? {
            break;
        }
        editor.poll();
    }
    let written =
        game.output.clone().map_or(Ok(()), |output| write_picture(&editor, &Picture { output, size: game.size }));
    mortise_window::end_game(&editor);
    written
}
