//! Makes one tree of the merged entities: no cycle, no child of a deleted entity, and siblings in order.

use super::side::{Item, Side};
use super::{Conflict, Merged};
use indexmap::IndexMap;
use mortise_value::Entity;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

type All = IndexMap<Entity, Merged, FxBuildHasher>;

/// The entities that stay, in hierarchy order.
pub fn settle(all: &mut All, [base, ours, theirs]: [&Side; 3]) -> Vec<Entity> {
    break_cycles(all, ours);
    let restored = restore_needed(all);
    let moves = [ours, theirs].map(|side| moves(base, side));
    let mut children = FxHashMap::<Entity, Vec<_>>::default();
    for (id, Merged { item, .. }) in &*all {
        let moved = |side: usize| {
            let (index, _, there) = [ours, theirs][side].items.get_full(id)?;
            Some((*moves[side].get(id).filter(|_| there.parent == item.parent)?, side, index))
        };
        let key = moved(0).or_else(|| moved(1)).unwrap_or((base.items.get_index_of(id).unwrap_or(usize::MAX), 2, 0));
        children.entry(item.parent).or_default().push((key, *id));
    }
    let (mut order, mut waiting) = (Vec::new(), vec![Entity::NONE]);
    while let Some(id) = waiting.pop() {
        order.extend(id.some());
        let mut below = children.remove(&id).unwrap_or_default();
        below.sort_by_key(|(key, _)| std::cmp::Reverse(*key));
        // What a side deleted comes back whole or not at all.
        let is_restored = id != Entity::NONE && all[&id].deleted_by.is_some();
        let stays = |child: &Entity| all[child].deleted_by.is_none() || is_restored || restored.contains(child);
        waiting.extend(below.into_iter().map(|(_, child)| child).filter(stays));
    }
    order
}

/// Takes back moves of theirs until no entity is its own ancestor. Our tree alone has no cycle.
fn break_cycles(all: &mut All, ours: &Side) {
    let mut rooted = FxHashSet::from_iter([Entity::NONE]);
    for start in all.keys().copied().collect::<Vec<_>>() {
        let (mut path, mut at) = (indexmap::IndexSet::<Entity, FxBuildHasher>::default(), start);
        while !rooted.contains(&at) {
            let (index, is_new) = path.insert_full(at);
            at = all[&at].item.parent;
            if is_new {
                continue;
            }
            let moved =
                |id: &Entity| Some((*id, ours.items.get(id).filter(|own| own.parent != all[id].item.parent)?.clone()));
            // A part that they unpacked has no place in our tree, and becomes a root.
            let as_root = || (at, Item { parent: Entity::NONE, inside: Entity::NONE, ..all[&at].item.clone() });
            let (id, own) = path[index..].iter().find_map(moved).unwrap_or_else(as_root);
            let Merged { item, conflicts, .. } = &mut all[&id];
            let mut conflict = Conflict::between("parent".into(), &own.place_value(), &item.place_value());
            conflict.cause += ", which with our moves would make a cycle";
            conflicts.push(conflict);
            (item.parent, item.inside, at) = (own.parent, own.inside, start);
            path.clear();
        }
        rooted.extend(path);
    }
}

/// The deleted entities that the other side changed or put something in, and their deleted ancestors.
fn restore_needed(all: &mut All) -> FxHashSet<Entity> {
    let is_needed = |merged: &Merged| merged.deleted_by.is_none() || !merged.conflicts.is_empty();
    let needed: Vec<Entity> = all.iter().filter(|(_, merged)| is_needed(merged)).map(|(id, _)| *id).collect();
    let mut restored = FxHashSet::default();
    for id in needed {
        let (parent, is_deleted) = (all[&id].item.parent, all[&id].deleted_by.is_some());
        if let Some(Merged { deleted_by: Some(side), conflicts, .. }) = all.get_mut(&parent).filter(|_| !is_deleted)
            && conflicts.last().is_none_or(|last| last.field != "children")
        {
            conflicts.push(Conflict::deleted("children".into(), side, "the entity"));
        }
        let mut at = if is_deleted { id } else { parent };
        while all.get(&at).is_some_and(|merged| merged.deleted_by.is_some()) && restored.insert(at) {
            at = all[&at].item.parent;
        }
    }
    restored
}

/// For each entity that a side added or moved, the index in the base of the unmoved sibling that it is before.
fn moves(base: &Side, side: &Side) -> FxHashMap<Entity, usize> {
    let mut families = FxHashMap::<Entity, Vec<(Entity, Option<usize>)>>::default();
    for (id, item) in &side.items {
        let old = base.items.get_full(id).filter(|(_, _, old)| old.parent == item.parent);
        families.entry(item.parent).or_default().push((*id, old.map(|(index, ..)| index)));
    }
    let mut moves = FxHashMap::default();
    for siblings in families.into_values() {
        let mut unmoved = longest_rising(siblings.iter().filter_map(|(_, old)| *old)).into_iter().peekable();
        for (id, old) in siblings {
            if unmoved.next_if(|next| Some(*next) == old).is_none() {
                moves.insert(id, unmoved.peek().copied().unwrap_or(usize::MAX));
            }
        }
    }
    moves
}

/// The longest rising subsequence, by patience sorting.
fn longest_rising(numbers: impl Iterator<Item = usize>) -> Vec<usize> {
    let (mut tops, mut before) = (Vec::new(), FxHashMap::default());
    for number in numbers {
        let pile = tops.partition_point(|top| *top < number);
        before.extend(pile.checked_sub(1).map(|lower| (number, tops[lower])));
        if pile == tops.len() { tops.push(number) } else { tops[pile] = number }
    }
    let mut rising: Vec<usize> = std::iter::successors(tops.pop(), |number| before.get(number).copied()).collect();
    rising.reverse();
    rising
}
