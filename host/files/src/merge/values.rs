//! Merges one entity's values. Structs and maps merge by key; a vector or a list is one value.

use super::Conflict;
use super::side::{Component, Item};
use indexmap::IndexMap;
use mortise_value::{Name, Value};
use std::collections::BTreeSet;

/// Merges an entity that both sides have.
pub fn item(base: Option<&Item>, ours: &Item, theirs: &Item, conflicts: &mut Vec<Conflict>) -> Item {
    let mut merged = Item { components: Default::default(), ..ours.clone() };
    match pick(base.map(|base| &base.name), &ours.name, &theirs.name) {
        Some(name) => merged.name = name.clone(),
        None => {
            let [ours, theirs] = [ours, theirs].map(|side| Value::Text(side.name.to_string()));
            conflicts.push(Conflict::between("name".into(), &ours, &theirs));
        }
    }
    merged.active = flag("active", base.map(|base| base.active), ours.active, theirs.active, conflicts);
    match pick(base.map(Item::place), ours.place(), theirs.place()) {
        Some(place) => (merged.parent, merged.inside) = place,
        None => conflicts.push(Conflict::between("parent".into(), &ours.place_value(), &theirs.place_value())),
    }
    for name in BTreeSet::from_iter(ours.components.keys().chain(theirs.components.keys())) {
        let sides = [base, Some(ours), Some(theirs)].map(|side| side?.components.get(name));
        merged.components.extend(component(name, sides, conflicts).map(|component| (*name, component)));
    }
    merged
}

/// The one that changed, or `None` if both did.
fn pick<T: PartialEq>(base: Option<T>, ours: T, theirs: T) -> Option<T> {
    if ours == theirs || base.as_ref() == Some(&theirs) { Some(ours) } else { (base == Some(ours)).then_some(theirs) }
}

fn flag(field: &str, base: Option<bool>, ours: bool, theirs: bool, conflicts: &mut Vec<Conflict>) -> bool {
    pick(base, ours, theirs).unwrap_or_else(|| {
        conflicts.push(Conflict::between(field.into(), &Value::Bool(ours), &Value::Bool(theirs)));
        ours
    })
}

fn component(name: &str, sides: [Option<&Component>; 3], conflicts: &mut Vec<Conflict>) -> Option<Component> {
    let (side, base, only) = match sides {
        [_, ours, theirs] if ours == theirs => return ours.cloned(),
        [base, Some(ours), Some(theirs)] => {
            let enabled = flag(&format!("{name}.enabled"), base.map(|base| base.0), ours.0, theirs.0, conflicts);
            return Some((enabled, fields(name, [base.map_or(&[], |base| &base.1), &ours.1, &theirs.1], conflicts)));
        }
        [None, ours, theirs] => return ours.or(theirs).cloned(),
        [Some(base), Some(only), None] => ("theirs", base, only),
        [Some(base), None, only] => ("ours", base, only?),
    };
    let edited = changed_fields(name, base, only);
    let kept = (!edited.is_empty()).then(|| only.clone());
    conflicts.extend(edited.into_iter().map(|field| Conflict::deleted(field, side, "the component")));
    kept
}

fn fields(path: &str, sides: [&[(Name, Value)]; 3], conflicts: &mut Vec<Conflict>) -> Vec<(Name, Value)> {
    keyed(path, sides, Name::to_string, conflicts)
}

fn spell_key(key: &Value) -> String {
    key.to_string()
}

/// Merges fields or entries, which keep our order, with those that only they have after it.
fn keyed<K: Clone>(
    path: &str,
    sides: [&[(K, Value)]; 3],
    spell: fn(&K) -> String,
    conflicts: &mut Vec<Conflict>,
) -> Vec<(K, Value)> {
    let mut slots = IndexMap::<String, (&K, [Option<&Value>; 3])>::new();
    for side in [1, 2, 0] {
        for (key, value) in sides[side] {
            slots.entry(spell(key)).or_insert((key, [None; 3])).1[side] = Some(value);
        }
    }
    let merged = |(spelt, (key, values)): (String, (&K, _))| {
        let step = spelt.split('"').nth(1).unwrap_or(&spelt);
        Some((key.clone(), slot(&format!("{path}.{step}"), values, conflicts)?))
    };
    slots.into_iter().filter_map(merged).collect()
}

