//! Background work whose result comes back on the editor's thread.

use crate::component::qualified;
use crate::declare::OnUnload;
use crate::declare::parameters::Kind;
use crate::records::point;
use crate::runtime::host::host;
use crate::runtime::panics;
use crate::{Editor, Result};
use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};

/// A handle to background work. A reload cancels it, and a cancelled task's result is dropped.
#[derive(Clone, Debug, Default)]
pub struct Task(Arc<AtomicBool>);

impl Task {
    /// Asks the work to stop.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether the work should stop. Long work checks this now and then.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Hands a task's result over if it is ready, and gives how that went.
type Finish = Box<dyn FnMut() -> Option<Result<()>>>;

thread_local!(static RUNNING: RefCell<Vec<(Task, Finish)>> = RefCell::default());

impl Editor {
    /// Runs `work` on a thread of its own, and then `done` with its result on the editor's. The
    /// edits of `done` are one undo step. A panic in either sets the plugin aside.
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
            Some(Editor::new().transaction("", || done(&mut Editor::new(), result)))
        };
        RUNNING.with_borrow_mut(|running| running.push((task.clone(), Box::new(finish))));
        task
    }
}

struct Poll;

impl Kind for Poll {
    fn point(&self) -> &'static str {
        point::POLL
    }
    fn id(&self) -> String {
        qualified("(tasks)")
    }
}

crate::__register!(Poll, |_| {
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

crate::__register!(OnUnload::new("(tasks)", ""), |_| {
    RUNNING.take().iter().for_each(|(task, _)| task.cancel());
    Ok(())
});
