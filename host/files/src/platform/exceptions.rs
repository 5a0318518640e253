//! How a Windows process learns that it is about to end, and how it starts again.

use super::Death;
use crash_handler::{CrashContext, CrashEventResult, CrashHandler, ExceptionCode, make_crash_event};
use std::ffi::OsString;
use std::process::Command;
use std::sync::OnceLock;

/// Has `last_words` run when the process crashes, on the thread that crashed, and then lets it end. Windows does not
/// report Rust's `abort` in this way.
pub fn before_dying(last_words: fn(Death)) {
    let handle = move |context: &CrashContext| {
        last_words(death(context.exception_code));
        CrashEventResult::Handled(false)
    };
    // SAFETY: `last_words` is written for a process that has crashed. If a handler is set already, it stays.
    std::mem::forget(CrashHandler::attach(unsafe { make_crash_event(handle) }));
}

/// Has `last_words` run at once for a fault at an address that `is_plugin_code` accepts. Windows may swallow a fault that
/// happens while it is calling the window, which is when nearly all plugins run.
pub fn before_faults_are_swallowed(last_words: fn(Death), is_plugin_code: fn(usize) -> bool) {
    /// How Windows's `EXCEPTION_RECORD` begins.
    #[repr(C)]
    struct Record {
        code: i32,
        flags: u32,
        inner: usize,
        address: usize,
    }
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn AddVectoredExceptionHandler(is_first: u32, handler: extern "system" fn(&&Record) -> i32) -> usize;
    }
    extern "system" fn handle(record: &&Record) -> i32 {
        const GO_ON_SEARCHING: i32 = 0;
        let faults = [ExceptionCode::Segv, ExceptionCode::Illegal, ExceptionCode::Fpe, ExceptionCode::StackOverflow];
        if let Some((last_words, is_plugin_code)) = FUNCTIONS.get()
            && faults.into_iter().any(|fault| fault as i32 == record.code)
            && is_plugin_code(record.address)
        {
            last_words(death(record.code));
        }
        GO_ON_SEARCHING
    }
    type Functions = (fn(Death), fn(usize) -> bool);
    static FUNCTIONS: OnceLock<Functions> = OnceLock::new();
    if FUNCTIONS.set((last_words, is_plugin_code)).is_ok() {
        // SAFETY: the handler's argument is an `EXCEPTION_POINTERS`, which begins with a pointer to the record.
        unsafe { AddVectoredExceptionHandler(0, handle) };
    }
}

fn death(code: i32) -> Death {
    let is_overflow = code == ExceptionCode::StackOverflow as i32;
    Death::Crash { cause: if is_overflow { "a stack overflow" } else { "an exception" }, address: 0 }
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
