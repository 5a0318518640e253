//! Gives a panel the list of the project's files and folders, and again only when that has changed.

use crate::files::paths::name;
use crate::library::Library;
use crate::library::scanning::Listing;
use mortise_sdk::assets::browsing::{FILE_LIST, FileList};
use mortise_sdk::prelude::*;
use std::rc::Rc;

/// The latest version of the list, and what it was made from.
#[derive(State, Default)]
struct LatestFileList {
    version: u64,
    project: Option<String>,
    #[field(skip)]
    listing: Option<Rc<Listing>>,
}

fn has_same_paths(a: &Rc<Listing>, b: &Rc<Listing>) -> bool {
    Rc::ptr_eq(a, b) || (a.folders == b.folders && a.files.keys().eq(b.files.keys()))
}

/// No list has the version 0.
#[service(FILE_LIST)]
fn file_list(library: &Library, latest: &mut LatestFileList, known_version: u64) -> Option<FileList> {
    let (listing, project) = (&library.listing, library.root.is_project.then(|| name(&library.root.folder).to_owned()));
    let before = latest.listing.replace(listing.clone());
    if project != latest.project || !before.is_some_and(|before| has_same_paths(&before, listing)) {
        latest.version += 1;
        latest.project.clone_from(&project);
    }
    (latest.version != known_version).then(|| FileList {
        version: latest.version,
        project,
        folders: listing.folders.iter().cloned().collect(),
        files: listing.files.keys().cloned().collect(),
    })
}
