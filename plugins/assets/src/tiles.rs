//! The Project panel's grid of files and folders, of which only the rows in view are drawn.

use crate::browser::{Browser, Dialog, take_drop};
use crate::formats::{self, SCENE_SUFFIX};
use crate::library::Library;
use crate::operations;
use crate::paths::name;
use crate::placing::{self, Placement};
use crate::scanning::Listing;
use crate::thumbnails::Thumbnails;
use mortise_sdk::assets;
use mortise_sdk::prelude::*;
use mortise_sdk::ui::Rows;

const TILE: Vec2 = vec2(96.0, 92.0);

/// The Inspector shows the selected asset while no entity is selected.
pub fn select(ui: &Ui, browser: &mut Browser, path: &str) -> Result<()> {
    browser.selected = Some(path.into());
    ui.scene().select(&[])
}

pub fn grid(ui: &mut Ui, browser: &mut Browser, listing: &Listing, paths: &[String]) -> Result<()> {
    let room = ui.available();
    let background = ui.interact("Project files", "background", room, Sense::CLICK);
    background.context_menu(|ui| browser.create_menu(ui)).transpose()?;
    browser
        .selected
        .take_if(|path| background.clicked() || !(listing.files.contains_key(path) || listing.folders.contains(path)));
    if paths.is_empty() {
        let hint = if browser.search.is_empty() {
            "Drop files here, or choose File > Import."
        } else {
            "No file has that name."
        };
        ui.hint(icons::FOLDER_OPEN, hint);
        return Ok(());
    }
    let columns = (((room.width() - 10.0) / TILE.x) as usize).max(1);
    ui.rows("tiles", Rows { height: TILE.y, ..Rows::new(paths.len().div_ceil(columns)) }, |ui, range| {
        paths.chunks(columns).skip(range.start).take(range.len()).try_for_each(|row| {
            let mut cells = ui.allocate("", vec2(room.width(), TILE.y), Sense::default()).rect();
            row.iter().try_for_each(|path| {
                tile(
                    ui,
                    browser,
                    path,
                    listing.folders.contains(path),
                    cells.take_left(TILE.x).shrink(Vec2::splat(2.0)),
                )
            })
        })
    })
}

fn icon(path: &str, is_folder: bool) -> &'static str {
    match formats::kind(path).as_deref() {
        _ if is_folder => icons::FOLDER,
        _ if path.ends_with(SCENE_SUFFIX) => icons::ACCOUNT_TREE,
        _ if path.ends_with(".lua") => icons::CODE,
        _ if formats::placeable(path).is_some() => icons::STACKS,
        Some("") => icons::DEPLOYED_CODE,
        Some("image") => icons::IMAGE,
        Some("font") => icons::TEXT_FIELDS,
        Some(_) => icons::PALETTE,
        None => icons::DESCRIPTION,
    }
}

fn tile(ui: &mut Ui, browser: &mut Browser, path: &str, is_folder: bool, room: Rect) -> Result<()> {
    let (mut editor, selected) = (ui.editor(), browser.selected.as_deref() == Some(path));
    let library = editor.state::<Library>()?;
    // An earlier tile of this frame may have moved it.
    if !is_folder && !library.listing.files.contains_key(path) {
        return Ok(());
    }
    let asset = library.reference(path, "");
    drop(library);
    let tile = ui.interact(name(path), path, room, Sense::CLICK | Sense::DRAG).tooltip(path);
    if selected || tile.hovered() {
        ui.paint_rect(room, 5.0, if selected { Role::Selection } else { Role::Hover }, Stroke::NONE);
    }
    let picture = Rect::centered(room.center() - Vec2::Y * 9.0, Vec2::splat(60.0));
    if is_folder || !editor.state::<Thumbnails>()?.paint(ui, &asset, picture) {
        ui.paint_text(
            picture,
            Vec2::splat(0.5),
            Text::new(icon(path, is_folder)).size(42.0).color(if is_folder { Role::Accent } else { Role::WeakText }),
        );
    }
    // Its picture says what kind of file it is, and the tooltip has the whole name.
    let title =
        name(path).strip_suffix(".ron").map_or(name(path), |rest| rest.rsplit_once('.').map_or(rest, |(stem, _)| stem));
    ui.paint_text(room.shrink(Vec2::splat(3.0)), vec2(0.5, 1.0), Text::new(title).size(12.0));

    if tile.clicked() || tile.secondary_clicked() {
        select(ui, browser, path)?;
    }
    if tile.drag_started() {
        ui.start_drag(assets::DRAG, &asset, name(path));
    }
    if is_folder {
        take_drop(ui, &tile, path)?;
    }
    let mut open = tile.double_clicked();
    let chosen = tile.context_menu(|ui| {
        open |= ui.menu_item(icons::FILE_OPEN, "Open");
        if ui.menu_item(icons::EDIT, "Rename") {
            browser.rename(path);
        }
        if !is_folder && ui.menu_item(icons::LINK, "Copy Reference") {
            editor.set_clipboard(&asset.path)?;
        }
        if !is_folder && ui.menu_item(icons::SEARCH, "What Uses This") {
            browser.dialog =
                Some(Dialog::Users { path: path.into(), users: crate::users::users(&mut editor, path.into())? });
        }
        ui.separator();
        if ui.menu_item(icons::DELETE, "Move to Trash") {
            operations::throw_away(&mut editor, path.into())
        } else {
            Ok(())
        }
    });
    chosen.transpose()?;
    if !open {
        return Ok(());
    }
    let place = editor.state::<Library>()?.locate(path);
    match formats::kind(path).as_deref() {
        _ if is_folder => browser.enter(path),
        _ if path.ends_with(SCENE_SUFFIX) || formats::placeable(path).is_some() => editor.open_scene(&place)?,
        Some("") => placing::place(&editor, &asset, Placement { scene: ui.scene(), ..Placement::default() })?,
        _ if formats::asset_type(path).is_some() => select(ui, browser, path)?,
        _ => editor.open_source(&place.to_string_lossy(), 1)?,
    }
    Ok(())
}

/// Renames the selected file or folder.
#[command("assets.rename_selected", title = "Rename Asset", shortcut = "F2", panel = "Project")]
fn rename_selected(browser: &mut Browser) {
    if let Some(path) = browser.selected.clone() {
        browser.rename(&path);
    }
}

/// Puts the selected file or folder in the trash.
#[command("assets.trash_selected", title = "Move Asset to Trash", shortcut = "Delete", panel = "Project")]
fn trash_selected(editor: &mut Editor, browser: &mut Browser) -> Result<()> {
    browser.selected.take().map_or(Ok(()), |path| operations::throw_away(editor, path))
}

/// One thing is selected at a time, so Delete never takes a file when an entity was meant.
#[listener(batch)]
fn yield_to_entities(editor: &mut Editor, scene: Scene) -> Result<()> {
    if scene == editor.scene() && scene.selection_count() > 0 {
        editor.state::<Browser>()?.selected = None;
    }
    Ok(())
}
