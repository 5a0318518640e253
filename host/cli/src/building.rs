//! `mortise build` and File > Build Game, which make a folder that plays a project with no editor.

use crate::arguments::Options;
use crate::check;
use crate::editors::provided;
use crate::output::output;
use crate::setup::LICENCES;
use mortise_core::Editor;
use mortise_core::log::{ERROR, INFO, Log, WARNING};
use mortise_core::reloading::probe;
use mortise_files::disk::{self, at, file_name, path_text};
use mortise_files::game_folder::{self, Game, PLUGINS, PROJECT, copy, copy_folder, copy_licences};
use mortise_files::platform;
use mortise_files::project::Project;
use mortise_tooling::package;
use mortise_value::interface::{Function, requests};
use mortise_value::records::{CommandInfo, PluginInfo};
use mortise_value::{Result, bail, failure};
use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// A plugin with an extension at one of these points, or at one of Play's, takes part in a game.
const GAME_POINTS: [&str; 6] = ["component", "asset_type", "importer", "system", "render_pass", "loader"];

/// Where File > Build Game puts the game, in the project.
const BUILD_FOLDER: &str = "build";

pub fn run(options: &Options, path: &Path, out: &Path) -> Result<()> {
    let folder = Project::named_by(path).ok_or_else(|| failure!("{} is not a project's folder", path.display()))?;
    let (project, out) = (Project::open(&folder)?, disk::resolved(out));
    Game::to_replace(&out)?;
    let editor = options.viewer(Some(&project.folder))?;
    refuse_problems(&editor, &project)?;

    let parent = out.parent().unwrap_or(&out);
    let staging = std::fs::create_dir_all(parent).and_then(|()| tempfile::tempdir_in(parent)).map_err(at(parent))?;
    let (staged, sources) = (staging.path(), own_sources(&editor, &project));
    let plugins = game_plugins(&editor, |id| sources.contains_key(id) || project.file.plugins.contains(id));
    for plugin in &plugins {
        stage_plugin(&editor, plugin, sources.get(&plugin.id), &staged.join(PLUGINS).join(&plugin.id))?;
    }
    editor.tabs.open_instead(&project.start_scene())?;
    let plugin_files =
        sources.values().flat_map(|folder| disk::files_below(folder)).map(|file| path_text(&file)).collect();
    for file in provided(&editor, "assets", requests::GAME_FILES, (plugin_files,))? {
        copy(&project.folder.join(&file), &staged.join(PROJECT).join(&file))?;
    }
    disk::write(&staged.join("licences/Mortise.txt"), LICENCES)?;
    copy_licences(&project.folder, &staged.join("licences/game"))?;
    sources.iter().try_for_each(|(id, folder)| copy_licences(folder, &staged.join("licences/plugins").join(id)))?;
    let program = game_folder::safe_name(&project.file.name).replace("licences", "game") + std::env::consts::EXE_SUFFIX;
    copy(&std::env::current_exe()?, &staged.join(&program))?;
    platform::open_no_console(&staged.join(&program)).map_err(at(&out))?;

    let plugins = plugins.into_iter().map(|plugin| plugin.id).collect();
    let id = if project.file.id.is_empty() { project.file.name.clone() } else { project.file.id.clone() };
    Game { id, plugins, files: Vec::new() }.install(staged, &out)?;
    output(out.join(program).display())
}

fn refuse_problems(editor: &Editor, project: &Project) -> Result<()> {
    let untrusted = editor.builds.untrusted_plugins();
    if !untrusted.is_empty() {
        bail!("the game needs the project's plugins ({}), which runs their code: pass --trust", untrusted.join(", "));
    }
    let mut problems = check::of_project(editor, project)?;
    let stopped = editor.plugins.list().into_iter().filter(|plugin| plugin.state == "stopped");
    problems.extend(stopped.map(|plugin| format!("the plugin {:?} is not running: {}", plugin.id, plugin.problem)));
    problems.extend(editor.builds.unbuilt().iter().map(|folder| format!("{} did not build", folder.display())));
    if problems.is_empty() {
        Ok(())
    } else {
        Err(failure!("the game was not built, because of this:\n{}", problems.join("\n")))
    }
}

