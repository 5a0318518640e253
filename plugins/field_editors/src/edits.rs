//! Places inside a value, where two values differ, and changes that can be made to many values.

use mortise_sdk::Value;

/// One step into a value.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Field(String),
    /// An item of a list or tuple.
    Item(usize),
    /// The value that a map has for a key.
    Key(Value),
    /// The payload of an enum, if it is of this variant.
    Variant(String),
    /// The contents of a filled option.
    Inner,
}

pub type Path = Vec<Step>;

#[derive(Clone, Debug)]
pub enum Change {
    Set(Value),
    Push(Value),
    Remove(usize),
    /// Takes a list's item out and puts it back so that it has the index `to`.
    Move {
        from: usize,
        to: usize,
    },
    AddEntry(Value, Value),
    RemoveEntry(Value),
    Rekey {
        from: Value,
        to: Value,
    },
}

#[derive(Clone, Debug)]
pub struct Edit {
    pub path: Path,
    pub change: Change,
}

fn follow<'a>(value: &'a mut Value, path: &[Step]) -> Option<&'a mut Value> {
    path.iter().try_fold(value, |value, step| match (step, value) {
        (Step::Field(name), value) => value.field_mut(name),
        (Step::Item(index), Value::List(items) | Value::Tuple(items)) => items.get_mut(*index),
        (Step::Key(key), Value::Map(entries)) => {
            entries.iter_mut().find(|entry| entry.0 == *key).map(|entry| &mut entry.1)
        }
        (Step::Variant(wanted), Value::Variant(name, payload)) => payload.as_deref_mut().filter(|_| name == wanted),
        (Step::Inner, Value::Some(inner)) => Some(&mut **inner),
        _ => None,
    })
}

pub fn has_key(entries: &[(Value, Value)], key: &Value) -> bool {
    entries.iter().any(|entry| entry.0 == *key)
}

/// The value after the edits. An edit of a place that this value lacks does nothing.
pub fn apply(edits: &[Edit], mut value: Value) -> Value {
    for Edit { path, change } in edits {
        match (change.clone(), follow(&mut value, path)) {
            (Change::Set(new), Some(place)) => *place = new,
            (Change::Push(item), Some(Value::List(items))) => items.push(item),
            (Change::Remove(at), Some(Value::List(items))) if at < items.len() => _ = items.remove(at),
            (Change::Move { from, to }, Some(Value::List(items))) if from.max(to) < items.len() => {
                let item = items.remove(from);
                items.insert(to, item);
            }
            (Change::AddEntry(key, item), Some(Value::Map(entries))) if !has_key(entries, &key) => {
                entries.push((key, item));
            }
            (Change::RemoveEntry(key), Some(Value::Map(entries))) => entries.retain(|entry| entry.0 != key),
            (Change::Rekey { from, to }, Some(Value::Map(entries))) if !has_key(entries, &to) => {
                if let Some(entry) = entries.iter_mut().find(|entry| entry.0 == from) {
                    entry.0 = to;
                }
            }
            _ => {}
        }
    }
    value
}

/// Reports the deepest places at which `new` differs from `old`, with what `new` has there. A field
/// that only one of them has is no difference, as a view of a component may know just some.
pub fn compare(old: &Value, new: &Value, path: &mut Path, differs: &mut impl FnMut(&Path, &Value)) {
    if old == new {
        return;
    }
    let mut inside = |step: Step, old: &Value, new: &Value| {
        path.push(step);
        compare(old, new, path, differs);
        path.pop();
    };
    match (old, new) {
        (Value::Struct(_), Value::Struct(fields)) => {
            for (name, new) in fields {
                old.field(name).into_iter().for_each(|old| inside(Step::Field(name.to_string()), old, new));
            }
        }
        (Value::List(old), Value::List(new)) | (Value::Tuple(old), Value::Tuple(new)) if old.len() == new.len() => {
            old.iter().zip(new).enumerate().for_each(|(index, (old, new))| inside(Step::Item(index), old, new));
        }
        (Value::Map(old), Value::Map(new)) if old.len() == new.len() && new.iter().all(|new| has_key(old, &new.0)) => {
            for (key, new) in new {
                old.iter().filter(|old| old.0 == *key).for_each(|old| inside(Step::Key(key.clone()), &old.1, new));
            }
        }
        (Value::Variant(was, Some(old)), Value::Variant(name, Some(new))) if was == name => {
            inside(Step::Variant(name.to_string()), old, new);
        }
        (Value::Some(old), Value::Some(new)) => inside(Step::Inner, old, new),
        _ => differs(path, new),
    }
}

/// The edits that turn `old` into `new`. A map changes entry by entry, so that in another entity's
/// map the other entries stay, and a changed one that it lacks is added.
pub fn between(old: &Value, new: &Value) -> Vec<Edit> {
    let (mut edits, mut before, mut after) = (Vec::new(), old.clone(), new.clone());
    let mut edit = |path: &[Step], change| edits.push(Edit { path: path.into(), change });
    compare(old, new, &mut Path::new(), &mut |path, value| {
        for (at, step) in path.iter().enumerate() {
            if let (Step::Key(key), Some(item)) = (step, follow(&mut after, &path[..=at])) {
                edit(&path[..at], Change::AddEntry(key.clone(), item.clone()));
            }
        }
        let (Some(Value::Map(old)), Value::Map(new)) = (follow(&mut before, path), value) else {
            return edit(path, Change::Set(value.clone()));
        };
        old.iter().filter(|old| !has_key(new, &old.0)).for_each(|old| edit(path, Change::RemoveEntry(old.0.clone())));
        for (key, item) in new.iter().filter(|entry| !old.contains(entry)) {
            edit(path, Change::AddEntry(key.clone(), item.clone()));
            edit(&[path, &[Step::Key(key.clone())][..]].concat(), Change::Set(item.clone()));
        }
    });
    edits
}

/// The places at which the selected entities' values differ.
#[derive(Clone, Debug, Default)]
pub struct Mixed(Vec<Path>);

impl Mixed {
    pub fn note(&mut self, shown: &Value, other: &Value) {
        compare(shown, other, &mut Path::new(), &mut |path, _| {
            if !self.0.contains(path) {
                self.0.push(path.clone());
            }
        });
    }

    /// Whether this place differs as a whole: a leaf, a variant, or a list's length.
    pub fn at(&self, path: &[Step]) -> bool {
        self.0.iter().any(|mixed| path.starts_with(mixed))
    }

    /// Whether this place or anything in it differs.
    pub fn within(&self, path: &[Step]) -> bool {
        self.at(path) || self.0.iter().any(|mixed| mixed.starts_with(path))
    }

    /// The same, as seen from a place inside.
    pub fn below(&self, path: &[Step]) -> Self {
        if self.at(path) {
            return Self(vec![Path::new()]);
        }
        Self(self.0.iter().filter_map(|mixed| mixed.strip_prefix(path)).map(<[Step]>::to_vec).collect())
    }
}
