//! The one way into a plugin: it notes who is running, contains a panic, and keeps the time.

use super::Editor;
use super::log::ERROR;
use super::registry::{Extension, Handler, Owner};
use mortise_plugin_api::{Sink, Status};
use mortise_value::records::{LogEntry, point};
use mortise_value::{Data, Error, Result, Value, bail, decode, encode, failure};
use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, Instant};

/// Stops commands that call each other without end before they overflow the stack.
const MAX_CALL_DEPTH: usize = 48;

/// The hooks that the editor calls by itself. What they write is no edit of the user's, and so no undo step.
const HOUSEKEEPING: [&str; 7] = [
    point::SAVE,
    point::SAVED,
    point::NEW_PROJECT,
    point::LOAD,
    point::UNLOAD,
    point::FILES_CHANGED,
    point::PLUGINS_CHANGED,
];

pub(super) struct Caller {
    owner: Rc<Owner>,
    /// How many transactions were open when it was called. It may not close those.
    pub(super) floor: usize,
    /// Spent in the plugins that it has called.
    nested: Duration,
}

thread_local! {
    /// The editor that is calling a plugin on this thread. Tables find their editor here, so a call
    /// from any other thread, or at any other time, finds none and is refused.
    static CURRENT: RefCell<Option<Rc<Editor>>> = const { RefCell::new(None) };
}

pub fn with_current<T>(work: impl FnOnce(&Editor) -> Result<T>) -> Result<T> {
    let editor = CURRENT.try_with(|current| current.borrow().clone()).ok().flatten();
    work(
        &*editor.ok_or_else(|| {
            failure!("the editor can be called only on its own thread, while it is calling the plugin")
        })?,
    )
}

impl Editor {
    /// The plugin whose code is running.
    pub(crate) fn caller(&self) -> Option<Rc<Owner>> {
        self.callers.borrow().last().map(|caller| caller.owner.clone())
    }

    pub(super) fn is_on_stack(&self, owner: &Rc<Owner>) -> bool {
        self.callers.borrow().iter().any(|caller| Rc::ptr_eq(&caller.owner, owner))
    }

