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
        browser.share_location()?;
        ui.repaint_after(0.0);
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
    let text = format!("{} {}", icons::FILTER_LIST, location.file_type);
    let filter = Button::new(text.trim_end()).label("Filter by type").selected(!location.file_type.is_empty());
    let filtered = ui.button(if location.file_type.is_empty() { filter.flat() } else { filter }).menu(|ui| {
        for file_type in [String::new()].into_iter().chain(browsing::FILE_TYPES.call(())?) {
            let icon = if file_type == location.file_type { icons::CHECK } else { "" };
            if ui.menu_item(icon, if file_type.is_empty() { "All Types" } else { &file_type }) {
                location.file_type = file_type;
            }
        }
        Ok(())
    });
    let place = match &selected[..] {
        [] => location.folder.clone(),
        [only] => only.clone(),
        several => format!("{} selected", several.len()),
    };
    ui.label(Text::new(place).weak());
    created.into_iter().chain(filtered).collect()
}
