//! Transactions. They nest, span documents, and the outermost one becomes an undo step.
//!
//! The host puts one around each call into a plugin and around each lone write, so these functions
//! are needed only to name a step or to take back part of one. What a callback leaves open is
//! rolled back.

use crate::{RStr, StableAbi, Status};

table! {
    /// Groups edits.
    HistoryTable, HistoryRef, "history" {
        /// Opens a transaction.
        begin: extern "C" fn(label: RStr<'_>) -> Status,
        /// Closes the innermost one that this callback opened, keeping or rolling back its edits.
        end: extern "C" fn(keep: bool) -> Status,
    }
}
