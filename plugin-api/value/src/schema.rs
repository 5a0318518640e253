//! Schemas, which describe the shape of a value and give hints on how to edit it.

use crate::data::wrong;
use crate::{Color, Data, Entity, RecursiveType, Result, Value, record};

/// The shape of a value.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Type {
    /// True or false.
    Bool,
    /// A whole number.
    Int {
        /// Its width in bits: 8, 16, 32 or 64.
        bits: u8,
        /// Whether it can be negative.
        signed: bool,
    },
    /// A single-precision number.
    F32,
    /// A double-precision number.
    F64,
    /// Text.
    Text,
    /// Two, three or four single-precision numbers.
    Vector(u8),
    /// Red, green, blue and alpha.
    Color,
    /// One of several variants.
    Enum(EnumType),
    /// A value or none.
    Option(Box<Type>),
    /// Any number of items.
    List(Box<Type>),
    /// A fixed number of items.
    Tuple(Vec<Type>),
    /// Keys and values.
    Map(Box<Type>, Box<Type>),
    /// Named fields.
    Struct(StructType),
    /// A reference to an entity.
    Entity,
    /// A reference to an asset.
    Asset,
    /// A type inside itself. [`Type::unfolded`] gives its schema.
    Recursive(RecursiveType),
    /// A value of any shape.
    #[default]
    Any,
}

record! {
    /// A type with named fields.
    pub struct StructType {
        /// Its Rust name with its module's path, by which a field editor finds it.
        name: String,
        /// Its fields, in order.
        fields: Vec<Field>,
    }

    /// A type with variants.
    pub struct EnumType {
        /// Its Rust name with its module's path, by which a field editor finds it.
        name: String,
        /// Its variants, in order.
        variants: Vec<Variant>,
        /// The default value.
        default: Value,
    }

    /// One variant of an enum.
    pub struct Variant {
        /// Its name.
        name: String,
        /// Its earlier names.
        was: Vec<String>,
        /// The type of the tuple or struct that it carries, if any.
        payload: Option<Type>,
    }

    /// One field of a struct.
    pub struct Field {
        /// Its name.
        name: String,
        /// Its type.
        ty: Type,
        /// Its default value.
        default: Value,
        /// How it is edited and stored.
        hints: Hints,
    }

    /// How a field is edited and stored. If the field is an option, a list or a map, the hints apply to its items.
    pub struct Hints {
        /// Its doc comment, shown as a tooltip.
        doc: String,
        /// Its earlier names.
        was: Vec<String>,
        /// The least and greatest value that the Inspector offers.
        range: Option<(f64, f64)>,
        /// How much the value changes for each point that the pointer is dragged.
        step: Option<f64>,
        /// The unit that is shown after a number.
        unit: String,
        /// Whether the Inspector hides the field.
        hidden: bool,
        /// Whether the Inspector shows the field without letting the user edit it.
        read_only: bool,
        /// Whether files leave out this field of a component.
        not_saved: bool,
        /// Whether a playing game keeps changing this field of a component, as it does a velocity. Keep Changes skips it.
        live: bool,
        /// Whether the text can have several lines.
        multiline: bool,
        /// The Inspector shows the field only while this condition holds.
        show_if: Option<Condition>,
        /// The kind of asset that the field accepts. If this is empty, it accepts any kind.
        asset: String,
        /// The name of the field editor that draws it.
        editor: String,
    }

    /// A condition that holds while another field of the same struct has one of the listed values.
    pub struct Condition {
        /// The name of the other field.
        field: String,
        /// The values for which the condition holds.
        values: Vec<Value>,
    }
}

impl Condition {
    /// Returns whether the condition holds for this struct value.
    pub fn holds(&self, owner: &Value) -> bool {
        owner.field(&self.field).is_some_and(|value| self.values.contains(value))
    }
}

impl StructType {
    /// Returns the field of this name, if there is one.
    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name == name)
    }

    /// Returns a struct value in which every field has its default.
    pub fn default_value(&self) -> Value {
        Value::fields(self.fields.iter().map(|field| (field.name.as_str(), field.default.clone())))
    }
}

impl Variant {
    /// Returns a value of this variant, with a default payload.
    pub fn default_value(&self) -> Value {
        Value::Variant(self.name.as_str().into(), self.payload.as_ref().map(|ty| Box::new(ty.default_value())))
    }
}

