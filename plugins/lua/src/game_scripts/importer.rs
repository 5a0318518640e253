//! Makes Lua files assets: their importer, how the Inspector shows one, what a drop does, and the template for a new one.

use super::required_modules;
use mortise_sdk::Asset;
use mortise_sdk::prelude::*;

/// A Lua file in the asset store, which is how fields come to offer it. Games read the file itself.
#[derive(Data, Default)]
struct Source {
    text: String,
}

impl Asset for Source {
    const KIND: &'static str = "script";
}

#[importer("Lua Script", extensions = &["lua"], kind = "script")]
fn import_script(import: &mut Import) -> Result<()> {
    let text = String::from_utf8_lossy(&import.bytes()?).into_owned();
    required_modules::required(&text).into_iter().for_each(|name| depend_on_module(import, name));
    import.asset("", &Source { text });
    Ok(())
}

/// Makes a module a side file of the script, so that the editor knows what uses it and when it is missing.
fn depend_on_module(import: &mut Import, name: &str) {
    let script = import.path().to_owned();
    let Some(root) = script.ancestors().skip(1).find(|folder| folder.join("project.ron").is_file()) else { return };
    let beside = script.parent().and_then(|folder| folder.strip_prefix(root).ok()).map(mortise_sdk::slashed);
    let places = required_modules::places(name, beside.as_deref().filter(|beside| !beside.is_empty()));
    let places: Vec<String> = places.iter().map(|place| root.join(place).to_string_lossy().into_owned()).collect();
    if let Some(place) = places.iter().find(|place| import.find(place).is_some()).or(places.first()) {
        // A missing module is no reason not to import the script.
        let _ = import.read(place);
    }
}

/// The Inspector shows this many lines of a script.
const SHOWN_LINES: usize = 60;

#[asset_inspector(kind = "script")]
fn inspect_file(ui: &mut Ui, asset: AssetRef) -> Result<()> {
    let editor = ui.editor();
    if ui.button(format!("{} Edit Script", icons::EDIT)).tooltip("Opens it in your code editor.").clicked() {
        let file = std::path::Path::new(&editor.asset_root(None)?.folder).join(&asset.path);
        editor.open_source(&file.to_string_lossy(), 1)?;
    }
    let Source { text } = editor.assets().get(&asset)?;
    ui.label(Text::new(Vec::from_iter(text.lines().take(SHOWN_LINES)).join("\n")).monospace().weak().wrap());
    Ok(())
}

/// A script that is dropped on an entity is added to it. Anywhere else it gets an entity of its own.
#[on_asset_drop(kind = "script")]
fn add_script(script: AssetRef, landing: Landing) -> Result<Option<EntityRef>> {
    let name = std::path::Path::new(&script.path).file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let entity = landing.onto.map_or_else(|| landing.spawn(&name), |onto| Ok(landing.scene.entity(onto)))?;
    entity.add(super::Script { script, ..Default::default() })?;
    landing.scene.select(&[entity.id()])?;
    Ok(landing.onto.is_none().then_some(entity))
}

#[file_template("Script", extension = "lua")]
fn new_script() -> String {
    include_str!("template.lua").into()
}
