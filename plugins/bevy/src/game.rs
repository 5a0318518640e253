//! Has Play run the game, and passes its output on to the Console.

use crate::{Game, levels, loading};
use mortise_sdk::extensions::host_functions::IS_TRUSTED;
use mortise_sdk::play::services::{LAUNCHER, Launch};
use mortise_sdk::prelude::*;
use std::cell::RefCell;
use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};

thread_local!(static RUNNING: RefCell<Option<Child>> = const { RefCell::new(None) });

/// The level that Bevy or cargo has given a line. Bevy's begin with a time and that level, which the Console shows itself.
fn level_and_text(line: &str) -> (log::Level, &str) {
    let after_time = line
        .split_once(' ')
        .filter(|(time, _)| time.ends_with('Z'))
        .and_then(|(_, rest)| rest.trim_start().split_once(' '));
    match after_time.and_then(|(level, text)| Some((level.parse().ok()?, text))) {
        Some(logged) => logged,
        None if line.starts_with("error") || line.contains(" panicked at ") => (log::Level::Error, line),
        None if line.starts_with("warning") => (log::Level::Warn, line),
        None => (log::Level::Info, line),
    }
}

fn pass_on(output: impl Read + Send + 'static) {
    std::thread::spawn(move || {
        for line in BufReader::new(output).split(b'\n').map_while(Result::ok) {
            let line = String::from_utf8_lossy(&line);
            let (level, text) = level_and_text(line.trim_end());
            // This has no file and line, which would be those of this function.
            log::logger().log(&log::Record::builder().target("game").level(level).args(format_args!("{text}")).build());
        }
    });
}

pub fn is_running() -> bool {
    RUNNING.with_borrow_mut(|running| {
        if let Some(Ok(Some(status))) = running.as_mut().map(Child::try_wait) {
            log::log!(
                if status.success() { log::Level::Info } else { log::Level::Error },
                "the game has ended ({status})"
            );
            *running = None;
        }
        running.is_some()
    })
}

#[on_unload]
fn stop() {
    if let Some(mut game) = RUNNING.take() {
        let _ = game.kill().and_then(|()| game.wait());
    }
}

/// Gives whether this project's game is a program of its own.
fn start(editor: &mut Editor) -> Result<bool> {
    let (command, project) = (editor.settings::<Game>()?.command, editor.project().unwrap_or_default());
    let lacks_crate = command == Game::default().command && !project.join("Cargo.toml").exists();
    let (Some(_), Some((program, arguments)), false) = (loading::current(), command.split_first(), lacks_crate) else {
        return Ok(false);
    };
    if !IS_TRUSTED.call(())? {
        bail!("Play runs this project's code, with `{}`: first choose File > Trust Project", command.join(" "));
    }
    stop();
    let mut game = Command::new(program);
    game.args(arguments)
        .current_dir(project)
        .env("MORTISE_LEVEL", levels::export(editor)?)
        .env("NO_COLOR", "1")
        .env("CARGO_TERM_COLOR", "never");
    let spawned = game.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let mut game = spawned
        .map_err(|error| failure!("{program} did not start: {error}; the project's Bevy settings have the command"))?;
    game.stdout.take().into_iter().for_each(pass_on);
    game.stderr.take().into_iter().for_each(pass_on);
    RUNNING.set(Some(game));
    Ok(true)
}

#[extension(LAUNCHER)]
fn launch(editor: &mut Editor, request: Launch) -> Result<bool> {
    match request {
        Launch::Start => return start(editor),
        Launch::Stop => stop(),
        _ => {}
    }
    Ok(is_running())
}

#[derive(State, Default)]
struct Launched {
    was_running: bool,
}

/// An idle window would not notice that the game has ended.
#[status]
fn show(ui: &mut Ui, launched: &mut Launched) {
    // The game was given the scene's unsaved edits, which must not stay in its level.
    if std::mem::replace(&mut launched.was_running, is_running()) && !launched.was_running {
        levels::export_all(&ui.editor()).unwrap_or_else(|error| log::error!("{error}"));
    }
    if launched.was_running {
        ui.label(format!("{} The game is running", icons::PLAY_ARROW))
            .tooltip("Save the scene to see your changes in it.");
        ui.repaint_after(0.5);
    }
}
