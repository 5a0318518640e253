//! Follows the references between files.
//!
//! [`checking`] finds the broken ones, and [`users`] finds those that lead to a given file.

mod checking;
mod users;
