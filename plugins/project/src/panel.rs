//! Lays out the panel: the folder tree, the toolbar and the tiles.

use crate::browser::Browser;
use crate::{folders, menus, tiles};
use mortise_sdk::assets::browsing;
use mortise_sdk::prelude::*;
use mortise_sdk::ui::Flow;

const TREE_WIDTH: f32 = 170.0;

#[panel("Project", id = "assets.panel", dock = Dock::BottomLeft, icon = icons::FOLDER, min_width = 380.0)]
fn panel(ui: &mut Ui, browser: &mut Browser) -> Result<()> {
    if !browsing::FILE_LIST.is_provided() {
        ui.hint(icons::FOLDER_OPEN, "No plugin lists the project's files. Enable assets in the Plugins panel.");
        return Ok(());
    }
    browser.refresh()?;
    let before = browser.location.clone();
    let drawn = draw(ui, browser);
    if browser.location != before {
        browsing::SET_LOCATION.call((browser.location.clone(),))?;
    }
    drawn
}

fn draw(ui: &mut Ui, browser: &mut Browser) -> Result<()> {
    let list = browser.list.clone();
    let Some(project) = &list.project else {
        ui.hint(icons::FOLDER_OPEN, "This scene is in no project. Choose File > New Project, or open one.");
        return Ok(());
    };
    if !list.is_folder(&browser.location.folder) {
        browser.location.folder.clear();
    }
    let mut room = ui.available();
    let tree_room = room.take_left(TREE_WIDTH);
    let divide = room.take_left(13.0).center().x;
    ui.paint_line(&[vec2(divide, room.min.y), vec2(divide, room.max.y)], Stroke::new(1.0, Role::Border));
    ui.place(tree_room, Flow::DOWN, |ui| folders::tree(ui, &mut browser.location, &list, project))?;
    ui.place(room, Flow::DOWN, |ui| {
        ui.horizontal(|ui| toolbar(ui, browser, room.width()))?;
        tiles::grid(ui, browser)
    })?;
    menus::users_dialog(ui, browser);
    Ok(())
}

fn toolbar(ui: &mut Ui, Browser { location, selected, .. }: &mut Browser, width: f32) -> Result<()> {
    let created = ui.button(Button::icon(icons::ADD, "Create asset")).menu(|ui| menus::create(ui, &location.folder));
    ui.group(Flow::RIGHT, (width * 0.4).min(260.0), |ui| ui.search("Search assets", &mut location.search));
    ui.label(Text::new(selected.as_ref().unwrap_or(&location.folder)).weak());
    created.unwrap_or(Ok(()))
}
