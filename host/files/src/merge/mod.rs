//! The three-way merge of scenes and prefabs, by entity and field. It needs no plugin.
//!
//! In a conflict our value stays in place, and theirs goes into a component that nothing claims.

mod hierarchy;
mod prefabs;
mod several;
mod side;
mod values;

use crate::format::comments;
use mortise_document::fit::Mode;
use mortise_document::{Contents, Document, Layout, MAX_DEPTH, MIXED_SCHEMAS, Snapshot, Types};
use mortise_value::{Entity, Name, Result, Value, bail, failure, type_name};
use rustc_hash::FxHashMap;
use side::{Item, Side};
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

/// The component that holds an entity's conflicts until the user discards it.
pub const CONFLICTS: &str = "MergeConflict";

pub struct Conflict {
    /// Such as `name` or `Light.color`.
    field: String,
    cause: String,
    /// What is not in the merged entity.
    kept: Value,
}

/// An entity of either side, which may yet turn out to be deleted.
struct Merged {
    item: Item,
    /// The side that deleted it, unless something needs it back.
    deleted_by: Option<&'static str>,
    conflicts: Vec<Conflict>,
}

pub struct Outcome {
    pub document: Document,
    /// A sentence for each.
    pub conflicts: Vec<String>,
}

/// `types` only supply the defaults of fields that a file leaves out, and say of which an entity can have several.
pub fn merge([base, ours, theirs]: [&Path; 3], types: &Types) -> Result<Outcome> {
    // git gives an empty base when both sides added the file.
    let is_empty = base.metadata().is_ok_and(|file| file.len() == 0);
    // It also gives the files meaningless names, and after a failure leaves ours in place with no marks.
    let read = |path, version| {
        Side::read(path, types).map_err(|error| failure!("{error}\nthat is {version} version, so nothing was merged"))
    };
    let mut base = if is_empty { Side::default() } else { read(base, "the common")? };
    let (mut ours, mut theirs) = (read(ours, "our")?, read(theirs, "their")?);
    let mut findings = prefabs::reconcile(&mut base, &mut ours, &mut theirs);
    let are_unrelated =
        is_empty && !ours.items.is_empty() && !theirs.items.keys().any(|id| ours.items.contains_key(id));
    if let Some(first) = theirs.items.keys().next().filter(|_| are_unrelated) {
        let cause = "each side added a different file of this name; the merged one has the entities of both".into();
        let kept = Value::Text("theirs added this in another file of the same name".into());
        findings.conflicts.entry(*first).or_default().push(Conflict { field: "file".into(), cause, kept });
    }

    let mut all = indexmap::IndexMap::default();
    for id in ours.items.keys().chain(theirs.items.keys()) {
        let versions = [&base, &ours, &theirs].map(|side| side.items.get(id));
        let merged = all.entry(*id).or_insert_with(|| entity(versions, findings.absorbed.contains(id), types));
        merged.conflicts.extend(findings.conflicts.remove(id).unwrap_or_default());
    }
    let order = hierarchy::settle(&mut all, [&base, &ours, &theirs]);

    // Values of mixed schemas are migrated when they are read, so none is refused.
    let mut schemas = ours.schemas;
    for (name, fingerprint) in theirs.schemas {
        let known = schemas.entry(name).or_insert_with(|| fingerprint.clone());
        if *known != fingerprint {
            *known = MIXED_SCHEMAS.into();
        }
    }
    let (mut all, mut layouts) = (FxHashMap::from_iter(all), BTreeMap::new());
    let (mut entities, mut sentences) = (Vec::new(), Vec::new());
    for id in order {
        let Merged { mut item, conflicts, .. } = all.remove(&id).expect("the order has each entity once");
        for Conflict { field, cause, kept } in conflicts {
            sentences.push(format!("{field} of {:?} ({id}): {cause}", item.name));
            keep(&mut item.components.entry(CONFLICTS).or_insert((true, Vec::new())).1, &field, kept);
        }
        // A component that got another number may have been saved under any schema.
        for name in item.components.keys().filter(|name| type_name(name) != **name) {
            schemas.entry((*name).into()).or_insert_with(|| MIXED_SCHEMAS.into());
        }
        entities.push(snapshot(id, item, &mut layouts));
    }
    let mut document = Document::new(Arc::default());
    let comments = comments::merge([&base.comments, &ours.comments, &theirs.comments]);
    if !document.load(Contents { entities, schemas, comments }) {
        bail!("together, the two sides make a hierarchy that is more than {MAX_DEPTH} deep");
    }
    Ok(Outcome { document, conflicts: sentences })
}

