//! Reads a scene file's text. It gives all of the scene or an error, and touches no document.

use super::syntax::Parser;
use super::{comments, plain_rows};
use mortise_document::fit::{Misfit, Mode};
use mortise_document::{Contents, Layout, MAX_COMPONENTS, MAX_DEPTH, Row, Snapshot, Types};
use mortise_value::{Entity, Name, Result, Value, split_number, type_name};
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

pub use super::scene_blocks::open;

/// The fingerprint of the schema that each type was saved under.
type Schemas = BTreeMap<String, String>;

struct Reader<'a> {
    types: &'a Types,
    schemas: Schemas,
    unclaimed: BTreeMap<String, Arc<Layout>>,
    /// The types met so far that were saved under the schema which they have now.
    current: Vec<Current<'a>>,
    entities: Vec<Snapshot>,
    /// Where each entity is in the text.
    offsets: Vec<usize>,
}

struct Current<'a> {
    layout: Arc<Layout>,
    /// The latest row and its text. Neighbours often have equal ones.
    latest: Option<(&'a str, Row)>,
}

/// A component as written.
struct Written<'a> {
    name: Cow<'a, str>,
    /// It is known already, or else has `fields`, each with its offset.
    row: Option<Row>,
    text: &'a str,
    fields: Vec<(Name, Value)>,
    offsets: Vec<(&'a str, usize)>,
}

/// `origin` names the text in errors.
pub fn read(origin: &str, text: &str, types: &Types) -> Result<Contents> {
    let (mut reader, mut parser) = (Reader::new(types, Schemas::new()), Parser::new(origin, text));
    if !reader.file(&mut parser)? {
        // The schemas came after the entities that they describe.
        reader = Reader::new(types, reader.schemas);
        reader.file(&mut Parser::new(origin, text))?;
    }
    let offsets = std::mem::take(&mut reader.offsets);
    let Contents { entities, schemas, .. } = reader.finish();
    let entities = in_hierarchy_order(offsets.into_iter().zip(entities).collect(), &parser)?;
    let comments = if parser.comments().is_empty() { Default::default() } else { comments::find(origin, text)? };
    Ok(Contents { entities, schemas, comments })
}

/// A run of entities, each followed by a comma, in any order.
pub fn entities(origin: &str, text: &str, schemas: BTreeMap<String, String>, types: &Types) -> Result<Contents> {
    let mut reader = Reader::new(types, schemas);
    reader.run(&mut Parser::new(origin, text), false).map(|()| reader.finish())
}

/// The schemas that a scene's text names.
pub(super) fn schemas(text: &str, types: &Types) -> Result<Schemas> {
    let (mut reader, mut parser) = (Reader::new(types, Schemas::new()), Parser::new("", text));
    reader.file(&mut parser)?;
    refuse_comments(&parser).map(|()| reader.schemas)
}

/// Some whole entities from the middle of a file, or the last ones and its end.
pub(super) fn block(text: &str, is_last: bool, schemas: &Schemas, types: &Types) -> Result<Contents> {
    let (mut reader, mut parser) = (Reader::new(types, schemas.clone()), Parser::new("", text));
    reader.run(&mut parser, is_last)?;
    refuse_comments(&parser).map(|()| reader.finish())
}

/// Comments are kept only if the file is read whole.
fn refuse_comments(parser: &Parser) -> Result<()> {
    parser.comments().first().map_or(Ok(()), |comment| Err(parser.error_at(comment.start, "it has a comment")))
}

impl<'a> Reader<'a> {
    fn new(types: &'a Types, schemas: Schemas) -> Self {
        Self {
            types,
            schemas,
            unclaimed: BTreeMap::new(),
            current: Vec::new(),
            entities: Vec::new(),
            offsets: Vec::new(),
        }
    }

    fn finish(mut self) -> Contents {
        self.schemas.retain(|name, _| self.unclaimed.contains_key(name));
        Contents { entities: self.entities, schemas: self.schemas, ..Contents::default() }
    }