    /// Runs a plugin's code, and gives how that ended and what it wrote.
    pub(crate) fn enter(&self, owner: &Rc<Owner>, code: impl FnOnce(Sink<'_, u8>) -> Status) -> (Status, Vec<u8>) {
        self.enter_timed(owner, code).0
    }

    /// Also gives its time, less that of the plugins that it called.
    fn enter_timed(
        &self,
        owner: &Rc<Owner>,
        code: impl FnOnce(Sink<'_, u8>) -> Status,
    ) -> ((Status, Vec<u8>), Duration) {
        let (floor, started, mut out) = (self.transaction_depth(), Instant::now(), Vec::new());
        self.callers.borrow_mut().push(Caller { owner: owner.clone(), floor, nested: Duration::ZERO });
        self.journal.running.set(Some(owner.serial));
        let outer = CURRENT.replace(Some(self.strong()));
        let status = code(Sink::new(&mut |piece| out.extend_from_slice(piece)));
        CURRENT.set(outer);
        while self.transaction_depth() > floor {
            self.end(false);
        }
        let (mut callers, elapsed) = (self.callers.borrow_mut(), started.elapsed());
        let nested = callers.pop().map_or(Duration::ZERO, |caller| caller.nested);
        owner.time.set(owner.time.get() + elapsed.saturating_sub(nested));
        self.journal.running.set(callers.last().map(|caller| caller.owner.serial));
        match callers.last_mut() {
            Some(caller) => caller.nested += elapsed,
            None => self.journal.running.beat(),
        }
        ((status, out), elapsed.saturating_sub(nested))
    }

    /// Logs a panic's report, which begins `file:line: message`, and gives that first line.
    pub(crate) fn log_panic(&self, plugin: &str, report: &str) -> String {
        let summary = report.lines().next().unwrap_or_default();
        let place = summary.split_once(": ").and_then(|(place, _)| place.rsplit_once(':'));
        let (file, line) = place.map_or(("", 0), |(file, line)| (file, line.parse().unwrap_or(0)));
        let (text, file) = (format!("plugin {plugin:?} panicked at {report}"), self.plugin_source(plugin, file));
        self.log.push(LogEntry { level: ERROR, category: plugin.into(), text, file, line, ..LogEntry::default() });
        format!("panicked at {summary}")
    }

    /// Calls an extension even if its plugin is set aside, and with no transaction around it.
    pub(crate) fn invoke(&self, extension: &Extension, arguments: &[u8]) -> Result<Vec<u8>> {
        let (owner, callback) = match &extension.handler {
            Handler::Host(function) => return Ok(encode(&function(self, decode(arguments)?)?)),
            Handler::Plugin(owner, callback) => (owner, callback),
        };
        if self.callers.borrow().len() >= MAX_CALL_DEPTH {
            bail!(
                "{} is called more than {MAX_CALL_DEPTH} calls deep: something calls itself without end",
                extension.id
            );
        }
        let ((status, out), time) =
            self.enter_timed(owner, |out| (callback.call)(callback.context, arguments.into(), out));
        self.profile.note(extension, time);
        match status {
            Status::OK => Ok(out),
            Status::PANICKED => {
                let summary = self.log_panic(&owner.id, &String::from_utf8_lossy(&out));
                owner.stopped.borrow_mut().get_or_insert_with(|| summary.clone());
                self.registry.borrow_mut().generation += 1;
                self.withdraw_derived(&owner.id);
                self.end_copies_of(&owner.id);
                bail!("plugin {:?} {summary}", owner.id)
            }
            _ => Err(Error::new(String::from_utf8_lossy(&out))),
        }
    }

    fn call_extension(&self, extension: &Extension, arguments: &[u8]) -> Result<Vec<u8>> {
        if let Some(reason) = extension.stopped() {
            bail!("{} cannot run: plugin {:?} {reason}", extension.id, extension.plugin());
        }
        if extension.point == point::POLL || extension.info.field("own_steps") == Some(&Value::Bool(true)) {
            return self.invoke(extension, arguments);
        }
        let title = extension.info.field("title").filter(|_| extension.point == point::COMMAND).and_then(Value::as_str);
        self.transaction(title.unwrap_or_default(), || {
            if HOUSEKEEPING.contains(&extension.point.as_str()) {
                self.leave_out_files();
            }
            let reply = self.invoke(extension, arguments)?;
            // It may have been called again from inside, and have panicked there.
            extension.stopped().map_or(Ok(reply), |reason| Err(failure!("plugin {:?} {reason}", extension.plugin())))
        })
    }

    /// Calls an extension with encoded arguments. Its edits are rolled back if it fails.
    pub fn call(&self, point: &str, id: &str, arguments: &[u8]) -> Result<Vec<u8>> {
        let extension = self.registry.borrow().get(point, id);
        let reply = self
            .call_extension(&*extension.ok_or_else(|| failure!("no loaded plugin has the {point} {id:?}"))?, arguments);
        if point == point::COMMAND && self.transaction_depth() == 0 && !self.callers.borrow().is_empty() {
            // A whole script is one call, so what it set going cannot wait for the next frame.
            self.poll();
        }
        reply
    }

    /// Runs a command with a tuple of arguments.
    pub fn run<R: Data>(&self, command: &str, arguments: impl Data) -> Result<R> {
        R::from_value(decode(&self.call(point::COMMAND, command, &encode(&arguments.to_value()))?)?)
    }

    /// The answer of a service that may be absent. A failure is logged.
    pub(crate) fn ask<R: Data>(&self, service: &str, arguments: impl Data) -> Option<R> {
        self.provides(point::SERVICE, service).then_some(())?;
        let reply = self.call(point::SERVICE, service, &encode(&arguments.to_value()));
        reply.and_then(|reply| R::from_value(decode(&reply)?)).map_err(|error| self.log.error("editor", error)).ok()
    }

    /// Calls an extension on the editor's own behalf. A failure is logged, unless it is a repeat.
    pub(crate) fn notify(&self, extension: &Extension, arguments: &impl Data) {
        let failure =
            self.call_extension(extension, &encode(&arguments.to_value())).err().map(|error| error.to_string());
        let failure = failure.filter(|_| extension.stopped().is_none()).unwrap_or_default();
        if extension.failure.replace(failure.clone()) != failure && !failure.is_empty() {
            let (plugin, category) = (extension.plugin().into(), extension.plugin().into());
            self.log.push(LogEntry { level: ERROR, plugin, category, text: failure, ..LogEntry::default() });
        }
    }

    pub(crate) fn call_all(&self, point: &str, arguments: &impl Data) {
        self.extensions(point).iter().for_each(|extension| self.notify(extension, arguments));
    }
}
