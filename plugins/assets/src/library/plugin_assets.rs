//! The files that come with plugins. The file `rock.png` in the `assets` folder of `terrain` is `@terrain/rock.png`.

use crate::library::Library;
use mortise_sdk::prelude::*;
use mortise_sdk::slashed;
use std::path::{Path, PathBuf};

impl Library {
    pub fn find_plugin_assets(&mut self, editor: &Editor) -> Result<()> {
        let plugins = editor.plugins()?.into_iter().filter(|plugin| !plugin.assets.is_empty());
        self.plugin_folders = plugins.map(|plugin| (format!("@{}", plugin.id), plugin.assets.into())).collect();
        Ok(())
    }

    /// Where a file is, if it comes with a plugin.
    pub fn locate_in_plugin(&self, file: &str) -> Option<PathBuf> {
        let (plugin, inside) = file.split_once('/')?;
        Some(self.plugin_folders.get(plugin)?.join(inside))
    }

    /// The file at a place on disk, if it comes with a plugin.
    pub fn plugin_file_at(&self, path: &Path) -> Option<String> {
        self.plugin_folders
            .iter()
            .find_map(|(plugin, folder)| Some(format!("{plugin}/{}", slashed(path.strip_prefix(folder).ok()?))))
    }

    pub fn plugin_files(&self) -> Vec<String> {
        let found = self.plugin_folders.values().flat_map(|folder| walkdir::WalkDir::new(folder).sort_by_file_name());
        let files = found.flatten().filter(|entry| entry.file_type().is_file());
        files.filter_map(|file| self.plugin_file_at(file.path())).collect()
    }
}