/// The running plugins that the project has or names, those that take part in a game, and those that any of them requires.
fn game_plugins(editor: &Editor, is_of_project: impl Fn(&String) -> bool) -> Vec<PluginInfo> {
    let mut plugins = editor.plugins.list();
    // A plugin that is made from a file of data has no behaviour.
    let data = editor.plugins.project_files();
    plugins.retain(|plugin| plugin.state == "running" && !data.contains(&file_name(Path::new(&plugin.path))));
    let for_scripts =
        BTreeSet::from_iter(editor.shortcuts.commands().into_iter().filter(|it| it.1.for_scripts).map(|it| it.0));
    let is_for_games = |(point, id): &(String, String)| {
        let is_timers = point == "play.timers";
        let shows_game = point == "panel" && id == mortise_window::GAME_PANEL;
        GAME_POINTS.contains(&point.as_str())
            || (point.starts_with("play.") && !is_timers)
            || shows_game
            || id == requests::GAME_FILES.name()
            || for_scripts.contains(id)
    };
    // An installed plugin may serve one of the others.
    let may_serve = |plugin: &PluginInfo| {
        !editor.plugins.is_built_in(&plugin.id) && plugin.registered.iter().any(|(point, _)| point == "service")
    };
    let is_needed = |plugin: &&PluginInfo| {
        is_of_project(&plugin.id) || may_serve(plugin) || plugin.registered.iter().any(is_for_games)
    };
    let (mut waiting, mut needed) =
        (Vec::from_iter(plugins.iter().filter(is_needed).map(|it| it.id.clone())), BTreeSet::new());
    while let Some(id) = waiting.pop() {
        waiting.extend(editor.plugins.required_by(&id).into_iter().filter(|other| !needed.contains(other)));
        needed.insert(id);
    }
    plugins.retain(|plugin| needed.contains(&plugin.id));
    plugins
}

/// The folder of each plugin that is the project's own, by id.
fn own_sources(editor: &Editor, project: &Project) -> BTreeMap<String, PathBuf> {
    let plugins = editor.plugins.list();
    let plugin_of = |folder: PathBuf| {
        let library = editor.builds.library_of(&folder)?;
        Some((
            plugins
                .iter()
                .find(|plugin| disk::resolved(Path::new(&plugin.path)) == disk::resolved(&library))?
                .id
                .clone(),
            folder,
        ))
    };
    project.plugin_folders().into_iter().filter_map(plugin_of).collect()
}

fn stage_plugin(editor: &Editor, plugin: &PluginInfo, source: Option<&PathBuf>, to: &Path) -> Result<()> {
    let loaded = Path::new(&plugin.path);
    if loaded.is_dir() {
        let is_package = |file: &Path| file.extension().is_some_and(|ending| ending == package::EXTENSION);
        return copy_folder(loaded, to, |file| !file.starts_with(loaded.join("tests")) && !is_package(file));
    }
    let library = source.map_or(Ok(loaded.into()), |folder| editor.builds.release(folder))?;
    copy(&library, &to.join(file_name(&library)))?;
    if plugin.assets.is_empty() {
        return Ok(());
    }
    // This marks the folder as the library's own, in which its assets are looked for.
    disk::write(&to.join("plugin.ron"), "(format: 1)\n")?;
    copy_folder(Path::new(&plugin.assets), &to.join("assets"), |_| true)
}

/// Adds File > Build Game. It saves the open scenes, and runs `mortise build` while the editor goes on.
pub fn add_command(editor: &Editor) {
    let (title, menu) = ("Build Game".into(), "File".into());
    let info = CommandInfo {
        title,
        menu,
        order: 300,
        icon: mortise_window::BUILD_ICON.into(),
        shortcut: "Ctrl+Shift+B".into(),
        ..Default::default()
    };
    let is_building = Arc::<AtomicBool>::default();
    editor.add_command(&Function::<(), ()>::command("file.build_game", &[]), info, move |editor, ()| {
        let project = editor
            .project
            .folder()
            .ok_or_else(|| failure!("only a project can be built: choose File > New Project"))?;
        let is_due = |tab: &_| {
            editor.scenes.is_modified(*tab) && editor.scenes.path(*tab).is_some_and(|it| it.starts_with(&project))
        };
        editor.scenes.tabs().into_iter().filter(is_due).try_for_each(|tab| editor.saver.save(tab, None))?;
        let mut build = Command::new(probe::command().ok_or_else(|| failure!("this program cannot build games"))?);
        build.arg("build").arg(&project).arg("-o").arg(project.join(BUILD_FOLDER)).envs(editor.home.variable());
        build.args(editor.builds.untrusted_plugins().is_empty().then_some("--trust"));
        if is_building.swap(true, Ordering::AcqRel) {
            bail!("the game is being built already");
        }
        let (log, is_building) = (editor.log.clone(), is_building.clone());
        log.write(INFO, "build", "building the game");
        std::thread::spawn(move || {
            log.report(follow_build(build, &log));
            is_building.store(false, Ordering::Release);
        });
        Ok(())
    });
}

/// Passes a build's messages on to the log. All that follows an error belongs to it.
fn follow_build(mut build: Command, log: &Log) -> Result<()> {
    let mut child = build.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let mut has_failed = false;
    for line in BufReader::new(child.stderr.take().expect("it is piped")).lines() {
        let line = line?;
        has_failed |= line.starts_with("error: ");
        let level = if has_failed {
            ERROR
        } else if line.starts_with("warning: ") {
            WARNING
        } else {
            INFO
        };
        log.write(level, "build", line.trim_start_matches("error: ").trim_start_matches("warning: "));
    }
    let ended = child.wait_with_output()?;
    match ended.status.success() {
        true => log.write(
            INFO,
            "build",
            format_args!("the game is built: {}", String::from_utf8_lossy(&ended.stdout).trim()),
        ),
        false if has_failed => {}
        false => bail!("the game was not built: the build ended with {}", ended.status),
    }
    Ok(())
}
