//! Timers that follow the game's clock. Each plugin stores its own timers, so they end when its code is replaced.

use super::services::TIMERS;
use mortise_sdk::extensions::OrNone;
use mortise_sdk::kinds::postponing_destroys;
use mortise_sdk::{Editor, Entity, EntityRef, Result, Scene, bail, plain_kinds, register_extension};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

/// Allows for rounding: ten steps of 0.1 seconds add up to slightly less than one second.
const TOLERANCE: f64 = 1e-6;
const SHORTEST_INTERVAL: f64 = 0.001;
/// The most times that a repeating timer fires in one update, when it has to catch up.
const MOST_REPEATS: u32 = 1000;

/// A handle to a timer. Dropping the handle does not cancel the timer.
///
/// A timer ends when play stops, when its entity is deleted, when its plugin is reloaded, or when its action fails.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Timer(u64);

type Action = dyn FnMut(&mut Editor) -> Result<()>;

#[derive(Clone)]
struct Pending {
    /// The timer's entity. Its id is [`Entity::NONE`] if the timer belongs to the whole scene.
    owner: EntityRef,
    due: f64,
    interval: Option<f64>,
    action: Rc<RefCell<Action>>,
}

#[derive(Default)]
struct Timers {
    serial: u64,
    pending: BTreeMap<u64, Pending>,
}

thread_local!(static KEPT: RefCell<Timers> = RefCell::default());

impl Timer {
    /// Stops the timer. You can also call this from the timer's own action.
    pub fn cancel(self) {
        drop(KEPT.with_borrow_mut(|timers| timers.pending.remove(&self.0)));
    }

    /// Returns whether the timer is still running, which means that it has neither ended nor been cancelled.
    pub fn is_pending(self) -> bool {
        KEPT.with_borrow(|timers| timers.pending.get(&self.0).is_some_and(Pending::has_owner))
    }

    fn set(
        owner: Option<EntityRef>,
        seconds: f64,
        repeats: bool,
        action: impl FnMut(&mut Editor) -> Result<()> + 'static,
    ) -> Result<Self> {
        let (frame, least) = (Editor::current().frame()?, if repeats { SHORTEST_INTERVAL } else { 0.0 });
        if !(seconds >= least && seconds.is_finite()) {
            bail!("a timer needs {least} seconds or more, but has {seconds}");
        }
        let owner = frame.scene.entity(owner.map_or(Entity::NONE, EntityRef::id));
        let (due, interval) = (frame.elapsed + seconds, repeats.then_some(seconds));
        KEPT.with_borrow_mut(|timers| {
            timers.serial += 1;
            timers
                .pending
                .insert(timers.serial, Pending { owner, due, interval, action: Rc::new(RefCell::new(action)) });
            Ok(Self(timers.serial))
        })
    }
}

impl Pending {
    fn has_owner(&self) -> bool {
        self.owner.id() == Entity::NONE || self.owner.exists()
    }
}

fn once(action: impl FnOnce(&mut Editor) -> Result<()>) -> impl FnMut(&mut Editor) -> Result<()> {
    let mut action = Some(action);
    move |editor| action.take().map_or(Ok(()), |action| action(editor))
}

impl Editor {
    /// Runs `action` once, after this many seconds of play. Fails if nothing is playing.
    pub fn after(&self, seconds: f64, action: impl FnOnce(&mut Editor) -> Result<()> + 'static) -> Result<Timer> {
        Timer::set(None, seconds, false, once(action))
    }

    /// Runs `action` repeatedly, each time that this many seconds of play have passed. Fails if nothing is playing.
    pub fn every(&self, seconds: f64, action: impl FnMut(&mut Editor) -> Result<()> + 'static) -> Result<Timer> {
        Timer::set(None, seconds, true, action)
    }
}

impl EntityRef {
    /// Like [`Editor::after`], but the timer ends if this entity is deleted.
    pub fn after(self, seconds: f64, action: impl FnOnce(EntityRef) -> Result<()> + 'static) -> Result<Timer> {
        Timer::set(Some(self), seconds, false, once(move |_| action(self)))
    }

    /// Like [`Editor::every`], but the timer ends if this entity is deleted.
    pub fn every(self, seconds: f64, mut action: impl FnMut(EntityRef) -> Result<()> + 'static) -> Result<Timer> {
        Timer::set(Some(self), seconds, true, move |_| action(self))
    }
}

/// Fires the timers that are due, the earliest first. A timer that an action sets waits for the next update.
fn fire(scene: Scene, now: f64) {
    let mut due = Vec::new();
    KEPT.with_borrow_mut(|timers| {
        timers.pending.retain(|_, timer| timer.owner.scene() == scene && timer.has_owner());
        for (&serial, timer) in &mut timers.pending {
            for _ in 0..timer.interval.map_or(1, |_| MOST_REPEATS) {
                if timer.due > now + TOLERANCE {
                    break;
                }
                due.push((timer.due, Timer(serial)));
                timer.due += timer.interval.unwrap_or_default();
            }
        }
    });
    due.sort_by(|a, b| a.0.total_cmp(&b.0));
    for (_, timer) in due {
        let pending = KEPT.with_borrow(|timers| timers.pending.get(&timer.0).cloned());
        let Some(Pending { owner, interval, action, .. }) = pending.filter(Pending::has_owner) else { continue };
        let act = || postponing_destroys(|| action.borrow_mut()(&mut Editor::current()));
        let outcome = Editor::current().transaction("", act);
        if interval.is_none() || outcome.is_err() {
            timer.cancel();
        }
        outcome.unwrap_or_else(|error| owner.log_at(log::Level::Error, &format!("a timer failed: {error}"), "", 0));
    }
}

plain_kinds! {
    Clock at TIMERS;
}

register_extension!(Clock::new("(timers)", ""), |call| {
    let (OrNone(scene), OrNone(elapsed)) = call.arguments(TIMERS)?;
    match scene.zip(elapsed) {
        Some((scene, elapsed)) => fire(scene, elapsed),
        None => drop(KEPT.with_borrow_mut(|timers| std::mem::take(&mut timers.pending))),
    }
    Ok(())
});
