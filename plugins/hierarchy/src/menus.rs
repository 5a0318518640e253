//! The context menus of rows and of empty space.

use crate::panel_state::Tree;
use mortise_sdk::Changes;
use mortise_sdk::extensions::Listed;
use mortise_sdk::prelude::*;
use mortise_sdk::records::CommandInfo;

const PREFAB_MENU: &str = "Edit/Prefab";

/// A chosen entry of the Create menu, and the row that it was chosen on.
pub struct Creation {
    command: Listed<CommandInfo>,
    parent: Option<Entity>,
}

impl Creation {
    /// Runs the command, which knows nothing of rows, and adopts the roots that it makes.
    pub fn run(self, editor: Editor) -> Result<()> {
        let Some(parent) = self.parent else { return editor.run_later(&self.command.id) };
        let (scene, mut changes) = (editor.scene(), Changes::default());
        changes.read(scene);
        editor.transaction(&self.command.info.title, || {
            editor.run::<Value>(&self.command.id, ())?;
            changes.read(scene).into_iter().try_for_each(|event| match event {
                Event::EntityCreated(id) if scene.entity(id).exists() && scene.entity(id).parent().is_none() => {
                    scene.entity(id).place(Some(parent), None, false)
                }
                _ => Ok(()),
            })
        })
    }
}

pub fn create(ui: &mut Ui, parent: Option<Entity>, creation: &mut Option<Creation>) {
    if let Some(command) = ui.choose_command("Create") {
        *creation = Some(Creation { command, parent });
    }
}

pub fn for_row(ui: &mut Ui, entity: Entity, creation: &mut Option<Creation>) -> Result<()> {
    ui.menu(&format!("{}\tCreate Child", icons::ADD), |ui| create(ui, Some(entity), creation));
    let groups: [&[&str]; 3] =
        [&["cut", "copy", "paste", "paste_as_child"], &["duplicate", "rename", "delete"], &["group", "unparent"]];
    for group in groups {
        ui.separator();
        group.iter().try_for_each(|command| ui.command_item(&format!("hierarchy.{command}")))?;
    }
    ui.separator();
    ["selection.same_asset", "assets.reveal"].into_iter().try_for_each(|command| ui.command_item(command))?;
    if ui.editor().commands().iter().any(|command| command.info.menu == PREFAB_MENU) {
        ui.menu(&format!("{}\tPrefab", icons::STACKS), |ui| ui.command_menu(PREFAB_MENU)).transpose()?;
    }
    Ok(())
}

pub fn for_empty_space(ui: &mut Ui, tree: &mut Tree, creation: &mut Option<Creation>) -> Result<()> {
    create(ui, None, creation);
    ui.separator();
    ui.command_item("hierarchy.paste")?;
    ui.command_item("hierarchy.select_all")?;
    ui.separator();
    for (icon, title, folded) in [(icons::UNFOLD_LESS, "Fold All", true), (icons::UNFOLD_MORE, "Unfold All", false)] {
        if ui.menu_item(icon, title) {
            ui.scene().roots().into_iter().for_each(|root| tree.set_all_folded(root, folded));
        }
    }
    Ok(())
}
