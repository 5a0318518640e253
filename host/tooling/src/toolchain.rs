//! Makes, builds and watches plugins, each with the compiler for its language.

use crate::{c_compiler, cargo, demo, template};
use mortise_core::log::Log;
use mortise_core::reloading::{Built, Toolchain};
use mortise_core::resources::Resources;
use mortise_files::disk::{Watch, at, file_name};
use mortise_files::platform::real_path;
use mortise_files::plugin_source::PluginSource;
use mortise_value::{Result, failure};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Builds the plugin in a folder. A script plugin needs no build, and is loaded from the folder itself.
pub fn build(folder: &Path, is_release: bool, log: &Log, progress: &mut (dyn FnMut(&str) + Send)) -> Built {
    let mut inputs = BTreeSet::new();
    let library = match PluginSource::of(folder) {
        Some(PluginSource::C) => c_compiler::build(folder, is_release, log),
        Some(PluginSource::Script(_)) => real_path(folder).map_err(at(folder)),
        None if folder.is_dir() && !folder.join("Cargo.toml").exists() => {
            Err(failure!("{} is not a plugin: it has no Cargo.toml, plugin.lua or plugin.c", folder.display()))
        }
        _ => cargo::build(folder, is_release, log, progress, &mut inputs),
    };
    Built { library, inputs }
}

pub struct Compilers(pub Arc<Resources>);

impl Toolchain for Compilers {
    fn create(&self, folder: &Path, language: &str) -> Result<()> {
        template::create(&self.0, folder, language)
    }

    fn add_demo_plugin(&self, plugins: &Path) -> Result<()> {
        demo::add_plugin(&self.0, plugins)
    }

    fn release(&self, folder: &Path, log: &Log) -> Result<PathBuf> {
        demo::shipped_library(&self.0, folder)
            .map_or_else(|| build(folder, true, log, &mut cargo::print_progress).library, Ok)
    }

    fn build(&self, folder: &Path, log: &Log, progress: Option<&mut (dyn FnMut(&str) + Send)>) -> Built {
        match progress {
            _ if let Some(library) = demo::shipped_library(&self.0, folder) => {
                Built { library: Ok(library), inputs: BTreeSet::new() }
            }
            Some(progress) => build(folder, false, log, progress),
            None => build(folder, false, log, &mut cargo::print_progress),
        }
    }

    fn watch(&self, folder: &Path, watch: &Watch) -> Result<()> {
        if PluginSource::of(folder) == Some(PluginSource::C) {
            return watch.add_tree(folder);
        }
        let source = folder.join("src");
        watch.add_folder(folder).and(if source.is_dir() { watch.add_tree(&source) } else { Ok(()) })
    }

    fn is_input(&self, folder: &Path, changed: &Path) -> bool {
        let is_backup = file_name(changed).starts_with('#') || file_name(changed).ends_with('~');
        let is_source = (changed.starts_with(folder.join("src")) || c_compiler::is_source(changed)) && !is_backup;
        is_source || changed == folder || ["Cargo.toml", "build.rs"].iter().any(|name| changed == folder.join(name))
    }
}
