//! Notices a call into a plugin that does not return, and lets the user stop it.
//!
//! The window cannot draw during such a call, so another process asks the user.

use super::{PluginBuild, RunningPlugin, Warn, last_moments, restart};
use std::process::{Child, Command};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock, Weak};
use std::time::Duration;

/// Time is counted in ticks and not read from a clock, so that a computer's sleep or a breakpoint is no hang.
const TICK: Duration = Duration::from_millis(250);
const TICKS_IN_A_SECOND: u32 = 4;
const PATIENCE_SECONDS: u32 = 4;
/// If the user chooses to wait, the question comes again after this long.
const ASK_AGAIN_SECONDS: u32 = 20;
/// A plugin that is asked to stop has this long to return by itself.
const GRACE_SECONDS: u32 = 1;

/// Makes the command that asks whether to stop the plugin with an id. It ends with success if the user says so.
pub static QUESTION: OnceLock<fn(&str) -> Command> = OnceLock::new();

/// The question, which goes away when this is dropped.
struct Question(Child);

impl Drop for Question {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// A call from the editor that was under way at the last tick, and has reported no progress.
#[derive(Default)]
struct Busy {
    /// It, and the calls inside it that have not returned either.
    calls: Vec<u64>,
    ticks: u32,
    /// For how many of those ticks nothing was edited.
    idle_ticks: u32,
    beats: u64,
    next_question: u32,
    question: Option<Question>,
    /// The tick at which the user chose to stop it.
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
        let calls = running.calls();
        if (running.take_progress() && self.stopped_at.is_none())
            || calls.is_empty()
            || calls.first() != self.calls.first()
        {
            running.set_hung(false);
            running.is_asked_to_stop.store(false, Relaxed);
            *self = Self { calls, next_question: PATIENCE_SECONDS * TICKS_IN_A_SECOND, ..Self::default() };
            return;
        }
        // The one to blame is the innermost that has not returned since the last tick. It may be calling others.
        let lasting = calls.iter().zip(&self.calls).take_while(|(now, before)| now == before).last();
        let culprit = lasting.and_then(|(call, _)| running.called_in(*call));
        let is_idle = std::mem::replace(&mut self.beats, running.beats()) == self.beats;
        (self.calls, self.ticks, self.idle_ticks) =
            (calls, self.ticks + 1, if is_idle { self.idle_ticks + 1 } else { 0 });
        running.set_hung(self.idle_ticks >= PATIENCE_SECONDS * TICKS_IN_A_SECOND);
        let Some(culprit) = culprit else { return };
        if self.idle_ticks == PATIENCE_SECONDS * TICKS_IN_A_SECOND {
            let id = &culprit.id;
            warn("plugins", &format!("plugin {id:?} may be hanging: it has been busy for {PATIENCE_SECONDS} seconds"));
        }
        if restart::is_prepared() {
            self.ask(running, culprit);
        }
    }

    fn ask(&mut self, running: &RunningPlugin, culprit: PluginBuild) {
        if self.ticks == self.next_question {
            self.question = QUESTION.get().and_then(|command| command(&culprit.id).spawn().ok()).map(Question);
        }
        if let Some(answer) = self.question.as_mut().and_then(|question| question.0.try_wait().ok()?) {
            self.question = None;
            if answer.success() {
                self.stopped_at = Some(self.ticks);
                running.is_asked_to_stop.store(true, Relaxed);
            } else {
                self.next_question = self.ticks + ASK_AGAIN_SECONDS * TICKS_IN_A_SECOND;
            }
        }
        if self.stopped_at.is_some_and(|asked| self.ticks == asked + GRACE_SECONDS * TICKS_IN_A_SECOND) {
            restart::note_user_action();
            last_moments::end_hang(culprit);
        }
    }
}
