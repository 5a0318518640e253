//! How an instance differs from its prefab: values by the source entity's id and a key.
//!
//! A key is `@name`, `@active` or `@removed` for the entity; `Type/@added`, `Type/@removed` or
//! `Type/@enabled` for a component; or `Type/field`, with further steps into structs and maps. `Type` has a
//! number, as in `Script#2`, if the component is stored with one.
//!
//! An entity's `@removed` lists the parts that were below it, if there were any. A merge needs to know those.

use mortise_sdk::prelude::*;
use mortise_sdk::records::{ComponentRecord, EntityRecord};
use mortise_sdk::{Name, number_of, numbered, type_name};
use std::collections::{BTreeMap, HashMap};
use std::mem::discriminant;

/// One entity's.
pub type Changes = BTreeMap<String, Value>;
/// The ids are texts, since they are not references to this scene's entities.
pub type Overrides = BTreeMap<String, Changes>;

pub const REMOVED: &str = "@removed";
pub const ADDED: &str = "@added";
pub const ENABLED: &str = "@enabled";
pub const YES: Value = Value::Bool(true);

/// The value of an entity's `@removed`.
pub fn removal(below: impl Iterator<Item = Entity>) -> Value {
    let ids: Vec<String> = below.map(|id| id.to_string()).collect();
    if ids.is_empty() { YES } else { ids.to_value() }
}

/// Whether a key is `prefix` itself or lies below it. Every key lies below the empty one.
pub fn is_within(key: &str, prefix: &str) -> bool {
    key.strip_prefix(prefix).is_some_and(|rest| prefix.is_empty() || rest.is_empty() || rest.starts_with('/'))
}

/// Removes the changes whose keys begin with a text.
pub fn remove_starting(changes: &mut Changes, start: &str) {
    let keys = changes.range(start.to_owned()..).map(|(key, _)| key).take_while(|key| key.starts_with(start));
    keys.cloned().collect::<Vec<_>>().iter().for_each(|key| _ = changes.remove(key));
}

/// Removes the change with a key, and those below it.
pub fn remove_within(changes: &mut Changes, key: &str) {
    changes.remove(key);
    remove_starting(changes, &format!("{key}/"));
}

/// The key with the present names of its component and field, if those have been renamed.
pub fn current_key(editor: Editor, key: &str) -> String {
    let (types, mut steps) = (editor.component_types(), key.split('/').collect::<Vec<_>>());
    let (ty, number) = (type_name(steps[0]), number_of(steps[0]));
    let named = types.iter().find(|known| known.id == ty);
    let known = named.or_else(|| types.iter().find(|known| known.info.was.iter().any(|was| was == ty)));
    let name = known.filter(|known| number == 1 || known.info.multiple).map(|known| numbered(&known.id, number));
    if let Some((known, name)) = known.zip(name.as_ref()) {
        steps[0] = name;
        if let Some(step) = steps.get_mut(1).filter(|step| known.info.ty.field(step).is_none()) {
            let renamed = known.info.ty.fields.iter().find(|field| field.hints.was.iter().any(|was| was == step));
            *step = renamed.map_or(*step, |field| &field.name);
        }
    }
    steps.join("/")
}

pub fn with_current_keys(editor: Editor, changes: &Changes) -> Changes {
    changes.iter().map(|(key, value)| (current_key(editor, key), value.clone())).collect()
}

/// The members of a struct, or of a map whose keys can be steps.
pub fn members(value: &Value) -> Option<Vec<(&str, &Value)>> {
    match value {
        Value::Struct(fields) => Some(fields.iter().map(|(name, value)| (name.as_str(), value)).collect()),
        Value::Map(entries) => {
            let is_step = |key: &&str| !key.contains('/') && !key.starts_with('@');
            entries.iter().map(|(key, value)| Some((key.as_str().filter(is_step)?, value))).collect()
        }
        _ => None,
    }
}

