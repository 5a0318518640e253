//! Writes to the editor's log, and reads it.

use super::Editor;
use crate::framework::runtime::host::{host, receive};
use crate::framework::runtime::logger;
use mortise_sdk_macros::Data;
use mortise_value::Entity;
use mortise_value::records::LogEntry;

impl Editor {
    /// Logs a message that points to a line of another file, such as a script.
    pub fn log_at(&self, level: log::Level, text: &str, file: &str, line: u32) {
        logger::write(level, "", text, (file, line), Entity::NONE);
    }
}

/// A cursor into the editor's log.
#[derive(Clone, Debug, Default, Data)]
pub struct LogReader {
    cursor: u64,
}

impl LogReader {
    pub(in crate::framework) fn from_cursor(cursor: u64) -> Self {
        Self { cursor }
    }

    /// Returns the entries since the last read, except those that the editor has already dropped.
    pub fn read(&mut self) -> Vec<LogEntry> {
        receive(|out| host().log.read()(&mut self.cursor, out)).unwrap_or_default()
    }
}
