//! Makes a new plugin crate. The SDK is not on crates.io, so a copy goes with it, by relative path.

use crate::files::project::Project;
use crate::files::{self, entries, file_name};
use crate::resources::Resources;
use mortise_value::{Result, bail};
use std::path::Path;

const SDK_FOLDER: &str = ".mortise-sdk";

pub fn create(resources: &Resources, folder: &Path) -> Result<()> {
    let folder = &std::path::absolute(folder)?;
    let folder = &folder.canonicalize().unwrap_or_else(|_| folder.clone());
    let id = file_name(folder);
    super::library::check_id(&id)?;
    if entries(folder).iter().any(|entry| !file_name(entry).starts_with('.')) {
        bail!("{} is not empty: choose a new folder", folder.display());
    }
    // The plugins of one project share one copy.
    let siblings = folder.parent().and_then(|parent| parent.canonicalize().ok());
    let shared = siblings.is_some()
        && siblings == Project::around(folder).and_then(|project| Some(Project::open(&project).ok()?.plugins_folder()));
    let sdk = if shared { format!("../{SDK_FOLDER}") } else { SDK_FOLDER.into() };

    let words =
        || id.split(['-', '_']).filter(|word| !word.is_empty()).map(|word| word[..1].to_uppercase() + &word[1..]);
    let title = words().collect::<Vec<_>>().join(" ");
    for (name, bytes) in resources.read("assets/template")? {
        let text = String::from_utf8(bytes)?.replace("{id}", &id).replace("{title}", &title).replace("{sdk}", &sdk);
        // Under their real names, these two would act on the editor's own checkout.
        let name = name.to_string_lossy().replace("gitignore", ".gitignore").replace(".toml.in", ".toml");
        files::write(&folder.join(name), text)?;
    }
    for part in ["plugin-api", "sdk"].into_iter().filter(|part| !folder.join(&sdk).join(part).exists()) {
        resources.copy(part, &folder.join(&sdk).join(part))?;
    }
    Ok(())
}
