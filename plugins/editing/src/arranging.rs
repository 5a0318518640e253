//! The commands that create, duplicate, delete, group and unparent entities.

use crate::selection::{ids, selected_roots_in_order};
use mortise_sdk::prelude::*;

/// Creates an entity that has only a pose.
#[command("hierarchy.create_empty", title = "Empty Entity", menu = "Create", order = 0, shortcut = "Ctrl+Shift+N", icon = icons::RADIO_BUTTON_UNCHECKED)]
fn create_empty(editor: &mut Editor) -> Result<Entity> {
    let entity = editor.scene().spawn("Entity")?.id();
    editor.scene().select(&[entity])?;
    Ok(entity)
}

/// Copies the selected entities in place, and selects the copies.
#[command("hierarchy.duplicate", menu = "Edit", order = 200, shortcut = "Ctrl+D", icon = icons::LIBRARY_ADD)]
fn duplicate(editor: &mut Editor) -> Result<()> {
    let scene = editor.scene();
    scene.select(&scene.duplicate(&ids(&selected_roots_in_order(scene)))?)
}

/// Deletes the selected entities and everything below them.
#[command("hierarchy.delete", menu = "Edit", order = 202, shortcut = "Delete", icon = icons::DELETE)]
pub fn delete(editor: &mut Editor) -> Result<()> {
    editor.scene().selected_roots().into_iter().try_for_each(EntityRef::destroy)
}

/// Puts the selected entities under a new one at their centre. They keep their world poses.
#[command("hierarchy.group", menu = "Edit", order = 300, shortcut = "Ctrl+G", icon = icons::CREATE_NEW_FOLDER)]
fn group(editor: &mut Editor) -> Result<()> {
    let scene = editor.scene();
    let members = selected_roots_in_order(scene);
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
#[command("hierarchy.unparent", menu = "Edit", order = 301, shortcut = "Ctrl+Shift+G", icon = icons::MOVE_UP)]
fn unparent(editor: &mut Editor) -> Result<()> {
    // Each lands right after its former root, so going upward keeps their order.
    selected_roots_in_order(editor.scene()).into_iter().rev().try_for_each(|entity| match entity.ancestors().last() {
        Some(root) => entity.place(None, root.next_sibling().map(EntityRef::id), true),
        None => Ok(()),
    })
}
