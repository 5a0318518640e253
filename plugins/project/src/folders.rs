//! The tree of folders at the left of the panel, and moving a file by dropping it on a folder.

use crate::paths::{folders_above, join, name, parent};
use mortise_sdk::assets;
use mortise_sdk::assets::browsing::{self, FileList, Location};
use mortise_sdk::prelude::*;
use mortise_sdk::ui::Rows;

pub fn tree(ui: &mut Ui, location: &mut Location, list: &FileList, project: &str) -> Result<()> {
    let hidden = |folder: &str| folders_above(folder).any(|above| location.folded.contains(above));
    let mut rows: Vec<&str> =
        [""].into_iter().chain(list.folders.iter().map(String::as_str).filter(|folder| !hidden(folder))).collect();
    rows.sort_by(|a, b| a.split('/').cmp(b.split('/')));
    ui.rows("folders", Rows::new(rows.len()), |ui, range| {
        rows[range].iter().try_for_each(|&folder| {
            let title = if folder.is_empty() { project } else { name(folder) };
            let row = ui.list_row(&format!("{title} folder"), location.folder == folder, Sense::CLICK);
            let mut cells = row.rect();
            cells.take_left(12.0 * folder.matches('/').count().min(6) as f32);
            let folded = location.folded.contains(folder);
            let arrow = cells.take_left(if folder.is_empty() { 0.0 } else { 16.0 });
            if list.has_subfolders(folder) {
                ui.paint_icon(arrow, if folded { icons::CHEVRON_RIGHT } else { icons::EXPAND_MORE }, Role::WeakText);
                if ui.interact(&format!("Fold {title}"), ("fold", folder), arrow, Sense::CLICK).clicked()
                    && !location.folded.remove(folder)
                {
                    location.folded.insert(folder.into());
                }
            }
            ui.paint_icon(
                cells.take_left(22.0),
                if folder.is_empty() { icons::HOME } else { icons::FOLDER },
                Role::WeakText,
            );
            ui.paint_cell(cells, title);
            if row.clicked() {
                location.enter(folder);
            }
            take_drop(ui, &row, folder)
        })
    })
}

/// Moves what is dropped on a folder's row or tile into that folder.
pub fn take_drop(ui: &mut Ui, target: &Response, folder: &str) -> Result<()> {
    let dragged = target.contains_pointer().then(|| ui.dragged::<AssetRef>(assets::DRAG)).flatten();
    let can_move = |path: &String| parent(path) != folder && !format!("{folder}/").starts_with(&format!("{path}/"));
    let Some(path) = dragged.map(|asset| asset.path).filter(can_move) else { return Ok(()) };
    ui.paint_rect(target.rect(), 3.0, Color::TRANSPARENT, Stroke::new(2.0, Role::Accent));
    if ui.dropped::<AssetRef>(assets::DRAG, target).is_none() {
        return Ok(());
    }
    // A selected file takes the others along.
    let all = Some(browsing::SELECTED.call(())?).filter(|selected| selected.contains(&path)).unwrap_or(vec![path]);
    let is_outermost = |path: &&String| !folders_above(path).any(|above| all.iter().any(|other| other == above));
    let mut moved = all.iter().filter(is_outermost).filter(|path| can_move(path));
    moved.try_for_each(|path| browsing::MOVE.call((path.clone(), join(folder, name(path)))))
}
