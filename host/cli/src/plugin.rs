//! `mortise plugin`: the life of a plugin outside the editor.

use crate::arguments::{Options, PluginCommand, Source};
use crate::editors::{provided, run_script};
use crate::output::output;
use crate::setup::{resources, start_editor};
use crate::window;
use mortise_core::Editor;
use mortise_core::log::{ERROR, INFO, Log, WARNING};
use mortise_core::reloading::{self, probe};
use mortise_files::disk::{self, entries, file_name, path_text};
use mortise_files::home::Home;
use mortise_files::plugin_source::PluginSource;
use mortise_files::project::Project;
use mortise_tooling::{fork, package, sdk_copy, template};
use mortise_value::interface::requests;
use mortise_value::records::PluginInfo;
use mortise_value::{Result, bail, failure};
use mortise_window::Offscreen;
use std::path::{Path, PathBuf};
use std::rc::Rc;

const TEST_WINDOW: [u32; 2] = [1600, 1000];

pub fn run(options: &Options, command: PluginCommand) -> Result<()> {
    let home = Home::find()?;
    match command {
        PluginCommand::New { plugin: Source { folder }, lua, c } => {
            template::create(
                &resources(&home)?,
                &folder,
                if lua {
                    "lua"
                } else if c {
                    "c"
                } else {
                    "rust"
                },
            )?;
            announce(options, home, &folder)
        }
        PluginCommand::Fork { id, plugin: Source { folder } } => {
            fork::create(&resources(&home)?, &id, &folder)?;
            announce(options, home, &folder)
        }
        PluginCommand::UpdateSdk { folder } => {
            let copy = sdk_copy::update(&resources(&home)?, &folder)?;
            eprintln!("{} is now this editor's SDK", copy.display());
            Ok(())
        }
        PluginCommand::Build(Source { folder }) => {
            let library = build(&folder, false)?;
            if library.is_dir() {
                load(options, home, &library, Some(&folder))?;
            }
            output(library.display())
        }
        PluginCommand::Dev(Source { folder }) => {
            if PluginSource::of(&folder).is_none() {
                // This says why the folder holds no plugin.
                build(&folder, false)?;
            }
            window::open(options, options.project.clone().or_else(|| Project::around(&folder)), None, Some(folder))
        }
        PluginCommand::Test(Source { folder }) => test(options, &folder),
        PluginCommand::Package(Source { folder }) => {
            let library = build(&folder, true)?;
            let (_, plugin) = load(options, home, &library, Some(&folder))?;
            output(package::create(&folder, &library, &plugin.id, &plugin.version)?.display())
        }
        PluginCommand::Install { file } => {
            let id = package::install(&home, &file, |library| {
                load(options, home.clone(), library, None).map(|(_, plugin)| plugin.id)
            })?;
            eprintln!("installed {id}");
            Ok(())
        }
        PluginCommand::Remove { id } => remove(home, id),
        PluginCommand::Check { library } => {
            let source = Some(library.as_path()).filter(|path| path.is_dir());
            let (_, plugin) = load(options, home, &source.map_or(Ok(library.clone()), |it| build(it, false))?, source)?;
            output(format_args!("{} {} can be loaded. It registers:", plugin.id, plugin.version))?;
            plugin.registered.iter().try_for_each(|(point, id)| output(format_args!("  {point:<13} {id}")))
        }
        PluginCommand::Probe { copies, cache } => probe(&copies, &cache),
        PluginCommand::ShowProgress => crate::crashes::show_progress(),
        PluginCommand::AskToStop { id } => crate::crashes::ask_to_stop(&id),
        PluginCommand::SayStopped { text } => crate::crashes::say_stopped(&text),
        PluginCommand::List { json } => {
            let mut plugins = options.editor(None)?.plugins.list();
            plugins.retain(|plugin| plugin.state == "running");
            if json {
                let entry = |plugin: &PluginInfo| serde_json::json!({ "id": plugin.id, "version": plugin.version, "path": plugin.path });
                return output(serde_json::Value::from_iter(plugins.iter().map(entry)));
            }
            plugins
                .iter()
                .try_for_each(|plugin| output(format_args!("{:<12} {:<8} {}", plugin.id, plugin.version, plugin.path)))
        }
    }
}

/// What the editor runs in a child process. It loads one library, alone, into an empty editor.
fn probe(copies: &Path, cache: &Path) -> Result<()> {
    // This home is among the copies, which the parent clears up.
    let mut home = Home::at(&copies.join(format!("home-{}", std::process::id())));
    home.cache = cache.into();
    let without = resources(&home)?.built_ins().map(|(id, _)| id.into()).collect();
    let editor = start_editor(home, reloading::Options { without, ..Default::default() }, Log::new(0))?;
    probe::answer(copies, |library| editor.plugins.load_alone(library))
}

fn build(folder: &Path, is_release: bool) -> Result<PathBuf> {
    mortise_tooling::build(folder, is_release, &Log::new(INFO), &mut mortise_tooling::print_progress).library
}

/// Says what to do with a new plugin. One in Lua first gets its annotations, unless it can use its project's.
fn announce(options: &Options, home: Home, folder: &Path) -> Result<()> {
    if matches!(PluginSource::of(folder), Some(PluginSource::Script(_))) && Project::around(folder).is_none() {
        let editor = start_editor(home, options.plugins(false), Log::new(WARNING))?;
        provided(&editor, "lua", requests::ANNOTATE, (Some(path_text(folder)),))?;
    }
    let folder = folder.to_string_lossy();
    eprintln!("made the plugin {0}; try it with: mortise plugin dev {0}", shlex::try_quote(&folder)?);
    Ok(())
}

