//! What differs between operating systems.

/// Has `last_words` run when the process crashes or is asked to end, and then lets it end. It runs
/// in a signal handler: it may only sleep and use atomics.
#[cfg(unix)]
pub fn before_dying(last_words: fn()) {
    use libc::{SIGABRT, SIGBUS, SIGFPE, SIGHUP, SIGILL, SIGINT, SIGSEGV, SIGTERM, SIGTRAP, c_int};
    static LAST_WORDS: std::sync::OnceLock<fn()> = std::sync::OnceLock::new();

    extern "C" fn handle(signal: c_int) {
        if let Some(last_words) = LAST_WORDS.get() {
            last_words();
        }
        // SAFETY: `raise` may be called in a handler. The signal has its default action again by now.
        unsafe { libc::raise(signal) };
    }

    if LAST_WORDS.set(last_words).is_err() {
        return;
    }
    // A write past the limit on a file's size then fails as one to a full disk does.
    // SAFETY: ignoring a signal runs no code.
    unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
    for signal in [SIGABRT, SIGBUS, SIGFPE, SIGHUP, SIGILL, SIGINT, SIGSEGV, SIGTERM, SIGTRAP] {
        // SAFETY: all zeros is a valid `sigaction`, and `handle` does only what a handler may.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action);
            // What `nohup` has the process ignore stays ignored.
            if action.sa_sigaction != libc::SIG_IGN {
                action.sa_sigaction = handle as extern "C" fn(c_int) as usize;
                action.sa_flags = libc::SA_RESETHAND | libc::SA_ONSTACK;
                libc::sigaction(signal, &action, std::ptr::null_mut());
            }
        }
    }
}

/// Here a crash ends the process at once.
#[cfg(not(unix))]
pub fn before_dying(_: fn()) {}
