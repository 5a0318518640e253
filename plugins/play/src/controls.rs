//! The toolbar, and the clock that moves the game while a user is at the window.

use crate::input::Inputs;
use crate::session::{self, Session};
use mortise_sdk::play::services::{HELD, Launch};
use mortise_sdk::prelude::*;
use mortise_sdk::ui::Buttons;

/// After a hitch the game slows down, and does not jump.
const LONGEST_STEP: f64 = 0.1;

#[derive(State, Default)]
struct Clock {
    /// The window's time at the last frame in which the game ran.
    #[field(skip)]
    last: Option<f64>,
    /// The seconds that have passed and that no update has had yet.
    #[field(skip)]
    owed: f64,
    /// What other plugins were last told.
    is_held: bool,
}

/// Runs one update of a sixtieth of a second.
#[command("play.next", title = "Step", icon = icons::SKIP_NEXT, menu = "Edit", order = 702, shortcut = "F10", own_steps)]
fn next(editor: &mut Editor) -> Result<()> {
    session::step(editor, None)
}

/// Plays the scene, or stops it.
#[command("play.toggle", title = "Play or Stop", icon = icons::PLAY_ARROW, shortcut = "Ctrl+P", own_steps)]
fn toggle(editor: &mut Editor) -> Result<()> {
    if session::in_front(editor)?.is_some() || session::launch(Launch::Ask)? {
        session::stop(editor)
    } else {
        session::start(editor)
    }
}

fn is_running(editor: &Editor) -> Result<bool> {
    Ok(session::in_front(editor)?.is_some() && !editor.state::<Session>()?.paused)
}

#[command("play.catch_up", hidden, own_steps)]
fn catch_up(editor: &mut Editor) -> Result<()> {
    let owed = std::mem::take(&mut editor.state::<Clock>()?.owed);
    if owed > 0.0 && is_running(editor)? { session::update(editor, owed.min(LONGEST_STEP)) } else { Ok(()) }
}

fn keep_time(ui: &Ui) -> Result<()> {
    let (mut editor, input) = (ui.editor(), ui.input());
    let running = is_running(&editor)? && editor.is_interactive();
    let mut clock = editor.state::<Clock>()?;
    clock.owed += clock.last.filter(|_| running).map_or(0.0, |last| input.time - last);
    clock.last = running.then_some(input.time);
    drop(clock);
    if !running {
        return Ok(());
    }
    ui.repaint_after(0.0);
    // An update is best kept out of the pointer's gesture, but nothing runs later while a button is down.
    if input.down == Buttons::default() { editor.run_later("play.catch_up") } else { catch_up(&mut editor) }
}

#[toolbar]
fn controls(ui: &mut Ui) -> Result<()> {
    let editor = ui.editor();
    let session = editor.state::<Session>()?;
    let (scene, paused, elapsed) = (session.scene, session.paused, session.elapsed);
    drop(session);
    let is_launched = session::launch(Launch::Ask)?;
    let here = scene == Some(ui.scene());
    let is_held = scene.is_some() && (paused || !here);
    if std::mem::replace(&mut editor.state::<Clock>()?.is_held, is_held) != is_held {
        session::call_all(&editor, HELD, (is_held,))?;
    }
    let mut button = |icon: &str, label: &str, enabled: bool, lit: bool, command: &str| {
        // The bar has the selection's colour while a game plays, so a selected button would not show.
        let button = Button::new(Text::new(icon).size(18.0).color(if lit { Role::Outline } else { Role::Text }));
        let clicked = ui.enabled(enabled, |ui| ui.button(button.label(label).flat().size(vec2(26.0, 22.0))).clicked());
        if clicked { editor.run_later(command) } else { Ok(()) }
    };
    button(icons::STOP, "Stop", scene.is_some() || is_launched, false, "play.stop")?;
    button(icons::SKIP_NEXT, "Step", here, false, "play.next")?;
    button(icons::PAUSE, "Pause", here, here && paused, if paused { "play.start" } else { "play.pause" })?;
    button(icons::PLAY_ARROW, "Play", true, (here && !paused) || is_launched, "play.start")?;
    match scene {
        None => return Ok(()),
        Some(scene) if !scene.is_open() => return editor.run_later("play.stop"),
        Some(_) if !here => ui.label(Text::new("The game waits in another tab").weak()),
        Some(_) => {
            ui.label(Text::new(format!("{}:{:02}", elapsed as u64 / 60, elapsed as u64 % 60)).monospace());
            ui.label(Text::new(if paused { "Paused" } else { "Playing" }).bold())
                .tooltip("This is a copy of the scene. Stop drops every change to it.")
        }
    };
    editor.state::<Inputs>()?.begin_frame();
    keep_time(ui)
}
