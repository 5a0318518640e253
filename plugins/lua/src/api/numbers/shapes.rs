//! Which numbers a component type has, and to which of its fields each belongs.

use super::captured::Tuple;
use crate::runtime::context::Context;
use mortise_sdk::{Editor, Type};
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::ffi::CString;
use std::ops::Range;

/// A type's further numbers go the general way.
pub const MOST_NUMBERS: usize = 64;

/// A field that is a number, a vector or a colour.
#[derive(PartialEq)]
pub struct NumericField {
    pub name: CString,
    /// Where its numbers are among the component's.
    pub place: Range<usize>,
    /// It is `None` for a single number.
    pub tuple: Option<Tuple>,
}

#[derive(PartialEq)]
pub struct Shape {
    /// The type's stored name.
    pub component: String,
    pub fields: Vec<NumericField>,
    pub count: usize,
    /// Whether the type has no other fields.
    pub is_whole: bool,
}

impl Shape {
    /// The shape of the type that a script has named.
    ///
    /// A Lua error skips destructors, so a call cannot hold a counted reference. Each shape is leaked instead, which costs
    /// a few bytes whenever a type's fields change.
    pub fn of(context: &Context, name: &[u8]) -> Option<&'static Self> {
        thread_local!(static KNOWN: RefCell<BTreeMap<Vec<u8>, (u64, &'static Shape)>> = RefCell::default());
        let (known, now) = (KNOWN.with_borrow(|known| known.get(name).copied()), context.generation());
        if let Some((_, shape)) = known.filter(|(then, _)| *then == now) {
            return Some(shape);
        }
        let new = Self::describe(context.editor, str::from_utf8(name).ok().filter(|name| !name.contains('#'))?)?;
        let shape = known.map(|(_, old)| old).filter(|old| **old == new).unwrap_or_else(|| Box::leak(Box::new(new)));
        KNOWN.with_borrow_mut(|known| known.insert(name.into(), (now, shape)));
        Some(shape)
    }

    fn describe(editor: Editor, name: &str) -> Option<Self> {
        let (info, mut fields, mut count) = (editor.schema(name).ok()?, Vec::new(), 0);
        for field in info.ty.fields.iter().filter(|field| field.ty.number_count() > 0) {
            let place = count..count + field.ty.number_count();
            let tuple = match field.ty {
                _ if place.end > MOST_NUMBERS => break,
                Type::F32 => None,
                Type::Vector(2..=4) => Some(Tuple::Vector(place.len())),
                Type::Color => Some(Tuple::Color),
                _ => break,
            };
            count = place.end;
            fields.push(NumericField { name: CString::new(field.name.as_str()).ok()?, place, tuple });
        }
        Some(Self { is_whole: fields.len() == info.ty.fields.len(), component: info.name, fields, count })
    }

    pub fn field(&self, name: &[u8]) -> Option<&NumericField> {
        self.fields.iter().find(|field| field.name.as_bytes() == name)
    }
}

/// Where the position, the rotation or the scale is among the numbers of a `Transform`.
#[derive(Clone, Copy)]
pub struct PoseField {
    pub component: &'static str,
    pub first: usize,
}

impl PoseField {
    pub const TUPLE: Option<Tuple> = Some(Tuple::Vector(3));
    const NAMES: [&[u8]; 3] = [b"position", b"rotation", b"scale"];

    /// Scripts ask for these more than for anything else, so each is kept until the plugins change.
    #[inline(always)]
    pub fn named(context: &Context, name: &[u8]) -> Option<Self> {
        type Known = Cell<(u64, Option<PoseField>)>;
        thread_local!(static KNOWN: [Known; 3] = const { [const { Cell::new((u64::MAX, None)) }; 3] });
        let (which, now) = (Self::NAMES.iter().position(|own| *own == name)?, context.generation());
        KNOWN.with(|known| {
            if known[which].get().0 != now {
                known[which].set((now, Self::find(context, name)));
            }
            known[which].get().1
        })
    }

    #[cold]
    fn find(context: &Context, name: &[u8]) -> Option<Self> {
        let shape = Shape::of(context, b"Transform")?;
        let field = shape.field(name).filter(|field| field.tuple == Self::TUPLE)?;
        Some(Self { component: &shape.component, first: field.place.start })
    }
}
