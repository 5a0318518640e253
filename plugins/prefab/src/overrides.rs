//! How an instance differs from its prefab: values by the source entity's id and a key.
//!
//! A key is `@name`, `@active` or `@removed` for the entity; `Type/@added`, `Type/@removed` or
//! `Type/@enabled` for a component; or `Type/field`, with further steps into structs and maps.

use mortise_sdk::Data;
use mortise_sdk::prelude::*;
use mortise_sdk::records::{ComponentRecord, EntityRecord};
use std::collections::BTreeMap;

/// One entity's.
pub type Changes = BTreeMap<String, Value>;
/// The ids are texts, since they are not references to this scene's entities.
pub type Overrides = BTreeMap<String, Changes>;

pub const REMOVED: &str = "@removed";
pub const ADDED: &str = "@added";
const ENABLED: &str = "@enabled";
const YES: Value = Value::Bool(true);

/// Whether a key is `prefix` itself or lies below it. Every key lies below the empty one.
pub fn is_within(key: &str, prefix: &str) -> bool {
    key.strip_prefix(prefix).is_some_and(|rest| prefix.is_empty() || rest.is_empty() || rest.starts_with('/'))
}

/// The key with the present names of its component and field, if those have been renamed.
pub fn current_key(editor: Editor, key: &str) -> String {
    let (types, mut steps) = (editor.component_types(), key.split('/').collect::<Vec<_>>());
    let named = types.iter().find(|known| known.id == steps[0]);
    if let Some(known) = named.or_else(|| types.iter().find(|known| known.info.was.iter().any(|was| was == steps[0]))) {
        steps[0] = &known.id;
        if let Some(step) = steps.get_mut(1).filter(|step| known.info.ty.field(step).is_none()) {
            let renamed = known.info.ty.fields.iter().find(|field| field.hints.was.iter().any(|was| was == step));
            *step = renamed.map_or(*step, |field| &field.name);
        }
    }
    steps.join("/")
}

/// The members of a struct, or of a map whose keys can be steps.
fn members(value: &Value) -> Option<Vec<(&str, &Value)>> {
    match value {
        Value::Struct(fields) => Some(fields.iter().map(|(name, value)| (name.as_str(), value)).collect()),
        Value::Map(entries) => {
            let is_step = |key: &&str| !key.contains('/') && !key.starts_with('@');
            entries.iter().map(|(key, value)| Some((key.as_str().filter(is_step)?, value))).collect()
        }
        _ => None,
    }
}

/// Gives whether the path leads anywhere: all of it but the last step must be there.
fn put(mut place: &mut Value, path: &str, value: &Value) -> Option<()> {
    let mut steps = path.split('/').peekable();
    while let Some(step) = steps.next() {
        let found = members(place)?.iter().position(|(name, _)| *name == step);
        found.or(steps.peek().is_none().then_some(0))?;
        place = match (place, found) {
            (Value::Struct(fields), Some(index)) => &mut fields[index].1,
            (Value::Map(entries), Some(index)) => &mut entries[index].1,
            (Value::Struct(fields), None) => {
                fields.push((step.into(), Value::None));
                &mut fields.last_mut()?.1
            }
            (Value::Map(entries), None) => {
                let index = entries.partition_point(|(key, _)| key.as_str() < Some(step));
                entries.insert(index, (step.to_owned().to_value(), Value::None));
                &mut entries[index].1
            }
            _ => return None,
        };
    }
    *place = value.clone();
    Some(())
}

/// Makes one change. One that has no place, since the prefab has lost that, does nothing.
pub fn apply(entity: &mut EntityRecord, key: &str, value: &Value) {
    let Some((name, path)) = key.split_once('/') else {
        match (key, value) {
            ("@name", Value::Text(name)) => entity.name.clone_from(name),
            ("@active", Value::Bool(active)) => entity.active = *active,
            _ => {}
        }
        return;
    };
    match (path, entity.components.iter_mut().find(|component| component.name == name)) {
        (REMOVED, _) => entity.components.retain(|component| component.name != name),
        (ADDED, None) => {
            let (name, fields) = (name.into(), Value::fields([]));
            entity.components.push(ComponentRecord {
                name,
                enabled: true,
                derived: true,
                fields,
                ..Default::default()
            });
        }
        (ENABLED, Some(component)) => component.enabled = *value == YES,
        (ADDED, _) | (_, None) => {}
        (_, Some(component)) => _ = put(&mut component.fields, path, value),
    }
}