fn remove(home: Home, id: String) -> Result<()> {
    package::remove(&home, &id)?;
    eprintln!("removed {id}");
    let editor = start_editor(home, reloading::Options::default(), Log::new(0))?;
    for (plugin, _) in editor.plugins.unmet_requirements().into_iter().filter(|(_, needed)| *needed == id) {
        eprintln!("warning: the plugin {plugin:?} needs {id:?}, and will not load without it");
    }
    Ok(())
}

/// An editor with this library running in it, beside the plugins that it may need. Those can lie beside its `source`.
fn load(options: &Options, home: Home, library: &Path, source: Option<&Path>) -> Result<(Rc<Editor>, PluginInfo)> {
    load_into(start_editor(home, options.plugins(false), Log::new(WARNING))?, options, library, source)
}

fn load_into(
    editor: Rc<Editor>,
    options: &Options,
    library: &Path,
    source: Option<&Path>,
) -> Result<(Rc<Editor>, PluginInfo)> {
    options.enter_project(&editor, None)?;
    let (mut loaded, mut tried) = (editor.plugins.load(library), Vec::new());
    let beside = |(_, needed): (String, String)| {
        let folder = disk::resolved(source?).with_file_name(needed);
        PluginSource::of(&folder).map(|_| folder)
    };
    while let Some(needed) =
        editor.plugins.unmet_requirements().into_iter().filter_map(beside).find(|it| !tried.contains(it))
    {
        // It may have to wait for yet another, which comes next.
        let (built, before) = (build(&needed, false)?, editor.plugins.unmet_requirements());
        if let Err(error) = editor.plugins.load(&built)
            && editor.plugins.unmet_requirements() == before
        {
            return Err(error);
        }
        tried.push(needed);
    }
    if !tried.is_empty() {
        loaded = editor.plugins.load(library);
    }
    if let (Err(error), false) = (&loaded, editor.plugins.unmet_requirements().is_empty()) {
        bail!("{error}\ninstall that plugin, name it with --plugin, or put its folder beside this one's");
    }
    let id = loaded?;
    editor.builds.check_named_plugins()?;
    running(&editor, &id).map(|plugin| (editor, plugin))
}

fn running(editor: &Editor, id: &str) -> Result<PluginInfo> {
    let plugin = editor
        .plugins
        .list()
        .into_iter()
        .find(|plugin| plugin.id == id)
        .ok_or_else(|| failure!("plugin {id:?} is no longer loaded"))?;
    if plugin.state == "running" { Ok(plugin) } else { bail!("plugin {id:?} {}", plugin.problem) }
}

/// Each script gets an editor of its own, with none of the user's settings.
fn test(options: &Options, folder: &Path) -> Result<()> {
    let scripts: Vec<PathBuf> =
        entries(&folder.join("tests")).into_iter().filter(|file| file_name(file).ends_with(".lua")).collect();
    let library = build(folder, false)?;
    if scripts.is_empty() {
        bail!("{} has no tests/*.lua", folder.display());
    }
    let mut failed = 0;
    for script in &scripts {
        let scratch = tempfile::tempdir()?;
        let project = copy_of_project(&folder.join("tests/project"), &scratch.path().join("project"))?;
        let options = Options { project: options.project.clone().or(project), ..options.clone() };
        // A plugin's author wants to see what it prints.
        let editor = start_editor(Home::find()?.with_data_in(scratch.path()), options.plugins(false), Log::new(INFO))?;
        let (editor, plugin) = load_into(editor, &options, &library, Some(folder))?;
        let _window = Offscreen::new(editor.clone(), TEST_WINDOW);
        let outcome = run_script(&editor, script, Vec::new()).and_then(|()| running(&editor, &plugin.id));
        let outcome = outcome.and_then(|_| check_log(&editor, folder));
        editor.shut_down();
        output(format_args!("{} {}", if outcome.is_ok() { "ok    " } else { "FAILED" }, file_name(script)))?;
        failed += usize::from(outcome.inspect_err(|error| eprintln!("{error}")).is_err());
    }
    output(format_args!("{} passed, {failed} failed", scripts.len() - failed))?;
    if failed == 0 { Ok(()) } else { bail!("{failed} of {} tests failed", scripts.len()) }
}

/// An error in a script's panel, listener or hook reaches no caller, so only the log shows it.
fn check_log(editor: &Editor, folder: &Path) -> Result<()> {
    let place = disk::resolved(folder).join("").display().to_string();
    let is_own = |text: &str| text.lines().next().is_some_and(|line| line.contains(&place) && line.contains(".lua:"));
    match editor.log.read(&mut 0).iter().find(|entry| entry.level == ERROR && is_own(&entry.text)) {
        Some(entry) => bail!("the plugin raised an error: {}", entry.text.lines().next().unwrap_or_default()),
        None => Ok(()),
    }
}

/// Makes a project of a folder's files, if there is such a folder.
fn copy_of_project(files: &Path, copy: &Path) -> Result<Option<PathBuf>> {
    if !files.is_dir() {
        return Ok(None);
    }
    Project::create(copy)?;
    for file in disk::files_below(files) {
        disk::write(&copy.join(file.strip_prefix(files)?), std::fs::read(&file).map_err(disk::at(&file))?)?;
    }
    Ok(Some(copy.into()))
}
