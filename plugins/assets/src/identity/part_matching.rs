//! Works out which part of a model's new export is which part of the one before.
//!
//! A part is known by its name, or else by its contents, or else by its place between the others.

use super::parts::{Part, whole};
use mortise_sdk::assets::ImportedAsset;
use mortise_sdk::prelude::*;
use std::collections::{HashMap, HashSet, VecDeque};

/// The parts of a new export, each with the key that it had before. Those of `assets` come first, in their order,
/// and then those that have gone. A mesh still has the slots that it had. With a `file`, the log tells of renames.
pub fn identify(file: Option<&str>, assets: &[ImportedAsset], old: &[Part]) -> Vec<Part> {
    let new = described(assets);
    let mut pairing = Pairing { old, new: &new, sources: vec![None; new.len()], is_taken: vec![false; old.len()] };
    if old.is_empty() {
        return new;
    }
    let vague = have_vague_names(assets);
    // The original of a guess has come back.
    pairing.pair(|old| old.guessed.then(|| old.key.clone()), |_, new| Some(new.key.clone()));
    pairing
        .pair(|old| Some(format!("{}#{}", old.name(), old.hash)), |_, new| Some(format!("{}#{}", new.key, new.hash)));
    let contents = |old: &Part| (!old.gone).then(|| old.hash.clone());
    pairing.pair(contents, |place, new| vague[place].then(|| new.hash.clone()));
    pairing.pair(|old| Some(old.name().into()), |_, new| Some(new.key.clone()));
    pairing.pair(contents, |_, new| Some(new.hash.clone()));
    pairing.pair(|old| Some(old.key.clone()), |_, new| Some(new.key.clone()));
    let by_place = pairing.pair_by_place();
    pairing.finish(file, &by_place)
}

/// An importer that was built against plugin API 1.0 gives only the unique name.
fn given(asset: &ImportedAsset) -> &str {
    if asset.given.is_empty() { &asset.name } else { &asset.given }
}

/// Each asset as a part that is seen for the first time.
fn described(assets: &[ImportedAsset]) -> Vec<Part> {
    let mut taken: HashSet<(&str, &str)> =
        assets.iter().map(|asset| (asset.kind.as_str(), asset.name.as_str())).collect();
    let mut parts = Vec::with_capacity(assets.len());
    for asset in assets {
        // It needs its number only if another of its own kind has the name.
        let is_free = taken.insert((&asset.kind, given(asset)));
        let (key, numbered) = if is_free { (given(asset), asset.name.as_str()) } else { (asset.name.as_str(), "") };
        let hash = if key.is_empty() { String::new() } else { contents_hash(&asset.value) };
        parts.push(Part {
            kind: asset.kind.clone(),
            key: key.into(),
            numbered: numbered.into(),
            hash,
            ..Part::default()
        });
    }
    parts
}

fn contents_hash(value: &Value) -> String {
    let mut hasher = crc32fast::Hasher::new();
    value.visit(&mut |value| match value {
        Value::Bytes(bytes) => hasher.update(bytes),
        Value::Struct(_) | Value::List(_) | Value::Tuple(_) | Value::Map(_) | Value::Some(_) => {}
        // A path changes when its file moves, and a part's name when that is renamed.
        Value::Asset(asset) => hasher.update(&[u8::from(asset.is_empty())]),
        leaf => hasher.update(leaf.to_string().as_bytes()),
    });
    format!("{:08x}", hasher.finalize())
}

/// For each asset, whether its name only counts it: several have it, or it is like `Mesh 3`.
fn have_vague_names(assets: &[ImportedAsset]) -> Vec<bool> {
    let mut counts: HashMap<(&str, &str), usize> = HashMap::new();
    assets.iter().for_each(|asset| *counts.entry((&asset.kind, given(asset))).or_default() += 1);
    let is_vague = |asset: &ImportedAsset| {
        let word = given(asset).trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == ' ');
        counts[&(asset.kind.as_str(), given(asset))] > 1 || word.eq_ignore_ascii_case(&asset.kind)
    };
    assets.iter().map(is_vague).collect()
}

