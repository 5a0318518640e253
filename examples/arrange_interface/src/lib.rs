//! The extension point of the `arrange` example.
//!
//! This is an ordinary library and not a plugin. The plugin that offers the point depends on it, and so does each plugin
//! that extends it, such as `spiral`.

#![forbid(unsafe_code)]

use mortise_sdk::prelude::*;

/// Describes a pattern.
#[derive(Data, Default)]
pub struct PatternInfo {
    /// The text on its button.
    pub title: String,
}

extension_points! {
    /// A pattern. It returns the position of one of `count` entities.
    pub const PATTERN: fn(index: u32, count: u32) -> Vec3 = "arrange.pattern", described by PatternInfo;
}
