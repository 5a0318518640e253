//! The Project panel: its folder tree, its toolbar and its dialogs.

use crate::formats::SCENE_SUFFIX;
use crate::library::Library;
use crate::paths::{folders_above, join, name, parent};
use crate::scanning::Listing;
use crate::{operations, tiles};
use mortise_sdk::assets::{self, AssetType, FormatInfo};
use mortise_sdk::declare::FileTemplate;
use mortise_sdk::extensions;
use mortise_sdk::prelude::*;
use mortise_sdk::records::KeptInfo;
use mortise_sdk::ui::{Flow, Rows};
use std::collections::BTreeSet;
use std::rc::Rc;

const TREE_WIDTH: f32 = 170.0;

pub enum Dialog {
    Rename { path: String, name: String, opened: bool },
    Users { path: String, users: Vec<String> },
}

#[derive(State, Default)]
#[state(persistent)]
pub struct Browser {
    pub folder: String,
    folded: BTreeSet<String>,
    pub search: String,
    #[field(skip)]
    pub selected: Option<String>,
    #[field(skip)]
    pub dialog: Option<Dialog>,
    #[field(skip)]
    found: Option<Found>,
}

/// The tiles, and what they were found for.
struct Found {
    tiles: Rc<Vec<String>>,
    listing: Rc<Listing>,
    folder: String,
    search: String,
}

impl Browser {
    /// The folder's folders and files, or every file that the search finds.
    fn tiles(&mut self, listing: &Rc<Listing>) -> Rc<Vec<String>> {
        let (folder, search) = (&self.folder, &self.search);
        self.found.take_if(|old| !Rc::ptr_eq(&old.listing, listing) || (&old.folder, &old.search) != (folder, search));
        let find = || {
            let words: Vec<String> = search.split_whitespace().map(str::to_lowercase).collect();
            let matches = |path: &str| words.iter().all(|word| name(path).to_lowercase().contains(word));
            let shown = |path: &&String| if words.is_empty() { parent(path) == folder } else { matches(path) };
            let tiles = Rc::new(listing.folders.iter().chain(listing.files.keys()).filter(shown).cloned().collect());
            Found { tiles, listing: listing.clone(), folder: folder.clone(), search: search.clone() }
        };
        self.found.get_or_insert_with(find).tiles.clone()
    }

    pub fn enter(&mut self, folder: &str) {
        (self.folder, self.search) = (folder.into(), String::new());
    }

    pub fn rename(&mut self, path: &str) {
        self.dialog = Some(Dialog::Rename { path: path.into(), name: name(path).into(), opened: false });
    }

    /// The items that make something in the folder that is shown.
    pub fn create_menu(&mut self, ui: &mut Ui) -> Result<()> {
        let types = extensions::list::<KeptInfo>(AssetType::POINT);
        let own =
            [(icons::CREATE_NEW_FOLDER, "Folder", String::new()), (icons::NOTE_ADD, "Scene", SCENE_SUFFIX.into())];
        let templates = extensions::list::<FormatInfo>(FileTemplate::POINT);
        let templates = templates.iter().map(|template| &template.info);
        for (icon, title, ending) in own
            .into_iter()
            .chain(templates.map(|info| (icons::CODE, info.title.as_str(), format!(".{}", info.extensions.concat()))))
            .chain(types.iter().map(|kind| (icons::PALETTE, kind.info.title.as_str(), format!(".{}.ron", kind.id))))
        {
            if ui.menu_item(icon, &format!("New {title}")) {
                let path = operations::create(&mut ui.editor(), self.folder.clone(), format!("New {title}{ending}"))?;
                self.rename(&path);
            }
        }
        ui.command_item("assets.choose_import")
    }
}

/// Moves what is dropped on a folder's row or tile into that folder.
pub fn take_drop(ui: &mut Ui, target: &Response, folder: &str) -> Result<()> {
    let dragged = target.contains_pointer().then(|| ui.dragged::<AssetRef>(assets::DRAG)).flatten();
    let can_move = |path: &String| parent(path) != folder && !format!("{folder}/").starts_with(&format!("{path}/"));
    let Some(path) = dragged.map(|asset| asset.path).filter(can_move) else { return Ok(()) };
    ui.paint_rect(target.rect(), 3.0, Color::TRANSPARENT, Stroke::new(2.0, Role::Accent));
    match ui.dropped::<AssetRef>(assets::DRAG, target) {
        Some(_) => operations::move_to(&mut ui.editor(), path.clone(), join(folder, name(&path))),
        None => Ok(()),
    }
}

