//! Reads and writes single entries of a component's map, at a cost that does not grow with the map.

use super::ops::Op;
use super::variable_fields::VariableFields;
use super::{Document, Layout, Row};
use mortise_value::{Entity, Result, Type, Value, failure};
use std::sync::Arc;

/// The place of a map with texts for keys among the fields that have no fixed size.
fn place_of_map(layout: &Layout, name: &str) -> Result<usize> {
    let mut boxed = layout.fields().iter().zip(&layout.offsets).filter(|(_, offset)| offset.is_none());
    let place = boxed
        .position(|(field, _)| field.name == name && matches!(&field.ty, Type::Map(key, _) if **key == Type::Text));
    place.ok_or_else(|| failure!("{}.{name} is not a map with texts for keys", layout.name))
}

impl Document {
    pub fn entry(&self, entity: Entity, component: &str, field: &str, key: &str) -> Result<Option<Value>> {
        let row = self.component(entity, component)?;
        let place = place_of_map(&row.layout, field)?;
        Ok(row.rest.and_then(|rest| rest.entry(place, key).cloned()))
    }

    /// Sets an entry, or removes it if there is no value.
    pub fn set_entry(
        &mut self,
        entity: Entity,
        component: &str,
        field: &str,
        key: &str,
        value: Option<Value>,
    ) -> Result<()> {
        let old = self.component(entity, component)?;
        let place = place_of_map(&old.layout, field)?;
        let alone = Value::Map(value.into_iter().map(|value| (Value::Text(key.into()), value)).collect());
        let fitted = self.fit(entity, &old.layout, Value::fields([(field, alone)]), None)?;
        let value = old.layout.fields().iter().zip(fitted.values).find_map(|(own, value)| match value {
            Value::Map(mut entries) if own.name == field => entries.pop().map(|(_, value)| value),
            _ => None,
        });
        let rest = old.rest.as_ref().map(|rest| Arc::new(VariableFields::with_entry(rest, place, key, value)));
        self.record(Op::Set(entity, old.layout.name, Some(Row { rest, ..old })))
    }
}
