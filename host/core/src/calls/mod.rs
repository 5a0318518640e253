//! The one way into a plugin's code. It notes who is running, contains a panic, and keeps the time.
//!
//! It knows nothing of transactions. `editing` puts one around each call.

mod profile;

pub use profile::Profile;
pub(crate) use profile::count_reads;

use crate::jobs::Job;
use crate::log::{ERROR, Log};
use crate::registry::{Extension, Handler, Owner, Registry};
use crate::scenes::Scenes;
use mortise_files::crash::RunningPlugin;
use mortise_plugin_api::{Sink, Status};
use mortise_value::copying::append;
use mortise_value::records::LogEntry;
use mortise_value::{Error, Result, bail, decode, encode};
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Stops commands that call each other without end before they overflow the stack.
const MAX_DEPTH: usize = 48;

/// Runs a plugin's code so that the host's tables can find their editor meanwhile.
pub(crate) type WithEditor = Box<dyn Fn(&mut dyn FnMut())>;

/// A call that has not returned.
struct Caller {
    owner: Rc<Owner>,
    /// The time spent in the plugins that it has called.
    nested: Duration,
}

/// How a plugin's code ended.
pub(crate) struct Returned {
    pub status: Status,
    /// Its result, its error, or the report of its panic.
    pub bytes: Vec<u8>,
    /// Its time, apart from that of the plugins that it called.
    time: Duration,
}

pub struct Calls {
    /// The innermost call is last.
    stack: RefCell<Vec<Caller>>,
    pub profile: Profile,
    with_editor: WithEditor,
    running: Arc<RunningPlugin>,
    registry: Rc<Registry>,
    scenes: Rc<Scenes>,
    log: Arc<Log>,
}

impl Calls {
    pub(crate) fn new(
        with_editor: WithEditor,
        running: Arc<RunningPlugin>,
        registry: Rc<Registry>,
        scenes: Rc<Scenes>,
        log: Arc<Log>,
    ) -> Self {
        Self { stack: RefCell::default(), profile: Profile::default(), with_editor, running, registry, scenes, log }
    }

    /// The plugin whose code is running.
    pub fn caller(&self) -> Option<Rc<Owner>> {
        self.stack.borrow().last().map(|caller| caller.owner.clone())
    }

    /// Whether a call into this extension's plugin has not returned yet.
    pub(crate) fn is_running(&self, extension: &Extension) -> bool {
        let is_on_stack = |owner| self.stack.borrow().iter().any(|caller| Rc::ptr_eq(&caller.owner, owner));
        extension.owner().is_some_and(is_on_stack)
    }

    /// Runs a plugin's code.
    pub(crate) fn enter(&self, owner: &Rc<Owner>, code: impl Fn(Sink<'_, u8>) -> Status) -> Returned {
        let (started, mut status, mut bytes) = (Instant::now(), Status::FAILED, Vec::new());
        self.stack.borrow_mut().push(Caller { owner: owner.clone(), nested: Duration::ZERO });
        self.running.enter(owner.serial);
        (self.with_editor)(&mut || status = code(Sink::new(&mut |piece| append(&mut bytes, piece))));
        let (mut stack, elapsed) = (self.stack.borrow_mut(), started.elapsed());
        let time = elapsed.saturating_sub(stack.pop().map_or(Duration::ZERO, |caller| caller.nested));
        owner.time.set(owner.time.get() + time);
        self.running.leave();
        if let Some(caller) = stack.last_mut() {
            caller.nested += elapsed;
        }
        Returned { status, bytes, time }
    }

    /// Calls an extension, even if its plugin is set aside. A panic sets the plugin aside.
    pub(crate) fn invoke(&self, extension: &Extension, arguments: &[u8]) -> Result<Vec<u8>> {
        let (owner, callback) = match &extension.handler {
            Handler::Host(function) => return Ok(encode(&function(decode(arguments)?)?)),
            Handler::Plugin(owner, callback) => (owner, callback),
        };
        if self.stack.borrow().len() >= MAX_DEPTH {
            bail!("{} is called more than {MAX_DEPTH} calls deep: something calls itself without end", extension.id);
        }
        let was_running = owner.stopped.borrow().is_none();
        let Returned { status, bytes, time } =
            self.enter(owner, |out| (callback.call)(callback.context, arguments.into(), out));
        self.profile.note(extension, time);
        if was_running && status != Status::PANICKED && owner.stopped.borrow().is_some() {
            self.log.report(self.scenes.withdraw(&owner.id));
        }
        match status {
            Status::OK => Ok(bytes),
            Status::PANICKED => {
                let summary = self.log_panic(owner, &String::from_utf8_lossy(&bytes));
                owner.stopped.borrow_mut().get_or_insert_with(|| summary.clone());
                self.registry.note_change();
                self.log.report(self.scenes.withdraw(&owner.id));
                bail!("plugin {:?} {summary}", owner.id)
            }
            _ => Err(Error::new(String::from_utf8_lossy(&bytes))),
        }
    }

    /// Sets the running plugin aside at its own wish.
    pub(crate) fn set_caller_aside(&self, reason: String) {
        let Some(owner) = self.caller() else { return };
        self.log.error(&owner.id, format_args!("plugin {:?} {reason}", owner.id));
        owner.stopped.borrow_mut().get_or_insert(reason);
        self.registry.note_change();
    }

    /// Logs a panic's report, which begins `file:line: message`, and returns that first line.
    pub(crate) fn log_panic(&self, owner: &Owner, report: &str) -> String {
        let summary = report.lines().next().unwrap_or_default();
        let place = summary.split_once(": ").and_then(|(place, _)| place.rsplit_once(':'));
        let (file, line) = place.map_or(("", 0), |(file, line)| (file, line.parse().unwrap_or(0)));
        let (text, file) = (format!("plugin {:?} panicked at {report}", owner.id), owner.source_file(file));
        self.log.push(LogEntry { level: ERROR, category: owner.id.clone(), text, file, line, ..LogEntry::default() });
        format!("panicked at {summary}")
    }

    /// Waits for a job of the editor's own. A plugin that asked for it does not count as hanging meanwhile.
    pub(crate) fn wait_for<T: Send + 'static>(&self, job: &Job<T>) -> Result<T> {
        self.running.while_waiting(|| job.wait())
    }
}
