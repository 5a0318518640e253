//! The scripts that a user runs by hand, which may do anything in the editor.
//!
//! [`script_file`] runs a file, and [`prompt`] runs a line of the Console. [`annotations`] writes the definitions that
//! a code editor needs to complete the API.

mod annotations;
mod prompt;
mod script_file;
