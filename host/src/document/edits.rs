//! The edits that a document accepts, each checked before it becomes an operation.

use super::fit::{self, Misfit, Mode};
use super::ops::{Op, Snapshot};
use super::{Contents, Document, Layout, MIXED_SCHEMAS, Row};
use mortise_value::{Entity, Error, Result, Value, bail, failure};
use rustc_hash::FxHashMap;
use std::sync::Arc;

fn new_id() -> Entity {
    Entity(uuid::Uuid::new_v4().into_bytes())
}

impl Misfit {
    /// Such as `Body.mass of "Door" needs a finite number, but has NaN`.
    pub fn of(&self, component: &str, entity: &str) -> Error {
        failure!("{component}.{} of {entity:?} {}", self.path, self.reason)
    }
}

impl Document {
    pub fn check_parent(&self, parent: Entity) -> Result<()> {
        parent.some().map_or(Ok(()), |parent| self.check(parent))
    }

    pub fn spawn(&mut self, name: &str, parent: Entity) -> Result<Entity> {
        self.check_parent(parent)?;
        let (id, rows) = (new_id(), self.types.essential_rows(|_| true).collect());
        let entities = vec![Snapshot { id, name: name.into(), parent, active: true, rows }];
        self.record(Op::Insert { entities, before: Entity::NONE }).map(|()| id)
    }

    pub fn destroy(&mut self, entity: Entity) -> Result<()> {
        self.check(entity)?;
        self.record(Op::Delete(entity))
    }

    pub fn rename(&mut self, entity: Entity, name: &str) -> Result<()> {
        self.check(entity)?;
        if self.node(entity).name == name { Ok(()) } else { self.record(Op::Rename(entity, name.into())) }
    }

    pub fn set_active(&mut self, entity: Entity, active: bool) -> Result<()> {
        self.check(entity)?;
        if self.node(entity).active == active { Ok(()) } else { self.record(Op::Activate(entity, active)) }
    }

    pub fn check_place(&self, entity: Entity, parent: Entity, before: Entity) -> Result<()> {
        self.check(entity)?;
        self.check_parent(parent)?;
        if self.lineage(parent).any(|above| above == entity) {
            let [entity, parent] = [entity, parent].map(|entity| &self.node(entity).name);
            bail!("{entity:?} cannot go under {parent:?}: that would make a cycle");
        }
        if before != Entity::NONE && !(self.exists(before) && self.node(before).parent == parent) {
            bail!("{:?} cannot go before {before}, which is not a child of its new parent", self.node(entity).name);
        }
        Ok(())
    }

    pub fn place(&mut self, entity: Entity, parent: Entity, before: Entity) -> Result<()> {
        self.check_place(entity, parent, before)?;
        let node = self.node(entity);
        let stays = before == entity || (node.parent, node.next) == (parent, before);
        if stays { Ok(()) } else { self.record(Op::Place { entity, parent, before }) }
    }

