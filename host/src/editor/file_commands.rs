//! What plugins may ask of the host about files.

use super::Editor;
use crate::files::project::Project;
use crate::files::{self, at, records};
use crate::platform::real_path;
use mortise_plugin_api::DocumentId;
use mortise_value::records::AssetRoot;
use mortise_value::{Bytes, Result, Type, Value, bail};
use std::path::{Path, PathBuf};

impl Editor {
    pub(super) fn register_file_commands(&self) {
        self.add_function("file.write", |_, (path, bytes): (String, Bytes)| files::write(Path::new(&path), bytes.0));
        self.add_function("file.read_ron", |_, (path, ty): (String, Type)| match ty {
            Type::Struct(ty) => records::read(Path::new(&path), &ty),
            _ => bail!("{path} can be read only as a struct"),
        });
        self.add_function("file.write_ron", |_, (path, value): (String, Value)| {
            crate::document::fit::storable(&value, 0).map_err(|reason| mortise_value::failure!("{path} {reason}"))?;
            let Value::Struct(fields) = value else { bail!("only a struct can be written to {path}") };
            records::write(Path::new(&path), fields)
        });
        self.add_function("file.move", |editor, (from, to): (String, String)| {
            editor.move_file(Path::new(&from), Path::new(&to))
        });
        self.add_function("editor.is_interactive", |editor, ()| Ok(editor.has_window()));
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

    fn asset_root(&self, scene: Option<PathBuf>) -> Result<AssetRoot> {
        let around = scene.as_deref().and_then(Project::around).and_then(|folder| Project::open(&folder).ok());
        let text = |folder: PathBuf| real_path(&folder).unwrap_or(folder).to_string_lossy().into_owned();
        Ok(match around.or_else(|| self.project.borrow().clone().filter(|_| scene.is_none())) {
            Some(Project { folder, file }) => AssetRoot {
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

    fn move_file(&self, from: &Path, to: &Path) -> Result<()> {
        let old = real_path(from).map_err(at(from))?;
        // Where letter case does not count, a file may be renamed to itself.
        if real_path(to).is_ok_and(|taken| taken != old) {
            bail!("{} exists already", to.display());
        }
        let inside = |path: PathBuf| Some(real_path(&path).ok()?.strip_prefix(&old).ok()?.to_owned());
        let open: Vec<_> = self.tabs().into_iter().filter_map(|tab| Some((tab, inside(self.path(tab)?)?))).collect();
        let start = self.project.borrow().as_ref().and_then(|project| inside(project.start_scene()));
        std::fs::rename(from, to).map_err(at(from))?;

        let new = real_path(to).map_err(at(to))?;
        let moved = |rest: PathBuf| new.iter().chain(&rest).collect::<PathBuf>();
        for (tab, rest) in open {
            self.documents.borrow_mut().get_mut(tab)?.path = Some(moved(rest));
            self.note_file_change(tab);
        }
        if let (Some(project), Some(start)) = (&mut *self.project.borrow_mut(), start.map(moved)) {
            let relative = start.strip_prefix(&project.folder).unwrap_or(&start);
            project.set("start_scene", &relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))?;
        }
        Ok(())
    }
}
