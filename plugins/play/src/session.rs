//! One run of the game: its beginning, each update, and its end.

use crate::events::{self, Queue};
use crate::input::Inputs;
use crate::lifecycle::{self, Rosters};
use crate::progress::Kept;
use crate::{scene_changes, systems};
use mortise_sdk::extensions::requests::{ADVANCE_GAME, START_GAME};
use mortise_sdk::extensions::{OrNone, Point};
use mortise_sdk::play::services::{FRAME, Frame, INPUT_SOURCE, LAUNCHER, Launch, TIMERS};
use mortise_sdk::play::{OnPlay, OnStop};
use mortise_sdk::prelude::*;
use std::collections::BTreeSet;

#[derive(State, Default)]
pub struct Session {
    /// The copy that is playing.
    pub scene: Option<Scene>,
    pub paused: bool,
    /// The path of the scene that the game has changed to. It is empty in the first scene.
    pub loaded: String,
    /// The path of the scene that it changes to when this update ends.
    pub next: Option<String>,
    pub captures_mouse: bool,
    is_live: bool,
    is_standalone: bool,
    delta: f64,
    pub elapsed: f64,
    frames: u64,
    /// The failures that have been logged, each of which would else recur in every update.
    reported: BTreeSet<String>,
    /// Other plugins are being called.
    #[field(skip)]
    busy: bool,
    /// One of them asked to stop.
    #[field(skip)]
    stopping: bool,
}

impl Session {
    pub fn time(&self) -> Time {
        Time { delta: self.delta as f32, elapsed: self.elapsed }
    }
}

/// Logs a failure, the first time that it happens in this run.
pub fn report(editor: &Editor, problem: String) -> Result<()> {
    if editor.state::<Session>()?.reported.insert(problem.clone()) {
        editor.log_at(log::Level::Error, &problem, "", 0);
    }
    Ok(())
}

/// Calls an extension, unless its plugin has been set aside. Its failure stops nothing else.
pub fn call<I: Data, A: Data>(editor: &Editor, point: &Point<I, A, ()>, id: &str, arguments: A) -> Result<()> {
    match point.has(id).then(|| point.call(id, arguments)) {
        // A panic has been logged by the editor.
        Some(Err(error)) if point.has(id) => report(editor, format!("{id}: {error}")),
        _ => Ok(()),
    }
}

pub fn call_all<I: Data, A: Data + Clone>(editor: &Editor, point: &Point<I, A, ()>, arguments: A) -> Result<()> {
    point.list().iter().try_for_each(|hook| call(editor, point, &hook.id, arguments.clone()))
}

/// Runs other plugins in one transaction, so that listeners hear of it at the same moment however
/// the game is driven.
pub fn exclusively(editor: &mut Editor, work: impl FnOnce(&Editor) -> Result<()>) -> Result<()> {
    if std::mem::replace(&mut editor.state::<Session>()?.busy, true) {
        bail!("the game cannot be started or stepped from inside one of its own updates");
    }
    let outcome = editor.transaction("", || work(editor));
    editor.state::<Session>()?.busy = false;
    if std::mem::take(&mut editor.state::<Session>()?.stopping) {
        stop(editor)?;
    }
    outcome
}

/// The game's scene, if it is the one in front. It waits while the user is in another tab.
pub fn in_front(editor: &Editor) -> Result<Option<Scene>> {
    Ok(editor.state::<Session>()?.scene.filter(|scene| *scene == editor.scene()))
}

/// Asks the plugins that run games in other programs, until one says yes.
pub fn launch(request: Launch) -> Result<bool> {
    LAUNCHER
        .list()
        .iter()
        .try_fold(false, |is_taken, launcher| Ok(is_taken || LAUNCHER.call(&launcher.id, (request,))?))
}

/// Plays a copy of the scene, or goes on after a pause.
#[command("play.start", title = "Play", icon = icons::PLAY_ARROW, menu = "Edit", order = 700, shortcut = "F5", own_steps)]
pub fn start(editor: &mut Editor) -> Result<()> {
    if in_front(editor)?.is_some() {
        editor.state::<Session>()?.paused = false;
        return Ok(());
    }
    if launch(Launch::Start)? {
        return Ok(());
    }
    begin(editor, Session { is_live: editor.is_interactive(), ..Session::default() })
}

#[command(START_GAME, hidden, own_steps)]
fn start_game(editor: &mut Editor, live: bool) -> Result<()> {
    begin(editor, Session { is_live: live, is_standalone: true, ..Session::default() })
}

#[command(ADVANCE_GAME, hidden, own_steps)]
fn advance_game(editor: &mut Editor, seconds: f64) -> Result<bool> {
    if in_front(editor)?.is_some() {
        update(editor, seconds)?;
    }
    Ok(in_front(editor)?.is_some())
}

