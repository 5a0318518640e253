//! Works out which item of a list became which in an edit, so that what belongs to an item can stay with it.
//!
//! An edit gives only the new list. Equal items are paired first. Each remaining item is then paired with a
//! remaining old one that stood in the same gap.

use mortise_value::{Name, Value};
use rustc_hash::FxHashMap;

/// In a larger gap, items are paired in order and not by likeness.
const MAX_COMPARISONS: usize = 1 << 12;

/// Marks the place of an item that may or may not still be in its list, as in `points.was2.width`.
const UNSURE: &str = "was";

/// For each new item, the place of the old item that it was.
pub fn align(old: &[Value], new: &[Value]) -> Vec<Option<usize>> {
    let head = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(a, b)| a == b).count();
    let mut waiting: FxHashMap<String, Vec<usize>> = FxHashMap::default();
    (head..old.len() - tail).rev().for_each(|place| waiting.entry(old[place].to_string()).or_default().push(place));
    let middle = new[head..new.len() - tail].iter().map(|item| waiting.get_mut(&item.to_string())?.pop());
    let mut sources: Vec<_> =
        (0..head).map(Some).chain(middle).chain((old.len() - tail..old.len()).map(Some)).collect();

    let mut is_free = vec![false; old.len()];
    waiting.into_values().flatten().for_each(|place| is_free[place] = true);
    let mut start = 0;
    while start < new.len() {
        let length = sources[start..].iter().take_while(|source| source.is_none()).count();
        let first = start.checked_sub(1).and_then(|before| sources[before]).map_or(0, |before| before + 1);
        let free = if length == 0 { 0 } else { is_free[first..].iter().take_while(|free| **free).count() };
        for (new, old) in pair(&old[first..first + free], &new[start..start + length]) {
            (sources[start + new], is_free[first + old]) = (Some(first + old), false);
        }
        start += length + 1;
    }
    sources
}

/// Pairs the changed items of one gap, as the places of the new and of the old one.
fn pair(old: &[Value], new: &[Value]) -> Vec<(usize, usize)> {
    if old.len() * new.len() > MAX_COMPARISONS {
        return (0..old.len().min(new.len())).map(|place| (place, place)).collect();
    }
    let mut all: Vec<(usize, usize)> =
        (0..new.len()).flat_map(|new| (0..old.len()).map(move |old| (new, old))).collect();
    all.sort_by_cached_key(|&(a, b)| (std::cmp::Reverse(likeness(&old[b], &new[a])), a.abs_diff(b)));
    let mut pairs: Vec<(usize, usize)> = Vec::new();
    for (a, b) in all {
        if pairs.iter().all(|(new, old)| *new != a && *old != b) {
            pairs.push((a, b));
        }
    }
    pairs
}

/// How many fields two items have in common.
fn likeness(old: &Value, new: &Value) -> usize {
    match (old, new) {
        (Value::Struct(fields), _) => fields.iter().filter(|(name, value)| new.field(name) == Some(value)).count(),
        (Value::Variant(name, Some(old)), Value::Variant(same, Some(new))) if name == same => 1 + likeness(old, new),
        _ => 0,
    }
}

/// What became of an old item.
#[derive(Clone, Copy)]
enum Fate {
    At(usize),
    Removed,
    /// It has gone, but an item has come that could be it.
    Unsure,
}

fn fates(old_count: usize, sources: &[Option<usize>]) -> Vec<Fate> {
    let mut fates = vec![if sources.contains(&None) { Fate::Unsure } else { Fate::Removed }; old_count];
    sources.iter().enumerate().for_each(|(place, source)| source.iter().for_each(|old| fates[*old] = Fate::At(place)));
    fates
}

/// For each new entry of a map, the place of the old entry with its key.
pub fn align_keys(old: &[(Value, Value)], new: &[(Value, Value)]) -> Vec<Option<usize>> {
    let places: FxHashMap<String, usize> = old.iter().map(|(key, _)| key.to_string()).zip(0..).collect();
    new.iter().map(|(key, _)| places.get(&key.to_string()).copied()).collect()
}

/// Follows the paths of unclaimed values through one edit of a struct.
pub struct Follower<'a> {
    old: &'a Value,
    new: &'a Value,
    /// By the path of the list or map.
    fates: FxHashMap<String, Vec<Fate>>,
}

