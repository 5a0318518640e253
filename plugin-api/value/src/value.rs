//! [`Value`], a tree of plain data that can be read, compared and written with no schema.

use crate::{AssetRef, Entity};

/// A field or variant name. Short ones need no allocation.
pub type Name = smol_str::SmolStr;

/// The data of any component, field, argument or result. It prints as RON.
#[derive(Clone, Debug, Default)]
pub enum Value {
    /// No value: an empty option, or the result of a function that has none.
    #[default]
    None,
    /// A filled option.
    Some(Box<Value>),
    /// True or false.
    Bool(bool),
    /// A whole number of any width.
    Int(i128),
    /// A single-precision number.
    F32(f32),
    /// A double-precision number.
    F64(f64),
    /// Text.
    Text(String),
    /// Bulk data that passes between plugins. A component cannot hold it.
    Bytes(Vec<u8>),
    /// Any number of items.
    List(Vec<Value>),
    /// A fixed number of items: a vector, a colour or a variant's payload.
    Tuple(Vec<Value>),
    /// Keys and their values.
    Map(Vec<(Value, Value)>),
    /// Named fields.
    Struct(Vec<(Name, Value)>),
    /// An enum's variant, whose payload is a tuple or a struct.
    Variant(Name, Option<Box<Value>>),
    /// A reference to an entity.
    Entity(Entity),
    /// A reference to an asset.
    Asset(Box<AssetRef>),
}

impl Value {
    /// Creates a struct value with these fields.
    pub fn fields<'a>(fields: impl IntoIterator<Item = (&'a str, Value)>) -> Self {
        Self::Struct(fields.into_iter().map(|(name, value)| (name.into(), value)).collect())
    }

    /// Returns a struct's field, or `None` if this is not a struct or has no such field.
    pub fn field(&self, name: &str) -> Option<&Value> {
        let Self::Struct(fields) = self else { return None };
        fields.iter().find(|(field, _)| field == name).map(|(_, value)| value)
    }

    /// Like [`Value::field`], but returns a mutable reference.
    pub fn field_mut(&mut self, name: &str) -> Option<&mut Value> {
        let Self::Struct(fields) = self else { return None };
        fields.iter_mut().find(|(field, _)| field == name).map(|(_, value)| value)
    }

    /// Returns any kind of number as a float, or `None` if this is not a number.
    pub fn as_f64(&self) -> Option<f64> {
        match *self {
            Self::Int(number) => Some(number as f64),
            Self::F32(number) => Some(number.into()),
            Self::F64(number) => Some(number),
            _ => None,
        }
    }

    /// Returns a whole number as an integer, even if it is stored as a float. Returns `None` for anything else.
    pub fn as_int(&self) -> Option<i128> {
        match *self {
            Self::Int(number) => Some(number),
            _ => {
                self.as_f64().filter(|number| number.fract() == 0.0 && number.abs() < 1e38).map(|number| number as i128)
            }
        }
    }

    /// Returns the text, or `None` if this is not text.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// Returns the items of a list or tuple, or `None` for anything else.
    pub fn items(&self) -> Option<&[Value]> {
        if let Self::List(items) | Self::Tuple(items) = self { Some(items) } else { None }
    }

    /// Calls `visit` on this value and then on everything inside it.
    pub fn visit(&self, visit: &mut impl FnMut(&Value)) {
        visit(self);
        match self {
            Self::Some(inner) | Self::Variant(_, Some(inner)) => inner.visit(visit),
            Self::List(items) | Self::Tuple(items) => items.iter().for_each(|item| item.visit(visit)),
            Self::Struct(fields) => fields.iter().for_each(|(_, value)| value.visit(visit)),
            Self::Map(entries) => {
                entries.iter().flat_map(|(key, value)| [key, value]).for_each(|part| part.visit(visit))
            }
            _ => {}
        }
    }

    /// Like [`Value::visit`], but `visit` can change the values.
    pub fn visit_mut(&mut self, visit: &mut impl FnMut(&mut Value)) {
        visit(self);
        match self {
            Self::Some(inner) | Self::Variant(_, Some(inner)) => inner.visit_mut(visit),
            Self::List(items) | Self::Tuple(items) => items.iter_mut().for_each(|item| item.visit_mut(visit)),
            Self::Struct(fields) => fields.iter_mut().for_each(|(_, value)| value.visit_mut(visit)),
            Self::Map(entries) => entries.iter_mut().for_each(|(key, value)| {
                key.visit_mut(visit);
                value.visit_mut(visit);
            }),
            _ => {}
        }
    }

    /// Describes this value in a few words, for an error message.
    pub fn describe(&self) -> String {
        match self {
            Self::Text(text) if text.len() > 40 => "a text".into(),
            Self::Text(_) => format!("the text {self}"),
            Self::Bytes(_) => "bytes".into(),
            Self::Some(_) => "an option".into(),
            Self::List(items) | Self::Tuple(items) => format!("{} items", items.len()),
            Self::Map(_) => "a map".into(),
            Self::Struct(_) => "a struct".into(),
            Self::Variant(name, _) => name.to_string(),
            Self::Entity(_) => "an entity".into(),
            Self::Asset(_) => "an asset".into(),
            _ => self.to_string(),
        }
    }
}

/// An `F32` and an `F64` are compared as `f32`, because a file does not record a float's width.
impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::None, Self::None) => true,
            (Self::Some(a), Self::Some(b)) => a == b,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::F32(a), Self::F32(b)) => a == b,
            (Self::F64(a), Self::F64(b)) => a == b,
            (Self::F32(a), Self::F64(b)) | (Self::F64(b), Self::F32(a)) => *a == *b as f32,
            (Self::Text(a), Self::Text(b)) => a == b,
            (Self::Bytes(a), Self::Bytes(b)) => a == b,
            (Self::List(a), Self::List(b)) | (Self::Tuple(a), Self::Tuple(b)) => a == b,
            (Self::Map(a), Self::Map(b)) => a == b,
            (Self::Struct(a), Self::Struct(b)) => a == b,
            (Self::Variant(a, x), Self::Variant(b, y)) => a == b && x == y,
            (Self::Entity(a), Self::Entity(b)) => a == b,
            (Self::Asset(a), Self::Asset(b)) => a == b,
            _ => false,
        }
    }
}
