//! Notices a long call into a plugin. If it is getting on with its work, the user sees that and can cancel it. If it is
//! not, the user can stop it by force.
//!
//! The window cannot draw during such a call, so another process shows these things.

use super::{PluginBuild, RunningPlugin, Warn, last_moments, restart};
use std::io::Write;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock, Weak};
use std::time::Duration;

/// Time is counted in ticks and not read from a clock, so that a computer's sleep or a breakpoint is no hang.
const TICK: Duration = Duration::from_millis(250);
const TICKS_IN_A_SECOND: u32 = 4;
const PROGRESS_AFTER_SECONDS: u32 = 1;
const PATIENCE_SECONDS: u32 = 4;
/// If the user chooses to wait, the question comes again after this long.
const ASK_AGAIN_SECONDS: u32 = 20;
/// A plugin that is asked to stop has this long to return by itself.
const GRACE_SECONDS: u32 = 1;

/// The commands that show a small window. Each ends with success if the user wants the call to end.
pub struct Windows {
    /// Asks whether to stop the plugin with an id.
    pub question: fn(&str) -> Command,
    /// Shows each line of its input, which has the share that is done or a `-`, then a space and a text.
    pub progress: fn() -> Command,
}

pub static WINDOWS: OnceLock<Windows> = OnceLock::new();

/// One of those windows, which goes away when this is dropped.
struct Shown(Child);

impl Shown {
    /// Whether the user wants the call to end, once the window has closed.
    fn answer(shown: &mut Option<Self>) -> Option<bool> {
        let status = shown.as_mut()?.0.try_wait().ok()??;
        *shown = None;
        Some(status.success())
    }
}

impl Drop for Shown {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// A call from the editor that was under way at the last tick.
#[derive(Default)]
struct Busy {
    /// It, and the calls inside it that have not returned either.
    calls: Vec<u64>,
    ticks: u32,
    /// For how many of the latest ticks it has neither edited anything nor reported progress.
    idle_ticks: u32,
    beats: u64,
    first_beats: u64,
    progress: Option<Shown>,
    /// The tick from which to show that.
    next_progress: u32,
    /// The count of idle ticks at which to ask.
    next_question: u32,
    question: Option<Shown>,
    /// The tick at which the user chose to stop it by force.
    stopped_at: Option<u32>,
}

/// Starts the thread that watches an editor for as long as it exists.
pub fn watch(running: &Arc<RunningPlugin>, warn: Warn) {
    let (watched, mut busy) = (Arc::downgrade(running), Busy::default());
    std::thread::spawn(move || {
        while let Some(running) = Weak::upgrade(&watched) {
            busy.tick(&running, &warn);
            drop(running);
            std::thread::sleep(TICK);
        }
    });
}

impl Busy {
    fn tick(&mut self, running: &RunningPlugin, warn: &Warn) {
        let (calls, beats, has_progressed) = (running.calls(), running.beats(), running.take_progress());
        if calls.is_empty() || calls.first() != self.calls.first() {
            running.set_hung(false);
            running.is_asked_to_stop.store(false, Relaxed);
            *self = Self { calls, beats, first_beats: beats, ..Self::default() };
            self.next_progress = PROGRESS_AFTER_SECONDS * TICKS_IN_A_SECOND;
            self.next_question = PATIENCE_SECONDS * TICKS_IN_A_SECOND;
            return;
        }
        // The one to blame is the innermost that has not returned since the last tick. It may be calling others.
        let lasting = calls.iter().zip(&self.calls).take_while(|(now, before)| now == before).last();
        let culprit = lasting.and_then(|(call, _)| running.called_in(*call));
        let is_idle = std::mem::replace(&mut self.beats, beats) == beats && !has_progressed;
        (self.calls, self.ticks, self.idle_ticks) =
            (calls, self.ticks + 1, if is_idle { self.idle_ticks + 1 } else { 0 });
        running.set_hung(self.idle_ticks >= PATIENCE_SECONDS * TICKS_IN_A_SECOND);
        let Some(culprit) = culprit else { return };
        if self.idle_ticks == PATIENCE_SECONDS * TICKS_IN_A_SECOND {
            let id = &culprit.id;
            warn("plugins", &format!("plugin {id:?} may be hanging: it has been busy for {PATIENCE_SECONDS} seconds"));
        }
        if let Some(windows) = WINDOWS.get().filter(|_| restart::is_prepared()) {
            self.show_progress(running, windows);
            self.ask(running, windows, culprit);
        }
    }

    fn show_progress(&mut self, running: &RunningPlugin, windows: &Windows) {
        if self.idle_ticks == 0 && self.ticks >= self.next_progress && self.progress.is_none() {
            self.progress = (windows.progress)().stdin(Stdio::piped()).spawn().ok().map(Shown);
        }
        if let Some(mut input) = self.progress.as_ref().and_then(|progress| progress.0.stdin.as_ref()) {
            let done = running.share_done().map_or("-".into(), |done| done.to_string());
            let edits = Some(self.beats - self.first_beats).filter(|edits| *edits > 100);
            let edits = edits.map_or(String::new(), |edits| format!(", and has made {edits} edits"));
            // This fails only if the window has just closed.
            let _ = writeln!(input, "{done} It has run for {} s{edits}.", self.ticks / TICKS_IN_A_SECOND);
        }
        if let Some(is_cancelled) = Shown::answer(&mut self.progress) {
            running.is_asked_to_stop.fetch_or(is_cancelled, Relaxed);
            // A window that was merely closed must come back, or nothing could end an endless loop.
            self.next_progress = self.ticks + ASK_AGAIN_SECONDS * TICKS_IN_A_SECOND;
        }
    }

    fn ask(&mut self, running: &RunningPlugin, windows: &Windows, culprit: PluginBuild) {
        if self.idle_ticks == 0 {
            (self.question, self.next_question) = (None, PATIENCE_SECONDS * TICKS_IN_A_SECOND);
        } else if self.idle_ticks == self.next_question {
            self.progress = None;
            self.question = (windows.question)(&culprit.id).spawn().ok().map(Shown);
        }
        match Shown::answer(&mut self.question) {
            Some(true) => {
                self.stopped_at = Some(self.ticks);
                running.is_asked_to_stop.store(true, Relaxed);
            }
            Some(false) => self.next_question = self.idle_ticks + ASK_AGAIN_SECONDS * TICKS_IN_A_SECOND,
            None => {}
        }
        if self.stopped_at.is_some_and(|asked| self.ticks == asked + GRACE_SECONDS * TICKS_IN_A_SECOND) {
            restart::note_user_action();
            last_moments::end_hang(culprit);
        }
    }
}