#[panel("Project", dock = Dock::BottomLeft, icon = icons::FOLDER, min_width = 380.0)]
fn panel(ui: &mut Ui, browser: &mut Browser) -> Result<()> {
    let (listing, root) =
        ui.editor().state::<Library>().map(|library| (library.listing.clone(), library.root.clone()))?;
    if !root.is_project {
        ui.hint(icons::FOLDER_OPEN, "This scene is in no project. Choose File > New Project, or open one.");
        return Ok(());
    }
    if !listing.folders.contains(&browser.folder) {
        browser.folder.clear();
    }
    let mut room = ui.available();
    let tree_room = room.take_left(TREE_WIDTH);
    let divide = room.take_left(13.0).center().x;
    ui.paint_line(&[vec2(divide, room.min.y), vec2(divide, room.max.y)], Stroke::new(1.0, Role::Border));
    ui.place(tree_room, Flow::DOWN, |ui| tree(ui, browser, &listing, name(&root.folder)))?;
    ui.place(room, Flow::DOWN, |ui| {
        ui.horizontal(|ui| {
            let created = ui.button(Button::icon(icons::ADD, "Create asset")).menu(|ui| browser.create_menu(ui));
            ui.group(Flow::RIGHT, (room.width() * 0.4).min(260.0), |ui| {
                ui.search("Search assets", &mut browser.search)
            });
            ui.label(Text::new(browser.selected.as_ref().unwrap_or(&browser.folder)).weak());
            created.transpose()
        })?;
        let shown = browser.tiles(&listing);
        tiles::grid(ui, browser, &listing, &shown)
    })?;
    dialog(ui, browser)
}

fn tree(ui: &mut Ui, browser: &mut Browser, listing: &Listing, project: &str) -> Result<()> {
    let hidden = |folder: &str| folders_above(folder).any(|above| browser.folded.contains(above));
    let mut rows: Vec<&str> =
        [""].into_iter().chain(listing.folders.iter().map(String::as_str).filter(|folder| !hidden(folder))).collect();
    rows.sort_by(|a, b| a.split('/').cmp(b.split('/')));
    ui.rows("folders", Rows::new(rows.len()), |ui, range| {
        rows[range].iter().try_for_each(|&folder| {
            let title = if folder.is_empty() { project } else { name(folder) };
            let row = ui.list_row(&format!("{title} folder"), browser.folder == folder, Sense::CLICK);
            let mut cells = row.rect();
            cells.take_left(12.0 * folder.matches('/').count().min(6) as f32);
            let (inside, folded) = (format!("{folder}/"), browser.folded.contains(folder));
            let arrow = cells.take_left(if folder.is_empty() { 0.0 } else { 16.0 });
            if listing.folders.range(inside.clone()..).next().is_some_and(|next| next.starts_with(&inside)) {
                ui.paint_icon(arrow, if folded { icons::CHEVRON_RIGHT } else { icons::EXPAND_MORE }, Role::WeakText);
                if ui.interact(&format!("Fold {title}"), ("fold", folder), arrow, Sense::CLICK).clicked()
                    && !browser.folded.remove(folder)
                {
                    browser.folded.insert(folder.into());
                }
            }
            ui.paint_icon(
                cells.take_left(22.0),
                if folder.is_empty() { icons::HOME } else { icons::FOLDER },
                Role::WeakText,
            );
            ui.paint_cell(cells, title);
            if row.clicked() {
                browser.enter(folder);
            }
            take_drop(ui, &row, folder)
        })
    })
}

fn dialog(ui: &mut Ui, browser: &mut Browser) -> Result<()> {
    let (mut closed, mut renamed) = (false, None);
    let shown = match &mut browser.dialog {
        None => return Ok(()),
        Some(Dialog::Rename { path, name, opened }) => ui.modal("Rename", 380.0, |ui| {
            let entered = ui.take_key("Enter");
            let field = ui.text_edit("New name", name);
            if !std::mem::replace(opened, true) {
                field.focus_and_select();
            }
            ui.align_right(|ui| {
                renamed = (ui.button(Button::new("Rename").selected(true)).clicked() || entered)
                    .then(|| (path.clone(), name.trim().to_owned()));
                closed = ui.button("Cancel").clicked() || renamed.is_some();
            });
        }),
        Some(Dialog::Users { path, users }) => ui.modal(&format!("What uses {}", name(path)), 420.0, |ui| {
            if users.is_empty() {
                ui.label(Text::new("Nothing in this project does.").weak());
            }
            ui.scroll_within("users", 300.0, |ui| users.iter().for_each(|user| _ = ui.label(user)));
            closed = ui.align_right(|ui| ui.button("Close")).clicked();
        }),
    };
    browser.dialog.take_if(|_| closed || shown.dismissed());
    let Some((path, mut new)) = renamed else { return Ok(()) };
    if new.is_empty() || new.contains(['/', '\\']) {
        bail!("{new:?} cannot be a file's name");
    }
    // A name that is typed with no ending keeps the old one, which says what the file is.
    if !new.contains('.') {
        new += name(&path).find('.').map_or("", |dot| &name(&path)[dot..]);
    }
    let target = join(parent(&path), &new);
    operations::move_to(&mut ui.editor(), path, target.clone())?;
    tiles::select(ui, browser, &target)
}