impl Type {
    /// Returns how many `f32` numbers a value of this type is. That is zero unless it is an `f32`, a vector or a colour.
    pub fn number_count(&self) -> usize {
        match self {
            Self::F32 => 1,
            Self::Vector(length) => (*length).into(),
            Self::Color => 4,
            _ => 0,
        }
    }

    /// Returns the default value of this type. A new list item and a newly filled option start with it.
    pub fn default_value(&self) -> Value {
        match self {
            Self::Bool => Value::Bool(false),
            Self::Int { .. } => Value::Int(0),
            Self::F32 => Value::F32(0.0),
            Self::F64 => Value::F64(0.0),
            Self::Text => Value::Text(String::new()),
            Self::Vector(length) => Value::Tuple(vec![Value::F32(0.0); usize::from(*length)]),
            Self::Color => Color::WHITE.to_value(),
            Self::Enum(ty) => ty.default.clone(),
            Self::Option(_) | Self::Any => Value::None,
            Self::List(_) => Value::List(Vec::new()),
            Self::Tuple(items) => Value::Tuple(items.iter().map(Self::default_value).collect()),
            Self::Map(..) => Value::Map(Vec::new()),
            Self::Struct(ty) => ty.default_value(),
            Self::Entity => Value::Entity(Entity::NONE),
            Self::Asset => Value::Asset(Box::default()),
            Self::Recursive(ty) => ty.default.clone(),
        }
    }

    /// Returns the range that an integer type can hold, or `None` for any other type.
    pub fn int_range(&self) -> Option<std::ops::RangeInclusive<i128>> {
        let Self::Int { bits, signed } = *self else { return None };
        let count = 1i128 << bits.min(64);
        Some(if signed { -count / 2..=count / 2 - 1 } else { 0..=count - 1 })
    }
}

/// A type is encoded as its variant's name and contents. A variant that the reader does not know becomes `Any`.
impl Data for Type {
    fn ty() -> Type {
        Type::Any
    }

    fn to_value(&self) -> Value {
        let (name, contents) = match self {
            Self::Bool => ("Bool", Value::None),
            Self::Int { bits, signed } => ("Int", (*bits, *signed).to_value()),
            Self::F32 => ("F32", Value::None),
            Self::F64 => ("F64", Value::None),
            Self::Text => ("Text", Value::None),
            Self::Vector(length) => ("Vector", length.to_value()),
            Self::Color => ("Color", Value::None),
            Self::Enum(ty) => ("Enum", ty.to_value()),
            Self::Option(inner) => ("Option", inner.to_value()),
            Self::List(item) => ("List", item.to_value()),
            Self::Tuple(items) => ("Tuple", items.to_value()),
            Self::Map(key, value) => ("Map", Value::Tuple(vec![key.to_value(), value.to_value()])),
            Self::Struct(ty) => ("Struct", ty.to_value()),
            Self::Entity => ("Entity", Value::None),
            Self::Asset => ("Asset", Value::None),
            Self::Recursive(ty) => ("Recursive", ty.to_value()),
            Self::Any => ("Any", Value::None),
        };
        Value::Variant(name.into(), (contents != Value::None).then(|| Box::new(contents)))
    }

    fn from_value(value: Value) -> Result<Self> {
        let Value::Variant(name, contents) = value else { return Err(wrong("a type", &value)) };
        let contents = contents.map(|contents| *contents).unwrap_or_default();
        Ok(match name.as_str() {
            "Bool" => Self::Bool,
            "Int" => Data::from_value(contents).map(|(bits, signed)| Self::Int { bits, signed })?,
            "F32" => Self::F32,
            "F64" => Self::F64,
            "Text" => Self::Text,
            "Vector" => Self::Vector(Data::from_value(contents)?),
            "Color" => Self::Color,
            "Enum" => Self::Enum(Data::from_value(contents)?),
            "Option" => Self::Option(Box::new(Data::from_value(contents)?)),
            "List" => Self::List(Box::new(Data::from_value(contents)?)),
            "Tuple" => Self::Tuple(Data::from_value(contents)?),
            "Map" => Data::from_value(contents).map(|(key, value)| Self::Map(Box::new(key), Box::new(value)))?,
            "Struct" => Self::Struct(Data::from_value(contents)?),
            "Entity" => Self::Entity,
            "Asset" => Self::Asset,
            "Recursive" => Self::Recursive(Data::from_value(contents)?),
            _ => Self::Any,
        })
    }
}
