//! Follows the references between files.
//!
//! [`checking`] finds the broken ones, and [`what_uses`] finds those that lead to a given file.

pub mod checking;
mod what_uses;
