//! Brings files from elsewhere under the root, so that a scene opens later with all that it uses.

use crate::index::{self, content_hash};
use crate::library::{Library, join, slashed};
use mortise_sdk::assets::{self, Imported};
use mortise_sdk::prelude::*;
use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

fn copy(editor: &Editor, from: &Path, to: &Path) -> Result<()> {
    editor.write_file(to, std::fs::read(from).map_err(|error| failure!("{}: {error}", from.display()))?)
}

fn same_contents(a: &Path, b: &Path) -> bool {
    a == b || std::fs::read(a).is_ok_and(|a| std::fs::read(b).is_ok_and(|b| a == b))
}

impl Library {
    /// Gives a file that has been read a place in the library. With `keep`, one from outside a
    /// project is copied into it now; otherwise that waits until a scene that uses it is saved.
    pub fn adopt(&mut self, editor: &Editor, source: &Path, imported: Imported, keep: bool) -> Result<String> {
        let files: Vec<&Path> =
            imported.dependencies.iter().map(Path::new).chain([source]).filter(|path| path.is_file()).collect();
        if !(self.root.is_project && source.starts_with(self.folder())) {
            // The files keep their places relative to each other, since they name each other that way.
            let base = source
                .ancestors()
                .skip(1)
                .find(|base| files.iter().all(|file| file.starts_with(base)))
                .unwrap_or(Path::new(""));
            let prefix = self.free_folder(source, base, &files, keep)?;
            self.staged.push((prefix, base.to_string_lossy().into_owned()));
            if keep && self.root.is_project {
                files.iter().try_for_each(|file| copy(editor, file, &self.folder().join(self.file_at(file))))?;
            }
        }
        self.scan(|_| false);
        let file = self.file_at(source);
        self.take_in(editor, &file, Ok(imported))?;
        if keep {
            self.save_index(editor)?;
        }
        Ok(file)
    }

    /// A folder in which none of these files would replace another.
    fn free_folder(&self, source: &Path, base: &Path, files: &[&Path], keep: bool) -> Result<String> {
        let stem = source.file_stem().unwrap_or_default().to_string_lossy().replace(['#', ':'], "_");
        if !(keep && self.root.is_project) {
            // Where it will be saved is not known yet, so its name must be unlike any other's.
            let hashes = files.iter().map(|file| content_hash(file)).collect::<Result<String, _>>()?;
            return Ok(join(&self.root.assets, &format!("{stem}-{:.8}", index::hash(hashes.as_bytes()))));
        }
        let is_free = |folder: &String| {
            let place = |file: &Path| self.folder().join(folder).join(file.strip_prefix(base).unwrap_or(file));
            files.iter().all(|file| !place(file).exists() || same_contents(file, &place(file)))
        };
        let names = (files.len() == 1)
            .then(String::new)
            .into_iter()
            .chain([stem.clone()])
            .chain((2..).map(|number| format!("{stem} {number}")));
        Ok(names.map(|name| join(&self.root.assets, &name)).find(is_free).unwrap_or_default())
    }

    /// The files that a file names, directly or through its assets.
    pub fn needs(&mut self, editor: &Editor, file: &str) -> Result<Vec<String>> {
        // A picture or a font names none, and is slow to read.
        if crate::formats::importer(file).is_ok_and(|importer| !importer.info.kind.is_empty())
            || crate::formats::kind(file).is_none()
        {
            return Ok(Vec::new());
        }
        self.load(editor, file, true)?;
        let mut needs: Vec<String> = self.loaded[file].stamps.keys().filter(|other| *other != file).cloned().collect();
        if let Some(kind) = crate::formats::asset_type(file) {
            let mut value: Value = editor.assets().get_value(&self.reference(file, ""), &kind.id).unwrap_or_default();
            value.visit_mut(&mut |value| match value {
                Value::Asset(asset) if assets::is_file(asset) => needs.push(self.resolve(asset).0),
                _ => {}
            });
        }
        Ok(needs)
    }
}

/// No trouble with an asset keeps a scene from being saved.
#[on_save]
fn before_save(editor: &mut Editor, scene: Scene, path: PathBuf) {
    if let Err(error) = gather(editor, scene, &path) {
        log::error!("{} may open without some of its assets: {error}", path.display());
    }
}

/// Copies whatever a scene uses and its new place lacks.
fn gather(editor: &Editor, scene: Scene, path: &Path) -> Result<()> {
    let (mut library, root) = (Library::of(editor)?, editor.asset_root(Some(path))?);
    let references: BTreeSet<AssetRef> =
        scene.asset_references()?.into_iter().map(|(_, asset)| asset).filter(assets::is_file).collect();
    let elsewhere = root != library.root;
    // Each file, and the path by which it will be looked for where there is no index of this root.
    let written = |reference: &AssetRef| {
        let (file, part) = library.resolve(reference);
        let named = reference.path.strip_suffix(&format!("#{part}")).unwrap_or(&reference.path);
        (file.clone(), if elsewhere { slashed(Path::new(named)) } else { file })
    };
    let (mut waiting, mut seen): (Vec<_>, _) = (references.iter().map(written).collect(), BTreeSet::new());
    while let Some((file, named)) = waiting.pop() {
        let (source, target) = (library.locate(&file), Path::new(&root.folder).join(&named));
        let stays_inside =
            Path::new(&named).components().all(|step| matches!(step, Component::Normal(_) | Component::CurDir));
        if source == target || !source.is_file() || !stays_inside || !seen.insert(named) {
            continue;
        }
        if !target.exists() {
            copy(editor, &source, &target)?;
        } else if !same_contents(&source, &target) {
            log::warn!("{} is another file than {}, and was left as it is", target.display(), source.display());
        }
        waiting.extend(library.needs(editor, &file)?.into_iter().map(|file| (file.clone(), file)));
    }
    if elsewhere {
        return Library::at(editor, root).save_index(editor);
    }
    library.scan(|_| false);
    library.save_index(editor)
}
