//! `mortise check`: what is broken in a project or scene.

use crate::arguments::Options;
use crate::editors::provided;
use crate::output::output;
use crate::scenes;
use mortise_core::Editor;
use mortise_core::held_values::references_in_use;
use mortise_document::Reference;
use mortise_files::disk::path_text;
use mortise_files::merge::CONFLICTS;
use mortise_files::project::{self, Project};
use mortise_value::interface::requests;
use mortise_value::records::point;
use mortise_value::{Result, Value, bail};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub fn run(options: &Options, path: &Path) -> Result<()> {
    let problems = match Project::named_by(path) {
        Some(folder) => {
            let project = Project::open(&folder)?;
            of_project(&*options.viewer(Some(&project.folder))?, &project)?
        }
        None => of_file(&*scenes::open(options, path)?, path)?,
    };
    problems.iter().try_for_each(output)?;
    match problems.len() {
        0 => Ok(()),
        1 => bail!("there is 1 problem"),
        count => bail!("there are {count} problems"),
    }
}

/// The editor must be in the project.
pub fn of_project(editor: &Editor, project: &Project) -> Result<Vec<String>> {
    let mut problems = Vec::from_iter(missing_game_script(editor, project));
    let missing = editor.builds.missing_plugins();
    problems.extend(missing.iter().map(|id| format!("{}: the plugin {id:?} is missing", project::FILE)));
    for scene in project.scenes().into_iter().chain([project.start_scene()]).collect::<BTreeSet<_>>() {
        match editor.tabs.open_instead(&scene) {
            Ok(()) => problems.extend(in_scene(editor, &scene)?),
            Err(error) => problems.push(error.to_string()),
        }
    }
    problems.extend(provided(editor, "assets", requests::CHECK_PROJECT_ASSETS, ())?);
    problems.extend(in_scripts(editor, project.files()));
    Ok(problems)
}

/// The editor must have the file open.
fn of_file(editor: &Editor, path: &Path) -> Result<Vec<String>> {
    let mut problems = in_scene(editor, path)?;
    problems.extend(provided(editor, "assets", requests::CHECK_ASSET_INDEX, ())?);
    let used: Vec<String> = provided(editor, "assets", requests::USED_FILES, ())?;
    problems.extend(in_scripts(editor, used.into_iter().map(PathBuf::from).collect()));
    Ok(problems)
}

/// The script is still found after it has moved, as it is when the game plays.
fn missing_game_script(editor: &Editor, project: &Project) -> Option<String> {
    let script = Some(&project.file.game_script).filter(|script| !script.is_empty())?;
    let path = project.folder.join(script);
    let moved = || editor.transactions.ask(requests::FIND_MOVED, (path_text(&path),)).flatten();
    (!path.is_file() && moved().is_none()).then(|| format!("{}: the game script {script} is missing", project::FILE))
}

/// The syntax errors of the Lua scripts among these files.
fn in_scripts(editor: &Editor, mut files: Vec<PathBuf>) -> Vec<String> {
    let can_check = editor.registry.provides(point::COMMAND, requests::CHECK_SCRIPT);
    files.retain(|file| can_check && file.extension().is_some_and(|ending| ending == "lua") && file.is_file());
    let check = |script: PathBuf| editor.call(requests::CHECK_SCRIPT, (path_text(&script),)).err();
    files.into_iter().filter_map(check).map(|error| error.to_string()).collect()
}

/// The problems of the open scene.
fn in_scene(editor: &Editor, path: &Path) -> Result<Vec<String>> {
    let mut problems = editor.scenes.read(editor.scenes.active(), |document| {
        let references = references_in_use(&editor.registry, document);
        let unclaimed = document.layouts().filter(|layout| layout.info.is_none() && layout.name != CONFLICTS);
        let plugins = unclaimed.map(|layout| format!("the plugin of the component {} is missing", layout.name));
        let targets = references.into_iter().filter_map(|Reference { entity, component, target, .. }| match target {
            Value::Entity(target) if !document.exists(target) => Some(format!(
                "{component} of {:?} refers to the entity {target}, which is missing",
                document.node(entity).name
            )),
            _ => None,
        });
        let conflicts = document.with(CONFLICTS).into_iter().flat_map(|entity| {
            let (name, row) = (&document.node(entity).name, document.row(entity, CONFLICTS));
            let fields = row.into_iter().flat_map(|row| row.fields(true));
            fields.map(move |(field, kept)| format!("{field} of {name:?} has a merge conflict: {kept}"))
        });
        Ok(conflicts.chain(plugins).chain(targets).collect::<Vec<_>>())
    })?;
    problems.extend(provided(editor, "assets", requests::CHECK_SCENE_ASSETS, ())?);
    problems.extend(editor.transactions.call_all(point::CHECK, &())?.concat());
    Ok(problems.into_iter().map(|problem| format!("{}: {problem}", path.display())).collect())
}