struct Pairing<'a> {
    old: &'a [Part],
    new: &'a [Part],
    /// For each new part, the place of the old one that it is.
    sources: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl Pairing<'_> {
    /// Pairs the remaining parts of one kind for which both functions give the same text.
    fn pair(&mut self, of_old: impl Fn(&Part) -> Option<String>, of_new: impl Fn(usize, &Part) -> Option<String>) {
        let mut waiting: HashMap<(&str, String), VecDeque<usize>> = HashMap::new();
        for (place, old) in self.old.iter().enumerate().filter(|(place, _)| !self.is_taken[*place]) {
            of_old(old).into_iter().for_each(|text| waiting.entry((&old.kind, text)).or_default().push_back(place));
        }
        for (place, new) in self.new.iter().enumerate() {
            let text = self.sources[place].is_none().then(|| of_new(place, new)).flatten();
            if let Some(source) = text.and_then(|text| waiting.get_mut(&(new.kind.as_str(), text))?.pop_front()) {
                (self.sources[place], self.is_taken[source]) = (Some(source), true);
            }
        }
    }

    /// Pairs runs of remaining parts that are equally long and follow the same part. Gives the new parts' places.
    fn pair_by_place(&mut self) -> HashSet<usize> {
        let present = self.old.iter().enumerate().filter(|(_, old)| !old.gone);
        let old_runs = runs(present.map(|(place, old)| (place, old, self.is_taken[place].then_some(place))));
        let new_runs = runs(self.new.iter().enumerate().map(|(place, new)| (place, new, self.sources[place])));
        let mut paired = HashSet::new();
        for (after, new_run) in new_runs {
            let old_run = old_runs.get(&after).filter(|old_run| old_run.len() == new_run.len());
            for (new, old) in new_run.into_iter().zip(old_run.into_iter().flatten()) {
                (self.sources[new], self.is_taken[*old]) = (Some(*old), true);
                paired.insert(new);
            }
        }
        paired
    }

    fn finish(&self, file: Option<&str>, by_place: &HashSet<usize>) -> Vec<Part> {
        let mut keys: HashSet<(String, String)> =
            self.old.iter().map(|old| (old.kind.clone(), old.key.clone())).collect();
        let (mut parts, mut renames) = (Vec::with_capacity(self.new.len()), [Vec::new(), Vec::new()]);
        for (place, new) in self.new.iter().enumerate() {
            let mut part = match self.sources[place].map(|source| &self.old[source]) {
                Some(old) => {
                    let is_guess = by_place.contains(&place);
                    renames[usize::from(is_guess)].extend((old.name() != new.key).then_some((old, new)));
                    Part { hash: new.hash.clone(), gone: false, guessed: old.guessed || is_guess, ..old.clone() }
                }
                None => {
                    let mut numbered =
                        [new.key.clone()].into_iter().chain((2..).map(|number| format!("{} {number}", new.key)));
                    let key = numbered.find(|key| keys.insert((new.kind.clone(), key.clone()))).unwrap_or_default();
                    Part { key, numbered: String::new(), ..new.clone() }
                }
            };
            part.renamed = if part.key == new.key { String::new() } else { new.key.clone() };
            part.guessed &= !part.renamed.is_empty();
            parts.push(part);
        }
        let stands_for_all =
            whole(self.old).and_then(|old| self.sources.iter().position(|source| *source == Some(old)));
        if let Some(place) = stands_for_all.filter(|place| Some(*place) != whole(&parts)) {
            parts.iter_mut().enumerate().for_each(|(own, part)| part.was_first = own == place);
        }
        announce(log::Level::Info, file, &renames[0], "has the same contents");
        announce(log::Level::Warn, file, &renames[1], "has the same place in the file");
        let gone = self.old.iter().zip(&self.is_taken).filter(|(old, is_taken)| !**is_taken && !old.key.is_empty());
        parts.extend(gone.map(|(old, _)| Part { gone: true, ..old.clone() }));
        parts
    }
}

/// The places of the unpaired parts, by their kind and the pair that they follow. A pair goes by its old place.
fn runs<'a>(
    parts: impl Iterator<Item = (usize, &'a Part, Option<usize>)>,
) -> HashMap<(&'a str, Option<usize>), Vec<usize>> {
    let (mut runs, mut latest) = (HashMap::<_, Vec<usize>>::new(), HashMap::new());
    for (place, part, pair) in parts {
        match pair {
            Some(pair) => _ = latest.insert(&part.kind, pair),
            None => runs.entry((part.kind.as_str(), latest.get(&part.kind).copied())).or_default().push(place),
        }
    }
    runs
}

/// Says in one line which parts are taken to have been renamed.
fn announce(level: log::Level, file: Option<&str>, renames: &[(&Part, &Part)], reason: &str) {
    let Some((file, (old, new))) = file.zip(renames.first()) else { return };
    let others = if renames.len() > 1 { format!("; so are {} more parts", renames.len() - 1) } else { String::new() };
    log::log!(level, "{file}: the {} {:?} is taken for {:?}, since it {reason}{others}", new.kind, new.key, old.name());
}
