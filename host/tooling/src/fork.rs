//! Turns the source of a built-in plugin or of an example into a plugin of the user's own.

use crate::{sdk_copy, template};
use mortise_core::reloading::check_id;
use mortise_core::resources::Resources;
use mortise_files::disk::{self, entries, file_name};
use mortise_files::plugin_source::PluginSource;
use mortise_value::{Result, bail};
use std::path::Path;

const SHELVES: [&str; 2] = ["plugins", "examples"];

/// How source files name the editor's fonts, from some folders further down.
const FONTS: &str = "../../assets/fonts/";

/// What a crate needs when it has no workspace around it.
const OWN_WORKSPACE: &str = r#"
[profile.dev.package."*"]
opt-level = 1
debug = false

[profile.release]
strip = "debuginfo"

[workspace]
exclude = [".mortise-sdk"]
"#;

/// The plugin keeps its id, so it takes the built-in's place wherever it is loaded.
pub fn create(resources: &Resources, id: &str, folder: &Path) -> Result<()> {
    let is_plugin = |source: &Path| PluginSource::of(source).is_some();
    let Some(shelf) = SHELVES.iter().find(|it| check_id(id).is_ok() && is_plugin(&resources.root().join(it).join(id)))
    else {
        let all = SHELVES.iter().flat_map(|shelf| entries(&resources.root().join(shelf))).filter(|it| is_plugin(it));
        let ids = Vec::from_iter(all.map(|source| file_name(&source))).join(", ");
        bail!("there is no built-in plugin or example {id:?}; there are: {ids}");
    };
    let (source, folder) = (format!("{shelf}/{id}"), template::empty_folder(folder)?);
    if PluginSource::of(&resources.root().join(&source)) != Some(PluginSource::Crate) {
        return resources.copy(&source, &folder);
    }
    let fork = Fork { resources, shelf, workspace: disk::read_text(&resources.root().join("Cargo.toml"))? };
    fork.copy_crate(id, &folder, &sdk_copy::provide(resources, &folder)?, OWN_WORKSPACE)?;
    // Cargo then takes the versions of other crates that the editor was tested with.
    disk::write(&folder.join("Cargo.lock"), disk::read_text(&resources.root().join("Cargo.lock"))?)?;
    disk::write(&folder.join(".gitignore"), disk::read_text(&resources.root().join("assets/templates/rust/gitignore"))?)
}

struct Fork<'a> {
    resources: &'a Resources,
    shelf: &'a str,
    /// The text of the editor's own `Cargo.toml`.
    workspace: String,
}

impl Fork<'_> {
    /// `sdk` is the path from the copy to the SDK, and `tail` goes at the end of its manifest.
    fn copy_crate(&self, name: &str, folder: &Path, sdk: &str, tail: &str) -> Result<()> {
        for (file, bytes) in self.resources.read(&format!("{}/{name}", self.shelf))? {
            let bytes = match String::from_utf8(bytes) {
                Ok(text) if file == Path::new("Cargo.toml") => (self.manifest(&text, folder, sdk)? + tail).into(),
                Ok(text) if text.contains(FONTS) => {
                    self.resources.copy("assets/fonts", &folder.join("fonts"))?;
                    text.replace(FONTS, "fonts/").into()
                }
                other => other.map_or_else(|error| error.into_bytes(), String::into_bytes),
            };
            disk::write(&folder.join(file), bytes)?;
        }
        Ok(())
    }

    /// Spells out what a manifest takes from the workspace. A crate that lies beside it is copied into the folder.
    fn manifest(&self, text: &str, folder: &Path, sdk: &str) -> Result<String> {
        let mut manifest = String::new();
        for line in text.lines() {
            let inherited = line.strip_suffix(".workspace = true");
            let spelled =
                |key| self.workspace.lines().find(|line| line.split_once(" = ").is_some_and(|it| it.0 == key));
            manifest += &match (inherited, line.split_once("path = \"../")) {
                (Some("mortise-sdk"), _) => format!("mortise-sdk = {{ path = \"{sdk}/sdk\" }}"),
                (Some(key @ "mortise-sdk-pictures"), _) => format!("{key} = {{ path = \"{sdk}/sdk/pictures\" }}"),
                (Some(key), _) => spelled(key).unwrap_or(line).into(),
                (None, Some((before, rest))) => {
                    let name = rest.split('"').next().unwrap_or(rest);
                    self.copy_crate(name, &folder.join(name), &format!("../{sdk}"), "")?;
                    format!("{before}path = \"{rest}")
                }
                (None, None) => line.into(),
            };
            manifest.push('\n');
        }
        Ok(manifest)
    }
}
