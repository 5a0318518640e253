//! The Inspector's section for a `Script`: its file, and the properties that the file declares.

use super::Script;
use super::declarations::{self, Declarations};
use super::properties::Property;
use mortise_sdk::prelude::*;
use mortise_sdk::{StructType, Type};

/// The component's first field alone.
#[derive(Data, Default)]
struct Choice {
    /// The Lua file that runs on this entity.
    #[field(asset = "script")]
    script: AssetRef,
}

#[inspector]
fn inspect(ui: &mut Ui, script: &mut Script) -> Result<()> {
    let (editor, mut choice) = (ui.editor(), Choice { script: script.script.clone() });
    ui.scope("file", |ui| ui.default_fields(&mut choice));
    script.script = choice.script;
    if script.script.is_empty() {
        ui.label(Text::new("Choose a script, or make one with New Script in the Project panel.").weak().wrap());
        return Ok(());
    }
    let (file, Declarations { properties, problem, .. }) = declarations::of(editor, &script.script)?;

    let fields = properties.iter().map(|property| property.field.clone()).collect();
    let values = properties
        .iter()
        .map(|property| (property.field.name.as_str(), property.value(script.properties.get(&property.field.name))));
    let shown = Value::fields(values);
    let (ty, mut edited) = (Type::Struct(StructType { name: String::new(), fields }), shown.clone());
    if !properties.is_empty() && ui.scope("properties", |ui| ui.fields(&ty, &mut edited)) {
        for Property { field, .. } in properties.iter() {
            match edited.field(&field.name).filter(|new| Some(*new) != shown.field(&field.name)) {
                Some(new) if *new == field.default => drop(script.properties.remove(&field.name)),
                Some(new) => drop(script.properties.insert(field.name.clone(), new.clone())),
                None => {}
            }
        }
    }
    if let Some(problem) = &problem {
        ui.label(Text::new(problem.lines().next().unwrap_or_default()).color(Role::Error).wrap());
    }
    script.properties.retain(|name, value| {
        let is_declared = problem.is_some() || properties.iter().any(|property| property.field.name == *name);
        is_declared || !ui.property(name, |ui| undeclared(ui, name, value))
    });
    if ui.button(format!("{} Edit Script", icons::EDIT)).clicked() {
        editor.open_source(&file.to_string_lossy(), 1)?;
    }
    Ok(())
}

/// Shows a value that the file does not declare, and gives whether the user discards it.
fn undeclared(ui: &mut Ui, name: &str, value: &Value) -> bool {
    let discard = ui.button(Button::icon(icons::DELETE, &format!("Discard {name}"))).clicked();
    ui.label(Text::new(value.to_string()).weak()).tooltip("The script does not declare this property.");
    discard
}
