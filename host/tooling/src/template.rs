//! Makes a new plugin from the template for its language.

use mortise_core::reloading::check_id;
use mortise_core::resources::Resources;
use mortise_files::disk::{self, at, entries, file_name};
use mortise_files::platform::real_path;
use mortise_value::{Result, bail};
use std::path::{Path, PathBuf};

/// Makes the folder for a new plugin, and returns its real path. Fails if the folder has files already.
pub(crate) fn empty_folder(folder: &Path) -> Result<PathBuf> {
    if entries(folder).iter().any(|entry| !file_name(entry).starts_with('.')) {
        bail!("{} is not empty: choose a new folder", folder.display());
    }
    // Git drops empty folders, so a cloned project may have none for plugins yet.
    std::fs::create_dir_all(folder).and_then(|()| real_path(folder)).map_err(at(folder))
}

/// The language is `rust`, `lua` or `c`.
pub fn create(resources: &Resources, folder: &Path, language: &str) -> Result<()> {
    let id = file_name(&disk::resolved(folder));
    check_id(&id)?;
    if !["rust", "lua", "c"].contains(&language) {
        bail!("there is no template for {language:?}: choose rust, lua or c");
    }
    let folder = empty_folder(folder)?;
    let sdk = if language == "rust" { super::sdk_copy::provide(resources, &folder)? } else { String::new() };
    if language == "c" {
        super::sdk_copy::write_headers(resources, &folder)?;
    }

    let words = id.split(['-', '_']).filter(|word| !word.is_empty()).map(|word| word[..1].to_uppercase() + &word[1..]);
    let title = words.collect::<Vec<_>>().join(" ");
    for (name, bytes) in resources.read(&format!("assets/templates/{language}"))? {
        let text = String::from_utf8(bytes)?.replace("{id}", &id).replace("{title}", &title).replace("{sdk}", &sdk);
        // Under their real names, these two would act on the editor's own checkout.
        let name = name.to_string_lossy().replace("gitignore", ".gitignore").replace(".toml.in", ".toml");
        disk::write(&folder.join(name), text)?;
    }
    Ok(())
}
