//! The Project panel's grid of files and folders, of which only the rows in view are drawn.

use crate::browser::Browser;
use crate::folders::take_drop;
use crate::menus;
use crate::paths::name;
use mortise_sdk::assets;
use mortise_sdk::assets::browsing;
use mortise_sdk::prelude::*;
use mortise_sdk::ui::Rows;

const TILE: Vec2 = vec2(96.0, 92.0);

pub fn grid(ui: &mut Ui, browser: &mut Browser) -> Result<()> {
    let paths = browser.tiles()?;
    let room = ui.available();
    let background = ui.interact("Project files", "background", room, Sense::CLICK);
    background.context_menu(|ui| menus::create(ui, &browser.location.folder)).transpose()?;
    let stays = |path: &&String| !background.clicked() && browser.list.contains(path);
    if !browser.selected.iter().all(|path| stays(&path)) {
        browser.select(browser.selected.iter().filter(stays).cloned().collect())?;
    }
    if paths.is_empty() {
        let hint = if browser.location.search.is_empty() && browser.location.file_type.is_empty() {
            "Drop files here, or choose File > Import."
        } else {
            "No file has that name."
        };
        ui.hint(icons::FOLDER_OPEN, hint);
        return Ok(());
    }
    let columns = (((room.width() - 10.0) / TILE.x) as usize).max(1);
    let reveal = browser.reveal.take().and_then(|path| Some(paths.iter().position(|tile| *tile == path)? / columns));
    ui.rows("tiles", Rows { height: TILE.y, reveal, ..Rows::new(paths.len().div_ceil(columns)) }, |ui, range| {
        paths.chunks(columns).skip(range.start).take(range.len()).try_for_each(|row| {
            let mut cells = ui.allocate("", vec2(room.width(), TILE.y), Sense::default()).rect();
            row.iter().try_for_each(|path| tile(ui, browser, path, cells.take_left(TILE.x).shrink(Vec2::splat(2.0))))
        })
    })
}

fn tile(ui: &mut Ui, browser: &mut Browser, path: &str, room: Rect) -> Result<()> {
    let is_folder = browser.list.is_folder(path);
    let selected = browser.selected.iter().any(|selected| selected == path);
    let tile = ui.interact(name(path), path, room, Sense::CLICK | Sense::DRAG).tooltip(path);
    if selected || tile.hovered() {
        ui.paint_rect(room, 5.0, if selected { Role::Selection } else { Role::Hover }, Stroke::NONE);
    }
    let picture = Rect::centered(room.center() - Vec2::Y * 9.0, Vec2::splat(60.0));
    if is_folder {
        ui.paint_text(picture, Vec2::splat(0.5), Text::new(icons::FOLDER).size(42.0).color(Role::Accent));
    } else {
        browsing::PAINT_FILE.call((path.to_owned(), picture))?;
    }
    // Its picture says what kind of file it is, and the tooltip has the whole name.
    let title =
        name(path).strip_suffix(".ron").map_or(name(path), |rest| rest.rsplit_once('.').map_or(rest, |(stem, _)| stem));
    ui.paint_text(room.shrink(Vec2::splat(3.0)), vec2(0.5, 1.0), Text::new(title).size(12.0));

    let input = ui.input();
    if tile.clicked() || (tile.secondary_clicked() && !selected) {
        browser.pick(path, input.ctrl, input.shift)?;
    }
    if tile.drag_started() {
        let asset = browsing::REFERENCE.call((path.to_owned(),))?;
        ui.start_drag(assets::DRAG, &asset, name(path));
    }
    if is_folder {
        take_drop(ui, &tile, path)?;
    }
    let chose_open = tile.context_menu(|ui| menus::for_tile(ui, browser, path, is_folder)).unwrap_or(Ok(false))?;
    match ((tile.double_clicked() && !input.ctrl && !input.shift) || chose_open, is_folder) {
        (true, true) => browser.location.enter(path),
        (true, false) => browsing::OPEN_FILE.call((path.to_owned(),))?,
        (false, _) => {}
    }
    Ok(())
}
