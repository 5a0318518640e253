//! Brings files from elsewhere under the root, so that a scene opens later with all that it uses.

use crate::formats;
use crate::index::{self, name};
use crate::library::{Library, join, parent};
use mortise_sdk::assets::{self, Imported};
use mortise_sdk::prelude::*;
use mortise_sdk::records::AssetRoot;
use std::collections::{BTreeMap, BTreeSet};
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
        let stem = source.file_stem().unwrap_or_default().to_string_lossy().replace(['#', ':', '\\'], "_");
        if !(keep && self.root.is_project) {
            // Where it will be saved is not known yet, so its name must be unlike any other's.
            let hashes = files
                .iter()
                .map(|file| std::fs::read(file).map(|bytes| index::hash(&bytes)))
                .collect::<Result<String, _>>()?;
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

    /// The file that a reference names now, and the path that the reference spells.
    fn written(&self, reference: &AssetRef) -> (String, String) {
        let (file, part) = self.resolve(reference);
        let spelled = reference.path.strip_suffix(&format!("#{part}")).unwrap_or(&reference.path);
        (file.clone(), if spelled == file { file } else { spelled.replace('\\', "/") })
    }

    /// The files that a file names. With each comes where a copy of the file at `place` would look
    /// for it, with no index to follow moves.
    pub fn needs(&mut self, editor: &Editor, file: &str, place: &str) -> Result<Vec<(String, String)>> {
        let own_type = formats::asset_type(file);
        // A picture or a font names none, and is slow to read.
        if own_type.is_none() && formats::kind(file).is_none_or(|kind| !kind.is_empty()) {
            return Ok(Vec::new());
        }
        self.load(editor, file, true)?;
        let locate = |side: &String| {
            let first = self.index.first_path(side);
            let undisturbed = first.or(self.index.first_path(file)).is_none() && place == file;
            // An importer also looks beside the model, for the name that the file first had.
            (side.clone(), if undisturbed { side.clone() } else { join(parent(place), name(first.unwrap_or(side))) })
        };
        let mut needs: Vec<_> = self.loaded[file].stamps.keys().filter(|side| *side != file).map(locate).collect();
        if let Some(kind) = own_type {
            let mut value: Value = editor.assets().get_value(&self.reference(file, ""), &kind.id).unwrap_or_default();
            value.visit_mut(&mut |value| match value {
                Value::Asset(asset) if assets::is_file(asset) => needs.push(self.written(asset)),
                _ => {}
            });
        }
        Ok(needs)
    }

    /// The copies that a scene needs under another root, or under this one if its files are staged:
    /// each target, and its source.
    fn copies(&mut self, editor: &Editor, scene: Scene, root: &AssetRoot) -> Result<BTreeMap<PathBuf, PathBuf>> {
        let references: BTreeSet<AssetRef> = scene.assets()?.into_iter().filter(assets::is_file).collect();
        let (mut waiting, mut copies): (Vec<_>, _) =
            (references.iter().map(|asset| self.written(asset)).collect(), BTreeMap::new());
        while let Some((file, spelled)) = waiting.pop() {
            let place = if *root == self.root { &file } else { &spelled };
            let (source, target) = (self.locate(&file), Path::new(&root.folder).join(place));
            let stays_inside =
                Path::new(place).components().all(|step| matches!(step, Component::Normal(_) | Component::CurDir));
            if source != target && source.is_file() && stays_inside && copies.insert(target, source).is_none() {
                waiting.extend(self.needs(editor, &file, place)?);
            }
        }
        Ok(copies)
    }
}

/// Copies whatever a scene uses and its new place lacks.
#[on_save]
fn gather(editor: &mut Editor, scene: Scene, path: PathBuf) -> Result<()> {
    let (mut library, root) = (Library::of(editor)?, editor.asset_root(Some(&path))?);
    let mut copies = library.copies(editor, scene, &root)?;
    copies.retain(|target, source| !same_contents(source, target));
    if let Some((target, source)) = copies.iter().find(|(target, _)| target.exists()) {
        bail!(
            "the scene uses {}, and there it would use {}, which differs; move that away first",
            source.display(),
            target.display()
        );
    }
    // No other trouble with an asset keeps a scene from being saved.
    let report = |outcome: Result<()>| {
        outcome.unwrap_or_else(|error| log::error!("{} may lack an asset: {error}", path.display()))
    };
    copies.iter().for_each(|(target, source)| report(copy(editor, source, target)));
    if root == library.root {
        library.scan(|_| false);
        report(library.save_index(editor));
    } else {
        report(Library::at(editor, root).save_index(editor));
    }
    Ok(())
}
