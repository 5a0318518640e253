//! Finds the old item behind each item of a list that is written with only some of its fields, as a view writes it.
//! The fields that the writer does not know can then keep their values.

use super::list_matching::align;
use mortise_value::{Name, Value};
use std::collections::BTreeMap;

/// The fields that a writer has named, and those inside each of them.
#[derive(Default)]
struct Known(BTreeMap<Name, Self>);

impl Known {
    fn note(&mut self, value: &Value) {
        match value {
            Value::Struct(fields) => {
                fields.iter().for_each(|(name, value)| self.0.entry(name.clone()).or_default().note(value));
            }
            Value::Variant(name, Some(payload)) => self.0.entry(name.clone()).or_default().note(payload),
            Value::Some(inner) => self.note(inner),
            Value::List(items) | Value::Tuple(items) => items.iter().for_each(|item| self.note(item)),
            Value::Map(entries) => entries.iter().for_each(|(_, item)| self.note(item)),
            _ => {}
        }
    }

    /// A value as the writer sees it.
    fn seen(&self, value: &Value) -> Value {
        match value {
            Value::Struct(_) => {
                let field = |(name, known): (&Name, &Self)| Some((name.clone(), known.seen(value.field(name)?)));
                Value::Struct(self.0.iter().filter_map(field).collect())
            }
            Value::Variant(name, Some(payload)) => {
                Value::Variant(name.clone(), self.0.get(name).map(|known| Box::new(known.seen(payload))))
            }
            Value::Some(inner) => self.seen(inner),
            Value::List(items) | Value::Tuple(items) => Value::List(items.iter().map(|item| self.seen(item)).collect()),
            Value::Map(entries) => {
                Value::Map(entries.iter().map(|(key, item)| (key.clone(), self.seen(item))).collect())
            }
            _ => value.clone(),
        }
    }
}

/// For each new item, the old item that it was.
pub(super) fn sources<'a>(old: &'a [Value], new: &[Value]) -> Vec<Option<&'a Value>> {
    let mut known = Known::default();
    new.iter().for_each(|item| known.note(item));
    let [seen_old, seen_new] = [old, new].map(|items| Vec::from_iter(items.iter().map(|item| known.seen(item))));
    align(&seen_old, &seen_new).into_iter().map(|place| Some(&old[place?])).collect()
}
