//! Reads a scene file's text. It gives all of the scene or an error, and touches no document.

use super::syntax::Parser;
use crate::document::fit::Mode;
use crate::document::{Contents, Layout, Snapshot, Types};
use mortise_value::{Entity, Name, Result, Value};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::sync::Arc;

struct Reader<'a> {
    types: &'a Types,
    /// The fingerprint of the schema that each type was saved under.
    schemas: BTreeMap<String, String>,
    unclaimed: BTreeMap<String, Arc<Layout>>,
    /// Each with its offset in the text.
    entities: Vec<(usize, Snapshot)>,
}

/// A component as written, with the offset of each field.
struct Written {
    name: String,
    fields: Vec<(Name, Value)>,
    offsets: Vec<(Name, usize)>,
}

/// `origin` names the text in errors.
pub fn read(origin: &str, text: &str, types: &Types) -> Result<Contents> {
    let mut reader = Reader { types, schemas: BTreeMap::new(), unclaimed: BTreeMap::new(), entities: Vec::new() };
    let mut parser = Parser::new(origin, text);
    if !reader.file(&mut parser)? {
        // The schemas came after the entities that they describe.
        reader.entities.clear();
        reader.file(&mut Parser::new(origin, text))?;
    }
    let Reader { mut schemas, unclaimed, entities, .. } = reader;
    schemas.retain(|name, _| unclaimed.contains_key(name));
    Ok(Contents { entities: in_hierarchy_order(entities, &parser)?, schemas })
}

impl Reader<'_> {
    /// Gives whether the entities were read with the schemas known.
    fn file(&mut self, parser: &mut Parser<'_>) -> Result<bool> {
        let (mut format, mut in_order) = (false, true);
        parser.fields(|parser, field, offset| match field {
            "format" => {
                format = true;
                parser.format(offset)
            }
            "schemas" => {
                in_order = self.entities.is_empty();
                parser.read(field).map(|schemas| self.schemas = schemas)
            }
            "entities" => parser.sequence(['[', ']'], |parser| self.entity(parser)),
            _ => Err(parser
                .error_at(offset, format_args!("a scene has no field {field}; it has format, schemas and entities"))),
        })?;
        parser.end()?;
        if format { Ok(in_order) } else { Err(parser.error_at(0, "this is not a scene: it has no format field")) }
    }

    fn entity(&mut self, parser: &mut Parser<'_>) -> Result<()> {
        let start = parser.offset();
        let mut entity =
            Snapshot { id: Entity::NONE, name: "".into(), parent: Entity::NONE, active: true, rows: Vec::new() };
        let (mut disabled, mut written) = (Vec::<String>::new(), Vec::<Written>::new());
        parser.fields(|parser, field, offset| {
            match field {
                "id" => entity.id = id(parser)?,
                "parent" => entity.parent = id(parser)?,
                "name" => entity.name = parser.read::<String>(field)?.into(),
                "active" => entity.active = parser.read(field)?,
                "disabled" => disabled = parser.read(field)?,
                "components" => parser
                    .sequence(['{', '}'], |parser| component(parser, &written).map(|found| written.push(found)))?,
                _ => {
                    let known = "id, name, parent, active, disabled and components";
                    return Err(parser.error_at(offset, format_args!("an entity has no field {field}; it has {known}")));
                }
            }
            Ok(())
        })?;
        if entity.id == Entity::NONE {
            return Err(parser
                .error_at(start, format_args!("the entity {:?} needs an id, a UUID other than zero", entity.name)));
        }
        let layouts = self.layouts(&written);
        for (Written { name, fields, offsets }, layout) in written.into_iter().zip(layouts) {
            let older = layout.name != name
                || self.schemas.get(&name).is_some_and(|saved| Some(saved) != layout.fingerprint.as_ref());
            let mut row = layout.read(fields, if older { Mode::Migrate } else { Mode::Read }).map_err(|misfit| {
                let field = offsets.iter().find(|(field, _)| misfit.path.split('.').next() == Some(field));
                parser.error_at(field.map_or(start, |(_, offset)| *offset), misfit.of(&name, &entity.name))
            })?;
            row.enabled = !disabled.contains(&name);
            entity.rows.push(row);
        }
        let lacking = |layout: &Layout| entity.rows.iter().all(|row| row.layout.name != layout.name);
        let essentials: Vec<_> = self.types.essential_rows(lacking).collect();
        entity.rows.extend(essentials);
        self.entities.push((start, entity));
        Ok(())
    }

    /// An earlier name stays unclaimed on an entity that also has the type under another.
    fn layouts(&mut self, written: &[Written]) -> Vec<Arc<Layout>> {
        let mut layouts: Vec<Arc<Layout>> = Vec::with_capacity(written.len());
        for Written { name, .. } in written {
            let taken = |new: &str| {
                written.iter().any(|other| other.name == new) || layouts.iter().any(|other| other.name == new)
            };
            let layout = match self.types.claiming(name).filter(|layout| layout.name == name || !taken(layout.name)) {
                Some(layout) => layout,
                None => self.unclaimed.entry(name.clone()).or_insert_with(|| Layout::new(name, None)),
            };
            layouts.push(layout.clone());
        }
        layouts
    }
}

