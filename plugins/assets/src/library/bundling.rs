//! Brings files from elsewhere under the root, so that a scene opens later with all that it uses.

use crate::files::formats::{self, SETTINGS_SUFFIX};
use crate::files::paths::{join, name, parent};
use crate::identity;
use crate::library::Library;
use mortise_sdk::assets::{self, Imported};
use mortise_sdk::extensions::requests::SAVED_REFERENCES;
use mortise_sdk::prelude::*;
use mortise_sdk::records::AssetRoot;
use mortise_sdk::slashed;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};

pub fn same_contents(a: &Path, b: &Path) -> bool {
    a == b || std::fs::read(a).is_ok_and(|a| std::fs::read(b).is_ok_and(|b| a == b))
}

impl Library {
    /// Gives a file that has been read a place in the library. With `keep`, one from outside a
    /// project is copied into it now; otherwise that waits until a scene that uses it is saved.
    pub fn adopt(&mut self, editor: &Editor, source: &Path, imported: Imported, keep: bool) -> Result<String> {
        if let Some(file) = source.strip_prefix(self.folder()).ok().filter(|_| self.root.is_project).map(slashed) {
            let side_files: Vec<String> =
                imported.dependencies.iter().map(|path| self.file_at(Path::new(path), &file, source)).collect();
            side_files.iter().chain([&file]).try_for_each(|file| self.look_for(editor, file))?;
            self.is_index_due |= keep;
            return self.take_in(editor, &file, source, Ok(imported)).map(|()| file);
        }
        let files: Vec<&Path> =
            imported.dependencies.iter().map(Path::new).chain([source]).filter(|path| path.is_file()).collect();
        // The files keep their places relative to each other, since they name each other that way.
        let base = source.ancestors().skip(1).find(|base| files.iter().all(|file| file.starts_with(base)));
        let (base, is_copied) = (base.unwrap_or(Path::new("")), keep && self.root.is_project);
        let folder = self.free_folder(source, base, &files, keep)?;
        let place = |path: &Path| join(&folder, &slashed(path.strip_prefix(base).unwrap_or(path)));
        for from in files.iter().filter(|_| is_copied) {
            let to = self.folder().join(place(from));
            if !to.exists() {
                self.copy_in(editor, from, &to)?;
            }
            self.catch_up(editor)?;
            self.look_for(editor, &place(from))?;
        }
        let file = place(source);
        if is_copied {
            return self.take_in_copy(editor, &file, (source, imported), (&folder, base)).map(|()| file);
        }
        self.staged.insert(folder, base.to_string_lossy().into_owned());
        self.take_in(editor, &file, source, Ok(imported)).map(|()| file)
    }

    /// Takes in what was read from the original of a file. All that it names has been copied from `base` into `folder`.
    pub fn take_in_copy(
        &mut self,
        editor: &Editor,
        file: &str,
        (source, imported): (&Path, Imported),
        (folder, base): (&str, &Path),
    ) -> Result<()> {
        self.staged.insert(folder.into(), base.to_string_lossy().into_owned());
        let outcome = self.take_in(editor, file, source, Ok(imported));
        self.staged.remove(folder);
        outcome
    }

    /// A folder in which none of these files would replace another.
    fn free_folder(&self, source: &Path, base: &Path, files: &[&Path], keep: bool) -> Result<String> {
        let stem = source.file_stem().unwrap_or_default().to_string_lossy().replace(['#', ':', '\\'], "_");
        if !(keep && self.root.is_project) {
            // Where it will be saved is not known yet, so its name must be unlike any other's.
            let hashes = files
                .iter()
                .map(|file| std::fs::read(file).map(|bytes| identity::hash(&bytes)))
                .collect::<Result<String, _>>()?;
            return Ok(join(&self.root.assets, &format!("{stem}-{:.8}", identity::hash(hashes.as_bytes()))));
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
        let spelled =
            reference.path.rsplit_once('#').filter(|_| !part.is_empty()).map_or(&*reference.path, |(file, _)| file);
        (file.clone(), if spelled == file { file } else { spelled.replace('\\', "/") })
    }

    /// The files that a file names. With each comes where a copy of the file at `place` would look
    /// for it, with no index to follow moves.
    pub fn needs(&mut self, editor: &Editor, file: &str, place: &str) -> Result<Vec<(String, String)>> {
        let own_type = formats::asset_type(file);
        if formats::kind(file).is_none() || formats::is_leaf(file) {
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
        if let Some(settings) = self.settings_file(file) {
            let extracted = self.read_settings(editor, &settings).unwrap_or_default().materials;
            needs.extend(extracted.values().map(|extracted| self.written(&extracted.file)));
            needs.push((settings, format!("{place}{SETTINGS_SUFFIX}")));
        }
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
            let comes_with_plugin = self.locate_in_plugin(&file).is_some_and(|there| there == source);
            if source != target
                && source.is_file()
                && stays_inside
                && !comes_with_plugin
                && copies.insert(target, source).is_none()
            {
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
    copies.iter().for_each(|(target, source)| report(editor.copy_file(source, target)));
    if root == library.root {
        library.catch_up(editor)?;
        report(library.refresh(editor));
        library.record_saved_use(editor, &scene.assets()?);
        library.record_written_prefabs(editor);
        report(library.save_index(editor));
    } else {
        report(Library::at(editor, root).save_index(editor));
    }
    Ok(())
}

/// A file gets the present path of each asset that has moved. A reference that is still right stays as it is written.
#[service(SAVED_REFERENCES)]
fn saved_references(editor: &mut Editor, file: String, references: Vec<AssetRef>) -> Result<Vec<AssetRef>> {
    let library = Library::of(editor)?;
    if library.index.problem().is_some() || editor.asset_root(Some(Path::new(&file)))? != library.root {
        return Ok(references);
    }
    // Another file can stand at the path of a missing one. The id stays, since that one may come back.
    let is_missing = |old: &AssetRef| library.index.is_missing(old.id.split('#').next().unwrap_or_default());
    let is_outdated = |old: &AssetRef, new: &AssetRef| {
        (!old.id.is_empty() && (!is_missing(old) || old.id == new.id))
            || library.written(old).0 != library.written(old).1
            || (old.path.contains('#') && old.path != new.path)
    };
    Ok(references
        .into_iter()
        .map(|old| library.current(&old).filter(|new| is_outdated(&old, new)).unwrap_or(old))
        .collect())
}
