//! The lower storey of the SDK: everything that any plugin needs, whatever it is about. It knows nothing of meshes,
//! importers or games, which are in `domains`.
//!
//! Each module uses only those above it in this list:
//!
//! - `runtime` is the plugin's side of the binary interface, and `icons` is a list of constants.
//! - `schema` describes derived types, `extensions` calls other plugins, and `gpu` wraps the graphics adapter.
//! - `scene` has scenes, entities, components and their events.
//! - `editor` has the editor as a whole: files, state, settings and background work.
//! - `ui` draws widgets.
//! - `declare` has the types behind the attributes, such as `#[command]` and `#[panel]`.

pub mod declare;
pub mod editor;
pub mod extensions;
pub mod gpu;
pub mod icons;
pub mod runtime;
pub mod scene;
#[allow(missing_docs, reason = "only macros name its functions")]
pub mod schema;
pub mod ui;
