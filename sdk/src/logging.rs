//! Sends the `log` crate's output to the editor, and reads the editor's log.

use crate::records::LogEntry;
use crate::runtime::host::{host, receive};
use crate::{Editor, Entity, EntityRef};
use mortise_plugin_api::log::Message;
use std::panic::Location;

/// The path of a module in the plugin's own crate. It tells the plugin's messages from those of its dependencies.
pub static OWN_MODULE: std::sync::OnceLock<&str> = std::sync::OnceLock::new();

struct Logger;

fn write(level: log::Level, category: &str, text: &str, (file, line): (&str, u32), entity: Entity) {
    let (category, text, file) = (category.into(), text.into(), file.into());
    host().log.write()(host().mailbox, Message { level: level as u32, category, text, file, line, entity: entity.0 });
}

impl log::Log for Logger {
    fn enabled(&self, _: &log::Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &log::Record<'_>) {
        // The debug output of the libraries that a plugin uses would drown its own.
        let crate_of = |module: Option<&'static str>| module?.split("::").next();
        if record.level() >= log::Level::Debug
            && crate_of(record.module_path_static()) != crate_of(OWN_MODULE.get().copied())
        {
            return;
        }
        // Without `target:` the target is a module path, which says less than the plugin's id.
        let category = if Some(record.target()) == record.module_path() { "" } else { record.target() };
        let place = (record.file().unwrap_or_default(), record.line().unwrap_or_default());
        write(record.level(), category, &record.args().to_string(), place, Entity::NONE);
    }

    fn flush(&self) {}
}

pub fn install() {
    if log::set_logger(&Logger).is_ok() {
        log::set_max_level(log::LevelFilter::Trace);
    }
}

impl EntityRef {
    /// Logs a message about this entity. Double-clicking the message in the Console selects the entity.
    #[track_caller]
    pub fn log(self, level: log::Level, text: &str) {
        write(level, "", text, (Location::caller().file(), Location::caller().line()), self.id());
    }

    /// Like [`log`](Self::log), but the message points to a line of another file, such as a script.
    pub fn log_at(self, level: log::Level, text: &str, file: &str, line: u32) {
        write(level, "", text, (file, line), self.id());
    }
}

impl Editor {
    /// Logs a message that points to a line of another file, such as a script.
    pub fn log_at(&self, level: log::Level, text: &str, file: &str, line: u32) {
        write(level, "", text, (file, line), Entity::NONE);
    }
}

/// A cursor into the editor's log.
#[derive(Clone, Debug, Default, crate::Data)]
pub struct LogReader {
    cursor: u64,
}

impl LogReader {
    pub(crate) fn from_cursor(cursor: u64) -> Self {
        Self { cursor }
    }

    /// Returns the entries since the last read, except those that the editor has already dropped.
    pub fn read(&mut self) -> Vec<LogEntry> {
        receive(|out| host().log.read()(&mut self.cursor, out)).unwrap_or_default()
    }
}
