//! The Paint panel, which lists the project's models and prefabs beside the brush's options.

use crate::brush::{Brush, Cells, Mode, TOOL, set_cell_size};
use crate::pieces::{Kind, Piece};
use crate::replacing::replace_selection;
use crate::stroke::Stroke as Painted;
use mortise_sdk::assets::browsing::{FILE_LIST, FILES_OF_TYPES, PAINT_FILE};
use mortise_sdk::prelude::*;
use mortise_sdk::ui::{Flow, Number, Rows};

const TILE: Vec2 = vec2(88.0, 80.0);
const OPTIONS_WIDTH: f32 = 200.0;

#[derive(State, Default)]
struct Palette {
    search: String,
    /// The version of the project's list of files that `files` comes from.
    #[field(skip)]
    version: u64,
    #[field(skip)]
    files: Vec<String>,
}

#[derive(Data, Default)]
struct Target {
    /// New pieces become children of this entity.
    parent: Entity,
}

#[panel("Paint", dock = Dock::Bottom, icon = icons::BRUSH, min_width = 380.0)]
fn panel(ui: &mut Ui, palette: &mut Palette, brush: &mut Brush) -> Result<()> {
    if let Some(list) = FILE_LIST.call_if_provided((palette.version,))?.flatten() {
        (palette.version, palette.files) =
            (list.version, FILES_OF_TYPES.call((vec!["Model".into(), "Prefab".into()],))?);
        brush.assets.retain(|path| palette.files.contains(path));
    }
    if palette.files.is_empty() {
        ui.hint(icons::BRUSH, "Import models or make prefabs, and you can paint a level with them.");
        return Ok(());
    }
    let mut room = ui.available();
    let (options_room, divide) = (room.take_right(OPTIONS_WIDTH), room.take_right(13.0).center().x);
    ui.paint_line(&[vec2(divide, room.min.y), vec2(divide, room.max.y)], Stroke::new(1.0, Role::Border));
    ui.place(room, Flow::DOWN, |ui| tiles(ui, palette, brush))?;
    ui.place(options_room, Flow::DOWN, |ui| ui.scroll("options", |ui| options(ui, brush)))
}

fn tiles(ui: &mut Ui, palette: &mut Palette, brush: &mut Brush) -> Result<()> {
    ui.search("Search pieces", &mut palette.search);
    let words = Vec::from_iter(palette.search.split_whitespace().map(str::to_lowercase));
    let found =
        Vec::from_iter(palette.files.iter().filter(|path| words.iter().all(|word| path.to_lowercase().contains(word))));
    let width = ui.available().width();
    let columns = (((width - 10.0) / TILE.x) as usize).max(1);
    ui.rows("pieces", Rows { height: TILE.y, ..Rows::new(found.len().div_ceil(columns)) }, |ui, range| {
        found.chunks(columns).skip(range.start).take(range.len()).try_for_each(|row| {
            let mut cells = ui.allocate("", vec2(width, TILE.y), Sense::default()).rect();
            row.iter().try_for_each(|path| tile(ui, brush, path, cells.take_left(TILE.x).shrink(Vec2::splat(2.0))))
        })
    })
}

fn tile(ui: &mut Ui, brush: &mut Brush, path: &String, room: Rect) -> Result<()> {
    let title = path.rsplit('/').next().and_then(|name| name.split('.').next()).unwrap_or(path);
    let tile = ui.interact(&format!("Paint {title}"), path, room, Sense::CLICK).tooltip(path);
    let is_chosen = brush.assets.contains(path);
    if is_chosen || tile.hovered() {
        ui.paint_rect(room, 5.0, if is_chosen { Role::Selection } else { Role::Hover }, Stroke::NONE);
    }
    PAINT_FILE.call((path.clone(), Rect::centered(room.center() - Vec2::Y * 8.0, Vec2::splat(54.0))))?;
    ui.paint_text(room.shrink(Vec2::splat(3.0)), vec2(0.5, 1.0), Text::new(title).size(12.0));
    if tile.context_menu(|ui| ui.menu_item(icons::SWAP_HORIZ, "Replace the Selection with This")) == Some(true) {
        ui.editor().transaction("Replace", || replace_selection(&mut Editor::current(), Some(AssetRef::new(path))))?;
    }
    if !tile.clicked() {
        return Ok(());
    }
    let (adds, had_several) = (ui.input().ctrl || ui.input().shift, brush.assets.len() > 1);
    brush.assets.retain(|other| adds && other != path);
    brush.assets.extend((!adds || !is_chosen).then(|| path.clone()));
    if brush.assets.len() > 1 {
        let makes_rooms = Painted::new(&ui.editor(), brush.pieces(&ui.editor())?, Vec3::Y, 0.0)?.makes_rooms();
        brush.mode = if makes_rooms { Mode::Rectangle } else { Mode::Scatter };
    } else if brush.mode == Mode::Erase || had_several {
        brush.mode = Mode::Stamp;
    }
    ui.editor().use_tool(Some(TOOL))
}

fn options(ui: &mut Ui, brush: &mut Brush) -> Result<()> {
    let editor = ui.editor();
    let piece = brush.pieces(&editor)?.pop();
    if brush.mode == Mode::Scatter {
        ui.default_fields(&mut brush.scatter);
    } else {
        cell_size(ui, piece.as_ref())?;
    }
    let mut target = Target { parent: brush.parent_in(ui.scene()).unwrap_or_default() };
    if ui.default_fields(&mut target) {
        brush.parent = target.parent;
    }
    let can_replace = piece.is_some() && ui.scene().selection_count() > 0;
    if ui.enabled(can_replace, |ui| ui.button(format!("{} Replace Selection", icons::SWAP_HORIZ)).clicked()) {
        editor.run_later("paint.replace_selection")?;
    }
    Ok(())
}

/// The field for the cell's size, and a line that says where the chosen piece goes.
fn cell_size(ui: &mut Ui, piece: Option<&Piece>) -> Result<()> {
    let chosen = Some(ui.editor().settings::<Cells>()?.cell_size).filter(|size| *size > 0.0);
    let before = chosen.or(piece.map(Piece::own_cell)).unwrap_or(1.0);
    let mut size = before;
    let is_fitted = ui.property("Cell", |ui| {
        let fit =
            ui.enabled(piece.is_some(), |ui| ui.button(Button::icon(icons::FIT_WIDTH, "Fit the cell to the piece")));
        ui.number(Number::new("Cell size").range(0.01..=1e4).step(0.05).unit("m"), &mut size);
        fit.clicked()
    });
    if is_fitted || size != before {
        set_cell_size(&ui.editor(), piece.filter(|_| is_fitted).map_or(size, Piece::own_cell))?;
    }
    let hint = match piece.map(|piece| Kind::of(piece.shape.bounds.size(), size)) {
        None => "Click a piece, and then drag in the scene.",
        Some(Kind::Tile) => "A tile fills cells. Ctrl-click a wall too, and you paint rooms.",
        Some(Kind::Wall) => "A wall stands between cells. T flips it, and Ctrl erases.",
        Some(Kind::Prop) => "A prop. Shift puts it on a surface, and T turns it.",
    };
    ui.label(Text::new(hint).weak().wrap());
    Ok(())
}
