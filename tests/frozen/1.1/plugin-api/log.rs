//! The table for writing and reading the editor's log, and for waking the editor from another thread.

use crate::{EntityId, Mailbox, RStr, Sink, StableAbi, Status};

/// One message.
#[repr(C)]
#[derive(StableAbi, Clone, Copy)]
pub struct Message<'a> {
    /// The severity, from 1 (error) to 5 (trace).
    pub level: u32,
    /// What the message is about. If this is empty, the plugin's id is used.
    pub category: RStr<'a>,
    /// The text.
    pub text: RStr<'a>,
    /// The source file that the message comes from. It may be empty.
    pub file: RStr<'a>,
    /// The line in that file, or zero.
    pub line: u32,
    /// The entity that the message is about, or zero.
    pub entity: EntityId,
}

table! {
    /// Writes and reads the log.
    LogTable, LogRef, "log" {
        /// Adds a message to the log. Any thread may call this, at any time.
        write: extern "C" fn(mailbox: Mailbox, message: Message<'_>),
        /// Asks the editor to call the `poll` extensions soon. Any thread may call this, at any time.
        wake: extern "C" fn(mailbox: Mailbox),
        /// Reads the entries since `cursor` that the log still holds, as a list of `LogEntry` records, and moves the
        /// cursor past them. Start with a cursor of zero.
        read: extern "C" fn(cursor: &mut u64, out: Sink<'_, u8>) -> Status,
    }
}
