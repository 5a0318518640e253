//! Runs work on a background thread, and delivers its result on the editor's thread.

use super::Editor;
use crate::framework::runtime::host::host;
use crate::framework::runtime::panics;
use crate::{plain_kinds, register_extension};
use mortise_value::Result;
use mortise_value::records::point;
use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};

/// A handle to background work. A hot reload cancels the task. The result of a cancelled task is dropped.
#[derive(Clone, Debug, Default)]
pub struct Task(Arc<AtomicBool>);

impl Task {
    /// Asks the work to stop.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Returns whether the task has been cancelled. Long work should check this now and then, and stop if so.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Passes a task's result to its `done` function, and returns what that returned. It returns `None` if the result is
/// not ready.
type Finish = Box<dyn FnMut() -> Option<Result<()>>>;

thread_local!(static RUNNING: RefCell<Vec<(Task, Finish)>> = RefCell::default());

impl Editor {
    /// Asks for another frame, for work that is spread over frames. A panel can use `Ui::repaint_after` instead.
    pub fn request_frame(&self) {
        host().log.wake()(host().mailbox);
    }

    /// Runs `work` on a thread of its own, and then calls `done` with its result on the editor's thread. The edits that
    /// `done` makes are one undo step. If either function panics, the editor stops the plugin.
    pub fn spawn_task<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Task) -> T + Send + 'static,
        done: impl FnOnce(&mut Editor, T) -> Result<()> + 'static,
    ) -> Task {
        let (task, (sender, receiver)) = (Task::default(), mpsc::channel());
        let handle = task.clone();
        std::thread::spawn(move || {
            if sender.send(panics::catch(|| work(&handle))).is_ok() {
                host().log.wake()(host().mailbox);
            }
        });
        let mut done = Some(done);
        let finish = move || {
            let result = receiver.try_recv().ok()?.unwrap_or_else(|report| panics::resume(report));
            let done = done.take()?;
            Some(Editor::current().transaction("", || done(&mut Editor::current(), result)))
        };
        RUNNING.with_borrow_mut(|running| running.push((task.clone(), Box::new(finish))));
        task
    }
}

plain_kinds! {
    Poll at point::POLL;
    Unload at point::UNLOAD;
}

register_extension!(Poll::new("(tasks)", ""), |_| {
    // One at a time, so that a panic leaves the others where a reload can cancel them.
    for _ in 0..RUNNING.with_borrow(Vec::len) {
        let (task, mut finish) = RUNNING.with_borrow_mut(|running| running.remove(0));
        if task.is_cancelled() {
            continue;
        }
        match finish() {
            None => RUNNING.with_borrow_mut(|running| running.push((task, finish))),
            Some(Err(error)) => log::error!("{error}"),
            Some(Ok(())) => {}
        }
    }
    Ok(())
});

register_extension!(Unload::new("(tasks)", ""), |_| {
    RUNNING.take().iter().for_each(|(task, _)| task.cancel());
    Ok(())
});
