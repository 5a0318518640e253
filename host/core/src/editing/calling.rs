//! Calls extensions inside a transaction, so that a failure rolls their edits back.

use super::Transactions;
use crate::log::ERROR;
use crate::registry::Extension;
use mortise_value::interface::{Function, Point};
use mortise_value::records::{LogEntry, point};
use mortise_value::{Data, Result, Value, bail, decode, failure};

/// The hooks that the editor calls by itself. What they write to files is no edit of the user's, and so no undo step.
const HOUSEKEEPING: [&str; 7] = [
    point::SAVE.name(),
    point::SAVED.name(),
    point::NEW_PROJECT.name(),
    point::LOAD.name(),
    point::UNLOAD.name(),
    point::FILES_CHANGED.name(),
    point::PLUGINS_CHANGED.name(),
];

impl Transactions {
    /// Calls an extension with no transaction around it, even if its plugin is set aside.
    pub(crate) fn invoke(&self, extension: &Extension, arguments: &[u8]) -> Result<Vec<u8>> {
        if extension.owner().is_none() {
            return self.calls.invoke(extension, arguments);
        }
        self.guard(|| self.calls.invoke(extension, arguments))
    }

    /// Calls an extension with encoded arguments. Its edits are rolled back if it fails.
    pub(crate) fn call_encoded(&self, extension: &Extension, arguments: &[u8]) -> Result<Vec<u8>> {
        if let Some(reason) = extension.stopped() {
            bail!("{} cannot run: plugin {:?} {reason}", extension.id, extension.plugin());
        }
        if extension.point == point::POLL || extension.info.field("own_steps") == Some(&Value::Bool(true)) {
            return self.invoke(extension, arguments);
        }
        let title = extension.info.field("title").filter(|_| extension.point == point::COMMAND).and_then(Value::as_str);
        self.run(title.unwrap_or_default(), || {
            if HOUSEKEEPING.contains(&extension.point.as_str()) {
                self.leave_out_files();
            }
            let reply = self.invoke(extension, arguments)?;
            // What the user has cancelled is not kept, even if the plugin has not noticed.
            self.fail_if_cancelled(extension.owner().is_some() && self.feed.journal.running.was_asked_to_stop())?;
            // It may have been called again from inside, and have panicked there.
            extension.stopped().map_or(Ok(reply), |reason| Err(failure!("plugin {:?} {reason}", extension.plugin())))
        })
    }

    fn call<R: Data>(&self, extension: &Extension, arguments: &impl Data) -> Result<R> {
        R::from_value(decode(&self.call_encoded(extension, &arguments.to_bytes())?)?)
    }

    /// Calls every extension at a point, and stops at the first failure.
    pub fn call_all<I, A: Data, R: Data>(&self, point: &Point<I, A, R>, arguments: &A) -> Result<Vec<R>> {
        self.registry.usable_at(point).iter().map(|extension| self.call(extension, arguments)).collect()
    }

    /// The answer of a service. It is `None` if no plugin provides the service, or if it fails, which is logged.
    pub fn ask<A: Data, R: Data>(&self, service: &Function<A, R>, arguments: A) -> Option<R> {
        let provider = self.registry.get(service.point(), service).filter(|provider| provider.stopped().is_none())?;
        self.call(&provider, &arguments).map_err(|error| self.log.error("editor", error)).ok()
    }

    /// Calls one extension of a point on the editor's own behalf. A failure is logged, unless it is a repeat.
    pub fn notify<I, A: Data>(&self, _point: &Point<I, A, ()>, extension: &Extension, arguments: &A) {
        let failure = self.call_encoded(extension, &arguments.to_bytes()).err().map(|error| error.to_string());
        let failure = failure.filter(|_| extension.stopped().is_none()).unwrap_or_default();
        if extension.failure.replace(failure.clone()) != failure && !failure.is_empty() {
            let (plugin, category) = (extension.plugin().into(), extension.plugin().into());
            self.log.push(LogEntry { level: ERROR, plugin, category, text: failure, ..LogEntry::default() });
        }
    }

    pub fn notify_all<I, A: Data>(&self, point: &Point<I, A, ()>, arguments: &A) {
        self.registry.usable_at(point).iter().for_each(|extension| self.notify(point, extension, arguments));
    }
}
