//! The [`Data`] trait, which converts Rust types to and from values, and its implementations for the basic types.

use crate::copying::copied;
use crate::interface::Shape;
use crate::{AssetRef, Entity, Error, Name, Result, Type, Value, failure};
use glam::{Vec2, Vec3, Vec4};
use mortise_plugin_api::DocumentId;
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// A type that a component can hold, a command can take, and the editor can draw and save.
#[diagnostic::on_unimplemented(
    message = "Mortise cannot store a `{Self}`",
    label = "unsupported type",
    note = "use a bool, number, String, vector, Color, Entity, AssetRef or Value; an Option, Box, Vec or map of those; or a type with #[derive(Data)]"
)]
pub trait Data: Sized + 'static {
    /// Returns the type's schema.
    fn ty() -> Type;
    /// Returns the outline of its values, which is what a signature records.
    #[doc(hidden)]
    fn shape() -> Shape {
        Shape::of(&Self::ty())
    }
    /// Converts this to a value.
    fn to_value(&self) -> Value;
    /// Converts this to a value, and encodes that.
    #[doc(hidden)]
    fn to_bytes(&self) -> Vec<u8> {
        crate::encode(&self.to_value())
    }
    /// Converts a value to this type. Fails if the value does not fit.
    fn from_value(value: Value) -> Result<Self>;

    /// How many bytes a type of fixed size takes in a column, or zero for any other type. The functions below are given
    /// that many bytes.
    #[doc(hidden)]
    const INLINE: usize = 0;
    #[doc(hidden)]
    fn read_inline(&mut self, _bytes: &[u8]) {}
    #[doc(hidden)]
    fn write_inline(&self, _bytes: &mut [u8]) {}
    /// Returns whether `bytes` already holds this value, so that writing it would change nothing.
    #[doc(hidden)]
    fn is_inline(&self, _bytes: &[u8]) -> bool {
        true
    }
    /// Returns whether this value may be written over `bytes`. Every number that would change must be finite.
    #[doc(hidden)]
    fn may_replace(&self, _bytes: &[u8]) -> bool {
        true
    }
}

/// Defines the inline functions of [`Data`] for a type that is stored as `$count` little-endian numbers.
macro_rules! inline {
    ([$lane:ty; $count:literal], |$this:ident| $split:expr, |$lanes:ident| $join:expr $(, $finite:path)?) => {
        const INLINE: usize = size_of::<$lane>() * $count;
        #[inline(always)]
        fn read_inline(&mut self, bytes: &[u8]) {
            let $lanes: [$lane; $count] = std::array::from_fn(|at| <$lane>::from_le_bytes(bytes.as_chunks().0[at]));
            *self = $join;
        }
        #[inline(always)]
        fn write_inline(&self, bytes: &mut [u8]) {
            let ($this, chunks) = (*self, bytes.as_chunks_mut().0);
            let lanes: [$lane; $count] = $split;
            (0..$count).for_each(|at| chunks[at] = lanes[at].to_le_bytes());
        }
        #[inline(always)]
        fn is_inline(&self, bytes: &[u8]) -> bool {
            let ($this, chunks) = (*self, bytes.as_chunks().0);
            let lanes: [$lane; $count] = $split;
            (0..$count).all(|at| lanes[at].to_le_bytes() == chunks[at])
        }
        $(#[inline(always)]
        fn may_replace(&self, bytes: &[u8]) -> bool {
            let ($this, chunks) = (*self, bytes.as_chunks().0);
            let lanes: [$lane; $count] = $split;
            (0..$count).all(|at| lanes[at].to_le_bytes() == chunks[at] || $finite(lanes[at]))
        })?
    };
}

/// An sRGB colour with straight alpha; each channel runs from 0 to 1. The default is white.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Color {
    /// Red.
    pub r: f32,
    /// Green.
    pub g: f32,
    /// Blue.
    pub b: f32,
    /// Opacity.
    pub a: f32,
}

impl Color {
    /// Opaque white.
    pub const WHITE: Self = Self::rgb(1.0, 1.0, 1.0);
    /// Opaque black.
    pub const BLACK: Self = Self::rgb(0.0, 0.0, 0.0);
    /// Fully transparent black.
    pub const TRANSPARENT: Self = Self::BLACK.with_alpha(0.0);

    /// Creates an opaque colour.
    pub const fn rgb(r: f32, g: f32, b: f32) -> Self {
        Self { r, g, b, a: 1.0 }
    }

