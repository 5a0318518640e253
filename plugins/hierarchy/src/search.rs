//! Finds entities by name or component type, and lists them under their ancestors.

use crate::index::{Index, Row};
use mortise_sdk::prelude::*;
use mortise_sdk::short_name;
use std::collections::{HashMap, HashSet};

/// The rows for a query. One that starts with `t:` looks only at component types.
pub fn find(editor: Editor, query: &str) -> Index {
    let (scene, query) = (editor.scene(), query.trim().to_lowercase());
    let only_type = query.strip_prefix("t:");
    let wanted_type = only_type.unwrap_or(&query).replace(' ', "");
    let mut typed = HashSet::new();
    for component in editor.component_types().iter() {
        let name = short_name(&component.id).to_lowercase();
        // Every entity has the essential types, and most type names contain any one letter.
        let plainly = name.starts_with(&wanted_type) && !component.info.essential && !component.info.hidden;
        if plainly || (only_type.is_some() && name.contains(&wanted_type)) {
            typed.extend(scene.ids_with(&component.id));
        }
    }
    let named = |entity: EntityRef| only_type.is_none() && entity.name().to_lowercase().contains(&query);
    let (mut rows, mut depths) = (Vec::new(), HashMap::new());
    for found in scene.all().into_iter().filter(|&entity| typed.contains(&entity.id()) || named(entity)) {
        let mut unlisted = vec![found];
        unlisted.extend(found.ancestors().take_while(|above| !depths.contains_key(&above.id())));
        for entity in unlisted.into_iter().rev() {
            let depth = entity.parent().map_or(0, |parent| depths[&parent.id()] + 1);
            depths.insert(entity.id(), depth);
            rows.push(Row { entity: entity.id(), depth, context: entity != found });
        }
    }
    Index { rows }
}
