//! Space: poses, geometry, and the viewport's tools and overlays.
//!
//! The SDK declares these services, and whichever plugin is loaded provides them. Space is
//! right-handed with Y up, in metres.

mod tools;
mod transform;
mod visibility;

pub use tools::{Overlay, Tool};
pub use transform::Transform;
pub use visibility::{Isolated, Locked};

/// What the SDK's prelude takes from here.
pub mod prelude {
    pub use super::Transform;
}