    /// Returns this colour with another opacity.
    #[must_use]
    pub const fn with_alpha(self, a: f32) -> Self {
        Self { a, ..self }
    }

    /// Returns the channels in linear light, for shading.
    pub fn to_linear(self) -> Vec4 {
        let linear = |c: f32| if c <= 0.04045 { c / 12.92 } else { ((c + 0.055) / 1.055).powf(2.4) };
        Vec4::new(linear(self.r), linear(self.g), linear(self.b), self.a)
    }

    /// Creates a colour from channels in linear light. Each is first clamped to the range from 0 to 1.
    pub fn from_linear(linear: Vec4) -> Self {
        let [r, g, b, a] = linear.clamp(Vec4::ZERO, Vec4::ONE).to_array();
        let encoded = |c: f64| if c <= 0.0031308 { c * 12.92 } else { 1.055 * c.powf(1.0 / 2.4) - 0.055 };
        let [r, g, b] = [r, g, b].map(|c| encoded(c.into()) as f32);
        Self { r, g, b, a }
    }
}

impl Default for Color {
    fn default() -> Self {
        Self::WHITE
    }
}

impl From<[f32; 4]> for Color {
    fn from([r, g, b, a]: [f32; 4]) -> Self {
        Self { r, g, b, a }
    }
}

impl From<Color> for [f32; 4] {
    fn from(color: Color) -> Self {
        [color.r, color.g, color.b, color.a]
    }
}

/// A list of plain items that passes between plugins as one block of bytes. A component cannot hold one.
#[derive(Clone, Debug, PartialEq)]
pub struct Packed<T>(pub Vec<T>);

/// A block of bytes.
pub type Bytes = Packed<u8>;

impl<T> Default for Packed<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

/// Reads the fields of a struct value, one at a time.
pub struct Fields(Vec<(Name, Value)>);

impl Fields {
    /// Starts reading a value. Fails unless the value is a struct.
    pub fn of(value: Value) -> Result<Self> {
        match value {
            Value::Struct(fields) => Ok(Self(fields)),
            other => Err(wrong("a struct", &other)),
        }
    }

    /// Reads a field into `target`. If there is no such field, `target` keeps its value. Fails if the field does not
    /// fit `T`.
    pub fn read<T: Data>(&mut self, name: &str, target: &mut T) -> Result<()> {
        if let Some((_, value)) = self.0.iter_mut().find(|(field, _)| field == name) {
            *target = T::from_value(std::mem::take(value)).map_err(|error| error.within(name))?;
        }
        Ok(())
    }
}

pub(crate) fn wrong(needed: &str, found: &Value) -> Error {
    failure!("needs {needed}, but has {}", found.describe())
}

fn items(value: Value) -> Result<impl Iterator<Item = Value>> {
    match value {
        Value::List(items) | Value::Tuple(items) => Ok(items.into_iter()),
        other => Err(wrong("a list", &other)),
    }
}

/// Implements [`Data`] from a schema, a conversion to a value, and a conversion back that returns `None` if the value
/// does not fit.
macro_rules! simple {
    ($($rust:ty: $ty:expr, $needed:expr, |$this:ident| $to:expr, |$value:ident| $from:expr $(, inline $inline:tt)?;)*) => {$(
        impl Data for $rust {
            $(inline! $inline;)?
            fn ty() -> Type {
                $ty
            }
            fn to_value(&self) -> Value {
                let $this = self;
                $to
            }
            fn from_value($value: Value) -> Result<Self> {
                $from.ok_or_else(|| wrong($needed, &$value))
            }
        }
    )*};
}

macro_rules! integers {
    ($($rust:ty),*) => {$(simple! {
        $rust: Type::Int { bits: <$rust>::BITS as u8, signed: <$rust>::MIN != 0 },
        concat!("a whole number that fits ", stringify!($rust)),
        |number| Value::Int(*number as i128),
        |value| value.as_int().and_then(|number| number.try_into().ok()),
        inline([$rust; 1], |number| [number], |lanes| lanes[0]);
    })*};
}
integers!(i8, i16, i32, i64, u8, u16, u32, u64, usize);

fn floats<const N: usize>(value: &Value) -> Option<[f32; N]> {
    let items: &[Value; N] = value.items()?.try_into().ok()?;
    let mut numbers = [0.0; N];
    for (number, item) in numbers.iter_mut().zip(items) {
        *number = item.as_f64()? as f32;
    }
    Some(numbers)
}

