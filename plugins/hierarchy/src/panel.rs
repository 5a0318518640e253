//! Lays out the panel: its search bar, the list of rows, and the empty space below them.

use crate::drag_and_drop::Ruler;
use crate::menus::{self, Creation};
use crate::panel_state::Tree;
use crate::{drag_and_drop, row, toggles};
use mortise_sdk::prelude::*;
use mortise_sdk::ui::Rows;

#[panel("Hierarchy", dock = Dock::Left, icon = icons::ACCOUNT_TREE, min_width = 200.0)]
fn panel(ui: &mut Ui) -> Result<()> {
    let (editor, mut creation) = (ui.editor(), None);
    draw(ui, &mut *editor.state::<Tree>()?, &mut creation)?;
    // The state is free again here, as another plugin's command may lead back to this one.
    creation.map_or(Ok(()), |creation| creation.run(editor))
}

fn draw(ui: &mut Ui, tree: &mut Tree, creation: &mut Option<Creation>) -> Result<()> {
    ui.horizontal(|ui| {
        let add = ui.button(Button::icon(icons::ADD, "Create entity"));
        add.menu(|ui| menus::create(ui, None, creation));
        ui.search("Search entities", &mut tree.search)
            .tooltip("Finds names and component types. Start with t: for types only.");
    });
    toggles::isolation_banner(ui)?;
    let reveal = tree.refresh(ui.editor());
    let count = tree.index.rows.len();
    // One spare row keeps some empty space to click and drop on, however long the list is.
    ui.rows("entities", Rows { reveal, ..Rows::new(count + 1) }, |ui, range| {
        let (view, ruler) = (ui.visible(), Ruler { first: range.start, top: ui.available().min.y });
        let shown = range.start.min(count)..range.end.min(count);
        if let Some(renaming) = tree.renaming.as_ref().filter(|renaming| renaming.focused)
            && !tree.index.rows.from(shown.start).take(shown.len()).any(|row| row.entity == renaming.entity)
        {
            tree.finish_renaming(ui.editor())?;
        }
        for at in shown {
            ui.scope(tree.index.rows[at].entity, |ui| row::draw(ui, tree, at, creation))?;
        }
        let below = Rect { min: vec2(view.min.x, view.min.y.max(ruler.y(count))), max: view.max };
        if below.height() > 0.0 {
            empty_space(ui, tree, below, creation)?;
        }
        drag_and_drop::track(ui, tree, ruler)
    })?;
    let input = ui.input();
    if input.panel_focused && !input.typing && !input.ctrl {
        tree.navigate(ui)?;
    }
    if tree.is_unsettled() {
        ui.repaint_after(0.0);
    }
    Ok(())
}

fn empty_space(ui: &mut Ui, tree: &mut Tree, rect: Rect, creation: &mut Option<Creation>) -> Result<()> {
    if tree.index.rows.is_empty() {
        let (icon, hint) = match tree.is_searching() {
            true => (icons::SEARCH, "No entity matches the search."),
            false => (icons::ACCOUNT_TREE, "The scene is empty. Right-click here to create an entity."),
        };
        ui.place(rect, mortise_sdk::ui::Flow::DOWN, |ui| ui.hint(icon, hint));
    }
    let space = ui.interact("Empty space", "empty", rect, Sense::CLICK);
    if space.clicked() || space.secondary_clicked() {
        ui.scene().select(&[])?;
    }
    space.context_menu(|ui| menus::for_empty_space(ui, tree, creation)).unwrap_or(Ok(()))
}
