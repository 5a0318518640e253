//! The services that join the built-in panels to the rest of the editor. You need them only to replace a panel.
//!
//! A replacement for the Project panel uses [`assets::browsing`](crate::assets::browsing).

use mortise_sdk::{Entity, Packed, commands, services};

services! {
    /// Lets the user type an entity's new name in a row of the Hierarchy. If no plugin provides this, Rename opens a
    /// dialog.
    pub const RENAME_IN_PANEL: fn(entity: Entity) = "hierarchy.rename_in_panel/1";
    /// Returns the entities that the Hierarchy's search has found, or `None` if the user is not searching. Select All
    /// then selects only those.
    pub const SEARCH_RESULTS: fn() -> Option<Packed<Entity>> = "hierarchy.search_results/1";
    /// Draws a component's custom inspector, or else its default fields, and applies the edits to the selected entities.
    /// Pass a new `revision` whenever the selection or its values of this component have changed.
    pub const EDIT_COMPONENT: fn(component: String, revision: u64) = "fields.edit_component/1";
}

commands! {
    /// Runs a line that was typed at the Console's prompt, and returns its result as text.
    pub const EVALUATE: fn(code: String) -> String = "lua.eval";
}