/// An entity that `may_be_in_prefab` is one that a side lacks since it wrote the instance above it to a prefab.
fn entity([base, ours, theirs]: [Option<&Item>; 3], may_be_in_prefab: bool, types: &Types) -> Merged {
    let mut conflicts = Vec::new();
    let (item, deleted_by) = match (ours, theirs) {
        (Some(ours), Some(theirs)) => {
            // Where there are several common ancestors, git merges those into a base. If that had a conflict
            // which each side has since settled, its values are no ground for preferring either side's.
            let is_open = |item: &Item| item.components.contains_key(CONFLICTS);
            let base = base.filter(|base| !is_open(base) || is_open(ours) || is_open(theirs));
            (values::item(base, ours, &several::set_apart(base, ours, theirs, types), &mut conflicts), None)
        }
        (Some(only), None) => (only.clone(), base.map(|_| "theirs")),
        (None, Some(only)) => (only.clone(), base.map(|_| "ours")),
        (None, None) => unreachable!("it is listed from one of the two"),
    };
    if let Some((side, base)) = deleted_by.zip(base) {
        let edited = values::differences(base, &item);
        let what = if may_be_in_prefab { "the entity, or moved it into a prefab" } else { "the entity" };
        conflicts.extend(edited.into_iter().map(|field| Conflict::deleted(field, side, what)));
    }
    Merged { item, deleted_by, conflicts }
}

impl Conflict {
    fn deleted(field: String, side: &str, what: &str) -> Self {
        let cause = format!("{side} deleted {what}, and the other side changed this; it is kept");
        Self { field, cause, kept: Value::Text(format!("{side} deleted {what}")) }
    }

    fn between(field: String, ours: &Value, theirs: &Value) -> Self {
        let [ours_text, theirs_text] = [ours, theirs].map(Value::to_string);
        let kept = Value::Variant("Theirs".into(), Some(Box::new(Value::Tuple(vec![theirs.clone()]))));
        Self { field, cause: format!("ours is {ours_text:.200}, theirs is {theirs_text:.200}"), kept }
    }
}

/// Adds a value under a field name that a file can hold, and that no earlier conflict has.
fn keep(fields: &mut Vec<(Name, Value)>, field: &str, kept: Value) {
    let spelt = field.replace(|letter: char| !letter.is_alphanumeric() && !".-".contains(letter), "_");
    let spelt = if spelt.starts_with(['.', '-']) || spelt.is_empty() { format!("_{spelt}") } else { spelt };
    let mut names = std::iter::once(spelt.clone()).chain((2..).map(|number| format!("{spelt}-{number}")));
    let name = names.find(|name| fields.iter().all(|(taken, _)| taken != name)).expect("numbers do not run out");
    fields.push((name.into(), kept));
}

fn snapshot(id: Entity, item: Item, layouts: &mut BTreeMap<&'static str, Arc<Layout>>) -> Snapshot {
    let row = |(name, (enabled, fields))| {
        let layout = layouts.entry(name).or_insert_with(|| Layout::new(name, None));
        let mut row = layout.read(fields, Mode::Read).expect("with no schema, everything fits");
        row.enabled = enabled;
        row
    };
    let Item { name, active, parent, inside, components } = item;
    Snapshot { id, name, parent, active, inside, owner: Entity::NONE, rows: components.into_iter().map(row).collect() }
}
