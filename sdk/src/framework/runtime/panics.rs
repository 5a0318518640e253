//! Catches panics. Every call into a plugin goes through the wrapper here, which turns a panic into a report.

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

/// Installs the panic hook. Each library has its own copy of `std`, so the hook sees only this plugin's panics.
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

/// Returns the backtrace from where the panic began to where the editor called the plugin.
fn authors_frames() -> String {
    let backtrace = Backtrace::force_capture().to_string();
    let start = backtrace.find("rust_begin_unwind").and_then(|at| backtrace[..at].rfind('\n')).map_or(0, |at| at + 1);
    let runtime = module_path!().trim_end_matches("panics");
    let frames = backtrace[start..].lines().take_while(|line| !line.contains(runtime));
    frames.collect::<Vec<_>>().join("\n")
}

/// Runs `body`. If it panics, returns a report: `file:line: message`, followed by a backtrace.
#[inline]
pub fn catch<T>(body: impl FnOnce() -> T) -> Result<T, String> {
    let outer = GUARDED.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(body));
    GUARDED.set(outer);
    outcome.map_err(|_| REPORT.take().unwrap_or_default())
}

/// Resumes a panic that [`catch`] stopped, so that it unwinds to where the host called the plugin.
pub fn resume(report: String) -> ! {
    REPORT.set(Some(report));
    panic::resume_unwind(Box::new(()))
}

/// Runs a call from the host, and writes its result, its error or its panic report to the sink.
#[inline]
pub fn guard(mut out: Sink<'_, u8>, body: impl FnOnce() -> Result<Vec<u8>>) -> Status {
    let (status, bytes) = match catch(body) {
        Ok(Ok(bytes)) => (Status::OK, bytes),
        Ok(Err(error)) => (Status::FAILED, error.to_string().into_bytes()),
        Err(report) => (Status::PANICKED, report.into_bytes()),
    };
    out.write(&bytes);
    status
}
