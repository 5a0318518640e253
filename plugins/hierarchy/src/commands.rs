//! The commands that create, copy and arrange entities. They act on the selection.

use crate::tree::{Renaming, Tree};
use mortise_sdk::prelude::*;

/// The first line of the clipboard after a cut. Those entities are being moved, so pasting keeps their ids.
const CUT: &str = "// Cut from a scene\n";

/// The selected entities that have no selected ancestor, top to bottom.
fn chosen(scene: Scene) -> Vec<EntityRef> {
    scene.in_order(scene.selected_roots())
}

fn ids(entities: &[EntityRef]) -> Vec<Entity> {
    entities.iter().map(|entity| entity.id()).collect()
}

/// Creates an entity that has only a pose.
#[command(title = "Empty Entity", menu = "Create", order = 0, shortcut = "Ctrl+Shift+N", icon = icons::RADIO_BUTTON_UNCHECKED)]
fn create_empty(editor: &mut Editor) -> Result<Entity> {
    let entity = editor.scene().spawn("Entity")?.id();
    editor.scene().select(&[entity])?;
    Ok(entity)
}

/// Moves the selected entities to the clipboard.
#[command(menu = "Edit", order = 100, shortcut = "Ctrl+X", icon = icons::CONTENT_CUT)]
fn cut(editor: &mut Editor) -> Result<()> {
    put_on_clipboard(editor, CUT)?;
    delete(editor)
}

/// Puts the selected entities on the clipboard, as the text of a scene.
#[command(menu = "Edit", order = 101, shortcut = "Ctrl+C", icon = icons::CONTENT_COPY)]
fn copy(editor: &mut Editor) -> Result<()> {
    put_on_clipboard(editor, "")
}

fn put_on_clipboard(editor: &Editor, heading: &str) -> Result<()> {
    let entities = ids(&chosen(editor.scene()));
    if entities.is_empty() {
        Ok(())
    } else {
        editor.set_clipboard(&format!("{heading}{}", editor.scene().copy(&entities)?))
    }
}

fn paste_under(editor: &Editor, parent: Option<EntityRef>) -> Result<()> {
    let text = editor.clipboard()?;
    let paste = if text.starts_with(CUT.trim_end()) { Scene::paste_moved } else { Scene::paste };
    let pasted = paste(editor.scene(), &text, parent.map(EntityRef::id));
    editor.scene().select(&pasted.map_err(|error| error.within("the clipboard holds no entities"))?)
}

/// Adds the entities on the clipboard beside the selected one.
#[command(menu = "Edit", order = 102, shortcut = "Ctrl+V", icon = icons::CONTENT_PASTE)]
fn paste(editor: &mut Editor) -> Result<()> {
    paste_under(editor, editor.scene().selected_roots().pop().and_then(EntityRef::parent))
}

/// Adds the entities on the clipboard under the selected one.
#[command(title = "Paste as Child", menu = "Edit", order = 103)]
fn paste_as_child(editor: &mut Editor) -> Result<()> {
    paste_under(editor, editor.scene().selected().pop())
}

/// Copies the selected entities in place, and selects the copies.
#[command(menu = "Edit", order = 200, shortcut = "Ctrl+D", icon = icons::LIBRARY_ADD)]
fn duplicate(editor: &mut Editor) -> Result<()> {
    let scene = editor.scene();
    scene.select(&scene.duplicate(&ids(&chosen(scene)))?)
}

/// Starts typing a new name in the selected entity's row.
#[command(menu = "Edit", order = 201, shortcut = "F2", icon = icons::EDIT)]
fn rename(editor: &mut Editor, tree: &mut Tree) -> Result<()> {
    let Some(entity) = editor.scene().selected().pop() else { return Ok(()) };
    if tree.index.position(entity.id()).is_none() {
        tree.search.clear();
    }
    tree.renaming = Some(Renaming { entity: entity.id(), text: entity.name(), focused: false });
    tree.reveal = Some(entity.id());
    editor.show_panel("hierarchy.panel")
}

/// Deletes the selected entities and everything below them.
#[command(menu = "Edit", order = 202, shortcut = "Delete", icon = icons::DELETE)]
fn delete(editor: &mut Editor) -> Result<()> {
    editor.scene().selected_roots().into_iter().try_for_each(EntityRef::destroy)
}

/// Puts the selected entities under a new one at their centre. They keep their world poses.
#[command(menu = "Edit", order = 300, shortcut = "Ctrl+G", icon = icons::CREATE_NEW_FOLDER)]
fn group(editor: &mut Editor) -> Result<()> {
    let scene = editor.scene();
    let members = chosen(scene);
    let Some(&first) = members.first() else { return Ok(()) };
    let holds_all = |above: &EntityRef| members.iter().all(|member| member.ancestors().any(|other| other == *above));
    let parent = first.ancestors().find(holds_all);
    let branch = |member: EntityRef| std::iter::once(member).chain(member.ancestors()).find(|at| at.parent() == parent);
    let group = scene.spawn("Group")?;
    group.place(parent.map(EntityRef::id), branch(first).map(EntityRef::id), false)?;
    members.iter().try_for_each(|member| member.set_parent(Some(group.id())))?;
    // The group starts at its parent's origin, unturned, so this shift changes no world pose.
    let poses: Vec<Transform> = members.iter().filter_map(|member| member.get()).collect();
    if poses.len() == members.len() {
        let centre = poses.iter().map(|pose| pose.position / poses.len() as f32).sum();
        group.update(|pose: &mut Transform| pose.position = centre)?;
        members.iter().try_for_each(|member| member.update(|pose: &mut Transform| pose.position -= centre))?;
    }
    scene.select(&[group.id()])
}

/// Makes the selected entities roots. They keep their world poses.
#[command(menu = "Edit", order = 301, shortcut = "Ctrl+Shift+G", icon = icons::MOVE_UP)]
fn unparent(editor: &mut Editor) -> Result<()> {
    // Each lands right after its former root, so going upward keeps their order.
    chosen(editor.scene()).into_iter().rev().try_for_each(|entity| match entity.ancestors().last() {
        Some(root) => entity.place(None, root.next_sibling().map(EntityRef::id), true),
        None => Ok(()),
    })
}

/// Selects every entity, or every one that the Hierarchy's search has found.
#[command(menu = "Edit", order = 400, shortcut = "Ctrl+A", icon = icons::SELECT_ALL)]
fn select_all(editor: &mut Editor, tree: &Tree) -> Result<()> {
    let scene = editor.scene();
    if !tree.is_searching() {
        return scene.select(&ids(&scene.all()));
    }
    let found = crate::search::Catalog::of(scene).find(*editor, &tree.search);
    scene.select(&found.iter().filter(|row| !row.context).map(|row| row.entity).collect::<Vec<_>>())
}
