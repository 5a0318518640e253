//! The [`Component`] trait, and functions that turn Rust names into stored names and labels.

use crate::Data;
use crate::declare::ComponentType;

/// A struct that entities can have. Implement it with `#[derive(Component, Default)]`.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a component", note = "add #[derive(Component, Default)]")]
pub trait Component: Data + Default + crate::runtime::columns::Fielded {
    /// Returns its *stored name*, which is the name that scene files use, such as `spinner.Spinner`.
    fn name() -> &'static str;

    #[doc(hidden)]
    fn declaration() -> ComponentType;
}

/// Puts this plugin's id in front of a name, so that the names of two plugins never clash.
pub fn qualified(name: &str) -> String {
    format!("{}.{name}", crate::runtime::entry::plugin_id())
}

/// Removes the plugin's id from a stored name: `spinner.Spinner` becomes `Spinner`.
pub fn short_name(name: &str) -> &str {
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
