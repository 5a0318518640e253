//! This plugin's id, and the names that are made from it.

use std::sync::OnceLock;

pub(super) static PLUGIN_ID: OnceLock<&str> = OnceLock::new();
/// The path of a module in the plugin's own crate.
pub(super) static OWN_MODULE: OnceLock<&str> = OnceLock::new();

/// Returns this plugin's id. The id is empty in the plugin's own unit tests, where no editor has loaded it.
pub fn plugin_id() -> &'static str {
    PLUGIN_ID.get().copied().unwrap_or_default()
}

/// Puts this plugin's id in front of a name, so that the names of two plugins never clash.
pub fn qualified(name: &str) -> String {
    format!("{}.{name}", plugin_id())
}

fn crate_of(module: &str) -> &str {
    module.split("::").next().unwrap_or(module)
}

/// Returns whether a module is in the plugin's own crate, and not in a library that it uses.
pub fn is_own_module(module: &str) -> bool {
    OWN_MODULE.get().is_none_or(|own| crate_of(own) == crate_of(module))
}

/// Returns the stored name of a component type that is declared in a module.
pub fn component_name(module: &str, name: &str) -> String {
    if is_own_module(module) { qualified(name) } else { format!("{}.{name}", crate_of(module)) }
}

/// Removes the plugin's id and any number from a stored name: `spinner.Spinner` becomes `Spinner`.
pub fn short_name(name: &str) -> &str {
    let name = mortise_value::type_name(name);
    name.rsplit_once('.').map_or(name, |(_, short)| short)
}

/// Turns an identifier into a label: `fixed_aspect` becomes `Fixed Aspect`, and `MeshRenderer` becomes `Mesh Renderer`.
pub fn title_case(identifier: &str) -> String {
    let mut title = String::new();
    let mut previous = '_';
    for letter in identifier.chars() {
        if letter != '_' {
            let starts_word = previous == '_' || (previous.is_lowercase() && letter.is_uppercase());
            if starts_word && !title.is_empty() {
                title.push(' ');
            }
            if starts_word { title.extend(letter.to_uppercase()) } else { title.push(letter) }
        }
        previous = letter;
    }
    let spell = |word| if ["Id", "Ui", "Uv", "Fov", "Lod"].contains(&word) { word.to_uppercase() } else { word.into() };
    title.split(' ').map(spell).collect::<Vec<String>>().join(" ")
}
