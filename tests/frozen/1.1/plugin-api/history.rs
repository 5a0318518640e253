//! The table for transactions, which group edits into undo steps.
//!
//! Transactions nest, and one transaction can edit several documents. The outermost one becomes an undo step.
//!
//! The host opens a transaction around each call into a plugin, and around each write that is made outside any. So a
//! plugin needs these functions only to name a step, or to roll back part of one. The host rolls back any transaction
//! that a callback leaves open.

use crate::{RStr, StableAbi, Status};

table! {
    /// Groups edits into transactions.
    HistoryTable, HistoryRef, "history" {
        /// Opens a transaction.
        begin: extern "C" fn(label: RStr<'_>) -> Status,
        /// Closes the innermost transaction that this callback opened. Its edits stay if `keep` is true, and are rolled
        /// back otherwise.
        end: extern "C" fn(keep: bool) -> Status,
    }
}
