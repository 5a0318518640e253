//! How a Unix process learns that it is about to end, and how it starts again.

use super::{Death, threads};
use libc::{SIGABRT, SIGBUS, SIGFPE, SIGHUP, SIGILL, SIGINT, SIGSEGV, SIGTERM, SIGTRAP};
use libc::{c_char, c_int, c_void, siginfo_t};
use std::ffi::{CString, OsString};
use std::ptr::{null, null_mut};
use std::sync::OnceLock;

const SIGNALS: [c_int; 9] = [SIGABRT, SIGBUS, SIGFPE, SIGHUP, SIGILL, SIGINT, SIGSEGV, SIGTERM, SIGTRAP];

static LAST_WORDS: OnceLock<fn(Death)> = OnceLock::new();

extern "C" fn handle(signal: c_int, info: *mut siginfo_t, _: *mut c_void) {
    // SAFETY: the system passes a valid record, since the handler was set with `SA_SIGINFO`.
    let address = unsafe { (*info).si_addr() }.addr();
    let death = match signal {
        SIGSEGV => Death::Crash { cause: "a segmentation fault", address },
        SIGBUS => Death::Crash { cause: "a bus error", address },
        SIGABRT => Death::Crash { cause: "an abort", address: 0 },
        SIGFPE => Death::Crash { cause: "an arithmetic fault", address: 0 },
        SIGILL | SIGTRAP => Death::Crash { cause: "an illegal instruction", address: 0 },
        _ => Death::Asked,
    };
    if let Some(last_words) = LAST_WORDS.get() {
        last_words(death);
    }
    // SAFETY: both may be called in a handler.
    unsafe {
        libc::signal(signal, libc::SIG_DFL);
        libc::raise(signal);
    }
}

/// Has `last_words` run when the process crashes or is asked to end, and then lets it end. It runs in a signal handler
/// on the thread that crashed, so it must not allocate or lock. If it crashes too, it is called again.
pub fn before_dying(last_words: fn(Death)) {
    if LAST_WORDS.set(last_words).is_err() {
        return;
    }
    threads::give_signal_stack();
    for signal in SIGNALS {
        // SAFETY: all zeros is a valid `sigaction`, and `handle` does only what a handler may.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, null(), &mut action);
            // What `nohup` has the process ignore stays ignored.
            if action.sa_sigaction != libc::SIG_IGN {
                action.sa_sigaction = handle as extern "C" fn(c_int, *mut siginfo_t, *mut c_void) as usize;
                action.sa_flags = libc::SA_SIGINFO | libc::SA_NODEFER | libc::SA_ONSTACK;
                libc::sigaction(signal, &action, null_mut());
            }
        }
    }
    // A write past the limit on a file's size then fails as one to a full disk does.
    // SAFETY: ignoring a signal runs no code.
    unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
}

/// A command line that is ready to take this process's place. The process keeps its id and its terminal.
pub struct Restart {
    _words: Vec<CString>,
    /// They point into `_words`, and end with a null.
    pointers: Vec<*const c_char>,
}

impl Restart {
    /// The first word is the program's path.
    pub fn new(words: &[OsString]) -> Self {
        let words = Vec::from_iter(words.iter().flat_map(|word| CString::new(word.as_encoded_bytes())));
        Self { pointers: words.iter().map(|word| word.as_ptr()).chain([null()]).collect(), _words: words }
    }

    /// Returns only if it fails. A signal handler may call it.
    pub fn run(&self) {
        // SAFETY: the pointers are valid as long as `self` is, and these calls neither allocate nor lock.
        unsafe {
            let mut none: libc::sigset_t = std::mem::zeroed();
            libc::sigemptyset(&mut none);
            libc::pthread_sigmask(libc::SIG_SETMASK, &none, null_mut());
            libc::execv(self.pointers[0], self.pointers.as_ptr());
        }
    }
}
