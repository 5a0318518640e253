//! Space: poses, geometry, and the viewport's tools and overlays.
//!
//! The SDK declares these [`services`], and whichever plugin is loaded provides them. Without a
//! provider, reads find nothing. Space is right-handed with Y up, in metres.

mod components;
mod debug;
mod flat;
mod geometry;
mod handles;
mod material;
mod mesh;
mod poses;
pub mod services;
mod tools;
mod transform;
mod view;
mod viewport;
mod visibility;

pub use components::{Camera, Light, LightKind, MeshRenderer, Projection};
pub use debug::circle_points;
pub use flat::{Anchor, CircleRenderer, SpriteRenderer, TextAlignment, TextRenderer, VerticalAlignment};
pub use geometry::{Bounds, Hit, Ray};
pub use handles::Grab;
pub use material::{AlphaMode, Material, Placement, TextureWrap};
pub use mesh::{Font, GeneratedMesh, Image, Mesh, SlotOrigin};
pub use tools::{Overlay, Tool, ToolInfo};
pub use transform::{Transform, inverse_pose};
pub use view::View;
pub use viewport::{Pointer, Viewport};
pub use visibility::{Isolated, Locked};

/// What the SDK's prelude takes from here.
pub mod prelude {
    pub use super::{Bounds, GeneratedMesh, Grab, Hit, Mesh, MeshRenderer, Ray, Transform, Viewport};
}