fn tuple<const N: usize>(numbers: impl Into<[f32; N]>) -> Value {
    Value::Tuple(numbers.into().map(Value::F32).into())
}

simple! {
    DocumentId: u64::ty(), "a scene", |id| id.0.to_value(),
        |value| value.as_int().and_then(|number| number.try_into().ok()).map(DocumentId);
    bool: Type::Bool, "true or false", |flag| Value::Bool(*flag),
        |value| if let Value::Bool(flag) = value { Some(flag) } else { None },
        inline([u8; 1], |flag| [flag.into()], |lanes| lanes[0] != 0);
    f32: Type::F32, "a number", |number| Value::F32(*number), |value| value.as_f64().map(|number| number as f32),
        inline([f32; 1], |number| [number], |lanes| lanes[0], f32::is_finite);
    f64: Type::F64, "a number", |number| Value::F64(*number), |value| value.as_f64(),
        inline([f64; 1], |number| [number], |lanes| lanes[0], f64::is_finite);
    String: Type::Text, "a text", |text| Value::Text(text.clone()), |value| value.as_str().map(String::from);
    Vec2: Type::Vector(2), "2 numbers", |vector| tuple(*vector), |value| floats(&value).map(Vec2::from_array),
        inline([f32; 2], |vector| vector.to_array(), |lanes| lanes.into(), f32::is_finite);
    Vec3: Type::Vector(3), "3 numbers", |vector| tuple(*vector), |value| floats(&value).map(Vec3::from_array),
        inline([f32; 3], |vector| vector.to_array(), |lanes| lanes.into(), f32::is_finite);
    Vec4: Type::Vector(4), "4 numbers", |vector| tuple(*vector), |value| floats(&value).map(Vec4::from_array),
        inline([f32; 4], |vector| vector.to_array(), |lanes| lanes.into(), f32::is_finite);
    Color: Type::Color, "4 numbers", |color| tuple(*color), |value| floats::<4>(&value).map(Color::from),
        inline([f32; 4], |color| <[f32; 4]>::from(color), |lanes| lanes.into(), f32::is_finite);
    Entity: Type::Entity, "an entity", |entity| Value::Entity(*entity),
        |value| if let Value::Entity(entity) = value { Some(entity) } else { None },
        inline([u128; 1], |entity| [u128::from_le_bytes(entity.0)], |lanes| Entity(lanes[0].to_le_bytes()));
    AssetRef: Type::Asset, "an asset", |asset| Value::Asset(Box::new(asset.clone())),
        |value| match &value {
            Value::Asset(asset) => Some(AssetRef::clone(asset)),
            other => other.as_str().map(AssetRef::new),
        };
}

impl Data for () {
    fn ty() -> Type {
        Type::Any
    }
    fn shape() -> Shape {
        Shape::plain("nothing")
    }
    fn to_value(&self) -> Value {
        Value::None
    }
    fn from_value(_: Value) -> Result<Self> {
        Ok(())
    }
}

impl Data for Value {
    fn ty() -> Type {
        Type::Any
    }
    fn to_value(&self) -> Value {
        self.clone()
    }
    fn to_bytes(&self) -> Vec<u8> {
        crate::encode(self)
    }
    fn from_value(value: Value) -> Result<Self> {
        Ok(value)
    }
}

impl<T: bytemuck::Pod> Data for Packed<T> {
    fn ty() -> Type {
        Type::Any
    }
    fn shape() -> Shape {
        Shape::plain("bytes")
    }
    fn to_value(&self) -> Value {
        Value::Bytes(copied(bytemuck::cast_slice(&self.0)))
    }
    fn from_value(value: Value) -> Result<Self> {
        match value {
            Value::Bytes(mut bytes) if bytes.len().is_multiple_of(size_of::<T>()) => {
                // Plain bytes, such as an image's, need no other alignment and so no copy.
                if let Some(items) = <dyn std::any::Any>::downcast_mut(&mut bytes) {
                    return Ok(Self(std::mem::take(items)));
                }
                Ok(Self(bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect()))
            }
            other => Err(wrong("packed items", &other)),
        }
    }
}

impl<T: Data> Data for Option<T> {
    fn ty() -> Type {
        Type::Option(Box::new(T::ty()))
    }
    fn shape() -> Shape {
        Shape::holding("option", [T::shape()])
    }
    fn to_value(&self) -> Value {
        self.as_ref().map_or(Value::None, |inner| Value::Some(Box::new(inner.to_value())))
    }
    fn from_value(value: Value) -> Result<Self> {
        match value {
            Value::None => Ok(None),
            Value::Some(inner) => T::from_value(*inner).map(Some),
            bare => T::from_value(bare).map(Some),
        }
    }
}

