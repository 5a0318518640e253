//! How a Windows process learns that it is about to end, and how it starts again.

use super::Death;
use crash_handler::{CrashContext, CrashEventResult, CrashHandler, ExceptionCode, make_crash_event};
use std::ffi::OsString;
use std::process::Command;

/// Has `last_words` run when the process crashes, on the thread that crashed, and then lets it end. Windows does not
/// report Rust's `abort` in this way.
pub fn before_dying(last_words: fn(Death)) {
    let handle = move |context: &CrashContext| {
        let is_overflow = context.exception_code == ExceptionCode::StackOverflow as i32;
        last_words(Death::Crash { cause: if is_overflow { "a stack overflow" } else { "an exception" }, address: 0 });
        CrashEventResult::Handled(false)
    };
    // SAFETY: `last_words` is written for a process that has crashed. If a handler is set already, it stays.
    std::mem::forget(CrashHandler::attach(unsafe { make_crash_event(handle) }));
}

/// A command line that is ready to take this process's place.
pub struct Restart(Vec<OsString>);

impl Restart {
    /// The first word is the program's path.
    pub fn new(words: &[OsString]) -> Self {
        Self(words.into())
    }

    /// Returns only if it fails.
    pub fn run(&self) {
        if Command::new(&self.0[0]).args(&self.0[1..]).spawn().is_ok() {
            // Exiting in the ordinary way would run plugins' destructors.
            std::process::abort();
        }
    }
}

/// A thread of this process.
#[derive(Clone, Copy, PartialEq)]
pub struct Thread(pub usize);

impl Thread {
    pub fn current() -> Self {
        thread_local!(static OWN: u8 = const { 0 });
        Self(OWN.with(|own| std::ptr::from_ref(own).addr()))
    }

    /// The address of the function with which the current thread began, which is not known here.
    pub fn start_address() -> usize {
        0
    }

    /// Windows has no signal with which to interrupt a thread, so a hang is ended without a backtrace.
    ///
    /// # Safety
    /// The thread must not have ended.
    pub unsafe fn abort(self) {}
}
