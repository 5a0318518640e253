//! The harness of the end-to-end tests: real editors over the real built libraries.
//!
//! `cargo xtask test` builds the `mortise` binary and the plugins first; a bare `cargo test` does not.

mod command_line;
mod display;
mod editor;
mod fixtures;
mod input;
mod kit;

pub use command_line::{Outcome, Sandbox};
pub use display::{Display, RealWindow, Running, eventually};
pub use editor::{Setup, TestEditor};
pub use fixtures::{Fixture, built_in, checkout, example, target};
pub use kit::{boxes, write_kit};
pub use mortise_value::glam::{Vec3, vec3};
pub use mortise_value::{Data, Entity, Value};

/// A struct value: `fields!(position: vec3(1.0, 2.0, 3.0), visible: true)`.
#[macro_export]
macro_rules! fields {
    ($($name:ident: $value:expr),* $(,)?) => {
        $crate::Value::fields([$((stringify!($name), $crate::Data::to_value(&$value))),*])
    };
}
