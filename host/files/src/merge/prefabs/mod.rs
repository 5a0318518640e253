//! What a merge must know about prefab instances.
//!
//! Create Prefab, Apply and Unpack move data between a scene and a prefab's file, and deleting a part is an override.
//! A plain merge would take those for unrelated edits. So the three versions are first rewritten to say the same thing
//! in the same way. The merge sees only the scene's file: where the outcome depends on the prefab's, it is a conflict.

mod absorbed;
mod applied;
mod deleted;
mod unpacked;

use super::Conflict;
use super::side::{Item, Side};
use super::values::same;
use mortise_value::{Data, Entity, PartIds, PartNumbering, PrefabWrites, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

const PREFAB: &str = "Prefab";
const REMOVED: &str = "@removed";
const ADDED: &str = "@added";
const ENABLED: &str = "@enabled";

/// An instance's overrides, by the source entity's id and the key.
type Overrides = BTreeMap<(Entity, String), Value>;

/// What the rewriting has found.
#[derive(Default)]
pub struct Findings {
    pub conflicts: FxHashMap<Entity, Vec<Conflict>>,
    /// The entities that a side no longer has, and may have moved into a prefab.
    pub absorbed: FxHashSet<Entity>,
}

/// The three versions, seen from one side.
struct Versions<'a> {
    base: &'a mut Side,
    /// The side whose work on prefabs is being looked at.
    actor: &'a mut Side,
    other: &'a mut Side,
    /// `ours` or `theirs`.
    actor_name: &'static str,
    findings: &'a mut Findings,
}

pub fn reconcile(base: &mut Side, ours: &mut Side, theirs: &mut Side) -> Findings {
    let mut findings = Findings::default();
    let rules: [fn(&mut Versions<'_>); 5] =
        [applied::reconcile, unpacked::reconcile, absorbed::reconcile, deleted::reconcile, deleted::keep_referred];
    for rule in rules {
        rule(&mut Versions { base, actor: ours, other: theirs, actor_name: "ours", findings: &mut findings });
        rule(&mut Versions { base, actor: theirs, other: ours, actor_name: "theirs", findings: &mut findings });
    }
    for (id, own) in &mut ours.items {
        let Some(other) = theirs.items.get_mut(id).filter(|other| own.is_instance() && other.is_instance()) else {
            continue;
        };
        let old = base.items.get(id).filter(|old| old.is_instance());
        let has_written = |item: &Item| old.is_none_or(|old| old.applied() != item.applied());
        // Where both sides have written, a later merge must see a write that neither log tells of.
        if has_written(own) && has_written(other) && (own.applied(), own.writes()) != (other.applied(), other.writes())
        {
            let most = Value::Int(own.applied().max(other.applied()) + 1);
            for item in [own, other] {
                item.set_prefab_field("applied", most.clone());
                item.set_prefab_field("writes", Value::List(Vec::new()));
            }
        }
    }
    findings
}

impl Versions<'_> {
    /// Notes that the actor `did` something which clashes with the other side's work on a field.
    fn conflict(&mut self, entity: Entity, field: String, did: &str, outcome: &str, kept: Option<Value>) {
        let cause = format!("{} {did}, and {outcome}", self.actor_name);
        let conflict = Conflict { field, kept: kept.unwrap_or_else(|| Value::Text(cause.clone())), cause };
        self.findings.conflicts.entry(entity).or_default().push(conflict);
    }

    /// The entities that are instances in the base.
    fn instances(&self) -> Vec<Entity> {
        self.base.items.iter().filter(|(_, item)| item.is_instance()).map(|(id, _)| *id).collect()
    }
}

/// A value with a word that says whose it is, such as `Theirs(2.0)`.
fn tagged(word: &str, value: &Value) -> Value {
    Value::Variant(word.into(), Some(Box::new(Value::Tuple(vec![value.clone()]))))
}

/// An override's key as a conflict names a field.
fn field_name(key: &str) -> String {
    key.replace('/', ".").replace('@', "")
}

/// The overrides that have been added or changed.
fn changed<'a>(old: &'a Overrides, new: &'a Overrides) -> impl Iterator<Item = (&'a (Entity, String), &'a Value)> {
    new.iter().filter(|(key, value)| old.get(*key).is_none_or(|old| !same(old, value)))
}

impl Item {
    fn is_instance(&self) -> bool {
        self.components.contains_key(PREFAB)
    }

    fn prefab_field(&self, name: &str) -> Option<&Value> {
        self.components.get(PREFAB)?.1.iter().find(|(own, _)| own == name).map(|(_, value)| value)
    }

    fn set_prefab_field(&mut self, name: &str, value: Value) {
        let Some((_, fields)) = self.components.get_mut(PREFAB) else { return };
        match fields.iter_mut().find(|(own, _)| own == name) {
            Some((_, old)) => *old = value,
            None => fields.push((name.into(), value)),
        }
    }

    /// How many times it has been written to a prefab.
    fn applied(&self) -> i128 {
        self.prefab_field("applied").and_then(Value::as_int).unwrap_or_default()
    }

    fn writes(&self) -> Vec<String> {
        self.prefab_field("writes").and_then(|log| Data::from_value(log.clone()).ok()).unwrap_or_default()
    }

    /// Adds what it has written to a prefab since it was `old`.
    fn add_writes(&self, old: Option<&Self>, writes: &mut PrefabWrites) {
        writes
            .extend(&self.writes(), usize::try_from(self.applied() - old.map_or(0, Self::applied)).unwrap_or_default());
    }

    /// The id of its prefab, or else the path.
    fn source_key(&self) -> &str {
        if let Some(Value::Asset(source)) = self.prefab_field("source") { source.key() } else { "" }
    }

    fn has_same_source(&self, other: &Self) -> bool {
        self.prefab_field("source").zip(other.prefab_field("source")).is_some_and(|(own, other)| same(own, other))
    }

    fn nested_overrides(&self) -> BTreeMap<String, BTreeMap<String, Value>> {
        self.prefab_field("overrides").and_then(|all| Data::from_value(all.clone()).ok()).unwrap_or_default()
    }

    fn overrides(&self) -> Overrides {
        let by_entity =
            self.nested_overrides().into_iter().filter_map(|(id, changes)| Some((id.parse::<Entity>().ok()?, changes)));
        by_entity.flat_map(|(id, changes)| changes.into_iter().map(move |(key, value)| ((id, key), value))).collect()
    }

    fn set_overrides(&mut self, overrides: Overrides) {
        let mut all = self.nested_overrides();
        all.retain(|id, _| id.parse::<Entity>().is_err());
        overrides
            .into_iter()
            .for_each(|((id, key), value)| drop(all.entry(id.to_string()).or_default().insert(key, value)));
        self.set_prefab_field("overrides", all.to_value());
    }

    /// The ids of its parts. The root's id in the prefab is known only if this entity was made into that prefab.
    fn part_ids(&self, root: Entity) -> PartIds {
        let fields = self.components.get(PartNumbering::COMPONENT).map(|(_, fields)| Value::Struct(fields.clone()));
        PartIds { root, root_source: root, numbering: fields.as_ref().map(PartNumbering::read).unwrap_or_default() }
    }

    /// The entities that it refers to.
    fn references(&self) -> FxHashSet<Entity> {
        let mut found = FxHashSet::default();
        for (_, value) in self.components.values().flat_map(|(_, fields)| fields) {
            value
                .visit(&mut |value| found.extend(if let Value::Entity(target) = value { target.some() } else { None }));
        }
        found
    }
}
