//! `mortise check`: what is broken in a project or scene.

use super::arguments::Options;
use super::{output, scenes};
use crate::editor::Editor;
use crate::files::project::{self, Project};
use crate::merge::CONFLICTS;
use mortise_value::records::point;
use mortise_value::{Result, Value, bail};
use std::collections::BTreeSet;
use std::path::Path;

pub fn run(options: &Options, path: &Path) -> Result<()> {
    let mut problems = Vec::new();
    if let Some(folder) = Project::named_by(path) {
        let project = Project::open(&folder)?;
        let script = &project.file.game_script;
        let is_missing = !script.is_empty() && !project.folder.join(script).is_file();
        problems.extend(is_missing.then(|| format!("{}: the game script {script} is missing", project::FILE)));
        let editor = options.viewer(Some(&project.folder))?;
        problems.extend(
            editor.missing_plugins().iter().map(|id| format!("{}: the plugin {id:?} is missing", project::FILE)),
        );
        for scene in project.scenes().into_iter().chain([project.start_scene()]).collect::<BTreeSet<_>>() {
            match editor.open_instead(&scene) {
                Ok(()) => problems.extend(in_scene(&editor, &scene)?),
                Err(error) => problems.push(error.to_string()),
            }
        }
        let scripts = crate::walk::files(&project.folder)
            .into_iter()
            .filter(|file| file.extension().is_some_and(|ending| ending == "lua"));
        for script in scripts.filter(|_| editor.provides(point::COMMAND, "lua.check")) {
            let checked = editor.run::<()>("lua.check", (script.to_string_lossy().into_owned(),));
            problems.extend(checked.err().map(|error| error.to_string()));
        }
    } else {
        problems = in_scene(&*scenes::open(options, path)?, path)?;
    }
    problems.iter().try_for_each(output)?;
    match problems.len() {
        0 => Ok(()),
        1 => bail!("there is 1 problem"),
        count => bail!("there are {count} problems"),
    }
}

/// The problems of the open scene.
fn in_scene(editor: &Editor, path: &Path) -> Result<Vec<String>> {
    let mut problems = editor.read(editor.active(), |document| {
        let unclaimed = document.layouts().filter(|layout| layout.info.is_none() && layout.name != CONFLICTS);
        let plugins = unclaimed.map(|layout| format!("the plugin of the component {} is missing", layout.name));
        let targets = document.references().filter_map(|(entity, component, value)| match value {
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
    problems.extend(super::provided::<Vec<String>>(editor, "assets", "assets.check", ())?);
    for check in editor.extensions(point::CHECK) {
        let found = editor.call(point::CHECK, &check.id, &mortise_value::encode(&Value::None))?;
        problems.extend(<Vec<String> as mortise_value::Data>::from_value(mortise_value::decode(&found)?)?);
    }
    Ok(problems.into_iter().map(|problem| format!("{}: {problem}", path.display())).collect())
}