    fn run(&mut self, parser: &mut Parser<'a>, is_last: bool) -> Result<()> {
        while if is_last { !parser.eat(']') } else { !parser.is_done() } {
            self.entity(parser)?;
            parser.expect(',')?;
        }
        if is_last {
            ",)".chars().try_for_each(|token| parser.expect(token)).and_then(|()| parser.end())
        } else {
            Ok(())
        }
    }

    /// Gives whether the entities were read with the schemas known.
    fn file(&mut self, parser: &mut Parser<'a>) -> Result<bool> {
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

    fn entity(&mut self, parser: &mut Parser<'a>) -> Result<()> {
        let (start, mut entity) = (parser.offset(), Snapshot { active: true, ..Snapshot::default() });
        let (mut disabled, mut derived, mut written) = (Vec::<String>::new(), Vec::<String>::new(), Vec::new());
        parser.fields(|parser, field, offset| {
            match field {
                "id" => entity.id = id(parser)?,
                "parent" => entity.parent = id(parser)?,
                "inside" => entity.inside = id(parser)?,
                "owner" => entity.owner = id(parser)?,
                "name" => entity.name = Name::new(parser.text(field)?),
                "active" => entity.active = parser.read(field)?,
                "disabled" => disabled = parser.read(field)?,
                "derived" => derived = parser.read(field)?,
                "components" => parser
                    .sequence(['{', '}'], |parser| self.component(parser, &written).map(|found| written.push(found)))?,
                _ => {
                    let known = "id, name, parent, inside, active, disabled and components";
                    return Err(parser.error_at(offset, format_args!("an entity has no field {field}; it has {known}")));
                }
            }
            Ok(())
        })?;
        if entity.id == Entity::NONE {
            return Err(parser
                .error_at(start, format_args!("the entity {:?} needs an id, a UUID other than zero", entity.name)));
        }
        entity.rows.reserve_exact(written.len());
        for index in 0..written.len() {
            let mut row = match written[index].row.take() {
                Some(row) => row,
                None => {
                    let layout = self.layout(&written[index].name, &written, &entity.rows);
                    self.fit(&mut written[index], layout).map_err(|misfit| {
                        let Written { name, offsets, .. } = &written[index];
                        let field = offsets.iter().find(|(field, _)| misfit.path.split('.').next() == Some(field));
                        parser.error_at(field.map_or(start, |(_, offset)| *offset), misfit.of(name, &entity.name))
                    })?
                }
            };
            let is_in = |names: &[String]| names.iter().any(|name| *name == written[index].name);
            (row.enabled, row.derived) = (!is_in(&disabled), is_in(&derived));
            entity.rows.push(row);
        }
        let lacking = |layout: &Layout| entity.rows.iter().all(|row| row.layout.name != layout.name);
        let essentials: Vec<_> = self.types.essential_rows(lacking).collect();
        entity.rows.extend(essentials);
        self.entities.push(entity);
        self.offsets.push(start);
        Ok(())
    }

    /// An earlier name stays unclaimed on an entity that also has the type under another.
    fn layout(&mut self, name: &str, written: &[Written<'_>], rows: &[Row]) -> Arc<Layout> {
        let taken =
            |new: &str| written.iter().any(|other| other.name == new) || rows.iter().any(|row| row.layout.name == new);
        match self.types.claiming(name).filter(|layout| layout.name == name || !taken(layout.name)) {
            Some(layout) => layout,
            None => self.unclaimed.entry(name.into()).or_insert_with(|| Layout::new(name, None)).clone(),
        }
    }

    fn fit(&mut self, written: &mut Written<'a>, layout: Arc<Layout>) -> Result<Row, Misfit> {
        let fields = std::mem::take(&mut written.fields);
        let Some(current) = self.current(&written.name) else { return layout.read(fields, Mode::Migrate) };
        layout.read(fields, Mode::Read).inspect(|row| current.latest = Some((written.text, row.clone())))
    }

    fn current(&mut self, name: &str) -> Option<&mut Current<'a>> {
        if let Some(index) = self.current.iter().position(|current| current.layout.name == name) {
            return self.current.get_mut(index);
        }
        let layout = self.types.claiming(name).filter(|layout| layout.name == name)?;
        if self.schemas.get(name).is_some_and(|saved| Some(saved) != layout.fingerprint.as_ref()) {
            return None;
        }
        self.current.push(Current { layout, latest: None });
        self.current.last_mut()
    }

    fn component(&mut self, parser: &mut Parser<'a>, earlier: &[Written<'_>]) -> Result<Written<'a>> {
        let (offset, name) = (parser.offset(), parser.text("a component's name")?);
        if earlier.iter().any(|other| other.name == name) {
            let is_multiple = self.types.claiming(&name).is_some_and(|layout| layout.is_multiple());
            let hint =
                if is_multiple { format!(": name a second one \"{}#2\"", type_name(&name)) } else { String::new() };
            return Err(parser.error_at(offset, format_args!("the component {name} is given twice{hint}")));
        }
        if let (ty, Some(1)) = split_number(&name) {
            return Err(parser.error_at(offset, format_args!("the first {ty} has no number: name it {ty:?}")));
        }
        if earlier.len() == MAX_COMPONENTS {
            return Err(parser.error_at(offset, format_args!("an entity can have {MAX_COMPONENTS} components at most")));
        }
        parser.expect(':')?;
        parser.offset();
        let text = parser.rest();
        let known = self.current(&name).and_then(|Current { layout, latest }| match latest {
            Some((same, row)) if text.starts_with(*same) => Some((row.clone(), same.len())),
            _ => plain_rows::read(text, layout),
        });
        let mut written = Written { name, row: None, text, fields: Vec::new(), offsets: Vec::new() };
        if let Some((row, length)) = known {
            parser.skip(length);
            return Ok(Written { row: Some(row), ..written });
        }
        parser.fields(|parser, field, _| {
            written.offsets.push((field, parser.offset()));
            parser.value().map(|value| written.fields.push((field.into(), value)))
        })?;
        Ok(Written { text: &text[..text.len() - parser.rest().len()], ..written })
    }
}

