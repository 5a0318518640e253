//! Shows an import's progress on the terminal, when the caller waits for that import.

use std::io::{IsTerminal, Write};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

/// Runs `work`. If that takes more than half a second and standard error is a terminal, it shows `progress` there.
pub(super) fn with_progress<T>(title: &str, progress: &AtomicU32, work: impl FnOnce() -> T) -> T {
    let mut terminal = std::io::stderr();
    if !terminal.is_terminal() {
        return work();
    }
    std::thread::scope(|scope| {
        // Dropping the sender ends the line, also in a panic.
        let (_working, ended) = mpsc::channel::<()>();
        scope.spawn(move || {
            let (mut line, mut patience) = (String::new(), 500);
            while ended.recv_timeout(Duration::from_millis(patience)) == Err(RecvTimeoutError::Timeout) {
                line = format!("{title} {:3.0}%", f32::from_bits(progress.load(Ordering::Relaxed)) * 100.0);
                let _ = write!(terminal, "\r{line}");
                patience = 100;
            }
            if !line.is_empty() {
                let _ = write!(terminal, "\r{:1$}\r", "", line.len());
            }
        });
        work()
    })
}
