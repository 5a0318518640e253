//! Rigid bodies, colliders and characters, on Rapier.
//!
//! The components are the whole truth: each update writes poses and velocities back to them. So after a reload, a new
//! [`world`] is built from the scene and goes on from there. [`syncing`] keeps it like the scene, in [`groups`] of
//! colliders that move as one, whose forms come from [`shapes`]. [`stepping`] advances it, and [`touches`] turns its
//! contacts into game events. [`commands`] and [`characters`] are what scripts call, and the second
//! is built on [`walking`]. In the editor, [`outlines`] draws
//! colliders, [`handles`] resizes them, and [`settling`] drops props.

#![forbid(unsafe_code)]

mod characters;
mod commands;
mod groups;
mod handles;
mod outlines;
mod settling;
mod shapes;
mod stepping;
mod syncing;
mod touches;
mod vectors;
mod walking;
mod world;

use mortise_sdk::physics::{Character, Collider, RigidBody};
use mortise_sdk::{export_plugin, register_component};

register_component!(RigidBody);
register_component!(Collider);
register_component!(Character);

/// This allocator asks for large pages, in which Rapier's long lists are quicker to reach.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

export_plugin!(id = "physics");
