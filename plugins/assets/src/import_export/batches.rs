//! Imports many files, or whole folders, as one undo step.
//!
//! The models among them are read first, a few at a time, because they name further files. Then everything is copied.

use crate::files::formats;
use crate::files::paths::join;
use crate::import_export::placing;
use crate::library::Library;
use crate::library::bundling::same_contents;
use crate::library::loading::{Batch, Placement};
use mortise_sdk::assets::Imported;
use mortise_sdk::prelude::*;
use mortise_sdk::slashed;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

const MOST_FILES: usize = 10_000;
const READ_AT_ONCE: usize = 4;

pub const ADVANCE: &str = "assets.advance_imports";

/// The files at some paths, by the folder that they keep their places in: a folder that was named, or that of a file.
fn gather(editor: &Editor, paths: &[String], project: &Path) -> Result<BTreeMap<(PathBuf, bool), BTreeSet<PathBuf>>> {
    let (mut groups, mut count) = (BTreeMap::<_, BTreeSet<PathBuf>>::new(), 0);
    for path in paths {
        let is_folder = Path::new(path).metadata().map_err(|error| failure!("{path}: {error}"))?.is_dir();
        let whole = editor.full_path(Path::new(path))?;
        if project.starts_with(&whole) {
            bail!("{path} holds the project, so it cannot be imported into it");
        }
        let folder = if is_folder { whole.clone() } else { whole.parent().unwrap_or(&whole).into() };
        let is_shown = |entry: &walkdir::DirEntry| !entry.file_name().to_string_lossy().starts_with('.');
        let walk = WalkDir::new(&whole).follow_links(true).into_iter();
        for entry in walk.filter_entry(|entry| (is_folder && entry.depth() == 0) || is_shown(entry)) {
            let entry = entry.map_err(|error| failure!("{path}: {error}"))?;
            count += 1;
            if count > MOST_FILES {
                bail!("{path}: one import can have {MOST_FILES} files and folders at most");
            }
            if entry.file_type().is_file() {
                groups.entry((folder.clone(), is_folder)).or_default().insert(entry.into_path());
            }
        }
    }
    if groups.is_empty() { Err(failure!("there are no files to import in {}", paths.join(", "))) } else { Ok(groups) }
}

/// Copies files and folders into a folder of the project, or else into its assets folder.
#[command("assets.import_files", hidden, own_steps)]
fn import_files(editor: &mut Editor, paths: Vec<String>, folder: Option<String>) -> Result<()> {
    begin(editor, &paths, folder.unwrap_or_default(), None)
}

/// With a scene, the models are also added to that, side by side.
pub fn begin(editor: &mut Editor, paths: &[String], folder: String, scene: Option<Scene>) -> Result<()> {
    let mut library = Library::of(editor)?;
    let folder = if folder.is_empty() { library.root.assets.clone() } else { folder };
    if !library.root.is_project {
        bail!("files can be copied only into a project: choose File > New Project, or open one");
    } else if !folder.is_empty() && !library.is_listed(&folder) {
        bail!("{folder:?} is not a place for assets");
    }
    let groups = gather(editor, paths, library.folder())?;
    let models = groups.values().flatten().filter(|file| formats::is_model(&file.to_string_lossy()));
    let unread = models.rev().cloned().collect();
    library.batches.push(Batch { groups, folder, scene, unread, read: BTreeMap::new(), copying: None });
    drop(library);
    advance(editor)
}

/// Reads on in the first batch, and finishes it once all its models have been read.
#[command("assets.advance_imports", hidden, own_steps)]
fn advance(editor: &mut Editor) -> Result<()> {
    let mut library = Library::of(editor)?;
    let running = |library: &Library| library.jobs.iter().filter(|job| job.is_in_batch).count();
    while running(&library) < READ_AT_ONCE {
        let Some(source) = library.batches.first_mut().and_then(|batch| batch.unread.pop()) else { break };
        match library.start(editor, &source, None) {
            Some(job) => job.is_in_batch = true,
            None => {
                let outcome = library.read(editor, &source);
                library.batches[0].read.insert(source, outcome);
            }
        }
    }
    let Some(batch) = library.batches.first().filter(|batch| batch.copying.is_none() && running(&library) == 0) else {
        return Ok(());
    };
    let side_files = batch.read.values().flatten().flat_map(|model| &model.dependencies).map(PathBuf::from);
    let files = BTreeSet::from_iter(batch.groups.values().flatten().cloned().chain(side_files));
    let large = library.large_outside_files(editor, files.into_iter());
    if large.is_empty() {
        let batch = library.batches.remove(0);
        drop(library);
        return finish_as_step(editor, batch);
    }
    library.batches[0].copying = Some(library.copy_early(editor, large, |editor| {
        // The batch has gone if another project has been opened meanwhile.
        let batch = Library::of(editor)?.batches.extract_if(.., |batch| batch.copying.is_some()).next();
        batch.map_or(Ok(()), |batch| finish_as_step(editor, batch))
    }));
    Ok(())
}

