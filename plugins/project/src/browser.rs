//! What the panel shows: a copy of what the `assets` plugin knows, and the tiles that follow from it.

use crate::paths::{name, parent};
use mortise_sdk::assets::browsing::{self, FileList, Location};
use mortise_sdk::prelude::*;
use std::rc::Rc;

#[derive(State, Default)]
pub struct Browser {
    #[field(skip)]
    pub list: Rc<FileList>,
    #[field(skip)]
    pub location: Location,
    #[field(skip)]
    pub selected: Option<String>,
    /// While What Uses This is open: the file that it is about, and that file's users.
    #[field(skip)]
    pub users: Option<(String, Vec<String>)>,
    #[field(skip)]
    tiles: Option<Tiles>,
}

/// The paths that have a tile, and the folder and search that they were found for.
struct Tiles {
    paths: Rc<Vec<String>>,
    folder: String,
    search: String,
}

impl Browser {
    /// Brings the copy up to date.
    pub fn refresh(&mut self) -> Result<()> {
        if let Some(list) = browsing::FILE_LIST.call((self.list.version,))? {
            (self.list, self.tiles) = (Rc::new(list), None);
        }
        self.location = browsing::LOCATION.call(())?;
        self.selected = browsing::SELECTED.call(())?;
        Ok(())
    }

    pub fn select(&mut self, path: Option<&str>) -> Result<()> {
        self.selected = path.map(String::from);
        browsing::SELECT.call((self.selected.clone(),))
    }

    /// The folder's folders and files, or every file that the search finds.
    pub fn tiles(&mut self) -> Rc<Vec<String>> {
        let Location { folder, search, .. } = &self.location;
        self.tiles.take_if(|old| (&old.folder, &old.search) != (folder, search));
        let find = || {
            let words: Vec<String> = search.split_whitespace().map(str::to_lowercase).collect();
            let matches = |path: &str| words.iter().all(|word| name(path).to_lowercase().contains(word));
            let shown = |path: &&String| if words.is_empty() { parent(path) == folder } else { matches(path) };
            let paths = Rc::new(self.list.folders.iter().chain(&self.list.files).filter(shown).cloned().collect());
            Tiles { paths, folder: folder.clone(), search: search.clone() }
        };
        self.tiles.get_or_insert_with(find).paths.clone()
    }
}
