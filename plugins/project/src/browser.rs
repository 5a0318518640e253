//! What the panel shows: a copy of what the `assets` plugin knows, and the tiles that follow from it.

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
    pub selected: Vec<String>,
    /// Where a Shift selection starts.
    #[field(skip)]
    anchor: String,
    /// A file that something else has selected, and that is to be scrolled into view.
    #[field(skip)]
    pub reveal: Option<String>,
    /// While What Uses This is open: the file that it is about, and that file's users.
    #[field(skip)]
    pub users: Option<(String, Vec<String>)>,
    #[field(skip)]
    tiles: Option<Rc<Vec<String>>>,
}

impl Browser {
    /// Brings the copy up to date.
    pub fn refresh(&mut self) -> Result<()> {
        if let Some(list) = browsing::FILE_LIST.call((self.list.version,))? {
            (self.list, self.tiles) = (Rc::new(list), None);
        }
        if std::mem::replace(&mut self.location, browsing::LOCATION.call(())?) != self.location {
            self.tiles = None;
        }
        if std::mem::replace(&mut self.selected, browsing::SELECTED.call(())?) != self.selected {
            self.reveal = self.selected.first().cloned();
        }
        Ok(())
    }

    /// Tells the `assets` plugin where the user has gone.
    pub fn share_location(&mut self) -> Result<()> {
        self.tiles = None;
        browsing::SET_LOCATION.call((self.location.clone(),))
    }

    pub fn select(&mut self, paths: Vec<String>) -> Result<()> {
        self.selected = paths;
        browsing::SELECT.call((self.selected.clone(),))
    }

    /// Selects as a click on a tile does: Ctrl adds or takes away, and Shift takes a range.
    pub fn pick(&mut self, path: &str, ctrl: bool, shift: bool) -> Result<()> {
        let tiles = self.tiles()?;
        let place = |path: &str| tiles.iter().position(|tile| tile == path);
        let range = match place(&self.anchor).filter(|_| shift).zip(place(path)) {
            Some((from, to)) => tiles[from.min(to)..=from.max(to)].to_vec(),
            None => {
                self.anchor = path.into();
                vec![path.into()]
            }
        };
        let is_taken_away = ctrl && !shift && self.selected.contains(&range[0]);
        let kept = self.selected.iter().filter(|old| ctrl && !range.contains(old));
        self.select(kept.chain(range.iter().filter(|_| !is_taken_away)).cloned().collect())
    }

    /// The paths that have a tile.
    pub fn tiles(&mut self) -> Result<Rc<Vec<String>>> {
        let tiles = self.tiles.take().map_or_else(|| browsing::SHOWN.call(()).map(Rc::new), Ok)?;
        Ok(self.tiles.insert(tiles).clone())
    }
}