fn finish_as_step(editor: &Editor, batch: Batch) -> Result<()> {
    let files = Vec::from_iter(batch.groups.values().flatten());
    let label = match files[..] {
        [only] => format!("Import {}", only.file_name().unwrap_or_default().display()),
        _ => format!("Import {} Files", files.len()),
    };
    editor.transaction(&label, || finish(editor, batch))
}

fn finish(editor: &Editor, Batch { groups, folder, scene, read, .. }: Batch) -> Result<()> {
    let (mut library, mut models) = (Library::of(editor)?, BTreeSet::new());
    let (mut imports, mut failures) = (BTreeMap::new(), BTreeMap::new());
    for (source, outcome) in read {
        match outcome {
            Ok(imported) => _ = imports.insert(source, imported),
            Err(error) => _ = failures.insert(source, error),
        }
    }
    if let Some(error) = failures.values().next().filter(|_| groups.values().flatten().count() == failures.len()) {
        return Err(error.clone());
    }
    failures.values().for_each(|error| log::error!("{error}; that file is not imported"));
    for ((source_folder, is_whole), mut files) in groups {
        files.retain(|file| !failures.contains_key(file));
        let own = Vec::from_iter(files.iter().filter_map(|file| imports.remove_entry(file)));
        models.extend(library.copy_group(editor, (&source_folder, is_whole), files, own, &folder)?);
    }
    library.share_materials(editor, &models)?;
    drop(library);
    scene.filter(|scene| scene.is_open()).map_or(Ok(()), |scene| place_in_a_row(editor, scene, &models))
}

impl Library {
    /// Copies files with those that their models name, and returns the models' new paths. No file is replaced: where one
    /// is in the way, they all get a new folder.
    fn copy_group(
        &mut self,
        editor: &Editor,
        (source_folder, is_whole): (&Path, bool),
        mut files: BTreeSet<PathBuf>,
        models: Vec<(PathBuf, Imported)>,
        target: &str,
    ) -> Result<Vec<String>> {
        if source_folder.starts_with(self.folder()) {
            return models.into_iter().map(|(source, imported)| self.adopt(editor, &source, imported, true)).collect();
        }
        let named = files.len();
        let name = files.first().filter(|_| named == 1 && !is_whole).and_then(|only| only.file_stem());
        let name =
            name.or(source_folder.file_name()).unwrap_or_default().to_string_lossy().replace(['#', ':', '\\'], "_");
        let name = name.trim_start_matches('.').to_owned();
        files.extend(models.iter().flat_map(|(_, it)| &it.dependencies).map(PathBuf::from).filter(|it| it.is_file()));
        // The files keep their places relative to each other, since they name each other that way.
        let base = source_folder.ancestors().find(|base| files.iter().all(|file| file.starts_with(base)));
        let base = base.unwrap_or(Path::new(""));
        let place = |folder: &str, file: &Path| join(folder, &slashed(file.strip_prefix(base).unwrap_or(file)));
        let is_free = |folder: &String| {
            let fits = |file: &PathBuf, there: PathBuf| !there.exists() || same_contents(file, &there);
            files.iter().all(|file| fits(file, self.folder().join(place(folder, file))))
        };
        let loose = (!is_whole && files.len() == named).then(String::new);
        let names = loose.into_iter().chain([name.clone()]).chain((2..).map(|number| format!("{name} {number}")));
        let folder = names.map(|name| join(target, &name)).find(is_free).unwrap_or_default();
        for file in &files {
            let copy = self.folder().join(place(&folder, file));
            if !copy.exists() {
                self.copy_in(editor, file, &copy)?;
            }
            editor.report_progress(None);
        }
        self.catch_up(editor)?;
        let taken_in = |(source, imported): (PathBuf, Imported)| {
            let file = place(&folder, &source);
            self.take_in_copy(editor, &file, (&source, imported), (&folder, base)).map(|()| file)
        };
        models.into_iter().map(taken_in).collect()
    }
}

fn place_in_a_row(editor: &Editor, scene: Scene, models: &BTreeSet<String>) -> Result<()> {
    const GAP: f32 = 1.0;
    let (mut roots, mut end) = (Vec::new(), None);
    for model in models {
        let Some(root) = placing::spawn(editor, model, "", Placement::linked_in(scene))? else { continue };
        let (entity, bounds) = (scene.entity(root), scene.bounds_of(&[root]).unwrap_or_default());
        let x = end.map_or(0.0, |end: f32| (end + GAP - bounds.min.x).ceil());
        end = Some(x + bounds.max.x);
        if entity.has::<Transform>() {
            entity.set_world_position(Vec3::X * x)?;
        }
        roots.push(root);
    }
    scene.select(&roots)
}
