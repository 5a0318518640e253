//! Lets a Unix process finish its journal when a signal ends it.

/// Has `last_words` run when the process crashes or is asked to end, and then lets it end. It is told
/// whether this is a crash, and runs in a signal handler: it may only sleep and use atomics.
pub fn before_dying(last_words: fn(bool)) {
    use libc::{SIGABRT, SIGBUS, SIGFPE, SIGHUP, SIGILL, SIGINT, SIGSEGV, SIGTERM, SIGTRAP, c_int, c_void, siginfo_t};
    type Handler = extern "C" fn(c_int, *mut siginfo_t, *mut c_void);
    type Actions = [libc::sigaction; SIGNALS.len()];
    const SIGNALS: [c_int; 9] = [SIGABRT, SIGBUS, SIGFPE, SIGHUP, SIGILL, SIGINT, SIGSEGV, SIGTERM, SIGTRAP];
    /// The last words, and what each signal did before.
    static SET: std::sync::OnceLock<(fn(bool), Actions)> = std::sync::OnceLock::new();

    extern "C" fn handle(signal: c_int, info: *mut siginfo_t, context: *mut c_void) {
        let Some((last_words, earlier)) = SET.get() else { return };
        last_words(![SIGHUP, SIGINT, SIGTERM].contains(&signal));
        // Rust's own handler is what reports a stack overflow.
        for (_, action) in SIGNALS.iter().zip(earlier).filter(|(own, _)| **own == signal) {
            if action.sa_flags & libc::SA_SIGINFO != 0 && action.sa_sigaction != libc::SIG_DFL {
                // SAFETY: that flag says that it is a function of this type.
                (unsafe { std::mem::transmute::<usize, Handler>(action.sa_sigaction) })(signal, info, context);
            }
        }
        // SAFETY: `raise` may be called in a handler. The signal has its default action again by now.
        unsafe { libc::raise(signal) };
    }

    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only reads the present one.
    let earlier = SIGNALS.map(|signal| unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action
    });
    if SET.set((last_words, earlier)).is_err() {
        return;
    }
    // What `nohup` has the process ignore stays ignored.
    for (signal, mut action) in SIGNALS.into_iter().zip(earlier).filter(|(_, old)| old.sa_sigaction != libc::SIG_IGN) {
        action.sa_sigaction = handle as Handler as usize;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_RESETHAND | libc::SA_ONSTACK;
        // SAFETY: `handle` does only what a handler may.
        unsafe { libc::sigaction(signal, &action, std::ptr::null_mut()) };
    }
    // A write past the limit on a file's size then fails as one to a full disk does.
    // SAFETY: ignoring a signal runs no code.
    unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
}