/// Merges the value at one key, which a side may lack.
fn slot(path: &str, [base, ours, theirs]: [Option<&Value>; 3], conflicts: &mut Vec<Conflict>) -> Option<Value> {
    let agree = |a: Option<&Value>, b: Option<&Value>| a.zip(b).map_or(a.is_none() && b.is_none(), |(a, b)| same(a, b));
    if agree(ours, theirs) || agree(base, theirs) {
        return ours.cloned();
    }
    if agree(base, ours) {
        return theirs.cloned();
    }
    // A map's last entry takes the map with it: reverting one override is no conflict with adding another.
    let nothing = Value::Map(Vec::new());
    let is_map = matches!(ours.or(theirs), Some(Value::Map(_)));
    let [ours, theirs] = [ours, theirs].map(|side| side.or(is_map.then_some(&nothing)));
    let (Some(ours), Some(theirs)) = (ours, theirs) else {
        conflicts.push(Conflict::deleted(path.into(), if ours.is_none() { "ours" } else { "theirs" }, "the value"));
        return ours.or(theirs).cloned();
    };
    Some(match (ours, theirs) {
        (Value::Struct(ours), Value::Struct(theirs)) => {
            let base = if let Some(Value::Struct(base)) = base { &base[..] } else { &[] };
            Value::Struct(fields(path, [base, ours, theirs], conflicts))
        }
        (Value::Map(ours), Value::Map(theirs)) => {
            let base = if let Some(Value::Map(base)) = base { &base[..] } else { &[] };
            Value::Map(keyed(path, [base, ours, theirs], spell_key, conflicts))
        }
        (Value::Some(ours), Value::Some(theirs)) => {
            let base = if let Some(Value::Some(base)) = base { Some(&**base) } else { None };
            Value::Some(Box::new(slot(path, [base, Some(ours), Some(theirs)], conflicts)?))
        }
        (Value::Variant(name, Some(ours)), Value::Variant(other, Some(theirs))) if name == other => {
            let base =
                if let Some(Value::Variant(old, base)) = base { base.as_deref().filter(|_| old == name) } else { None };
            Value::Variant(name.clone(), slot(path, [base, Some(ours), Some(theirs)], conflicts).map(Box::new))
        }
        _ => {
            conflicts.push(Conflict::between(path.into(), ours, theirs));
            ours.clone()
        }
    })
}

/// Equal but for spelling: `1` for `1.0`, fields in another order, or an asset by the path that it had before a move.
pub fn same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Asset(a), Value::Asset(b)) => a.key() == b.key() || a.path == b.path,
        (Value::Int(_), Value::F32(_) | Value::F64(_)) | (Value::F32(_) | Value::F64(_), Value::Int(_)) => {
            a.as_int() == b.as_int()
        }
        (Value::List(a) | Value::Tuple(a), Value::List(b) | Value::Tuple(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b))
        }
        (Value::Struct(fields), Value::Struct(others)) => {
            fields.len() == others.len() && fields.iter().all(|(name, a)| b.field(name).is_some_and(|b| same(a, b)))
        }
        (Value::Map(a), Value::Map(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.0 == b.0 && same(&a.1, &b.1))
        }
        (Value::Some(a), Value::Some(b)) => same(a, b),
        (Value::Variant(name, Some(a)), Value::Variant(other, Some(b))) => name == other && same(a, b),
        _ => a == b,
    }
}

fn changed_fields(name: &str, old: &Component, new: &Component) -> Vec<String> {
    let is_old = |(field, value): &&(Name, Value)| old.1.iter().any(|old| old.0 == *field && same(&old.1, value));
    let fields = new.1.iter().filter(|field| !is_old(field)).map(|(field, _)| field.as_str());
    fields.chain((old.0 != new.0).then_some("enabled")).map(|field| format!("{name}.{field}")).collect()
}

/// The fields of an entity that have a new value.
pub fn differences(old: &Item, new: &Item) -> Vec<String> {
    let own =
        [("name", old.name != new.name), ("active", old.active != new.active), ("parent", old.place() != new.place())];
    let components = new.components.iter().flat_map(|(name, new)| {
        old.components.get(name).map_or_else(|| vec![name.to_string()], |old| changed_fields(name, old, new))
    });
    own.into_iter().filter(|(_, differs)| *differs).map(|(field, _)| field.into()).chain(components).collect()
}
