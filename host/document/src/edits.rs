//! The edits that a document accepts, each checked before it becomes an operation.

use super::fit::{self, Misfit, Mode};
use super::list_matching::Follower;
use super::ops::{Op, Snapshot};
use super::{Document, Layout, MAX_COMPONENTS, MAX_DEPTH, Row, RowView};
use mortise_value::{Entity, Error, Result, Value, bail, failure, split_number, type_name};

pub fn new_id() -> Entity {
    Entity(uuid::Uuid::new_v4().into_bytes())
}

pub(super) fn check_depth(name: &str, depth: u32) -> Result<()> {
    if depth > MAX_DEPTH { bail!("{name:?} would make the hierarchy more than {MAX_DEPTH} deep") } else { Ok(()) }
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
        check_depth(name, self.node(parent).depth + 1)?;
        let (id, rows) = (new_id(), self.types.essential_rows(|_| true).collect());
        let entities = vec![Snapshot { id, name: name.into(), parent, active: true, rows, ..Snapshot::default() }];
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
        let (node, above) = (self.node(entity), self.node(parent));
        if self.lineage(parent).any(|above| above == entity) {
            bail!("{:?} cannot go under {:?}: that would make a cycle", node.name, above.name);
        }
        if before != Entity::NONE && !(self.exists(before) && self.node(before).parent == parent) {
            bail!("{:?} cannot go before {before}, which is not a child of its new parent", node.name);
        }
        if node.owner != Entity::NONE && !self.is_before(entity, parent, before) && !self.is_copy {
            let owner = &self.node(node.owner).name;
            bail!("{:?} is a part of {owner:?} and cannot be moved: move it in its source, or unpack that", node.name);
        }
        // Only a subtree that goes deeper than it was, in a scene that could reach the limit, is measured.
        if above.depth >= node.depth && above.depth as usize + self.count() > MAX_DEPTH as usize {
            let deepest = self.slots(entity).map(|slot| self.at(slot).depth).max().unwrap_or(node.depth);
            check_depth(&node.name, above.depth + 1 + deepest - node.depth)?;
        }
        Ok(())
    }

    fn is_before(&self, entity: Entity, parent: Entity, before: Entity) -> bool {
        before == entity || (self.node(entity).parent, self.next(entity)) == (parent, before)
    }

    /// The first saved sibling from this one on: derived children always come first.
    pub(super) fn past_derived(&self, sibling: Entity) -> Entity {
        let mut onward = std::iter::successors(sibling.some(), |sibling| self.next(*sibling).some());
        onward.find(|sibling| self.node(*sibling).owner == Entity::NONE).unwrap_or_default()
    }

    pub fn place(&mut self, entity: Entity, parent: Entity, before: Entity) -> Result<()> {
        self.check_place(entity, parent, before)?;
        let before = if self.node(entity).owner == Entity::NONE { self.past_derived(before) } else { before };
        if self.is_before(entity, parent, before) { Ok(()) } else { self.record(Op::Place { entity, parent, before }) }
    }

    /// An entity's component, by stored or short name.
    pub fn component(&self, entity: Entity, name: &str) -> Result<Row> {
        self.component_view(entity, name).map(RowView::to_row)
    }

    pub(super) fn component_view(&self, entity: Entity, name: &str) -> Result<RowView<'_>> {
        if let Some(row) = self.view(entity, name) {
            return Ok(row);
        }
        self.check(entity)?;
        self.find_component(entity, name)?.ok_or_else(|| failure!("{:?} has no {name}", self.node(entity).name))
    }

    pub(super) fn write(&mut self, entity: Entity, layout: &Layout, row: Option<Row>) -> Result<()> {
        let op = Op::Set(entity, layout.name, row);
        if !layout.is_derived() {
            return self.record(op);
        }
        self.apply(op);
        Ok(())
    }

    fn replace(&mut self, entity: Entity, old: &Row, new: Row) -> Result<()> {
        if new.view().same_as(old.view()) { Ok(()) } else { self.write(entity, &old.layout, Some(new)) }
    }

    pub(super) fn fit(
        &self,
        entity: Entity,
        layout: &Layout,
        fields: Value,
        base: Option<&Value>,
    ) -> Result<fit::Fitted> {
        let Some(info) = &layout.info else { bail!("{} cannot be edited while its plugin is missing", layout.name) };
        let Value::Struct(fields) = fields else {
            bail!("{} needs named fields, but has {}", layout.name, fields.describe())
        };
        fit::fields(fields, &info.ty, base, Mode::Write)
            .map_err(|misfit| misfit.of(type_name(layout.name), &self.node(entity).name))
    }

    pub fn add(&mut self, entity: Entity, name: &str, fields: Value) -> Result<()> {
        self.check(entity)?;
        let (ty, number) = split_number(name);
        let ty = self.types.resolve(ty)?;
        let next = || if ty.is_multiple() { self.next_number(entity, ty.name) } else { Ok(1) };
        let layout = ty.numbered(number.map_or_else(next, Ok)?);
        let Some(layout) = layout.filter(|layout| self.enabled(entity, layout.name).is_none()) else {
            bail!("{:?} already has a {name}", self.node(entity).name);
        };
        if ty.is_multiple() && self.views_at(self.slot(entity)).count() >= MAX_COMPONENTS / 2 {
            bail!("{:?} has {} components, and cannot get another {name}", self.node(entity).name, MAX_COMPONENTS / 2);
        }
        let row = layout.row(self.fit(entity, &layout, fields, None)?);
        self.write(entity, &layout, Some(row))?;
        for required in layout.info.iter().flat_map(|info| &info.requires) {
            if !self.find_component(entity, required).is_ok_and(|found| found.is_some()) {
                let added = self.add(entity, required, Value::fields([]));
                added.map_err(|error| error.within(format_args!("{name} requires {required}")))?;
            }
        }
        Ok(())
    }

    pub fn set(&mut self, entity: Entity, name: &str, fields: Value) -> Result<()> {
        let old = self.component(entity, name)?;
        if let Some(new) = old.with_plain(&fields) {
            return self.replace(entity, &old, new);
        }
        let before = old.value();
        let mut fitted = self.fit(entity, &old.layout, fields, Some(&before))?;
        if let Some(info) = old.layout.info.as_ref().filter(|_| !old.unclaimed().is_empty()) {
            fitted.unclaimed = Follower::new(&before, &fitted.claimed(&info.ty)).follow_all(old.unclaimed().to_vec());
        }
        self.replace(entity, &old, Row { enabled: old.enabled, derived: old.derived, ..old.layout.row(fitted) })
    }

    pub fn remove(&mut self, entity: Entity, name: &str) -> Result<()> {
        let layout = self.component(entity, name)?.layout;
        if layout.info.as_ref().is_some_and(|info| info.essential) {
            bail!("{name} cannot be removed: every entity needs one");
        }
        // Two components that require each other could otherwise never go.
        let requires = |one: &Layout, other: &Layout| {
            one.info.iter().flat_map(|info| &info.requires).any(|name| name == type_name(other.name))
        };
        let is_last = self.numbers(Some(entity), type_name(layout.name))?.len() <= 1;
        if let Some(needy) =
            self.rows(entity).find(|row| is_last && requires(&row.layout, &layout) && !requires(&layout, &row.layout))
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
}
