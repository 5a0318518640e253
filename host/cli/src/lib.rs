//! The `mortise` command, which joins the host's other crates. Results go to standard output, and everything else to
//! standard error.

mod arguments;
mod bevy;
mod building;
mod check;
mod crashes;
mod editors;
mod help;
mod output;
mod playing;
mod plugin;
mod rescue;
mod scenes;
mod setup;
mod window;

pub use setup::start_editor;

use arguments::{Arguments, Command, GameArguments, PluginCommand};
use clap::Parser;
use mortise_core::reloading::probe;
use mortise_files::crash::restart::Ticket;
use mortise_files::game_folder::Game;
use mortise_value::Result;
use output::output;
use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: mortise_files::crash::Allocator = mortise_files::crash::Allocator;

pub fn main() -> ExitCode {
    let program = std::env::current_exe().unwrap_or_default();
    let folder = program.parent().unwrap_or(&program);
    // The program of a built game is this one, in a folder that says so.
    let outcome = Game::read(folder).and_then(|game| match game {
        Some(game) => {
            prepare_graphics();
            playing::built_game(folder, game, &GameArguments::parse().game)
        }
        None => run_command(),
    });
    outcome.inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

/// Call this before any other thread is started.
fn prepare_graphics() {
    // SAFETY: no other thread has been started.
    unsafe { mortise_files::platform::prepare_to_draw() };
}

fn run_command() -> Result<()> {
    let mut words = Vec::from_iter(std::env::args_os());
    let ticket = Ticket::take(&mut words);
    let Arguments { command, path, script, mut options } = Arguments::parse_from(&words);
    options.start = crashes::Start { words, ticket };
    let _ = std::env::current_exe().map(|own| probe::COMMAND.set(own));
    let draws = matches!(
        command,
        None | Some(Command::Play { .. } | Command::Render { .. } | Command::Screenshot { .. })
            | Some(Command::Plugin(PluginCommand::Test(_) | PluginCommand::Dev(_)))
    );
    if draws {
        prepare_graphics();
    }
    match command {
        None => window::open(&options, path, script, None),
        Some(Command::New { folder, demo }) => scenes::new(&options, &folder, demo),
        Some(Command::Run { script, arguments }) => scenes::run(&options, &script, arguments),
        Some(Command::Info { file, json }) => scenes::info(&options, &file, json),
        Some(Command::Convert { input, output }) => scenes::convert(&options, &input, &output),
        Some(Command::Render { file, picture }) => scenes::render(&options, &file, &picture),
        Some(Command::Screenshot { path, picture, script }) => scenes::screenshot(&options, path, &picture, script),
        Some(Command::Check { path }) => check::run(&options, &path),
        Some(Command::Play { path, game }) => playing::project(&options, path, &game),
        Some(Command::Build { path, output }) => building::run(&options, &path, &output),
        Some(Command::Licences) => output(setup::LICENCES),
        Some(Command::Merge { base, ours, theirs, output }) => rescue::merge(&options, [base, ours, theirs], output),
        Some(Command::Recover { scene, output }) => rescue::recover(&scene, &output),
        Some(Command::Completions { shell }) => output(arguments::completions(shell).trim_end()),
        Some(Command::Bevy(command)) => bevy::run(&options, command),
        Some(Command::Plugin(command)) => plugin::run(&options, command),
    }
}
