//! Finds entities by name or component type, and lists them under their ancestors.

use crate::listed_rows;
use crate::row_list::Row;
use mortise_sdk::prelude::*;
use mortise_sdk::{EntitySet, short_name};
use std::collections::BTreeSet;

/// Every row with its name in lower case, so that typing one more letter reads nothing from the scene.
pub struct Catalog {
    rows: Vec<Row>,
    names: String,
    /// Where each row's name ends.
    ends: Vec<usize>,
}

impl Catalog {
    pub fn of(scene: Scene) -> Self {
        let rows = listed_rows::list(scene, scene.all(), &BTreeSet::new());
        let (mut names, mut ends) = (String::new(), Vec::with_capacity(rows.len()));
        scene.each_name(&Vec::from_iter(rows.iter().map(|row| row.entity)), |_, name| {
            let start = names.len();
            // Most names are ASCII, and need no string of their own.
            if name.is_ascii() {
                names += name;
                names[start..].make_ascii_lowercase();
            } else {
                names += &name.to_lowercase();
            }
            ends.push(names.len());
        });
        Self { rows, names, ends }
    }

    /// The rows for a query. One that starts with `t:` looks only at component types.
    pub fn find(&self, editor: Editor, query: &str) -> Vec<Row> {
        let (scene, query) = (editor.scene(), query.trim().to_lowercase());
        let only_type = query.strip_prefix("t:");
        let wanted_type = only_type.unwrap_or(&query).replace(' ', "");
        let mut typed = EntitySet::default();
        for component in editor.component_types().iter() {
            let name = short_name(&component.id).to_lowercase();
            // Every entity has the essential types, and most type names contain any one letter.
            let plainly = name.starts_with(&wanted_type) && !component.info.essential && !component.info.hidden;
            if plainly || (only_type.is_some() && name.contains(&wanted_type)) {
                typed.extend(scene.ids_with(&component.id));
            }
        }
        // The present row and its ancestors, and how many of those are listed.
        let (mut found, mut lineage, mut listed, mut start) = (Vec::new(), Vec::new(), 0, 0);
        for (&row, &end) in self.rows.iter().zip(&self.ends) {
            let name = &self.names[std::mem::replace(&mut start, end)..end];
            lineage.truncate(row.depth as usize);
            listed = lineage.len().min(listed);
            if (only_type.is_none() && name.contains(&query)) || typed.contains(&row.entity) {
                found.extend(&lineage[listed..]);
                found.push(row);
                listed = lineage.len() + 1;
            }
            lineage.push(Row { context: true, ..row });
        }
        found
    }
}
