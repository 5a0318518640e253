//! Marks that the Hierarchy sets and viewports obey. Hiding is the entity's own active flag.

use crate::Component;

/// Viewports do not pick this entity or its descendants.
#[derive(Component, Clone, Copy, Debug, Default)]
#[component(view = "Locked", hidden)]
pub struct Locked {}

/// While any entity has this, viewports show only those that do and their descendants.
#[derive(Component, Clone, Copy, Debug, Default)]
#[component(view = "Isolated", hidden, derived)]
pub struct Isolated {}
