//! Makes a schema from a table of fields, each of which is a default or a `property`.

use super::calls::Plugin;
use super::options::Options;
use crate::game_scripts::properties::{fit, type_of};
use crate::runtime::errors::OrRaise;
use crate::values::edited::whole;
use crate::values::from_lua::is_identifier;
use crate::values::hints;
use mlua::{FromLua, Lua, Table, Value as LuaValue};
use mortise_sdk::{
    Condition, Data, EnumType, Field, RecursiveType, Result, StructType, Type, Value, Variant, bail, failure,
};
use std::collections::BTreeSet;

/// Stops a table of fields that contains itself.
const MOST_NESTING: usize = 12;

pub fn schema(lua: &Lua, name: &str, fields: Option<Table>) -> mlua::Result<StructType> {
    let Some(fields) = fields else { return Ok(StructType { name: name.into(), fields: Vec::new() }) };
    let mut reader = Reader { lua, path: vec![name.into()], recursive: Vec::new() };
    match reader.described(&LuaValue::Table(fields), true).map_err(|error| error.within(name)).or_raise()?.ty {
        Type::Struct(ty) => Ok(ty),
        _ => Err(mlua::Error::external(format!("{name} needs a table of fields, each with its name"))),
    }
}

struct Reader<'a> {
    lua: &'a Lua,
    /// The names from the declaration down to the field that is being read.
    path: Vec<String>,
    /// The recursive types around that field, each with the table that stands for it.
    recursive: Vec<(Table, RecursiveType)>,
}

fn plain(ty: Type) -> Field {
    Field { default: ty.default_value(), ty, ..Field::default() }
}

fn with_default(mut field: Field, default: &LuaValue) -> Result<Field> {
    if default.is_nil() {
        return Ok(field);
    }
    field.default = whole(&field.ty, default)?;
    let fits = match (&field.ty, &field.default) {
        (Type::Enum(ty), Value::Variant(name, _)) => ty.variants.iter().any(|variant| *name == variant.name),
        (Type::List(_), Value::List(_)) | (Type::Map(..), Value::Map(_)) | (Type::Option(_), _) => true,
        (Type::Struct(_), Value::Struct(_)) => true,
        (ty, default) => fit(ty, default).is_some(),
    };
    if fits { Ok(field) } else { bail!("{} cannot be its default", field.default) }
}