/// Puts each value at its path, which come in sorted order. All of a path but its last step must be there.
pub fn put_all(place: &mut Value, changes: &[(&str, &Value)]) {
    let Some(places) = members(place) else { return };
    let places: HashMap<String, usize> = places.into_iter().map(|(name, _)| name.to_owned()).zip(0..).collect();
    type Deeper<'a> = Vec<(&'a str, &'a Value)>;
    let mut by_step: BTreeMap<&str, (Option<&Value>, Deeper<'_>)> = BTreeMap::new();
    for &(path, value) in changes {
        match path.split_once('/') {
            Some((step, rest)) => by_step.entry(step).or_default().1.push((rest, value)),
            None => by_step.entry(path).or_default().0 = Some(value),
        }
    }
    for (step, (whole, inner)) in by_step {
        let member = match (&mut *place, places.get(step), whole) {
            (Value::Struct(fields), Some(at), _) => &mut fields[*at].1,
            (Value::Map(entries), Some(at), _) => &mut entries[*at].1,
            (Value::Struct(fields), None, Some(_)) => {
                fields.push((step.into(), Value::None));
                let last = fields.len() - 1;
                &mut fields[last].1
            }
            (Value::Map(entries), None, Some(_)) => {
                entries.push((Value::Text(step.into()), Value::None));
                let last = entries.len() - 1;
                &mut entries[last].1
            }
            _ => continue,
        };
        whole.into_iter().for_each(|whole| *member = whole.clone());
        if !inner.is_empty() {
            put_all(member, &inner);
        }
    }
    if let Value::Map(entries) = place
        && entries.len() > places.len()
    {
        entries.sort_by(|(a, _), (b, _)| a.as_str().cmp(&b.as_str()));
    }
}

/// An override of another sort than the prefab's value was made under another schema. It is set aside as a file would
/// have it, so that the prefab's value shows unless the override can be converted.
fn set_aside_misfits(fields: &mut Vec<(Name, Value)>, changes: &mut BTreeMap<&str, &Value>) {
    let sort = |value: &Value| match value {
        Value::None | Value::Some(_) => None,
        Value::Int(_) | Value::F32(_) => Some(discriminant(&Value::F64(0.0))),
        Value::List(_) => Some(discriminant(&Value::Tuple(Vec::new()))),
        other => Some(discriminant(other)),
    };
    let displace = |(name, own): &(Name, Value)| {
        sort(changes.get(name.as_str())?).zip(sort(own)).filter(|(theirs, own)| theirs != own)?;
        let pair = Value::Tuple(vec![changes.remove(name.as_str())?.clone(), own.clone()]);
        Some((format!("{name}+0").into(), Value::Variant("Displaced".into(), Some(Box::new(pair)))))
    };
    let displaced: Vec<_> = fields.iter().filter(|(name, _)| !name.contains(['.', '+'])).filter_map(displace).collect();
    fields.extend(displaced);
}

/// Makes the changes. One that has no place, since the prefab has lost that, does nothing.
pub fn apply_all(editor: Editor, entity: &mut EntityRecord, changes: &Changes) {
    let changes = with_current_keys(editor, changes);
    let mut by_component: BTreeMap<&str, BTreeMap<&str, &Value>> = BTreeMap::new();
    for (key, value) in &changes {
        match (key.split_once('/'), key.as_str(), value) {
            (Some((component, path)), ..) => _ = by_component.entry(component).or_default().insert(path, value),
            (None, "@name", Value::Text(name)) => entity.name.clone_from(name),
            (None, "@active", Value::Bool(active)) => entity.active = *active,
            _ => {}
        }
    }
    for (name, mut changes) in by_component {
        if changes.contains_key(REMOVED) {
            entity.components.retain(|component| component.name != name);
            continue;
        }
        if changes.remove(ADDED).is_some() && entity.components.iter().all(|component| component.name != name) {
            let (name, fields) = (name.into(), Value::fields([]));
            entity.components.push(ComponentRecord {
                name,
                enabled: true,
                derived: true,
                fields,
                ..Default::default()
            });
        }
        let Some(component) = entity.components.iter_mut().find(|component| component.name == name) else { continue };
        component.enabled = changes.remove(ENABLED).map_or(component.enabled, |enabled| *enabled == YES);
        if let Value::Struct(fields) = &mut component.fields {
            // The unclaimed values inside a field belong to the prefab's items, and not to those that replace them.
            fields.retain(|(key, _)| key.split_once('.').is_none_or(|(field, _)| !changes.contains_key(field)));
            set_aside_misfits(fields, &mut changes);
        }
        put_all(&mut component.fields, &Vec::from_iter(changes));
    }
}
