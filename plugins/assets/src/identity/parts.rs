//! The parts of a model: its meshes, materials and other assets.
//!
//! A reference holds a part's *key*, which is the name that the part first had. The key stays when the part is renamed.
//! Each kind has names of its own, so a mesh and a material can share one.

use mortise_sdk::prelude::*;
use std::collections::HashMap;
use std::sync::OnceLock;

/// The kind of a part that is one of a linked model's entities. No reference names such a part.
pub const ENTITY: &str = "entity";

#[derive(Data, Default, Clone, PartialEq)]
pub struct Part {
    pub kind: String,
    pub key: String,
    /// Its name in the file now, if that is not its key.
    pub renamed: String,
    /// Its name when all kinds shared one set of names, if that is not its key. Scenes of file format 1 may hold this.
    pub numbered: String,
    /// Of its contents.
    pub hash: String,
    /// The file no longer has it. It may come back.
    pub gone: bool,
    /// It was known again only by its place in the file.
    pub guessed: bool,
    /// It was the model's first mesh, and the whole model still stands for it now that another comes first.
    pub was_first: bool,
    /// For a mesh, the key of each slot's own material. A slot never changes its place here; new ones go last.
    pub slots: Vec<String>,
    /// How many of the slots were added by later exports.
    pub added_slots: usize,
    /// The slots that the file no longer has.
    pub gone_slots: Vec<usize>,
    /// Each added slot that came as another went, with that other one.
    pub replaced_slots: Vec<(usize, usize)>,
}

impl Part {
    pub fn name(&self) -> &str {
        if self.renamed.is_empty() { &self.key } else { &self.renamed }
    }
}

/// The place of the mesh that a whole model stands for.
pub fn whole(list: &[Part]) -> Option<usize> {
    let is_mesh = |part: &Part| !part.gone && part.kind == "mesh";
    list.iter().position(|part| part.was_first && is_mesh(part)).or_else(|| list.iter().position(is_mesh))
}

#[derive(Default)]
pub struct Parts {
    /// In the file's order, and then those that have gone.
    pub list: Vec<Part>,
    /// Counts up each time that the team's list changes. After a merge, the highest counts.
    pub revision: u32,
    by_key: HashMap<String, Vec<usize>>,
    by_name: HashMap<String, usize>,
    digest: OnceLock<String>,
}

impl PartialEq for Parts {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || (self.revision == other.revision && self.list == other.list)
    }
}

impl Parts {
    pub fn new(list: Vec<Part>, revision: u32) -> Self {
        let (mut by_key, mut by_name) = (HashMap::<String, Vec<usize>>::new(), HashMap::new());
        for (place, part) in list.iter().enumerate().filter(|(_, part)| !part.gone && part.kind != ENTITY) {
            by_key.entry(part.key.clone()).or_default().push(place);
            by_name.entry(part.name().to_owned()).or_insert(place);
        }
        for (place, part) in list.iter().enumerate().filter(|(_, part)| !part.gone && !part.numbered.is_empty()) {
            by_name.entry(part.numbered.clone()).or_insert(place);
        }
        Self { list, revision, by_key, by_name, digest: OnceLock::new() }
    }

    pub fn with_revision(&self, revision: u32) -> Self {
        Self::new(self.list.clone(), revision)
    }

    /// The assets that the file has now.
    pub fn present(&self) -> impl Iterator<Item = &Part> {
        self.list.iter().filter(|part| !part.gone && part.kind != ENTITY)
    }

    /// False for a file that is one asset as a whole, such as a picture.
    pub fn has_names(&self) -> bool {
        self.list.iter().any(|part| !part.key.is_empty())
    }

    /// The parts that a key stands for, one of each kind. A whole model stands for its first mesh.
    pub fn with_key(&self, key: &str) -> Vec<&Part> {
        match self.by_key.get(key) {
            Some(places) => places.iter().map(|place| &self.list[*place]).collect(),
            None if key.is_empty() => whole(&self.list).map(|place| &self.list[place]).into_iter().collect(),
            None => Vec::new(),
        }
    }

    /// The key of the part that a reference means by a key, or else by a name.
    pub fn find<'a>(&'a self, text: &'a str, is_key: bool) -> &'a str {
        let named = self.by_name.get(text).filter(|_| !(is_key && self.by_key.contains_key(text)));
        named.map_or(text, |place| &self.list[*place].key)
    }

    /// Whether two lists differ in nothing but the contents of their parts.
    pub fn has_same_layout(&self, other: &Self) -> bool {
        let bare = |part: &Part| Part { hash: String::new(), ..part.clone() };
        self.list.iter().map(bare).eq(other.list.iter().map(bare))
    }

    /// Tells this list from any other.
    pub fn digest(&self) -> &str {
        self.digest.get_or_init(|| {
            if self.list.is_empty() { String::new() } else { super::hash(self.list.to_value().to_string().as_bytes()) }
        })
    }
}
