//! Turns the user's edits to a part of an instance into overrides. An override that the user did not touch stays as
//! it is.

use crate::overrides::{self, ADDED, Changes, ENABLED, REMOVED, YES, members, remove_starting, remove_within};
use mortise_sdk::prelude::*;
use mortise_sdk::records::{ComponentRecord, EntityRecord};
use std::collections::{BTreeSet, HashMap};

/// Brings the changes up to date with one value: `now` is the user's, `expected` is what the changes
/// gave so far, and `source` is the prefab's.
fn note(changes: &mut Changes, key: &str, now: &Value, expected: Option<&Value>, source: Option<&Value>) {
    if Some(now) == expected {
        return;
    }
    let by_name = |value| members(value).map(HashMap::<&str, &Value>::from_iter);
    if let (Some(now), Some(expected), false) = (by_name(now), expected.and_then(by_name), changes.contains_key(key)) {
        let source = source.and_then(by_name).unwrap_or_default();
        // A member that the prefab has cannot be taken away by an override below it.
        if source.keys().all(|name| now.contains_key(name)) || !key.contains('/') {
            let gone = expected.keys().filter(|name| !now.contains_key(*name));
            gone.for_each(|name| remove_within(changes, &format!("{key}/{name}")));
            for (name, value) in now.iter().filter(|(name, value)| expected.get(*name) != Some(value)) {
                note(changes, &format!("{key}/{name}"), value, expected.get(name).copied(), source.get(name).copied());
            }
            return;
        }
    }
    remove_within(changes, key);
    if Some(now) != source {
        changes.insert(key.into(), now.clone());
    }
}

/// The field that a component's member is, or that it was set aside from, as in `speed+1` and `points.2.width`.
fn field_of(key: &str) -> &str {
    key.split(['.', '+']).next().unwrap_or(key)
}

/// A field and all that has been set aside from it.
fn group<'a>(fields: &'a Value, field: &str) -> Vec<(&'a str, &'a Value)> {
    members(fields).unwrap_or_default().into_iter().filter(|(key, _)| field_of(key) == field).collect()
}

fn note_fields(changes: &mut Changes, component: &str, now: &Value, mut expected: Value, source: Option<&Value>) {
    let keys = [now, &expected].into_iter().flat_map(members).flatten().map(|(key, _)| key);
    let with_unclaimed: BTreeSet<String> =
        keys.filter(|key| field_of(key) != *key).map(|key| field_of(key).into()).collect();
    // An override that no longer fits shows as unclaimed values. If those or their field change, it is written anew.
    for field in with_unclaimed {
        let (own, key) = (group(now, &field), format!("{component}/{field}"));
        if own == group(&expected, &field) {
            continue;
        }
        remove_within(changes, &key);
        ['.', '+'].into_iter().for_each(|mark| remove_starting(changes, &format!("{key}{mark}")));
        let given = |name: &str| source.and_then(|source| source.field(name));
        now.field(&field).into_iter().for_each(|value| note(changes, &key, value, given(&field), given(&field)));
        let is_replaced = changes.contains_key(&key);
        for (name, value) in own.iter().filter(|(name, _)| *name != field) {
            if given(name) != Some(value) || (is_replaced && name.contains('.')) {
                changes.insert(format!("{component}/{name}"), (*value).clone());
            }
        }
        if let Value::Struct(fields) = &mut expected {
            fields.retain(|(name, _)| field_of(name) != field);
            fields.extend(own.into_iter().map(|(name, value)| (name.into(), value.clone())));
        }
    }
    note(changes, component, now, Some(&expected), source);
}

fn find<'a>(entity: &'a EntityRecord, name: &str) -> Option<&'a ComponentRecord> {
    entity.components.iter().find(|found| found.name == name)
}

/// Notes how an entity now differs from its source. Of a root, only what is derived counts.
///
/// A component that it lacks is noted only if it `was_removed`, and has not just never been derived.
pub fn note_entity(
    editor: Editor,
    changes: &mut Changes,
    [now, source]: [&EntityRecord; 2],
    was_removed: impl Fn(&str) -> bool,
) -> Result<()> {
    *changes = overrides::with_current_keys(editor, changes);
    let (mut expected, is_root) = (source.clone(), source.id == source.owner);
    overrides::apply_all(editor, &mut expected, changes);
    if !is_root {
        let [name, active] =
            [|entity: &EntityRecord| entity.name.to_value(), |entity: &EntityRecord| entity.active.to_value()];
        for (key, read) in [("@name", name), ("@active", active)] {
            note(changes, key, &read(now), Some(&read(&expected)), Some(&read(source)));
        }
    }
    for name in
        expected.components.iter().map(|had| &had.name).filter(|name| find(now, name).is_none() && was_removed(name))
    {
        remove_within(changes, name);
        changes.extend(find(source, name).map(|_| (format!("{name}/{REMOVED}"), YES)));
    }
    for ComponentRecord { name, enabled, fields, .. } in now.components.iter().filter(|has| has.derived || !is_root) {
        let (source, mut expected) = (find(source, name), find(&expected, name));
        if expected.is_none() {
            remove_within(changes, name);
            changes.extend(source.is_none().then(|| (format!("{name}/{ADDED}"), YES)));
            expected = source;
        }
        let [was, given] = [expected, source].map(|found| Value::Bool(found.is_none_or(|found| found.enabled)));
        note(changes, &format!("{name}/{ENABLED}"), &Value::Bool(*enabled), Some(&was), Some(&given));
        let shown = match expected {
            Some(expected) if expected.fields == *fields => continue,
            // What the scene made of the overrides is no edit of the user's.
            Some(expected) => editor.fitted_fields(expected)?,
            None => Value::fields([]),
        };
        note_fields(changes, name, fields, shown, source.map(|source| &source.fields));
    }
    Ok(())
}
