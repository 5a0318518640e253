//! The commands that act on the selected files. They have the Edit menu's shortcuts while the Project panel is focused.

use crate::browsing::browser::{self, Browser, SelectedAssets};
use crate::browsing::file_list;
use crate::editing::file_operations;
use crate::files::paths::{join, name, parent, rebased};
use crate::library::Library;
use mortise_sdk::prelude::*;

/// The files that Cut or Copy has marked.
#[derive(State, Default)]
struct FileClipboard {
    paths: Vec<String>,
    is_cut: bool,
}

/// The selected paths, without those inside a selected folder.
fn selected(editor: &Editor) -> Result<Vec<String>> {
    let all = editor.state::<SelectedAssets>()?.paths.clone();
    let is_inside = |path: &String| all.iter().any(|other| other != path && rebased(path, other, "").is_some());
    Ok(all.iter().filter(|path| !is_inside(path)).cloned().collect())
}

/// Runs `work` on each path, as one undo step.
fn each<T>(
    editor: Editor,
    verb: &str,
    paths: Vec<String>,
    work: impl Fn(&mut Editor, String) -> Result<T>,
) -> Result<Vec<T>> {
    let label = match &paths[..] {
        [only] => format!("{verb} {}", name(only)),
        _ => format!("{verb} {} Files", paths.len()),
    };
    editor.transaction(&label, || paths.into_iter().map(|path| work(&mut Editor::current(), path)).collect())
}

/// Selects every file that the Project panel shows.
#[command("assets.select_all", title = "Select All Assets", shortcut = "Ctrl+A", panel = "Project")]
fn select_all(editor: &mut Editor) -> Result<()> {
    let shown = file_list::shown(&*editor.state()?, &*editor.state()?);
    browser::select(editor, shown)
}

/// Puts the selected files and folders in the trash.
#[command("assets.trash_selected", title = "Move Assets to Trash", icon = icons::DELETE, shortcut = "Delete", panel = "Project", own_steps)]
fn trash_selected(editor: &mut Editor) -> Result<()> {
    each(*editor, "Trash", selected(editor)?, file_operations::throw_away)?;
    browser::select(editor, Vec::new())
}

/// Copies the selected files and folders beside themselves.
#[command("assets.duplicate_selected", title = "Duplicate Assets", icon = icons::LIBRARY_ADD, shortcut = "Ctrl+D", panel = "Project", own_steps)]
fn duplicate_selected(editor: &mut Editor) -> Result<()> {
    let copies =
        each(*editor, "Duplicate", selected(editor)?, |editor, path| file_operations::duplicate(editor, path, None))?;
    browser::select(editor, copies)
}

/// Marks the selected files, so that Paste moves them.
#[command("assets.cut_selected", title = "Cut Assets", shortcut = "Ctrl+X", panel = "Project")]
fn cut_selected(editor: &mut Editor, clipboard: &mut FileClipboard) -> Result<()> {
    copy_selected(editor, clipboard).map(|()| clipboard.is_cut = true)
}

/// Marks the selected files, so that Paste copies them. Their paths go on the system's clipboard.
#[command("assets.copy_selected", title = "Copy Assets", shortcut = "Ctrl+C", panel = "Project")]
fn copy_selected(editor: &mut Editor, clipboard: &mut FileClipboard) -> Result<()> {
    *clipboard = FileClipboard { paths: selected(editor)?, is_cut: false };
    if clipboard.paths.is_empty() { Ok(()) } else { editor.set_clipboard(&clipboard.paths.join("\n")) }
}

/// Moves or copies the marked files into the folder that the Project panel shows.
#[command("assets.paste", title = "Paste Assets", shortcut = "Ctrl+V", panel = "Project", own_steps)]
fn paste(editor: &mut Editor, clipboard: &mut FileClipboard) -> Result<()> {
    let (folder, is_cut) = (editor.state::<Browser>()?.folder.clone(), clipboard.is_cut);
    let paths = if is_cut { std::mem::take(&mut clipboard.paths) } else { clipboard.paths.clone() };
    let pasted = each(*editor, "Paste", paths, |editor, path| {
        let target = join(&folder, name(&path));
        match is_cut {
            true if target == path => Ok(target),
            true => file_operations::move_to(editor, path, target.clone()).map(|()| target),
            false => file_operations::duplicate(editor, path, Some(folder.clone())),
        }
    })?;
    browser::select(editor, pasted)
}

/// Shows the selected entity's model, prefab, mesh or picture in the Project panel.
#[command("assets.reveal", title = "Show Asset in Project", icon = icons::FOLDER_OPEN, menu = "Edit", order = 402, shortcut = "Ctrl+Shift+E")]
pub fn reveal(editor: &mut Editor, asset: Option<AssetRef>) -> Result<()> {
    let Some(asset) = asset.or_else(|| editor.scene().last_selected()?.shown_asset()) else {
        bail!("select something that shows a model, a prefab, a mesh or a picture");
    };
    let library = Library::of(editor)?;
    let file = library.resolve(&asset).0;
    if !library.listing.files.contains_key(&file) {
        bail!("{} is not a file in this project", asset.path);
    }
    drop(library);
    editor.state::<Browser>()?.enter(parent(&file));
    browser::select(editor, vec![file])?;
    // With no window or no such panel, there is nothing to bring to the front.
    let _ = editor.show_panel("assets.panel");
    Ok(())
}