fn begin(editor: &mut Editor, session: Session) -> Result<()> {
    stop(editor)?;
    let scene = editor.scene().begin_copy()?;
    *editor.state()? = Session { scene: Some(scene), ..session };
    editor.state::<Inputs>()?.begin_update(&editor.settings()?, Default::default());
    show(editor, "render.game");
    exclusively(editor, |editor| enter(editor, scene))
}

/// Runs the hooks with which a scene begins.
pub fn enter(editor: &Editor, scene: Scene) -> Result<()> {
    call_all(editor, OnPlay::POINT, (scene,))?;
    lifecycle::wake(editor, scene)
}

/// Runs the hooks with which a scene ends, and forgets its timers and components.
pub fn leave(editor: &Editor, scene: Scene) -> Result<()> {
    let was_in_front = scene == editor.scene();
    // From another tab, a hook that edits `editor.scene()` would reach the user's work.
    let _ = editor.transaction("", || {
        lifecycle::end(editor, scene)?;
        call_all(editor, OnStop::POINT, (scene,))?;
        if was_in_front { Ok(()) } else { bail!("rolled back") }
    });
    call_all(editor, TIMERS, (OrNone(None), OrNone(None)))?;
    *editor.state()? = Rosters::default();
    *editor.state()? = Queue::default();
    Ok(())
}

/// Holds the game still.
#[command("play.pause", title = "Pause", icon = icons::PAUSE, menu = "Edit", order = 701, shortcut = "F7")]
fn pause(session: &mut Session) {
    session.paused = session.scene.is_some();
}

/// Pauses, and runs one update of exactly `dt` seconds.
#[command("play.step", hidden, own_steps)]
pub fn step(editor: &mut Editor, dt: Option<f64>) -> Result<()> {
    let dt = dt.unwrap_or(1.0 / 60.0);
    if !(dt >= 0.0 && (dt as f32).is_finite()) {
        bail!("a step needs zero seconds or more, but has {dt}");
    }
    update(editor, dt)?;
    pause(&mut *editor.state()?);
    Ok(())
}

pub fn update(editor: &mut Editor, dt: f64) -> Result<()> {
    let scene = in_front(editor)?.ok_or_else(|| failure!("the scene is not playing: play it first"))?;
    exclusively(editor, |editor| {
        let mut session = editor.state::<Session>()?;
        (session.delta, session.elapsed, session.frames) = (dt, session.elapsed + dt, session.frames + 1);
        let time = session.time();
        drop(session);
        let sources = Vec::from_iter(INPUT_SOURCE.list().iter().filter_map(|it| INPUT_SOURCE.call_or_log(&it.id, ())));
        editor.state::<Inputs>()?.begin_update(&editor.settings()?, sources.into_iter().flatten().collect());

        lifecycle::wake(editor, scene)?;
        lifecycle::update(editor, scene, false)?;
        events::release_due(editor, time.elapsed)?;
        events::deliver(editor, scene)?;
        call_all(editor, TIMERS, (OrNone(Some(scene)), OrNone(Some(time.elapsed))))?;
        lifecycle::wake(editor, scene)?;
        systems::run(editor, scene, &time)?;
        lifecycle::wake(editor, scene)?;
        lifecycle::update(editor, scene, true)?;
        events::deliver(editor, scene)?;
        lifecycle::wake(editor, scene)
    })?;
    scene_changes::follow(editor)
}

/// Ends the game, and brings back the scene as it was.
#[command("play.stop", title = "Stop", icon = icons::STOP, menu = "Edit", order = 703, shortcut = "F8", own_steps)]
pub fn stop(editor: &mut Editor) -> Result<()> {
    launch(Launch::Stop)?;
    let mut session = editor.state::<Session>()?;
    let Some(scene) = session.scene else { return Ok(()) };
    if std::mem::replace(&mut session.busy, true) {
        session.stopping = true;
        return Ok(());
    }
    session.next = None;
    drop(session);
    leave(editor, scene)?;
    *editor.state()? = Session::default();
    *editor.state()? = Kept::default();
    *editor.state()? = Inputs::default();
    show(editor, "viewport.scene");
    if scene.is_open() { scene.end_copy() } else { Ok(()) }
}

fn show(editor: &Editor, panel: &str) {
    // The game plays just as well with no window, or without that panel.
    let _ = editor.show_panel(panel);
}

#[service(FRAME)]
fn frame(session: &Session, inputs: &Inputs) -> Option<Frame> {
    let Session { delta, elapsed, frames: number, is_live, is_standalone, captures_mouse, .. } = *session;
    let (scene, is_changing_scene) = (session.scene.filter(|scene| scene.is_open())?, session.next.is_some());
    Some(Frame {
        scene,
        delta,
        elapsed,
        number,
        input: inputs.now(),
        is_live,
        is_standalone,
        is_changing_scene,
        captures_mouse,
    })
}

/// Ends the game. In the editor, this is the same as Stop.
#[command("game.quit", for_scripts, hidden, own_steps)]
fn quit(editor: &mut Editor) -> Result<()> {
    stop(editor)
}
