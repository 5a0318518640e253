//! Lets the editor make, build and watch plugins that are Rust crates.

use crate::{cargo, template};
use mortise_core::log::Log;
use mortise_core::reloading::Toolchain;
use mortise_core::resources::Resources;
use mortise_files::disk::{Watch, file_name};
use mortise_value::Result;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub struct Rust(pub Arc<Resources>);

impl Toolchain for Rust {
    fn create(&self, folder: &Path) -> Result<()> {
        template::create(&self.0, folder)
    }

    fn build(&self, folder: &Path, log: &Log, progress: Option<&mut (dyn FnMut(&str) + Send)>) -> Result<PathBuf> {
        match progress {
            Some(progress) => cargo::build(folder, &[], log, progress),
            None => cargo::build(folder, &[], log, &mut cargo::print_progress),
        }
    }

    fn watch(&self, folder: &Path, watch: &Watch) -> Result<()> {
        let source = folder.join("src");
        watch.add_folder(folder).and(if source.is_dir() { watch.add_tree(&source) } else { Ok(()) })
    }

    fn is_input(&self, folder: &Path, changed: &Path) -> bool {
        let is_backup = file_name(changed).starts_with('#') || file_name(changed).ends_with('~');
        let is_source = changed.starts_with(folder.join("src")) && !is_backup;
        is_source || changed == folder || ["Cargo.toml", "build.rs"].iter().any(|name| changed == folder.join(name))
    }
}