impl<'a> Follower<'a> {
    pub fn new(old: &'a Value, new: &'a Value) -> Self {
        Self { old, new, fates: FxHashMap::default() }
    }

    /// Whether a key is that of a value whose item could not be followed. No field will claim it by itself.
    pub fn is_unsure(key: &str) -> bool {
        key.split('.').skip(1).any(|step| step.strip_prefix(UNSURE).is_some_and(|place| place.parse::<usize>().is_ok()))
    }

    /// Gives unclaimed values the keys that they have after the edit. Those of removed items go with them.
    pub fn follow_all(&mut self, unclaimed: Vec<(Name, Value)>) -> Vec<(Name, Value)> {
        let (mut followed, mut any_moved) = (Vec::<(Name, Value)>::with_capacity(unclaimed.len()), false);
        for (old, value) in unclaimed {
            let Some(mut key) = self.follow(&old) else { continue };
            any_moved |= key != old;
            while Self::is_unsure(&key) && followed.iter().any(|(taken, _)| *taken == key) {
                key = key.replacen(&format!(".{UNSURE}"), &format!(".{UNSURE}0"), 1);
            }
            followed.push((key.into(), value));
        }
        if any_moved {
            followed.sort_by(|a, b| a.0.cmp(&b.0));
        }
        followed
    }

    fn follow(&mut self, key: &str) -> Option<String> {
        let (path, displaced) = key.split_at(key.find('+').unwrap_or(key.len()));
        let (old_steps, mut place) = (Vec::from_iter(path.split('.')), Some((self.old, self.new)));
        let mut steps: Vec<String> = old_steps.iter().map(|step| (*step).into()).collect();
        for (depth, step) in old_steps.iter().enumerate() {
            let Some((old, new)) = place.map(|(old, new)| (filled(old), filled(new))) else { break };
            let find_fates = || match (old, new) {
                (Value::List(old), Value::List(new)) => fates(old.len(), &align(old, new)),
                (Value::Map(old), Value::Map(new)) => fates(old.len(), &align_keys(old, new)),
                _ => Vec::new(),
            };
            let Ok(index) = step.parse::<usize>() else {
                place = member(old, step).zip(member(new, step));
                continue;
            };
            let fates = self.fates.entry(old_steps[..depth].join(".")).or_insert_with(find_fates);
            place = match fates.get(index).copied().unwrap_or(Fate::At(index)) {
                Fate::At(now) => {
                    steps[depth] = now.to_string();
                    item(old, index).zip(item(new, now))
                }
                Fate::Removed => return None,
                Fate::Unsure => {
                    steps[depth] = format!("{UNSURE}{index}");
                    None
                }
            };
        }
        Some(steps.join(".") + displaced)
    }
}

fn filled(value: &Value) -> &Value {
    if let Value::Some(inner) = value { filled(inner) } else { value }
}

fn member<'a>(value: &'a Value, name: &str) -> Option<&'a Value> {
    match value {
        Value::Variant(own, payload) if own == name => payload.as_deref(),
        _ => value.field(name),
    }
}

fn item(value: &Value, index: usize) -> Option<&Value> {
    if let Value::Map(entries) = value { entries.get(index).map(|(_, value)| value) } else { value.items()?.get(index) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn items_are_followed_through_removal_insertion_reordering_and_edits() {
        let list = |items: &[(i128, i128)]| {
            Vec::from_iter(items.iter().map(|(x, y)| Value::fields([("x", Value::Int(*x)), ("y", Value::Int(*y))])))
        };
        let old = list(&[(1, 1), (2, 2), (3, 3)]);
        let sources =
            |new| Vec::from_iter(align(&old, &list(new)).into_iter().map(|old| old.map_or(-1, |old| old as i32)));
        assert_eq!(sources(&[(2, 2), (3, 3)]), [1, 2]);
        assert_eq!(sources(&[(3, 3), (1, 1), (0, 0), (2, 2)]), [2, 0, -1, 1]);
        assert_eq!(sources(&[(4, 4), (5, 5), (6, 6)]), [0, 1, 2]);
        assert_eq!(sources(&[(2, 2), (3, 3), (4, 4)]), [1, 2, -1]);
        assert_eq!(sources(&[(9, 2), (9, 3)]), [1, 2]);
        assert_eq!(sources(&[(9, 3), (9, 2), (9, 1)]), [2, 1, 0]);
        assert_eq!(sources(&[]), [0; 0]);
    }
}
