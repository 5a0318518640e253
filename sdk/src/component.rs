//! Component types, and the names by which users know things.

use crate::Data;
use crate::declare::ComponentType;

/// A struct that entities can have. Implement it with `#[derive(Component, Default)]`.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a component", note = "add #[derive(Component, Default)]")]
pub trait Component: Data + Default + crate::runtime::columns::Fielded {
    /// The name under which it is stored, such as `spinner.Spinner`.
    fn name() -> &'static str;

    #[doc(hidden)]
    fn declaration() -> ComponentType;
}

/// A name with this plugin's id in front, so that two authors never clash.
pub fn qualified(name: &str) -> String {
    format!("{}.{name}", crate::runtime::entry::plugin_id())
}

/// A stored name without its plugin: `Spinner` for `spinner.Spinner`.
pub fn short_name(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(_, short)| short)
}

/// An identifier as a label: `Fixed Aspect` for `fixed_aspect`, `Mesh Renderer` for `MeshRenderer`.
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
