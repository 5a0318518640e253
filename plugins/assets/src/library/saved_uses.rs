//! Updates the team's index once a saved scene or prefab relies on an asset.

use crate::files::formats;
use crate::library::Library;
use mortise_sdk::assets;
use mortise_sdk::prelude::*;
use std::collections::BTreeSet;

impl Library {
    /// Records that a saved file relies on these assets: a move that was guessed for one of them is accepted, and each
    /// model's parts are listed in the index. A model that has never been read is read now.
    pub fn record_saved_use(&mut self, editor: &Editor, used: &[AssetRef]) {
        let files = used.iter().filter(|asset| assets::is_file(asset)).map(|asset| self.resolve(asset).0);
        for file in files.collect::<BTreeSet<String>>() {
            let is_unread = self.index.parts(&file).is_none() && self.listing.files.contains_key(&file);
            if is_unread && formats::is_model(&file) {
                self.load(editor, &file, true).unwrap_or_else(|error| log::warn!("{error}"));
            }
            self.index.accept_guess(&file);
            self.is_index_due |= self.index.share_parts(&file);
        }
    }

    /// The same for the prefabs that the editor has written since the last call, such as by Create Prefab or Apply.
    pub fn record_written_prefabs(&mut self, editor: &Editor) {
        for file in std::mem::take(&mut self.written_prefabs) {
            // One that has gone again relies on nothing.
            self.record_saved_use(editor, &editor.assets_of_file(&self.locate(&file)).unwrap_or_default());
        }
    }
}