/// Makes the changes, additions first.
pub fn apply_all(editor: Editor, entity: &mut EntityRecord, changes: &Changes) {
    let (added, others): (Vec<_>, Vec<_>) = changes.iter().partition(|(key, _)| key.ends_with(ADDED));
    added.into_iter().chain(others).for_each(|(key, value)| apply(entity, &current_key(editor, key), value));
}

/// Brings the changes up to date with one value: `now` is the user's, `expected` is what the changes
/// gave so far, and `source` is the prefab's. An override that the user did not touch stays as it is.
fn note(changes: &mut Changes, key: &str, now: &Value, expected: Option<&Value>, source: Option<&Value>) {
    if Some(now) == expected {
        return;
    }
    if let (Some(now), Some(expected), false) = (members(now), expected.and_then(members), changes.contains_key(key)) {
        let source = source.and_then(members).unwrap_or_default();
        let find = |members: &[(&str, &'_ Value)], name: &str| members.iter().position(|(other, _)| *other == name);
        // A member that the prefab has cannot be taken away by an override below it.
        if source.iter().all(|(name, _)| find(&now, name).is_some()) || !key.contains('/') {
            let gone = expected.iter().filter(|(name, _)| find(&now, name).is_none());
            gone.for_each(|(name, _)| changes.retain(|other, _| !is_within(other, &format!("{key}/{name}"))));
            for (name, value) in &now {
                let [expected, source] =
                    [&expected, &source].map(|members| find(members, name).map(|at| members[at].1));
                note(changes, &format!("{key}/{name}"), value, expected, source);
            }
            return;
        }
    }
    changes.retain(|other, _| !is_within(other, key));
    if Some(now) != source {
        changes.insert(key.into(), now.clone());
    }
}

/// Notes how an entity now differs from its source. Of a root, only what is derived counts.
pub fn note_entity(editor: Editor, changes: &mut Changes, now: &EntityRecord, source: &EntityRecord, is_root: bool) {
    *changes = std::mem::take(changes).into_iter().map(|(key, value)| (current_key(editor, &key), value)).collect();
    let mut expected = source.clone();
    apply_all(editor, &mut expected, changes);
    if !is_root {
        let [name, active] =
            [|entity: &EntityRecord| entity.name.to_value(), |entity: &EntityRecord| entity.active.to_value()];
        for (key, read) in [("@name", name), ("@active", active)] {
            note(changes, key, &read(now), Some(&read(&expected)), Some(&read(source)));
        }
    }
    let find =
        |entity: &'_ EntityRecord, name: &str| entity.components.iter().find(|found| found.name == name).cloned();
    for ComponentRecord { name, .. } in expected.components.iter().filter(|had| find(now, &had.name).is_none()) {
        changes.retain(|key, _| !is_within(key, name));
        changes.extend(find(source, name).map(|_| (format!("{name}/{REMOVED}"), YES)));
    }
    for ComponentRecord { name, enabled, fields, .. } in now.components.iter().filter(|has| has.derived || !is_root) {
        let (source, mut expected) = (find(source, name), find(&expected, name));
        if expected.is_none() {
            changes.retain(|key, _| !is_within(key, name));
            changes.extend(source.is_none().then(|| (format!("{name}/{ADDED}"), YES)));
            expected = source.clone();
        }
        let [was, given] =
            [&expected, &source].map(|found| Value::Bool(found.as_ref().is_none_or(|found| found.enabled)));
        note(changes, &format!("{name}/{ENABLED}"), &Value::Bool(*enabled), Some(&was), Some(&given));
        let expected = expected.map_or(Value::fields([]), |expected| expected.fields);
        note(changes, name, fields, Some(&expected), source.as_ref().map(|source| &source.fields));
    }
}
