//! Everything about 3D space: poses, geometry, what the renderer draws, and the viewport's tools and overlays.
//!
//! A *pose* is a position, a rotation and a scale. Space is right-handed with Y up, and lengths are in metres.
//!
//! The SDK only declares the [`services`] behind this module, and loaded plugins provide them. If no plugin provides a
//! service, the reads that use it find nothing.

mod animation;
mod components;
mod debug;
mod environment;
mod export_contents;
mod export_poses;
mod geometry;
mod handles;
mod material;
mod mesh;
pub mod models;
mod placing;
mod poses;
mod render_passes;
pub mod services;
mod sprites_and_text;
mod tools;
mod transform;
mod view;
mod viewport;
mod visibility;
mod wholes;

pub use animation::{AnimationTarget, Animator, Channel, Clip, Interpolation, Property};
pub use animation::{Morph, MorphTarget, PreviewPose, Skin, SkinBinding};
pub use components::{Camera, CameraTarget, Light, LightKind, MeshRenderer, Projection, Target};
pub use debug::circle_points;
pub use environment::{Environment, ToneMapping};
pub use export_contents::{Contents, ExportedEntity};
pub use export_poses::ExportedJoint;
pub use geometry::{Bounds, Hit, Ray};
pub use handles::Grab;
pub use material::{AlphaMode, Material, Placement, TextureWrap};
pub use mesh::{Font, GeneratedMesh, Image, Mesh, SlotOrigin};
pub use placing::{PosedMeshes, Shape, Snapping};
pub use render_passes::{Drawing, RenderPass, RenderPassInfo, Stage};
pub use sprites_and_text::{Anchor, CircleRenderer, SpriteRenderer, TextAlignment, TextRenderer, VerticalAlignment};
pub use tools::{Overlay, Tool, ToolInfo};
pub use transform::{Transform, inverse_pose};
pub use view::View;
pub use viewport::{Pointer, Viewport};
pub use visibility::{Isolated, Locked};
pub use wholes::Whole;

/// The items of this module that the SDK's prelude includes.
pub mod prelude {
    pub use super::{Bounds, Drawing, GeneratedMesh, Grab, Hit, Mesh, MeshRenderer, Ray, Stage, Transform, Viewport};
}
