//! Keeps YAML that we have no type for as plain values, in a form that a scene file can hold.

use mortise_sdk::prelude::*;
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

/// Any YAML value. A mapping is a struct if its keys can be field names, and else a map.
pub struct Untyped(pub Value);

/// A component's stored name and its fields.
pub fn component(name: &str, value: &Value) -> (String, Value) {
    let name =
        if is_identifier(name) { name.into() } else { format!("_{}", name.replace(|letter| !is_word(letter), "_")) };
    let fields = match value {
        Value::Struct(_) => value.clone(),
        Value::None => Value::fields([]),
        _ => Value::fields([("value", value.clone())]),
    };
    (format!("hazel.{name}"), fields)
}

fn is_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit()) && name.chars().all(is_word)
}

impl<'de> Deserialize<'de> for Untyped {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyValue).map(Self)
    }
}

struct AnyValue;

impl<'de> Visitor<'de> for AnyValue {
    type Value = Value;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("any value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::None)
    }

    fn visit_none<E>(self) -> Result<Value, E> {
        Ok(Value::None)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(Value::Bool(value))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(Value::Int(number.into()))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(Value::Int(number.into()))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(if number.is_finite() { Value::F64(number) } else { Value::Text(number.to_string()) })
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(Value::Text(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(Untyped(item)) = sequence.next_element()? {
            items.push(item);
        }
        Ok(Value::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let mut entries = Vec::new();
        while let Some((key, Untyped(value))) = map.next_entry::<String, _>()? {
            entries.push((key, value));
        }
        Ok(if entries.iter().all(|(key, _)| is_identifier(key)) {
            Value::Struct(entries.into_iter().map(|(key, value)| (key.into(), value)).collect())
        } else {
            Value::Map(entries.into_iter().map(|(key, value)| (Value::Text(key), value)).collect())
        })
    }
}
