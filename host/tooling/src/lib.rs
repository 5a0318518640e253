//! The tools around a plugin: making its crate, building that with cargo, and packaging and installing the result.
//!
//! This crate knows nothing of the window.

pub mod cargo;
pub mod package;
pub mod sdk_copy;
pub mod template;
mod toolchain;

pub use toolchain::Rust;