fn id(parser: &mut Parser<'_>) -> Result<Entity> {
    let offset = parser.offset();
    match parser.value()? {
        Value::Text(text) => text.parse().map_err(|error| parser.error_at(offset, error)),
        Value::Entity(entity) => Ok(entity),
        Value::None => Ok(Entity::NONE),
        other => Err(parser.error_at(offset, format_args!("an id is a UUID in quotes, not {}", other.describe()))),
    }
}

fn component(parser: &mut Parser<'_>, earlier: &[Written]) -> Result<Written> {
    let offset = parser.offset();
    let mut written = Written { name: parser.read("a component's name")?, fields: Vec::new(), offsets: Vec::new() };
    if earlier.iter().any(|other| other.name == written.name) {
        return Err(parser.error_at(offset, format_args!("the component {} is given twice", written.name)));
    }
    parser.expect(':')?;
    parser.fields(|parser, field, _| {
        written.offsets.push((field.into(), parser.offset()));
        parser.value().map(|value| written.fields.push((field.into(), value)))
    })?;
    Ok(written)
}

/// Parents before their children, and siblings as the file has them.
fn in_hierarchy_order(entities: Vec<(usize, Snapshot)>, parser: &Parser<'_>) -> Result<Vec<Snapshot>> {
    let mut index = FxHashMap::from_iter([(Entity::NONE, entities.len())]);
    for (position, (offset, entity)) in entities.iter().enumerate() {
        if let Some(first) = index.insert(entity.id, position) {
            return Err(parser
                .error_at(*offset, format_args!("{:?} has the same id as {:?}", entity.name, entities[first].1.name)));
        }
    }
    let mut children = vec![Vec::new(); entities.len() + 1];
    for (position, (offset, entity)) in entities.iter().enumerate().rev() {
        let unknown = || {
            parser.error_at(
                *offset,
                format_args!("the parent of {:?}, {}, is not in this file", entity.name, entity.parent),
            )
        };
        children[*index.get(&entity.parent).ok_or_else(unknown)?].push(position);
    }
    let mut waiting = children.pop().unwrap_or_default();
    let mut unplaced: Vec<Option<(usize, Snapshot)>> = entities.into_iter().map(Some).collect();
    let mut ordered = Vec::with_capacity(unplaced.len());
    while let Some(position) = waiting.pop() {
        ordered.extend(unplaced[position].take().map(|(_, entity)| entity));
        waiting.append(&mut children[position]);
    }
    match unplaced.into_iter().flatten().next() {
        Some((offset, entity)) => {
            Err(parser.error_at(offset, format_args!("the parents of {:?} form a cycle", entity.name)))
        }
        None => Ok(ordered),
    }
}
