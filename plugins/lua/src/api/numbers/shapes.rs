//! Which numbers a component type has, and to which of its fields each belongs.

use mortise_sdk::{Editor, Type, extensions};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::{CStr, CString};
use std::ops::Range;

/// A type's further numbers go the general way.
pub const MOST_NUMBERS: usize = 64;

pub const AXES: &[&CStr] = &[c"x", c"y", c"z", c"w"];
pub const CHANNELS: &[&CStr] = &[c"r", c"g", c"b", c"a"];

/// A field that is a number, a vector or a colour.
#[derive(PartialEq)]
pub struct NumericField {
    pub name: CString,
    /// Where its numbers are among the component's.
    pub place: Range<usize>,
    /// The keys of its table. A single number has none.
    pub keys: &'static [&'static CStr],
    /// Which metatable it has: 0 to 2 for the vectors, and 3 for a colour.
    pub metatable: usize,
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
    pub fn of(editor: Editor, name: &[u8]) -> Option<&'static Self> {
        thread_local!(static KNOWN: RefCell<BTreeMap<Vec<u8>, (u64, &'static Shape)>> = RefCell::default());
        let (known, now) = (KNOWN.with_borrow(|known| known.get(name).copied()), extensions::generation());
        if let Some((_, shape)) = known.filter(|(then, _)| *then == now) {
            return Some(shape);
        }
        let new = Self::describe(editor, str::from_utf8(name).ok().filter(|name| !name.contains('#'))?)?;
        let shape = known.map(|(_, old)| old).filter(|old| **old == new).unwrap_or_else(|| Box::leak(Box::new(new)));
        KNOWN.with_borrow_mut(|known| known.insert(name.into(), (now, shape)));
        Some(shape)
    }

    fn describe(editor: Editor, name: &str) -> Option<Self> {
        let (info, mut fields, mut count) = (editor.schema(name).ok()?, Vec::new(), 0);
        for field in info.ty.fields.iter().filter(|field| field.ty.number_count() > 0) {
            let place = count..count + field.ty.number_count();
            let (keys, metatable) = match field.ty {
                _ if place.end > MOST_NUMBERS => break,
                Type::F32 => (&[][..], 0),
                Type::Vector(2..=4) => (&AXES[..place.len()], place.len() - 2),
                Type::Color => (CHANNELS, 3),
                _ => break,
            };
            count = place.end;
            fields.push(NumericField { name: CString::new(field.name.as_str()).ok()?, place, keys, metatable });
        }
        Some(Self { is_whole: fields.len() == info.ty.fields.len(), component: info.name, fields, count })
    }

    pub fn field(&self, name: &[u8]) -> Option<&NumericField> {
        self.fields.iter().find(|field| field.name.as_bytes() == name)
    }
}