    /// The stored name for a stored or short name, whether or not a plugin claims the type.
    pub fn stored_name(&self, name: &str) -> Result<&'static str> {
        match self.columns.get_key_value(name) {
            Some((stored, _)) => Ok(stored),
            None => self.types.resolve(name).map(|layout| layout.name),
        }
    }

    /// An entity's component, by stored or short name.
    pub fn component(&self, entity: Entity, name: &str) -> Result<Row> {
        self.check(entity)?;
        self.row(entity, self.stored_name(name)?).ok_or_else(|| failure!("{:?} has no {name}", self.node(entity).name))
    }

    fn write(&mut self, entity: Entity, layout: &Layout, row: Option<Row>) -> Result<()> {
        let op = Op::Set(entity, layout.name, row);
        if !layout.is_derived() {
            return self.record(op);
        }
        self.apply(op);
        Ok(())
    }

    fn replace(&mut self, entity: Entity, old: &Row, new: Row) -> Result<()> {
        if new.same_as(old) { Ok(()) } else { self.write(entity, &old.layout, Some(new)) }
    }

    fn fit(&self, entity: Entity, layout: &Layout, fields: Value, base: Option<&Value>) -> Result<fit::Fitted> {
        let Some(info) = &layout.info else { bail!("{} cannot be edited while its plugin is missing", layout.name) };
        let Value::Struct(fields) = fields else {
            bail!("{} needs named fields, but has {}", layout.name, fields.describe())
        };
        fit::fields(fields, &info.ty, base, Mode::Write)
            .map_err(|misfit| misfit.of(layout.name, &self.node(entity).name))
    }

    pub fn add(&mut self, entity: Entity, name: &str, fields: Value) -> Result<()> {
        self.check(entity)?;
        let layout: Arc<Layout> = self.types.resolve(name)?.clone();
        if self.enabled(entity, layout.name).is_some() {
            bail!("{:?} already has a {name}", self.node(entity).name);
        }
        let row = layout.row(self.fit(entity, &layout, fields, None)?);
        self.write(entity, &layout, Some(row))?;
        for required in layout.info.iter().flat_map(|info| &info.requires) {
            if self.enabled(entity, required).is_none() {
                let added = self.add(entity, required, Value::fields([]));
                added.map_err(|error| error.within(format_args!("{name} requires {required}")))?;
            }
        }
        Ok(())
    }

    pub fn set(&mut self, entity: Entity, name: &str, fields: Value) -> Result<()> {
        let old = self.component(entity, name)?;
        let values = self.fit(entity, &old.layout, fields, Some(&old.value()))?.values;
        self.replace(entity, &old, old.edited(|fitted| fitted.values = values))
    }

    pub fn remove(&mut self, entity: Entity, name: &str) -> Result<()> {
        let layout = self.component(entity, name)?.layout;
        if layout.info.as_ref().is_some_and(|info| info.essential) {
            bail!("{name} cannot be removed: every entity needs one");
        }
        // Two components that require each other could otherwise never go.
        let requires = |one: &Layout, other: &Layout| {
            one.info.iter().flat_map(|info| &info.requires).any(|name| name == other.name)
        };
        if let Some(needy) =
            self.rows(entity).find(|row| requires(&row.layout, &layout) && !requires(&layout, &row.layout))
        {
            bail!("{name} cannot be removed from {:?}: its {} requires it", self.node(entity).name, needy.layout.name);
        }
        self.write(entity, &layout, None)
    }

    pub fn set_enabled(&mut self, entity: Entity, name: &str, enabled: bool) -> Result<()> {
        let old = self.component(entity, name)?;
        self.replace(entity, &old, Row { enabled, ..old.clone() })
    }

    /// Drops one unclaimed value, or with no key all that the component has. A component that is
    /// unclaimed as a whole then goes too.
    pub fn discard(&mut self, entity: Entity, name: &str, key: &str) -> Result<()> {
        let old = self.component(entity, name)?;
        if key.is_empty() && old.layout.info.is_none() {
            return self.write(entity, &old.layout, None);
        }
        self.replace(
            entity,
            &old,
            old.edited(|fitted| fitted.unclaimed.retain(|(held, _)| !key.is_empty() && held != key)),
        )
    }

    /// Adds entities under `parent`, with new ids, and gives their roots.
    pub fn paste(&mut self, contents: Contents, parent: Entity) -> Result<Vec<Entity>> {
        self.check_parent(parent)?;
        for (name, fingerprint) in contents.schemas {
            let known = self.unclaimed_schemas.entry(name).or_insert_with(|| fingerprint.clone());
            if *known != fingerprint {
                *known = MIXED_SCHEMAS.into();
            }
        }
        let mut subtrees: Vec<(Vec<Snapshot>, Entity)> = Vec::new();
        for entity in contents.entities {
            match subtrees.last_mut() {
                Some((subtree, _)) if entity.parent != Entity::NONE => subtree.push(entity),
                _ => subtrees.push((vec![Snapshot { parent, ..entity }], Entity::NONE)),
            }
        }
        self.insert_copies(subtrees)
    }

    /// Copies subtrees, each next to its original, and gives the copies' roots.
    pub fn duplicate(&mut self, entities: &[Entity]) -> Result<Vec<Entity>> {
        entities.iter().try_for_each(|entity| self.check(*entity))?;
        let copy = |top: Entity| (self.subtree(top).map(|entity| self.snapshot(entity)).collect(), self.node(top).next);
        self.insert_copies(self.outermost(entities).into_iter().map(copy).collect())
    }

    /// Inserts each subtree before its sibling, with new ids. References among them follow.
    fn insert_copies(&mut self, subtrees: Vec<(Vec<Snapshot>, Entity)>) -> Result<Vec<Entity>> {
        let ids: FxHashMap<Entity, Entity> =
            subtrees.iter().flat_map(|(subtree, _)| subtree).map(|entity| (entity.id, new_id())).collect();
        let mut follow = |value: &mut Value| {
            if let Value::Entity(entity) = value {
                *entity = ids.get(entity).copied().unwrap_or(*entity);
            }
        };
        let mut roots = Vec::new();
        for (mut entities, before) in subtrees {
            entities.iter_mut().skip(1).for_each(|entity| entity.parent = ids[&entity.parent]);
            for entity in &mut entities {
                entity.id = ids[&entity.id];
                for row in &mut entity.rows {
                    *row = row.edited(|fitted| {
                        let unclaimed = fitted.unclaimed.iter_mut().map(|(_, value)| value);
                        fitted.values.iter_mut().chain(unclaimed).for_each(|value| value.visit_mut(&mut follow));
                    });
                }
            }
            roots.push(entities[0].id);
            self.record(Op::Insert { entities, before })?;
        }
        Ok(roots)
    }
}
