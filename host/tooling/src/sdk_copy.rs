//! The copy of the SDK that plugin crates build against, since the SDK is not on crates.io. A C plugin has a copy of the
//! headers instead.

use mortise_core::resources::Resources;
use mortise_files::disk::{at, replace_folder};
use mortise_files::platform::real_path;
use mortise_files::plugin_source::PluginSource;
use mortise_files::project::Project;
use mortise_value::{Result, failure};
use std::path::{Path, PathBuf};

const FOLDER: &str = ".mortise-sdk";

/// Gives a new crate a copy, or the one that its project's crates share. Gives the path from the crate to it.
pub fn provide(resources: &Resources, plugin: &Path) -> Result<String> {
    let project = Project::around(plugin).and_then(|folder| Project::open(&folder).ok());
    let shared = project.and_then(|project| real_path(&project.plugins_folder()).ok());
    let (holder, relative) = match shared.filter(|shared| Some(shared.as_path()) == plugin.parent()) {
        Some(shared) => (shared, format!("../{FOLDER}")),
        None => (plugin.into(), FOLDER.into()),
    };
    if !holder.join(FOLDER).exists() {
        write(resources, &holder)?;
    }
    Ok(relative)
}

/// Replaces the copy that a crate or a project uses with this editor's, and gives its path.
pub fn update(resources: &Resources, folder: &Path) -> Result<PathBuf> {
    let real = real_path(folder).map_err(at(folder))?;
    if PluginSource::of(&real) == Some(PluginSource::C) {
        return write_headers(resources, &real).map(|()| real.join("include"));
    }
    let holders = match Project::open(&real) {
        Ok(project) => vec![project.plugins_folder()],
        Err(_) if real.join("Cargo.toml").is_file() => real.ancestors().take(2).map(PathBuf::from).collect(),
        Err(_) => Vec::new(),
    };
    let holder = holders.into_iter().find(|holder| holder.join(FOLDER).is_dir()).ok_or_else(|| {
        failure!("{} uses no {FOLDER}: name a plugin that `mortise plugin new` made, or its project", folder.display())
    })?;
    write(resources, &holder).map(|()| holder.join(FOLDER))
}

/// The copy is whole before it gets its name, and nothing of an older one stays.
fn write(resources: &Resources, holder: &Path) -> Result<()> {
    let fill = |new: &Path| {
        ["plugin-api", "sdk"].into_iter().try_for_each(|part| resources.copy(part, &new.join(part)))?;
        // That crate is for games.
        std::fs::remove_dir_all(new.join("sdk/bevy")).map_err(at(new))?;
        Ok(FOLDER.into())
    };
    replace_folder(holder, fill).map(drop)
}

pub(crate) fn write_headers(resources: &Resources, plugin: &Path) -> Result<()> {
    resources.copy("plugin-api/include", &plugin.join("include"))
}

/// Whether a file is part of a copy.
pub(crate) fn holds(file: &Path) -> bool {
    file.iter().any(|step| step == FOLDER)
}
