//! `mortise bevy`, the commands for a project whose game is made with Bevy.

use crate::arguments::{BevyCommand, Options};
use crate::editors::provided;
use crate::output::output;
use crate::setup::resources;
use mortise_core::Editor;
use mortise_files::disk::file_name;
use mortise_files::project::{Project, SCENE_SUFFIX};
use mortise_tooling::bevy::{self, CRATE_FOLDER};
use mortise_value::interface::requests::EXPORT_BEVY_LEVEL;
use mortise_value::{Result, bail};

pub fn run(options: &Options, command: BevyCommand) -> Result<()> {
    match command {
        BevyCommand::New { folder } => {
            let editor = options.viewer(None)?;
            let project = bevy::create(&resources(&editor.home)?, &folder)?;
            editor.projects.finish_new(&project)?;
            editor.projects.enter(&project.folder)?;
            export(&editor, &project, |_| Ok(()))?;
            let shown = folder.to_string_lossy();
            eprintln!("made the game {0}; open it with `mortise {0}`, and press Play", shlex::try_quote(&shown)?);
            Ok(())
        }
        BevyCommand::Add { folder } => {
            let editor = options.viewer(None)?;
            let Some(project) = bevy::add(&resources(&editor.home)?, &folder)? else {
                eprintln!("wrote this editor's mortise-bevy into {}", folder.join(CRATE_FOLDER).display());
                return Ok(());
            };
            eprintln!(
                "{} is now a project. In that folder:\n  \
                 1. Run `cargo add mortise-bevy --path {CRATE_FOLDER}`.\n  \
                 2. Add `mortise_bevy::MortisePlugin::default()` to the app, after `DefaultPlugins`.\n  \
                 3. Run the game once, and then `mortise .`",
                folder.display()
            );
            editor.projects.finish_new(&project)
        }
        BevyCommand::Export { folder } => {
            let project = Project::open(&folder)?;
            export(&*options.viewer(Some(&project.folder))?, &project, output)
        }
    }
}

/// A scene that fails does not keep the others from being exported.
fn export(editor: &Editor, project: &Project, report: impl Fn(String) -> Result<()>) -> Result<()> {
    let mut failures = Vec::new();
    for scene in project.scenes().into_iter().filter(|file| file_name(file).ends_with(SCENE_SUFFIX)) {
        match editor.tabs.open_instead(&scene).and_then(|()| provided(editor, "bevy", EXPORT_BEVY_LEVEL, ())) {
            Ok(level) => report(level)?,
            Err(error) => failures.push(error.to_string()),
        }
    }
    failures.dedup();
    if failures.is_empty() { Ok(()) } else { bail!("{}", failures.join("\n")) }
}
