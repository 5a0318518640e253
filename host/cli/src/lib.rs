//! The `mortise` command, which joins the host's other crates. Results go to standard output, and everything else to
//! standard error.

mod arguments;
mod check;
mod crashes;
mod editors;
mod help;
mod output;
mod plugin;
mod rescue;
mod scenes;
mod setup;
mod window;

pub use setup::start_editor;

use arguments::{Arguments, Command, PluginCommand};
use clap::Parser;
use mortise_core::reloading::probe;
use mortise_files::crash::restart::Ticket;
use output::output;
use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: mortise_files::crash::Allocator = mortise_files::crash::Allocator;

pub fn main() -> ExitCode {
    let mut words = Vec::from_iter(std::env::args_os());
    let ticket = Ticket::take(&mut words);
    let Arguments { command, path, script, mut options } = Arguments::parse_from(&words);
    options.start = crashes::Start { words, ticket };
    let _ = std::env::current_exe().map(|own| probe::COMMAND.set(own));
    let draws_off_screen = matches!(
        command,
        Some(Command::Render { .. } | Command::Screenshot { .. } | Command::Plugin(PluginCommand::Test(_)))
    );
    if draws_off_screen {
        // SAFETY: no other thread has been started.
        unsafe { mortise_files::platform::prepare_to_draw_off_screen() };
    }
    let outcome = match command {
        None => window::open(&options, path, script, None),
        Some(Command::New { folder, demo }) => scenes::new(&options, &folder, demo),
        Some(Command::Run { script, arguments }) => scenes::run(&options, &script, arguments),
        Some(Command::Info { file, json }) => scenes::info(&options, &file, json),
        Some(Command::Convert { input, output }) => scenes::convert(&options, &input, &output),
        Some(Command::Render { file, picture }) => scenes::render(&options, &file, &picture),
        Some(Command::Screenshot { path, picture, script }) => scenes::screenshot(&options, path, &picture, script),
        Some(Command::Check { path }) => check::run(&options, &path),
        Some(Command::Merge { base, ours, theirs, output }) => rescue::merge(&options, [base, ours, theirs], output),
        Some(Command::Recover { scene, output }) => rescue::recover(&scene, &output),
        Some(Command::Completions { shell }) => output(arguments::completions(shell).trim_end()),
        Some(Command::Plugin(command)) => plugin::run(&options, command),
    };
    outcome.map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
