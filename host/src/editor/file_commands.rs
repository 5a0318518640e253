//! What plugins may ask of the host about files.

use super::Editor;
use crate::document::Reference;
use crate::files::project::{Project, full_path};
use crate::platform::real_path;
use mortise_plugin_api::DocumentId;
use mortise_value::records::{AssetRoot, FileChange};
use mortise_value::{Bytes, Result, Value};
use std::path::{Path, PathBuf};

fn full(path: &str) -> PathBuf {
    full_path(Path::new(path))
}

impl Editor {
    pub(super) fn register_file_commands(&self) {
        self.add_function("file.write", |editor, (path, bytes): (String, Bytes)| {
            editor.write_file(Path::new(&path), &bytes.0)
        });
        self.add_function("file.copy", |editor, (from, to): (String, String)| {
            editor.change_files(|changer| changer.copy(&full(&from), &full(&to)))
        });
        self.add_function("file.move", |editor, (from, to): (String, String)| {
            editor.change_files(|changer| changer.rename(&full(&from), &full(&to)))
        });
        self.add_function("file.trash", |editor, (path,): (String,)| {
            editor.change_files(|changer| changer.trash(&full(&path)))
        });
        self.add_function("file.create_folder", |editor, (path,): (String,)| {
            editor.change_files(|changer| changer.create_folder(&full(&path)))
        });
        self.add_function("file.full_path", |_, (path,): (String,)| Ok(full(&path).to_string_lossy().into_owned()));
        self.add_function("file.changes", |editor, (cursor,): (Option<u64>,)| {
            let changes = cursor.map(|cursor| editor.file_history.since(cursor));
            Ok((changes.unwrap_or_default(), editor.file_history.log_end()))
        });
        self.add_function("file.look_again", |editor, ()| {
            editor.file_history.announce(FileChange::default());
            editor.settle();
            Ok(())
        });
        self.add_function("file.assets", |editor, (path,): (String,)| {
            Ok(editor.read_scene(Path::new(&path))?.assets())
        });
        self.add_function("assets.add_kind", |editor, (key, kind, blob): (String, String, Bytes)| {
            editor.assets.borrow_mut().add_kind(&key, &kind, &blob.0);
            Ok(())
        });
        self.add_function("document.asset_uses", |editor, (id,): (u64,)| {
            let uses = editor.shown_references(DocumentId(id))?.into_iter();
            Ok(Vec::from_iter(uses.filter_map(|found| match found.target {
                Value::Asset(asset) => Some((found.entity, *asset, found.kind)),
                _ => None,
            })))
        });
        self.add_function("editor.is_interactive", |editor, ()| Ok(editor.has_window()));
        self.add_function("editor.is_ending", |editor, ()| Ok(editor.is_ending.get()));
        self.add_function("document.asset_root", |editor, (scene,): (Option<String>,)| {
            editor.asset_root(scene.map(PathBuf::from).or_else(|| editor.path(editor.active())))
        });
        self.add_function("document.distinct_assets", |editor, (id,): (u64,)| {
            editor.read(DocumentId(id), |document| Ok(document.assets()))
        });
        self.add_function("document.assets", |editor, (id,): (u64,)| {
            let asset =
                |(entity, _, value)| if let Value::Asset(asset) = value { Some((entity, *asset)) } else { None };
            editor.read(DocumentId(id), |document| Ok(document.references().filter_map(asset).collect::<Vec<_>>()))
        });
    }

    /// The references of a scene that have an effect.
    pub(crate) fn shown_references(&self, id: DocumentId) -> Result<Vec<Reference>> {
        self.read(id, |document| {
            let holders = document.layouts().map(|layout| layout.name).filter(|name| self.holds_other_components(name));
            Ok(document.shown_references(&holders.collect::<Vec<_>>()))
        })
    }

    pub(super) fn asset_root(&self, scene: Option<PathBuf>) -> Result<AssetRoot> {
        let around = scene.as_deref().and_then(Project::around).and_then(|folder| Project::open(&folder).ok());
        let text = |folder: PathBuf| real_path(&folder).unwrap_or(folder).to_string_lossy().into_owned();
        Ok(match around.or_else(|| self.project.borrow().clone().filter(|_| scene.is_none())) {
            Some(Project { folder, file }) => AssetRoot {
                cache: self.home.view_state(Some(&folder)).to_string_lossy().into_owned(),
                folder: text(folder),
                is_project: true,
                assets: file.folders.assets,
                plugins: file.folders.plugins,
            },
            None => {
                let own = scene
                    .as_deref()
                    .and_then(Path::parent)
                    .map_or_else(std::env::current_dir, |folder| Ok(folder.into()))?;
                AssetRoot { folder: text(own), assets: "assets".into(), ..AssetRoot::default() }
            }
        })
    }
}