pub(super) fn id(parser: &mut Parser<'_>) -> Result<Entity> {
    let offset = parser.offset();
    if let Some(text) = parser.simple_text() {
        return text.parse().map_err(|error| parser.error_at(offset, error));
    }
    let given = parser.value()?;
    match if let Value::Some(inner) = given { *inner } else { given } {
        Value::Text(text) => text.parse().map_err(|error| parser.error_at(offset, error)),
        Value::Entity(entity) => Ok(entity),
        Value::None => Ok(Entity::NONE),
        other => Err(parser.error_at(offset, format_args!("an id is a UUID in quotes, not {}", other.describe()))),
    }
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
    let mut waiting: Vec<(usize, u32)> = children.pop().into_iter().flatten().map(|root| (root, 1)).collect();
    let mut unplaced: Vec<Option<(usize, Snapshot)>> = entities.into_iter().map(Some).collect();
    let mut ordered = Vec::with_capacity(unplaced.len());
    while let Some((position, depth)) = waiting.pop() {
        let (offset, entity) = unplaced[position].take().expect("an entity has one parent");
        if depth > MAX_DEPTH {
            return Err(parser
                .error_at(offset, format_args!("{:?} lies more than {MAX_DEPTH} deep in the hierarchy", entity.name)));
        }
        ordered.push(entity);
        waiting.extend(children[position].iter().map(|child| (*child, depth + 1)));
    }
    match unplaced.into_iter().flatten().next() {
        Some((offset, entity)) => {
            Err(parser.error_at(offset, format_args!("the parents of {:?} form a cycle", entity.name)))
        }
        None => Ok(ordered),
    }
}
