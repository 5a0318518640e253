//! The menu that creates files, and the context menu of a tile with its What Uses This dialog.

use crate::browser::Browser;
use crate::paths::name;
use mortise_sdk::assets::AssetType;
use mortise_sdk::assets::browsing;
use mortise_sdk::declare::FileTemplate;
use mortise_sdk::prelude::*;

const CREATE_VARIANT: &str = "prefab.create_variant";

/// The items that make something in a folder.
pub fn create(ui: &mut Ui, folder: &str) -> Result<()> {
    let types = AssetType::POINT.list();
    let own = [(icons::CREATE_NEW_FOLDER, "Folder", String::new()), (icons::NOTE_ADD, "Scene", ".scene.ron".into())];
    let templates = FileTemplate::POINT.list();
    let templates = templates.iter().map(|template| &template.info);
    for (icon, title, ending) in own
        .into_iter()
        .chain(templates.map(|info| (icons::CODE, info.title.as_str(), format!(".{}", info.extensions.concat()))))
        .chain(types.iter().map(|kind| {
            (
                if kind.info.icon.is_empty() { icons::PALETTE } else { &kind.info.icon },
                kind.info.title.as_str(),
                format!(".{}.ron", kind.id),
            )
        }))
    {
        if ui.menu_item(icon, &format!("New {title}")) {
            let path = browsing::CREATE.call((folder.to_owned(), format!("New {title}{ending}")))?;
            if let Some(project) = ui.editor().project().filter(|_| ending == ".scene.ron") {
                ui.editor().write_file(&project.join(&path), ui.editor().starter_scene()?.into_bytes())?;
            }
            browsing::ASK_FOR_NAME.call((path,))?;
        }
    }
    ui.command_item("assets.choose_import")
}

/// The items for a selected file or folder. Gives whether Open was chosen.
pub fn for_tile(ui: &mut Ui, browser: &mut Browser, path: &str, is_folder: bool) -> Result<bool> {
    let (editor, open) = (ui.editor(), ui.menu_item(icons::FILE_OPEN, "Open"));
    if ui.menu_item(icons::EDIT, "Rename") {
        browsing::ASK_FOR_NAME.call((path.to_owned(),))?;
    }
    if ui.menu_item(icons::LIBRARY_ADD, "Duplicate") {
        editor.run_later("assets.duplicate_selected")?;
    }
    let can_vary = || browsing::FILES_OF_TYPES.call((vec!["Model".into(), "Prefab".into()],));
    let has_variants = editor.commands().iter().any(|command| command.id == CREATE_VARIANT);
    if has_variants && can_vary()?.iter().any(|file| file == path) && ui.menu_item(icons::STACKS, "Create Variant") {
        browsing::ASK_FOR_NAME.call((editor.run(CREATE_VARIANT, (AssetRef::new(path),))?,))?;
    }
    if path.ends_with(".scene.ron") && ui.menu_item(icons::FLAG, "Make This the Start Scene") {
        editor.run::<()>("project.set_start_scene", (Some(path.to_owned()),))?;
    }
    if !is_folder && ui.menu_item(icons::LINK, "Copy Reference") {
        editor.set_clipboard(path)?;
    }
    if !is_folder && ui.menu_item(icons::SEARCH, "What Uses This") {
        browser.users = Some((path.into(), browsing::USERS.call((path.to_owned(),))?));
    }
    ui.separator();
    if ui.menu_item(icons::DELETE, "Move to Trash") {
        editor.run_later("assets.trash_selected")?;
    }
    Ok(open)
}

pub fn users_dialog(ui: &mut Ui, browser: &mut Browser) {
    let Some((path, users)) = &browser.users else { return };
    let mut closed = false;
    let shown = ui.modal(&format!("What uses {}", name(path)), 420.0, |ui| {
        if users.is_empty() {
            ui.label(Text::new("Nothing in this project does.").weak());
        }
        ui.scroll_within("users", 300.0, |ui| users.iter().for_each(|user| _ = ui.label(user)));
        closed = ui.align_right(|ui| ui.button("Close")).clicked();
    });
    browser.users.take_if(|_| closed || shown.dismissed());
}
