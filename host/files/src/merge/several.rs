//! Keeps both components when each side adds one to an entity that can have several of that type.

use super::side::{Component, Item};
use mortise_document::{Types, intern};
use mortise_value::{Value, number_of, numbered, type_name};
use std::borrow::Cow;
use std::collections::BTreeSet;

/// The assets that a component's own fields name, such as a script's file.
fn assets(component: &Component) -> BTreeSet<&str> {
    let keys = component
        .1
        .iter()
        .filter_map(|(_, value)| if let Value::Asset(asset) = value { Some(asset.key()) } else { None });
    keys.filter(|key| !key.is_empty()).collect()
}

/// Whether two additions are one component. They are if they are equal, or are about the same assets.
fn are_one(ours: &Component, theirs: &Component) -> bool {
    ours == theirs || (!assets(ours).is_empty() && assets(ours) == assets(theirs))
}

/// Their version of an entity, with new numbers for the components that only happen to have the number of one of ours.
pub fn set_apart<'a>(base: Option<&Item>, ours: &Item, theirs: &'a Item, types: &Types) -> Cow<'a, Item> {
    let mut apart = Cow::Borrowed(theirs);
    let Some(base) = base else { return apart };
    for (name, added) in theirs.components.iter().filter(|(name, _)| !base.components.contains_key(*name)) {
        let ty = type_name(name);
        let is_multiple = ty != *name || types.claiming(name).is_some_and(|layout| layout.is_multiple());
        if is_multiple && ours.components.get(name).is_some_and(|own| !are_one(own, added)) {
            let names = [base, ours, &apart].into_iter().flat_map(|side| side.components.keys());
            let last = names.filter(|other| type_name(other) == ty).map(|other| number_of(other)).max().unwrap_or(1);
            let components = &mut apart.to_mut().components;
            components.remove(name);
            components.insert(intern(&numbered(ty, last.saturating_add(1))), added.clone());
        }
    }
    apart
}