impl<T: Data> Data for Box<T> {
    fn ty() -> Type {
        T::ty()
    }
    fn shape() -> Shape {
        T::shape()
    }
    fn to_value(&self) -> Value {
        T::to_value(self)
    }
    fn from_value(value: Value) -> Result<Self> {
        T::from_value(value).map(Self::new)
    }
}

macro_rules! lists {
    ($($list:ident<T $(: $bound:path)?>),*) => {$(
        impl<T: Data $(+ $bound)?> Data for $list<T> {
            fn ty() -> Type {
                Type::List(Box::new(T::ty()))
            }
            fn shape() -> Shape {
                Shape::holding("list", [T::shape()])
            }
            fn to_value(&self) -> Value {
                Value::List(self.iter().map(T::to_value).collect())
            }
            fn from_value(value: Value) -> Result<Self> {
                items(value)?.map(T::from_value).collect()
            }
        }
    )*};
}
lists!(Vec<T>, BTreeSet<T: Ord>);

macro_rules! maps {
    ($($map:ident $(: $bound:path)?),*) => {$(
        impl<K: Data + Ord $(+ $bound)?, V: Data> Data for $map<K, V> {
            fn ty() -> Type {
                Type::Map(Box::new(K::ty()), Box::new(V::ty()))
            }
            fn shape() -> Shape {
                Shape::holding("map", [K::shape(), V::shape()])
            }
            fn to_value(&self) -> Value {
                // In key order, so that a file does not depend on a hasher.
                let sorted: BTreeMap<&K, &V> = self.iter().collect();
                Value::Map(sorted.into_iter().map(|(key, value)| (key.to_value(), value.to_value())).collect())
            }
            fn from_value(value: Value) -> Result<Self> {
                let Value::Map(entries) = value else { return Err(wrong("a map", &value)) };
                entries.into_iter().map(|(key, value)| Ok((K::from_value(key)?, V::from_value(value)?))).collect()
            }
        }
    )*};
}
maps!(BTreeMap, HashMap: std::hash::Hash);

/// Implements [`Data`] for tuples. A tuple serves as a list of arguments, so items that are missing at its end read as
/// [`Value::None`].
macro_rules! tuples {
    ($(($($item:ident $index:tt),*))*) => {$(
        impl<$($item: Data),*> Data for ($($item,)*) {
            fn ty() -> Type {
                Type::Tuple(vec![$($item::ty()),*])
            }
            fn shape() -> Shape {
                Shape::holding("", [$($item::shape()),*])
            }
            fn to_value(&self) -> Value {
                Value::Tuple(vec![$(self.$index.to_value()),*])
            }
            fn from_value(value: Value) -> Result<Self> {
                let mut items = items(value)?;
                Ok(($($item::from_value(items.next().unwrap_or_default())?,)*))
            }
        }
    )*};
}
tuples!((A 0) (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4) (A 0, B 1, C 2, D 3, E 4, F 5));

/// Declares a *record*: a struct of public fields that passes between plugins, or to and from the host, as a struct
/// value with no schema.
///
/// A field that the sender does not know takes its default. So a record can gain fields without breaking older code.
#[macro_export]
macro_rules! record {
    ($($(#[$meta:meta])* $visibility:vis struct $name:ident {
        $($(#[$field_meta:meta])* $field:ident: $ty:ty,)*
    })*) => {$(
        $(#[$meta])*
        #[derive(Clone, Debug, Default, PartialEq)]
        $visibility struct $name {
            $($(#[$field_meta])* pub $field: $ty,)*
        }

        impl $crate::Data for $name {
            fn ty() -> $crate::Type {
                $crate::Type::Any
            }
            fn shape() -> $crate::interface::Shape {
                $crate::interface::Shape::plain("struct")
            }
            fn to_value(&self) -> $crate::Value {
                $crate::Value::fields([$((stringify!($field), $crate::Data::to_value(&self.$field))),*])
            }
            fn from_value(value: $crate::Value) -> $crate::Result<Self> {
                let (mut fields, mut record) = ($crate::Fields::of(value)?, Self::default());
                $(fields.read(stringify!($field), &mut record.$field)?;)*
                Ok(record)
            }
        }
    )*};
}
