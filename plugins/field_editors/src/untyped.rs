//! The editor of a field that takes any value: it goes by what is there, and offers other kinds.

use crate::form::{DASH, Form, Slot, before_button};
use mortise_sdk::prelude::*;
use mortise_sdk::{Field, StructType, Type};

/// The type whose editor fits the value, if there is one.
pub fn type_of(value: &Value) -> Option<Type> {
    let any = || Box::new(Type::Any);
    Some(match value {
        Value::Bool(_) => Type::Bool,
        Value::Int(_) => i64::ty(),
        Value::F32(_) => Type::F32,
        Value::F64(_) => Type::F64,
        Value::Text(_) => Type::Text,
        Value::Entity(_) => Type::Entity,
        Value::Asset(_) => Type::Asset,
        Value::Some(_) => Type::Option(any()),
        Value::List(_) => Type::List(any()),
        Value::Map(_) => Type::Map(Box::new(Type::Any), any()),
        Value::Tuple(items) => {
            let floats = items.iter().all(|item| matches!(item, Value::F32(_) | Value::F64(_)));
            match items.len() {
                length @ 2..=4 if floats => Type::Vector(length as u8),
                length => Type::Tuple(vec![Type::Any; length]),
            }
        }
        Value::Struct(fields) => {
            let fields = fields.iter().map(|(name, _)| Field { name: name.to_string(), ..Field::default() }).collect();
            Type::Struct(StructType { name: String::new(), fields })
        }
        Value::None | Value::Bytes(_) | Value::Variant(..) => return None,
    })
}

impl Form<'_> {
    pub fn untyped(&mut self, ui: &mut Ui, slot: Slot<'_>) {
        before_button(ui, |ui| match type_of(slot.value) {
            Some(ty) => self.own_head(ui, Slot { ty: &ty, ..slot }),
            None => _ = ui.label(Text::new(if self.is_mixed() { DASH.into() } else { slot.value.to_string() }).weak()),
        });
        ui.button(Button::icon(icons::CATEGORY, &format!("Kind of {}", slot.name))).menu(|ui| {
            let kinds = [
                ("Nothing", Type::Any),
                ("True or False", Type::Bool),
                ("Whole Number", i64::ty()),
                ("Number", Type::F64),
                ("Text", Type::Text),
                ("Vector", Type::Vector(3)),
                ("Entity", Type::Entity),
                ("Asset", Type::Asset),
                ("List", Vec::<Value>::ty()),
                ("Map", Type::Map(Box::default(), Box::default())),
            ];
            let current = type_of(slot.value).unwrap_or_default();
            for (title, ty) in kinds {
                if ui.button(Button::new(title).selected(ty == current)).clicked() && (ty != current || self.is_mixed())
                {
                    self.set(ty.default_value());
                }
            }
        });
    }
}
