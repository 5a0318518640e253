//! Marker components that the Hierarchy sets and viewports obey. Hiding needs no marker, because it uses the entity's
//! own active flag.

use mortise_sdk::Component;

/// Viewports do not pick this entity or its descendants.
#[derive(Component, Clone, Copy, Debug, Default)]
#[component(view = "Locked", hidden)]
pub struct Locked {}

/// While any entity has this component, viewports show only the entities that have it, and their descendants.
#[derive(Component, Clone, Copy, Debug, Default)]
#[component(view = "Isolated", hidden, derived)]
pub struct Isolated {}
