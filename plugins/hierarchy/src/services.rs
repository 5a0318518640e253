//! What the Rename and Select All commands ask of this panel. Both commands also work without it.

use crate::panel_state::{Renaming, Tree};
use crate::search::Catalog;
use mortise_sdk::Packed;
use mortise_sdk::panels::{RENAME_IN_PANEL, SEARCH_RESULTS};
use mortise_sdk::prelude::*;

/// Shows the entity's row, with a text field in place of its name.
#[service(RENAME_IN_PANEL)]
fn rename_in_panel(editor: &mut Editor, tree: &mut Tree, entity: Entity) -> Result<()> {
    if tree.index.position(entity).is_none() {
        tree.search.clear();
    }
    tree.renaming = Some(Renaming { entity, text: editor.scene().entity(entity).name(), focused: false });
    tree.reveal = Some(entity);
    editor.show_panel("hierarchy.panel")
}

#[service(SEARCH_RESULTS)]
fn search_results(editor: &mut Editor, tree: &Tree) -> Option<Packed<Entity>> {
    let rows = tree.is_searching().then(|| Catalog::of(editor.scene()).find(*editor, &tree.search))?;
    Some(Packed(rows.iter().filter(|row| !row.context).map(|row| row.entity).collect()))
}
