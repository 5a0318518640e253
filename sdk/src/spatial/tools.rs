//! Declares viewport tools and overlays.

/// `#[tool]`
pub struct Tool;

/// `#[overlay]`
pub struct Overlay;
