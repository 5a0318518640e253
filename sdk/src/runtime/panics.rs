//! The one wrapper around every entry into a plugin, which turns a panic into a report.

use mortise_plugin_api::{Sink, Status};
use mortise_value::Result;
use std::backtrace::Backtrace;
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

thread_local! {
    /// The report of the panic that is unwinding this thread.
    static REPORT: Cell<Option<String>> = const { Cell::new(None) };
    /// Whether something on this thread's stack will catch a panic and pass its report on.
    static GUARDED: Cell<bool> = const { Cell::new(false) };
}

/// Each library has its own copy of `std`, so this hook sees only this plugin's panics.
pub fn install_hook() {
    panic::set_hook(Box::new(|panic| {
        let payload = panic.payload();
        let message = payload.downcast_ref::<&str>().copied().or(payload.downcast_ref::<String>().map(String::as_str));
        let place = panic.location().map_or(String::new(), |place| format!("{}:{}", place.file(), place.line()));
        let report = format!("{place}: {}\n{}", message.unwrap_or("no message"), authors_frames());
        if GUARDED.get() {
            REPORT.set(Some(report));
        } else {
            log::error!("a thread panicked at {report}");
        }
    }));
}

/// The backtrace from where the panic began down to where the editor called the plugin.
fn authors_frames() -> String {
    let backtrace = Backtrace::force_capture().to_string();
    let start = backtrace.find("rust_begin_unwind").and_then(|at| backtrace[..at].rfind('\n')).map_or(0, |at| at + 1);
    let frames = backtrace[start..].lines().take_while(|line| !line.contains("mortise_sdk::runtime::"));
    frames.collect::<Vec<_>>().join("\n")
}

/// Runs `body`. If it panics, gives `file:line: message` and then a backtrace.
pub fn catch<T>(body: impl FnOnce() -> T) -> Result<T, String> {
    let outer = GUARDED.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(body));
    GUARDED.set(outer);
    outcome.map_err(|_| REPORT.take().unwrap_or_default())
}

/// Goes on with a panic that [`catch`] stopped, so that it reaches the plugin's entry.
pub fn resume(report: String) -> ! {
    REPORT.set(Some(report));
    panic::resume_unwind(Box::new(()))
}

/// Runs a call from the host, and answers with its bytes, its error or its panic.
pub fn guard(mut out: Sink<'_, u8>, body: impl FnOnce() -> Result<Vec<u8>>) -> Status {
    let (status, bytes) = match catch(body) {
        Ok(Ok(bytes)) => (Status::OK, bytes),
        Ok(Err(error)) => (Status::FAILED, error.to_string().into_bytes()),
        Err(report) => (Status::PANICKED, report.into_bytes()),
    };
    out.write(&bytes);
    status
}
