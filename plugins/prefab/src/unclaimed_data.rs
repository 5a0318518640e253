//! Discard in Project: takes a component type's unclaimed data out of an instance's overrides.

use crate::Prefab;
use crate::overrides::{current_key, members, put_all};
use mortise_sdk::extensions::requests::DISCARD_HELD;
use mortise_sdk::prelude::*;
use mortise_sdk::records::{ComponentInfo, ComponentRecord};
use mortise_sdk::type_name;

/// An override's value without its unclaimed parts, or none if no field claims any of it.
fn claimed(editor: Editor, schema: &ComponentInfo, path: &str, value: &Value) -> Result<Option<Value>> {
    if path.starts_with('@') {
        return Ok(Some(value.clone()));
    }
    let mut fields = schema.ty.default_value();
    put_all(&mut fields, &[(path, value)]);
    let fitted = editor.fitted_fields(&ComponentRecord { name: schema.name.clone(), fields, ..Default::default() })?;
    let keys = members(&fitted).unwrap_or_default().into_iter().map(|(key, _)| key);
    let unclaimed: Vec<&str> = keys.filter(|key| schema.ty.field(key).is_none()).collect();
    if unclaimed.is_empty() && !path.split('/').next().is_some_and(|field| field.contains(['.', '+'])) {
        return Ok(Some(value.clone()));
    }
    let steps = |key: &str| key.split(['/', '.']).count();
    let is_partly_claimed = !unclaimed.is_empty() && unclaimed.iter().all(|key| steps(key) > steps(path));
    let member = |value, step| members(value)?.into_iter().find(|(name, _)| *name == step).map(|(_, value)| value);
    Ok(path.split('/').try_fold(&fitted, member).filter(|_| is_partly_claimed).cloned())
}

#[service(DISCARD_HELD.of("Prefab"))]
fn discard(editor: &mut Editor, component: String, fields: Value) -> Result<Value> {
    let mut prefab = Prefab::from_value(fields)?;
    let types = editor.component_types();
    let schema = types.iter().find(|known| known.id == component).map(|known| &known.info);
    for changes in prefab.overrides.values_mut() {
        for (key, value) in std::mem::take(changes) {
            let current = current_key(*editor, &key);
            let path = current.split_once('/').filter(|(name, _)| type_name(name) == component).map(|(_, path)| path);
            let kept = match (path, schema) {
                (None, _) => Some(value),
                (Some(path), Some(schema)) => claimed(*editor, schema, path, &value)?,
                (Some(_), None) => None,
            };
            changes.extend(kept.map(|value| (key, value)));
        }
    }
    prefab.overrides.retain(|_, changes| !changes.is_empty());
    Ok(prefab.to_value())
}
