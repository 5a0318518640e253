//! The editor's log, and waking the editor from another thread.

use crate::{EntityId, Mailbox, RStr, Sink, StableAbi, Status};

/// One message.
#[repr(C)]
#[derive(StableAbi, Clone, Copy)]
pub struct Message<'a> {
    /// From 1, an error, to 5, a trace.
    pub level: u32,
    /// What it is about; the plugin's id if empty.
    pub category: RStr<'a>,
    /// The text.
    pub text: RStr<'a>,
    /// The source file it comes from, or empty.
    pub file: RStr<'a>,
    /// The line in that file, or zero.
    pub line: u32,
    /// The entity it is about, or zero.
    pub entity: EntityId,
}

table! {
    /// Writes and reads the log.
    LogTable, LogRef, "log" {
        /// Adds a message. Any thread, at any time.
        write: extern "C" fn(mailbox: Mailbox, message: Message<'_>),
        /// Asks the editor to call its `poll` extensions soon. Any thread, at any time.
        wake: extern "C" fn(mailbox: Mailbox),
        /// The entries since `cursor` that are still kept, as a list of `LogEntry` records, and
        /// moves the cursor past them. Start from zero.
        read: extern "C" fn(cursor: &mut u64, out: Sink<'_, u8>) -> Status,
    }
}
