//! Orders the entities of a scene whose dialect has parents. Hazel itself has none.

use crate::files::HazelEntity;
use mortise_sdk::prelude::*;
use std::collections::HashMap;

/// Each entity's place in the file and its parent's. One whose parent is not in the file is a root.
pub fn parents_first(entities: &[HazelEntity], import: &mut Import) -> Result<Vec<(usize, Option<usize>)>> {
    let numbered = || entities.iter().enumerate().rev();
    let places: HashMap<&str, usize> =
        numbered().filter_map(|(place, one)| Some((one.id.as_deref()?, place))).collect();
    let (mut waiting, mut children) = (Vec::new(), vec![Vec::new(); entities.len()]);
    for (place, entity) in numbered() {
        let parent = entity.parent.as_deref().filter(|id| !["0", "-1"].contains(id));
        if parent.is_some_and(|id| !places.contains_key(id)) {
            import.warn("entities whose parent is not in the file become roots");
        }
        match parent.and_then(|id| places.get(id)) {
            Some(parent) => children[*parent].push(place),
            None => waiting.push((place, None)),
        }
    }
    let mut order = Vec::new();
    while let Some((place, parent)) = waiting.pop() {
        order.push((place, parent));
        waiting.extend(children[place].drain(..).map(|child| (child, Some(place))));
    }
    match children.iter().flatten().next().map(|place| &entities[*place]) {
        Some(lost) => bail!("the parents of {:?} form a cycle", lost.name.as_deref().unwrap_or("Entity")),
        None => Ok(order),
    }
}
