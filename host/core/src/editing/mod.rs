//! Where an edit goes. Every change to a scene or to a project's file passes through here.
//!
//! 1. [`Transactions`] opens a transaction around each call into a plugin (`calling.rs`) and around each edit.
//! 2. The document keeps the inverse of each change to a scene. [`FileHistory`] keeps those of changes to files.
//! 3. Just before the outermost transaction ends, listeners hear of the changes (`listeners.rs`).
//! 4. It then becomes an undo step, and [`JournalFeed`] hands it to the crash journal. A failure rolls it back instead.
//! 5. [`History`] undoes and redoes those steps.

mod calling;
mod file_history;
mod file_log;
mod journal_feed;
mod listeners;
mod transactions;
mod undo;

pub use file_history::FileHistory;
pub use file_log::FileLog;
pub use journal_feed::JournalFeed;
pub use transactions::Transactions;
pub use undo::History;