impl Reader<'_> {
    /// Reads a default or a `property`. An empty table counts as a group of fields only where one `is_expected`.
    fn described(&mut self, declared: &LuaValue, is_expected: bool) -> Result<Field> {
        let Some(table) = declared.as_table().filter(|table| !table.has_metatable()) else {
            return with_default(plain(type_of(self.lua, declared)?), declared);
        };
        if let Some(kind) = table.raw_get::<Option<String>>("__kind")? {
            let field = self.property(&kind, table)?;
            return read_options(self.lua, field, Options::from_lua(table.raw_get("options")?, self.lua)?);
        }
        if table.raw_len() > 0 {
            let item = self.inside("item", &table.raw_get(1)?)?;
            return with_default(plain(Type::List(Box::new(item.ty))), declared);
        }
        if table.is_empty() && !is_expected {
            bail!("an empty table does not say what it holds; use property.list or property.map");
        }
        self.group(table).map(|ty| plain(Type::Struct(ty)))
    }

    fn inside(&mut self, name: &str, declared: &LuaValue) -> Result<Field> {
        if self.path.len() > MOST_NESTING {
            bail!(
                "the fields nest more than {MOST_NESTING} deep; for a type that contains itself, use property.recursive"
            );
        }
        self.path.push(name.into());
        let field = self.described(declared, false).map_err(|error| error.within(name));
        self.path.pop();
        Ok(Field { name: name.into(), ..field? })
    }

    fn group(&mut self, table: &Table) -> Result<StructType> {
        let mut names = BTreeSet::new();
        for entry in table.pairs::<LuaValue, LuaValue>() {
            let key = entry?.0;
            if !is_identifier(&key) {
                bail!("{:?} cannot be the name of a field", key.to_string()?);
            }
            names.insert(key.to_string()?);
        }
        let names = Plugin::of(self.lua).sources.in_written_order(names);
        let fields =
            names.iter().map(|name| self.inside(name, &table.raw_get(&**name)?)).collect::<Result<Vec<_>>>()?;
        if let Some(field) = fields.iter().find(|field| matches!(field.ty, Type::Recursive(_))) {
            bail!("{} would contain itself without end; put it in property.list or property.optional", field.name);
        }
        let mut conditions = fields.iter().filter_map(|field| field.hints.show_if.as_ref());
        if let Some(unknown) = conditions.find(|condition| !names.contains(&condition.field)) {
            bail!("show_if names {:?}, which is not one of the fields beside it", unknown.field);
        }
        Ok(StructType { name: self.path.join("."), fields })
    }

    fn property(&mut self, kind: &str, table: &Table) -> Result<Field> {
        let (default, item): (LuaValue, LuaValue) = (table.raw_get("default")?, table.raw_get("item")?);
        // The hints of what a list holds apply to its items.
        let around =
            |item: Field, wrap: fn(Box<Type>) -> Type| Field { hints: item.hints, ..plain(wrap(Box::new(item.ty))) };
        let field = match kind {
            "number" => plain(Type::F64),
            "integer" => plain(i64::ty()),
            "text" => plain(Type::Text),
            "entity" => plain(Type::Entity),
            "asset" => {
                let mut field = plain(Type::Asset);
                field.hints.asset = table.raw_get::<Option<String>>("asset")?.unwrap_or_default();
                field
            }
            "value" => return self.described(&default, false),
            "choice" => plain(self.choice(table.raw_get("names")?)?),
            "list" => around(self.inside("item", &item)?, Type::List),
            "map" => around(self.inside("item", &item)?, |item| Type::Map(Box::new(Type::Text), item)),
            "optional" => around(self.inside("item", &item)?, Type::Option),
            "recursive" => self.recursive(table.raw_get("itself")?, &item)?,
            _ => {
                let found = self.recursive.iter().find(|(itself, _)| itself == table);
                plain(Type::Recursive(
                    found.ok_or_else(|| failure!("it is used outside its property.recursive"))?.1.clone(),
                ))
            }
        };
        with_default(field, &default)
    }

    fn choice(&self, names: Vec<LuaValue>) -> Result<Type> {
        let variant = |name: &LuaValue| match is_identifier(name) {
            true => Ok(Variant { name: name.to_string()?, ..Variant::default() }),
            false => bail!("the choice {:?} must be one word of letters, digits and _", name.to_string()?),
        };
        let variants = names.iter().map(variant).collect::<Result<Vec<_>>>()?;
        let first = variants.first().ok_or_else(|| failure!("a choice needs at least one name"))?;
        let default = Value::Variant(first.name.as_str().into(), None);
        Ok(Type::Enum(EnumType { name: self.path.join("."), variants, default }))
    }

    /// The type is read twice, since each place where it occurs in itself needs its default.
    fn recursive(&mut self, itself: Table, body: &LuaValue) -> Result<Field> {
        let (name, mut field) = (self.path.join("."), Field::default());
        for _ in 0..2 {
            self.recursive
                .push((itself.clone(), RecursiveType { name: name.clone(), default: field.default, definition: None }));
            field = self.described(body, true)?;
            self.recursive.pop();
        }
        Ok(Field { ty: field.ty.containing_itself(&name), ..field })
    }
}

fn read_options(lua: &Lua, field: Field, options: Options) -> Result<Field> {
    let mut field = with_default(field, &options.get("default")?.unwrap_or(LuaValue::Nil))?;
    let own = &mut field.hints;
    options.shared(&hints::NAMES).map_or(Ok(()), |table| hints::read(table, own))?;
    own.was = options.texts("was")?;
    own.hidden = options.or_default("hidden")?;
    own.live = options.or_default("live")?;
    own.read_only = options.or_default("read_only")?;
    own.multiline |= options.or_default::<bool>("multiline")?;
    own.editor = options.get("editor")?.unwrap_or(own.editor.clone());
    own.show_if = options.get("show_if")?.map(|table| condition(lua, &table)).transpose()?;
    options.finish()?;
    Ok(field)
}

/// Reads `{ locked = true }` or `{ kind = { "Spot", "Point" } }`.
fn condition(lua: &Lua, table: &Table) -> Result<Condition> {
    let entries: Vec<(String, LuaValue)> = table.pairs().collect::<mlua::Result<_>>()?;
    let [(field, wanted)] = &entries[..] else { bail!("show_if must name one other field, as in {{ locked = true }}") };
    let values = match wanted.as_boolean() {
        Some(flag) => vec![Value::Bool(flag)],
        None => {
            let names =
                mlua::Either::<String, Vec<String>>::from_lua(wanted.clone(), lua)?.right_or_else(|one| vec![one]);
            names.into_iter().map(|name| Value::Variant(name.into(), None)).collect()
        }
    };
    Ok(Condition { field: field.clone(), values })
}
