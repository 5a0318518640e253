//! The part of a component's value that has no fixed size.
//!
//! Changing one entry of a large map does not copy the map. It adds a *patch* in front of the old value, which the
//! history and the journal can go on sharing. When there are many patches, they are folded into a new value.

use super::row::Layout;
use mortise_value::{Name, Value};
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};

/// A map gets this many patches, and one more for every eight entries, before they are folded.
const PATCHES_BEFORE_FOLDING: usize = 16;

/// The fields that have no fixed size, in their schema's order, and the unclaimed values.
#[derive(Default)]
pub struct VariableFields {
    /// Empty if there is a patch.
    fields: Vec<Value>,
    patch: Option<Box<Patch>>,
    /// If it was made by folding: the value before, and the one key in which this differs from that.
    folded_from: Option<Box<(Weak<VariableFields>, String)>>,
    pub(super) unclaimed: Vec<(Name, Value)>,
    /// The fields as systems read them.
    encoded: OnceLock<Vec<u8>>,
}

/// An earlier value with one entry of a map changed. All the patches in a chain are to one map, which is sorted.
struct Patch {
    base: Arc<VariableFields>,
    /// The map's place among the fields.
    field: usize,
    key: String,
    /// `None` if the entry is removed.
    value: Option<Value>,
    /// How many more patches may follow.
    room: usize,
    chain: Arc<Chain>,
}

/// What all the patches on one value share, so that reading an entry seldom has to walk through them.
struct Chain {
    unpatched: Arc<VariableFields>,
    /// For each key that any of them has, the `room` of the oldest such patch.
    keys: Mutex<FxHashMap<String, usize>>,
}

impl Chain {
    fn keys(&self) -> MutexGuard<'_, FxHashMap<String, usize>> {
        self.keys.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl PartialEq for VariableFields {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || (self.unclaimed == other.unclaimed && self.fields() == other.fields())
    }
}

/// A long chain of patches is dropped in a loop, since recursion could overflow the stack.
impl Drop for VariableFields {
    fn drop(&mut self) {
        let mut next = self.patch.take();
        while let Some(patch) = next {
            next = Arc::into_inner(patch.base).and_then(|mut base| base.patch.take());
        }
    }
}

impl VariableFields {
    pub(super) fn new(fields: Vec<Value>, unclaimed: Vec<(Name, Value)>) -> Self {
        Self { fields, patch: None, folded_from: None, unclaimed, encoded: OnceLock::new() }
    }

    /// Its patches, newest first.
    fn patches(&self) -> impl Iterator<Item = &Patch> {
        std::iter::successors(self.patch.as_deref(), |patch| patch.base.patch.as_deref())
    }

    fn unpatched(&self) -> &[Value] {
        &self.patch.as_ref().map_or(self, |patch| &patch.chain.unpatched).fields
    }

    pub(super) fn fields(&self) -> Cow<'_, [Value]> {
        if self.patch.is_none() {
            return Cow::Borrowed(&self.fields);
        }
        let mut newest: BTreeMap<usize, BTreeMap<&str, Option<&Value>>> = BTreeMap::new();
        for patch in self.patches() {
            newest.entry(patch.field).or_default().entry(&patch.key).or_insert(patch.value.as_ref());
        }
        let mut fields = self.unpatched().to_vec();
        for (field, changes) in newest {
            let Value::Map(entries) = &mut fields[field] else { unreachable!("only maps are patched") };
            entries.retain(|(key, _)| key.as_str().is_none_or(|key| !changes.contains_key(key)));
            entries
                .extend(changes.into_iter().filter_map(|(key, value)| Some((Value::Text(key.into()), value?.clone()))));
            entries.sort_by(|(a, _), (b, _)| a.as_str().cmp(&b.as_str()));
        }
        Cow::Owned(fields)
    }

    /// The entry of the map that is this field.
    pub(super) fn entry(&self, field: usize, key: &str) -> Option<&Value> {
        let may_be_patched = |newest: &Patch| newest.chain.keys().get(key).is_some_and(|oldest| *oldest >= newest.room);
        if self.patch.as_deref().is_some_and(may_be_patched)
            && let Some(patch) = self.patches().find(|patch| patch.field == field && patch.key == key)
        {
            return patch.value.as_ref();
        }
        let Value::Map(entries) = &self.unpatched()[field] else { return None };
        let place = match self.patch.as_ref().filter(|patch| patch.field == field) {
            Some(_) => entries.binary_search_by(|(own, _)| own.as_str().cmp(&Some(key))).ok(),
            None => entries.iter().position(|(own, _)| own.as_str() == Some(key)),
        };
        place.map(|place| &entries[place].1)
    }

    /// This value with one entry of a map set or removed.
    pub(super) fn with_entry(self: &Arc<Self>, field: usize, key: &str, value: Option<Value>) -> Self {
        let room = match (&self.patch, self.fields.get(field)) {
            (Some(patch), _) if patch.field == field => patch.room,
            (None, Some(Value::Map(entries))) if entries.is_sorted_by_key(|(key, _)| key.as_str()) => {
                PATCHES_BEFORE_FOLDING + entries.len() / 8
            }
            _ => 0,
        };
        let mut patched = Self::new(Vec::new(), self.unclaimed.clone());
        let chain = match &self.patch {
            Some(patch) => patch.chain.clone(),
            None => Arc::new(Chain { unpatched: self.clone(), keys: Mutex::default() }),
        };
        let left = room.saturating_sub(1);
        chain.keys().entry(key.into()).and_modify(|oldest| *oldest = left.max(*oldest)).or_insert(left);
        patched.patch = Some(Box::new(Patch { base: self.clone(), field, key: key.into(), value, room: left, chain }));
        if room > 0 {
            return patched;
        }
        let mut folded = Self::new(patched.fields().into_owned(), self.unclaimed.clone());
        folded.folded_from = Some(Box::new((Arc::downgrade(self), key.into())));
        folded
    }

    /// The key of the one entry in which two values differ, if one was made from the other by changing that entry.
    pub(super) fn entry_between<'a>(a: &'a Arc<Self>, b: &'a Arc<Self>) -> Option<&'a str> {
        a.key_changed_from(b).or_else(|| b.key_changed_from(a))
    }

    fn key_changed_from(&self, base: &Arc<Self>) -> Option<&str> {
        let patched = self.patch.as_deref().filter(|patch| Arc::ptr_eq(&patch.base, base)).map(|patch| &patch.key);
        let folded = self.folded_from.as_deref().filter(|(before, _)| before.as_ptr() == Arc::as_ptr(base));
        patched.or(folded.map(|(_, key)| key)).map(String::as_str)
    }

    /// The values that it holds itself, without those that it shares with the value that it patches.
    pub(super) fn own_values(&self) -> impl Iterator<Item = &Value> {
        let patched = self.patch.iter().filter_map(|patch| patch.value.as_ref());
        self.fields.iter().chain(patched).chain(self.unclaimed.iter().map(|(_, value)| value))
    }

    pub(super) fn encoded(&self, layout: &Layout) -> &[u8] {
        self.encoded.get_or_init(|| {
            let boxed = layout.fields().iter().zip(&layout.offsets).filter(|(_, offset)| offset.is_none());
            let names = boxed.map(|(field, _)| field.name.as_str());
            mortise_value::encode(&Value::fields(names.zip(self.fields().into_owned())))
        })
    }
}
