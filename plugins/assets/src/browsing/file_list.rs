//! Gives a panel the list of the project's files and folders, and again only when that has changed.

use crate::browsing::browser::Browser;
use crate::files::formats::{self, SETTINGS_SUFFIX};
use crate::files::paths::{name, parent};
use crate::library::Library;
use crate::library::scanning::Listing;
use mortise_sdk::assets::browsing::{FILE_LIST, FILE_TYPES, FILES_OF_TYPES, FileList, SHOWN};
use mortise_sdk::prelude::*;
use std::collections::BTreeSet;
use std::rc::Rc;

/// The latest version of the list, and what it was made from.
#[derive(State, Default)]
struct LatestFileList {
    version: u64,
    project: Option<String>,
    /// The registry's generation, since plugins decide what type a file has.
    generation: u64,
    #[field(skip)]
    listing: Option<Rc<Listing>>,
}

fn has_same_paths(a: &Rc<Listing>, b: &Rc<Listing>) -> bool {
    Rc::ptr_eq(a, b) || (a.folders == b.folders && a.files.keys().eq(b.files.keys()))
}

/// No list has the version 0.
#[service(FILE_LIST)]
fn file_list(library: &Library, latest: &mut LatestFileList, known_version: u64) -> Option<FileList> {
    let folder_name = || library.folder().file_name().unwrap_or_default().to_string_lossy().into_owned();
    let (listing, project) = (&library.listing, library.root.is_project.then(folder_name));
    let before = latest.listing.replace(listing.clone());
    let has_other_types =
        std::mem::replace(&mut latest.generation, mortise_sdk::extensions::generation()) != latest.generation;
    if has_other_types || project != latest.project || !before.is_some_and(|before| has_same_paths(&before, listing)) {
        latest.version += 1;
        latest.project.clone_from(&project);
    }
    (latest.version != known_version).then(|| FileList {
        version: latest.version,
        project,
        folders: listing.folders.iter().cloned().collect(),
        files: files(library).cloned().collect(),
    })
}

/// Import settings are shown in the Inspector, and not as files.
fn files(library: &Library) -> impl Iterator<Item = &String> {
    library.listing.files.keys().filter(|file| !file.ends_with(SETTINGS_SUFFIX))
}

#[service(SHOWN)]
pub fn shown(library: &Library, browser: &Browser) -> Vec<String> {
    let (words, wanted) =
        (Vec::from_iter(browser.search.split_whitespace().map(str::to_lowercase)), &browser.file_type);
    let is_found = |path: &&String| match words.is_empty() && wanted.is_empty() {
        true => parent(path) == browser.folder,
        false => words.iter().all(|word| name(path).to_lowercase().contains(word)),
    };
    let folders = library.listing.folders.iter().filter(|_| wanted.is_empty());
    let files = files(library).filter(|file| wanted.is_empty() || formats::type_title(file) == *wanted);
    folders.chain(files).filter(is_found).cloned().collect()
}

#[service(FILE_TYPES)]
fn file_types(library: &Library) -> Vec<String> {
    BTreeSet::from_iter(files(library).map(|file| formats::type_title(file))).into_iter().collect()
}

#[service(FILES_OF_TYPES)]
fn files_of_types(library: &Library, types: Vec<String>) -> Vec<String> {
    files(library).filter(|file| types.contains(&formats::type_title(file))).cloned().collect()
}
