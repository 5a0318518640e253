//! The Inspector's section for a `Script`: its file, and the properties that the file declares.

use super::files::Files;
use super::properties::Property;
use super::{Script, sandbox};
use crate::machine;
use mortise_sdk::prelude::*;
use mortise_sdk::{FileStamp, StructType, Type};
use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;

#[derive(Clone, Default)]
struct Reading {
    /// The file and those that it requires, each as it was when it was read.
    sources: Vec<(PathBuf, Option<FileStamp>)>,
    /// Those of the last version that could be read.
    properties: Rc<Vec<Property>>,
    problem: Option<String>,
}

#[derive(State, Default)]
struct Readings {
    #[field(skip)]
    by_file: HashMap<PathBuf, Reading>,
}

/// Runs a file's top level in a sandbox of its own, and takes back whatever that did to the scene.
fn read(editor: Editor, path: &str, reading: &mut Reading) -> Result<()> {
    let lua = sandbox(editor, machine::Role::Reading)?;
    let mut file = None;
    let _ = editor.transaction::<()>("", || {
        file = Some(Files::of(&lua).get(&lua, path));
        bail!("rolled back")
    });
    let Some(file) = file.transpose()? else { return Ok(()) };
    reading.sources = Files::of(&lua).sources();
    reading.problem = file.problem.take();
    if file.is_loaded() {
        reading.properties = file.properties.take();
    }
    Ok(())
}

fn reading(editor: Editor, path: &str, file: PathBuf) -> Result<Reading> {
    let is_current = |(file, then): &(PathBuf, _)| FileStamp::of(file) == *then;
    let known = editor.state::<Readings>()?.by_file.get(&file).cloned();
    if let Some(known) = known.clone().filter(|known| known.sources.iter().all(is_current)) {
        return Ok(known);
    }
    let mut reading = known.unwrap_or_default();
    read(editor, path, &mut reading)?;
    editor.state::<Readings>()?.by_file.insert(file, reading.clone());
    Ok(reading)
}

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
    let path = editor.assets().current(&script.script).path;
    let file = PathBuf::from(editor.asset_root(None)?.folder).join(&path);
    let Reading { properties, problem, .. } = reading(editor, &path, file.clone())?;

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
