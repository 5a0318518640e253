//! Follows the references between files.
//!
//! [`checking`] finds the broken ones, and [`what_uses`] finds those that lead to a given file. [`game_files`] finds all
//! that a built game needs, with the [`named_files`] of its scripts.

pub mod checking;
mod game_files;
mod named_files;
mod what_uses;
