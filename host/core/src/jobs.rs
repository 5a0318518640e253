//! Long work on a thread of its own, and its progress on a terminal.

use crate::log::Log;
use mortise_files::disk::Progress;
use mortise_value::{Result, failure};
use std::io::{IsTerminal, Write};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

/// Work that takes longer than this shows its progress, and then this often.
pub const QUIET: Duration = Duration::from_millis(500);
pub const REFRESH: Duration = Duration::from_millis(100);

/// Dropping it cancels it.
pub struct Job<T> {
    /// Such as `Opening main.scene.ron`.
    pub title: String,
    progress: Arc<Progress>,
    started: Instant,
    outcome: Receiver<Result<T>>,
}

impl<T: Send + 'static> Job<T> {
    pub fn start(title: String, log: &Arc<Log>, work: impl FnOnce(&Progress) -> Result<T> + Send + 'static) -> Self {
        let ((sender, outcome), progress) = (mpsc::channel(), Arc::<Progress>::default());
        let (log, shared) = (log.clone(), progress.clone());
        std::thread::spawn(move || {
            if sender.send(work(&shared)).is_ok() {
                log.repaint();
            }
        });
        Self { title, progress, started: Instant::now(), outcome }
    }

    /// How far it is, from 0 to 1, once it has taken long enough to show that.
    pub fn shown(&self) -> Option<f32> {
        (self.started.elapsed() >= QUIET).then(|| self.progress.fraction())
    }

    /// Its outcome, if it has one within this time.
    pub fn poll(&self, patience: Duration) -> Option<Result<T>> {
        match self.outcome.recv_timeout(patience) {
            Ok(outcome) => Some(outcome),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => {
                Some(Err(failure!("{} ended in a fault of the editor's", self.title)))
            }
        }
    }

    /// Blocks until it is done, with a line of progress if standard error is a terminal.
    pub fn wait(&self) -> Result<T> {
        let (mut terminal, mut line) = (std::io::stderr(), String::new());
        loop {
            if let Some(outcome) = self.poll(REFRESH) {
                if !line.is_empty() {
                    let _ = write!(terminal, "\r{:1$}\r", "", line.len());
                }
                return outcome;
            }
            if let Some(fraction) = self.shown().filter(|_| terminal.is_terminal()) {
                line = format!("{} {:3.0}%", self.title, fraction * 100.0);
                let _ = write!(terminal, "\r{line}");
            }
        }
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}
