//! Keep Changes: carries a component's values from the playing copy back to the edited scene.

use mortise_sdk::prelude::*;
use mortise_sdk::{short_name, title_case};

/// Gives the selected entities of the edited scene the values that this component has in the game.
#[command("play.keep_changes", hidden)]
fn keep_changes(editor: &mut Editor, component: String, entities: Option<Vec<Entity>>) -> Result<()> {
    let scene = editor.scene();
    let original = scene.original().ok_or_else(|| failure!("the scene is not playing"))?;
    let keep = |id: Entity| {
        let (running, edited) = (scene.entity(id), original.entity(id));
        // The edited scene may have another first one of the type.
        let component = if component.contains('#') { component.clone() } else { running.name_at(&component, 0)? };
        let mut values = running.value(&component)?;
        if let (Value::Struct(fields), Ok(known)) = (&mut values, editor.schema(&component)) {
            fields.retain(|(name, _)| known.ty.field(name).is_none_or(|field| !field.hints.not_saved));
        }
        if !edited.exists() {
            bail!("{:?} was spawned while playing, so the edited scene has no place for its values", running.name());
        }
        // What was spawned while playing will not be there to refer to.
        values.visit_mut(&mut |value| {
            if matches!(value, Value::Entity(target) if !original.entity(*target).exists()) {
                *value = Value::Entity(Entity::NONE);
            }
        });
        if edited.has_named(&component) {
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
