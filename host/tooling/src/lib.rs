//! The tools around a plugin: making or forking it, building it, and packaging and installing the result. It also
//! sets up Bevy games.
//!
//! This crate knows nothing of the window.

pub mod bevy;
mod c_compiler;
mod cargo;
mod demo;
pub mod fork;
pub mod package;
pub mod sdk_copy;
pub mod template;
mod toolchain;

pub use cargo::print_progress;
pub use toolchain::{Compilers, build};
