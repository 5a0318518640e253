//! `mortise plugin`: the life of a plugin outside the editor.

use crate::arguments::{Crate, Options, PluginCommand};
use crate::editors::run_script;
use crate::output::output;
use crate::setup::{resources, start_editor};
use crate::window;
use mortise_core::Editor;
use mortise_core::log::{INFO, Log, WARNING};
use mortise_core::reloading::{self, probe};
use mortise_files::disk::{entries, file_name};
use mortise_files::home::Home;
use mortise_files::project::Project;
use mortise_tooling::{cargo, package, sdk_copy, template};
use mortise_value::records::PluginInfo;
use mortise_value::{Result, bail, failure};
use mortise_window::Offscreen;
use std::path::{Path, PathBuf};
use std::rc::Rc;

const TEST_WINDOW: [u32; 2] = [1600, 1000];

pub fn run(options: &Options, command: PluginCommand) -> Result<()> {
    let home = Home::find()?;
    match command {
        PluginCommand::New(Crate { folder }) => {
            template::create(&resources(&home)?, &folder)?;
            eprintln!(
                "made the plugin {0}; try it with: mortise plugin dev {0}",
                shlex::try_quote(&folder.to_string_lossy())?
            );
            Ok(())
        }
        PluginCommand::UpdateSdk { folder } => {
            let copy = sdk_copy::update(&resources(&home)?, &folder)?;
            eprintln!("{} is now this editor's SDK", copy.display());
            Ok(())
        }
        PluginCommand::Build(Crate { folder }) => output(build(&folder, &[])?.display()),
        PluginCommand::Dev(Crate { folder }) => {
            let manifest = folder.join("Cargo.toml");
            manifest.metadata().map_err(mortise_files::disk::at(&manifest))?;
            window::open(options, options.project.clone().or_else(|| Project::around(&folder)), None, Some(folder))
        }
        PluginCommand::Test(Crate { folder }) => test(options, &folder),
        PluginCommand::Package(Crate { folder }) => {
            let library = build(&folder, &["--release"])?;
            let (_, plugin) = load(options, home, &library)?;
            output(package::create(&folder, &library, &plugin.id, &plugin.version)?.display())
        }
        PluginCommand::Install { file } => {
            let id = package::install(&home, &file, |library| {
                load(options, home.clone(), library).map(|(_, plugin)| plugin.id)
            })?;
            eprintln!("installed {id}");
            Ok(())
        }
        PluginCommand::Remove { id } => package::remove(&home, &id).map(|()| eprintln!("removed {id}")),
        PluginCommand::Check { library } => {
            let (_, plugin) = load(options, home, &library)?;
            output(format_args!("{} {} can be loaded. It registers:", plugin.id, plugin.version))?;
            plugin.registered.iter().try_for_each(|(point, id)| output(format_args!("  {point:<13} {id}")))
        }
        PluginCommand::Probe { copies, cache } => probe(&copies, &cache),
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

fn build(folder: &Path, options: &[&str]) -> Result<PathBuf> {
    cargo::build(folder, options, &Log::new(INFO), &mut cargo::print_progress)
}

/// An editor with this library running in it, beside the plugins that it may need.
fn load(options: &Options, home: Home, library: &Path) -> Result<(Rc<Editor>, PluginInfo)> {
    let editor = start_editor(home, options.plugins(false), Log::new(WARNING))?;
    options.enter_project(&editor, None)?;
    let id = editor.plugins.load(library)?;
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
    let library = build(folder, &[])?;
    if scripts.is_empty() {
        bail!("{} has no tests/*.lua", folder.display());
    }
    let mut failed = 0;
    for script in &scripts {
        let scratch = tempfile::tempdir()?;
        let (editor, plugin) = load(options, Home::find()?.with_data_in(scratch.path()), &library)?;
        let _window = Offscreen::new(editor.clone(), TEST_WINDOW);
        let outcome = run_script(&editor, script, Vec::new()).and_then(|()| running(&editor, &plugin.id));
        editor.shut_down();
        output(format_args!("{} {}", if outcome.is_ok() { "ok    " } else { "FAILED" }, file_name(script)))?;
        failed += usize::from(outcome.inspect_err(|error| eprintln!("{error}")).is_err());
    }
    output(format_args!("{} passed, {failed} failed", scripts.len() - failed))?;
    if failed == 0 { Ok(()) } else { bail!("{failed} of {} tests failed", scripts.len()) }
}
