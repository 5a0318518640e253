//! Starts the editor again after a crash, with its own command line and a [`Ticket`] to what it left behind.

use crate::platform::Restart;
use std::ffi::OsString;
use std::sync::atomic::{AtomicPtr, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, SystemTime};

const OPTION: &str = "--after-crash=";

/// After this many crashes in a row, the editor stays down.
pub const MAX_IN_A_ROW: u32 = 3;
/// A crash is not one of a row if the editor had been running for this long, or the user had done something.
const SETTLED: Duration = Duration::from_secs(30);

/// What a crashed editor tells the one that takes its place.
#[derive(Clone, Default)]
pub struct Ticket {
    /// How many crashes there have been in a row, with this one.
    pub crashes: u32,
    /// When the crashed editor had started, in seconds since 1970.
    started: u64,
    /// The names of the journal folders that it used, oldest first.
    pub folders: Vec<String>,
}

fn now_in_seconds() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs()
}

impl Ticket {
    /// Takes the ticket out of a command line, if it has one.
    pub fn take(words: &mut Vec<OsString>) -> Option<Self> {
        let mut parts = words.get(1)?.to_str()?.strip_prefix(OPTION)?.split(',');
        let (crashes, started): (u32, u64) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
        let folders = parts.filter(|name| uuid::Uuid::try_parse(name).is_ok()).map(String::from).collect();
        words.remove(1);
        let had_settled = now_in_seconds().saturating_sub(started) > SETTLED.as_secs();
        Some(Self { crashes: if had_settled { 1 } else { crashes }, started, folders })
    }
}

/// The command line, and the ticket for the next crash.
static PLAN: Mutex<Option<(Vec<OsString>, Ticket)>> = Mutex::new(None);
/// The same, ready for a signal handler. Earlier ones are never freed, since a handler may be using them.
static READY: AtomicPtr<Restart> = AtomicPtr::new(std::ptr::null_mut());

/// Makes a crash restart this command line, whose first word is the program's path. `earlier` is the ticket with which
/// this editor was started. It takes effect once a journal has begun.
pub fn prepare(words: Vec<OsString>, earlier: Ticket) {
    let ticket = Ticket { crashes: earlier.crashes + 1, started: now_in_seconds(), ..earlier };
    *PLAN.lock().unwrap_or_else(PoisonError::into_inner) = Some((words, ticket));
}

fn change(edit: impl FnOnce(&mut Ticket) -> bool) {
    let mut plan = PLAN.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((words, ticket)) = &mut *plan
        && edit(ticket)
    {
        let mut words = words.clone();
        let Ticket { crashes, started, folders } = ticket;
        words.insert(1, format!("{OPTION}{crashes},{started},{}", folders.join(",")).into());
        READY.store(Box::into_raw(Box::new(Restart::new(&words))), Ordering::SeqCst);
    }
}

pub(crate) fn add_folder(name: String) {
    change(|ticket| {
        ticket.folders.push(name);
        true
    });
}

/// Says that the user has done something, so that the next crash is the first of its row.
pub fn note_user_action() {
    change(|ticket| std::mem::replace(&mut ticket.crashes, 1) != 1);
}

/// Makes a crash simply end the process again, since the user is quitting.
pub fn cancel() {
    *PLAN.lock().unwrap_or_else(PoisonError::into_inner) = None;
    READY.store(std::ptr::null_mut(), Ordering::SeqCst);
}

pub(super) fn is_prepared() -> bool {
    !READY.load(Ordering::SeqCst).is_null()
}

/// Returns only if no restart is prepared, or if it fails. A signal handler may call it.
pub(super) fn now() {
    // SAFETY: the pointer is null, or comes from a box that is never freed.
    unsafe { READY.load(Ordering::SeqCst).as_ref() }.into_iter().for_each(Restart::run);
}
