//! Keep Changes: carries a component's values from the playing copy back to the edited scene.

use crate::session::Session;
use mortise_sdk::prelude::*;
use mortise_sdk::{short_name, title_case, type_name};
use std::path::Path;

fn refers_outside(value: &Value, scene: Scene) -> bool {
    let mut found = false;
    value.visit(&mut |value| {
        found |= matches!(value, Value::Entity(target) if *target != Entity::NONE && !scene.entity(*target).exists());
    });
    found
}

/// Gives the selected entities of the edited scene the values that this component has in the game.
#[command("play.keep_changes", hidden)]
fn keep_changes(editor: &mut Editor, component: String, entities: Option<Vec<Entity>>) -> Result<()> {
    let scene = editor.scene();
    let original = scene.original().ok_or_else(|| failure!("the scene is not playing"))?;
    let (loaded, root) = (editor.state::<Session>()?.loaded.clone(), editor.asset_root(None)?.folder);
    if !loaded.is_empty() && original.path() != Some(Path::new(&root).join(&loaded)) {
        bail!("the game has gone on to {loaded}, which is not the scene that you are editing");
    }
    let keep = |id: Entity| {
        let (running, edited) = (scene.entity(id), original.entity(id));
        // The edited scene may have another first one of the type.
        let component = if component.contains('#') { component.clone() } else { running.name_at(&component, 0)? };
        let mut values = running.value(&component)?;
        if let (Value::Struct(fields), Ok(known)) = (&mut values, editor.schema(&component)) {
            fields.retain(|(name, _)| {
                known.ty.field(name).is_none_or(|field| !(field.hints.not_saved || field.hints.live))
            });
        }
        if !edited.exists() {
            bail!("{:?} was spawned while playing, so the edited scene has no place for its values", running.name());
        }
        // What was spawned while playing will not be there to refer to, so such a field stays as it is.
        if let Value::Struct(fields) = &mut values {
            fields.retain(|(_, value)| !refers_outside(value, original));
        }
        if type_name(&component) == Transform::name()
            && running.parent().map(EntityRef::id) != edited.parent().map(EntityRef::id)
        {
            edited.set_world_matrix(running.world_matrix())?;
        } else if edited.has_named(&component) {
            edited.set_value(&component, &values)?;
        } else {
            edited.add_named(&component, &values)?;
        }
        let enabled = running.is_enabled(&component);
        if edited.is_enabled(&component) == enabled { Ok(()) } else { edited.set_enabled(&component, enabled) }
    };
    let label = format!("Keep {} Changes", title_case(short_name(&component)));
    editor.transaction(&label, || entities.unwrap_or_else(|| scene.selection()).into_iter().try_for_each(keep))
}

#[component_menu]
fn keep_changes_item(ui: &mut Ui, component: String) -> Result<()> {
    let Some(original) = ui.scene().original() else { return Ok(()) };
    let possible = ui.scene().selection().into_iter().all(|id| original.entity(id).exists());
    let chosen = ui.enabled(possible, |ui| ui.menu_item(icons::SAVE, "Keep Changes"));
    if chosen { keep_changes(&mut ui.editor(), component, None) } else { Ok(()) }
}
