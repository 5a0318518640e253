//! Keeps a glTF file of each scene in the game's assets.

use crate::handles::gltf_json;
use crate::{Game, game, loading};
use mortise_sdk::extensions::requests::{EXPORT, EXPORT_BEVY_LEVEL};
use mortise_sdk::prelude::*;
use mortise_sdk::{Watch, slashed};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const FOLDER: &str = "levels";

#[derive(State, Default)]
struct Exports {
    #[field(skip)]
    watch: Option<Watch>,
    /// The scene that was saved last, whose level is up to date.
    #[field(skip)]
    saved: Option<PathBuf>,
    /// Whether all levels are being exported, and whether that must then be done again.
    #[field(skip)]
    under_way: Option<bool>,
}

/// The path of a scene's level in the game's assets. It is `None` for any other file.
pub fn level_of(editor: &Editor, scene: &Path) -> Option<String> {
    let inside = scene.strip_prefix(editor.project()?).ok()?;
    Some(format!(
        "{FOLDER}/{}.glb",
        slashed(inside.strip_prefix("scenes").unwrap_or(inside)).strip_suffix(".scene.ron")?
    ))
}

fn assets_folder(editor: &Editor) -> Result<PathBuf> {
    Ok(editor.project().unwrap_or_default().join(editor.settings::<Game>()?.assets))
}

/// Exports the active scene for the game, as it is now, and gives its path in the game's assets.
#[command(EXPORT_BEVY_LEVEL, hidden)]
pub fn export(editor: &mut Editor) -> Result<String> {
    loading::current().ok_or_else(|| failure!("this project has no {}: run its game once", loading::FILE))?;
    let level = editor.scene().path().and_then(|scene| level_of(editor, &scene));
    let level = level.ok_or_else(|| failure!("save this scene in the project first"))?;
    let file = assets_folder(editor)?.join(&level);
    if let [first, second] = &scenes_of(editor, &level)[..] {
        bail!("{} and {} would both be the level {level}: rename one of them", first.display(), second.display());
    }
    if gltf_json(&file).is_ok_and(is_foreign) {
        bail!(
            "{} is in the way of this scene's level, and Mortise has not made it: rename one of the two",
            file.display()
        );
    }
    editor.run::<()>(EXPORT.name(), (file.to_string_lossy().into_owned(), None::<String>))?;
    remove_orphans(editor, FOLDER)?;
    hide_from_git(editor, &file).map(|()| level)
}

fn is_foreign(json: serde_json::Value) -> bool {
    json["asset"]["generator"].as_str().is_none_or(|it| !it.starts_with("Mortise"))
}

/// The scenes whose level has this path.
fn scenes_of(editor: &Editor, level: &str) -> Vec<PathBuf> {
    let (project, stem) = (editor.project().unwrap_or_default(), level[FOLDER.len() + 1..].trim_end_matches(".glb"));
    let scenes = [project.join("scenes"), project].map(|folder| folder.join(format!("{stem}.scene.ron")));
    scenes.into_iter().filter(|scene| scene.is_file() && level_of(editor, scene).as_deref() == Some(level)).collect()
}

/// Removes the exported levels whose scenes have been renamed or deleted. A game would go on loading those, but only on this
/// computer.
fn remove_orphans(editor: &Editor, folder: &str) -> Result<()> {
    let place = assets_folder(editor)?.join(folder);
    let exported = std::fs::read_to_string(place.join(".gitignore")).unwrap_or_default();
    for entry in place.read_dir()?.flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let (level, is_exported) =
            (format!("{folder}/{name}"), exported.lines().any(|line| line == ignore_line(&name)));
        if entry.file_type()?.is_dir() {
            remove_orphans(editor, &level)?;
        } else if is_exported
            && scenes_of(editor, &level).is_empty()
            && gltf_json(&entry.path()).is_ok_and(|it| !is_foreign(it))
        {
            std::fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}

fn ignore_line(name: &str) -> String {
    let escaped = |letter: char| {
        if letter.is_control() {
            "?".into()
        } else if "\\*?[".contains(letter) {
            format!("\\{letter}")
        } else {
            letter.to_string()
        }
    };
    format!("/{}", String::from_iter(name.chars().map(escaped)))
}

/// Git cannot merge a level. The folder may have the user's own files too, so each level is listed by its name.
fn hide_from_git(editor: &Editor, level: &Path) -> Result<()> {
    let list = level.with_file_name(".gitignore");
    let line = ignore_line(&level.file_name().unwrap_or_default().to_string_lossy());
    let old = if list.exists() {
        std::fs::read_to_string(&list)?
    } else {
        "# Levels that Mortise exports\n/.gitignore\n".into()
    };
    if old.lines().any(|own| own == line) {
        return Ok(());
    }
    editor.outside_history(|| editor.write_file(&list, format!("{}\n{line}\n", old.trim_end()).into()))
}

#[on_saved]
fn export_saved(editor: &mut Editor, scene: Scene, path: PathBuf) -> Result<()> {
    // Any other scene is left to the watch.
    if loading::current().is_none() || scene != editor.scene() || level_of(editor, &path).is_none() {
        return Ok(());
    }
    editor.state::<Exports>()?.saved = Some(path);
    export(editor).map(drop)
}

/// Has another process export every scene, since most of them are not open here.
pub fn export_all(editor: &Editor) -> Result<()> {
    let (program, mut exports) = (std::env::current_exe()?, editor.state::<Exports>()?);
    if !editor.is_interactive()
        || !program.file_stem().unwrap_or_default().to_string_lossy().to_lowercase().contains("mortise")
    {
        return Ok(());
    } else if let Some(again) = &mut exports.under_way {
        *again = true;
        return Ok(());
    }
    exports.under_way = Some(false);
    let mut command = Command::new(program);
    command.args(["bevy", "export"]).args(editor.project()).stdin(Stdio::null());
    editor.spawn_task(
        move |_| command.output(),
        |editor, ended| {
            if editor.state::<Exports>()?.under_way.take() == Some(true) {
                return export_all(editor);
            }
            let ended = ended?;
            if !ended.status.success() {
                log::warn!("some levels were not exported: {}", String::from_utf8_lossy(&ended.stderr).trim());
            }
            // The running game was given the scene's unsaved edits.
            if game::is_running() && editor.scene().path().is_some_and(|it| level_of(editor, &it).is_some()) {
                export(editor).map(drop)
            } else {
                Ok(())
            }
        },
    );
    Ok(())
}

/// Watches a Bevy game's project for changes to what its levels are made of. This is called whenever its types change.
pub fn follow_project(editor: &Editor) -> Result<()> {
    let Some(project) = editor.project() else { return Ok(()) };
    let watch = editor.watch(|editor, changed| {
        let (levels, saved) = (assets_folder(editor)?.join(FOLDER), editor.state::<Exports>()?.saved.take());
        let is_code = |file: &Path| {
            file.extension().is_none_or(|it| ["rs", "toml", "lock", "json", "lua", "md"].iter().any(|code| it == *code))
        };
        let matters = |file: &PathBuf| {
            !(is_code(file)
                || file.starts_with(&levels)
                || file.ends_with("assets.ron")
                || Some(file) == saved.as_ref())
        };
        if changed.iter().any(matters) { export_all(editor) } else { Ok(()) }
    })?;
    watch.add(&project)?;
    editor.state::<Exports>()?.watch = Some(watch);
    export_all(editor)
}

pub fn leave_project(editor: &Editor) -> Result<()> {
    editor.state::<Exports>().map(|mut exports| exports.watch = None)
}
