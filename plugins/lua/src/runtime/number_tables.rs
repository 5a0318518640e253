//! Makes and reads the tables of vectors and colours directly in Lua's memory. That is quicker than calling Lua's functions
//! for each field.
//!
//! Each of those types has a *pattern*, which is a table such as `{ x = 0, y = 1, z = 2 }`. Lua stores a table's entries in
//! an array of *nodes*. A table that got the same keys in the same order has each key in the same node as the pattern.

#![allow(unsafe_code)]

use super::stack::{Call, Captured};
use mlua::ffi;
use mortise_sdk::prefetch;
use std::ffi::{c_int, c_uint, c_void};

/// The start of `Table` in `lobject.h` of Lua 5.4.
#[repr(C)]
struct Table {
    next: *const c_void,
    header: [u8; 3],
    node_count_log2: u8,
    array_limit: c_uint,
    array: *const c_void,
    nodes: *mut Node,
}

/// `Value` in the same file. A tag beside it says what it holds.
#[repr(C)]
#[derive(Clone, Copy)]
union Value {
    number: u64,
    object: *const c_void,
}

/// `Node` in the same file.
#[repr(C)]
#[derive(Clone, Copy)]
struct Node {
    value: Value,
    value_tag: u8,
    key_tag: u8,
    next: c_int,
    key: Value,
}

const INTEGER: u8 = ffi::LUA_TNUMBER as u8;
const FLOAT: u8 = INTEGER | 1 << 4;

/// One of Lua's two kinds of number.
#[derive(Clone, Copy)]
pub enum Number {
    Integer(i64),
    Float(f64),
}

impl Number {
    pub fn to_float(self) -> f64 {
        match self {
            Self::Integer(number) => number as f64,
            Self::Float(number) => number,
        }
    }
}

impl Node {
    fn is_empty(&self) -> bool {
        c_int::from(self.value_tag & 0x0f) == ffi::LUA_TNIL
    }

    fn number(&self) -> Option<Number> {
        // SAFETY: a node with a number's tag has that number's bits.
        let bits = || unsafe { self.value.number };
        match self.value_tag {
            FLOAT => Some(Number::Float(f64::from_bits(bits()))),
            INTEGER => Some(Number::Integer(bits().cast_signed())),
            _ => None,
        }
    }

    /// For a pattern's node, which of the type's numbers it stands for.
    fn part(&self) -> Option<usize> {
        if let Some(Number::Integer(part)) = self.number() { Some(part as usize) } else { None }
    }
}

impl Call {
    /// The table at a place and its nodes. They stay where they are until the table gets a new key.
    fn table(&self, place: c_int) -> (&Table, *mut [Node]) {
        // SAFETY: each caller knows that there is a table at that place, and every table has at least one node.
        let table = unsafe { &*ffi::lua_topointer(self.state(), place).cast::<Table>() };
        (table, std::ptr::slice_from_raw_parts_mut(table.nodes, 1 << table.node_count_log2))
    }

    fn pattern(&self, pattern: Captured) -> &[Node] {
        // SAFETY: no script can reach a pattern, so it never changes.
        unsafe { &*self.table(pattern.place()).1 }
    }

    /// The number at a place, with its kind.
    pub fn exact_number(&self, place: c_int) -> Option<Number> {
        // SAFETY: Lua accepts any place within the call's room.
        let integer =
            unsafe { (ffi::lua_isinteger(self.state(), place) != 0).then(|| ffi::lua_tointeger(self.state(), place)) };
        integer.map(Number::Integer).or_else(|| self.number(place).map(Number::Float))
    }

    /// Pushes a new table with a pattern's keys. `number` gives the value for each, by the key's position in the type.
    #[inline]
    pub fn push_like(&self, pattern: Captured, metatable: Captured, number: impl Fn(usize) -> Number) {
        let pattern = self.pattern(pattern);
        // SAFETY: the new table has as many nodes as the pattern, and nothing else refers to it. The collector need not
        // hear of its keys, because the pattern keeps them alive and is older.
        unsafe {
            ffi::lua_createtable(self.state(), 0, pattern.len() as c_int);
            for (node, model) in (*self.table(-1).1).iter_mut().zip(pattern) {
                *node = *model;
                let (bits, tag) = match model.part().map(&number) {
                    Some(Number::Float(number)) => (number.to_bits(), FLOAT),
                    Some(Number::Integer(number)) => (number.cast_unsigned(), INTEGER),
                    None => continue,
                };
                (node.value, node.value_tag) = (Value { number: bits }, tag);
            }
            self.push_captured(metatable);
            ffi::lua_setmetatable(self.state(), -2);
        }
    }

    /// The numbers of the value at a place, if it is a table that has just a pattern's keys, in the same nodes.
    #[inline]
    pub fn read_like(&self, pattern: Captured, place: c_int) -> Option<[Number; 4]> {
        let ((table, nodes), pattern) = (self.is_table(place).then(|| self.table(place))?, self.pattern(pattern));
        (table.array_limit == 0 && nodes.len() == pattern.len()).then_some(())?;
        let mut numbers = [Number::Integer(0); 4];
        // SAFETY: no Lua code runs during this loop.
        for (node, model) in unsafe { &*nodes }.iter().zip(pattern) {
            let Some(part) = model.part() else {
                node.is_empty().then_some(())?;
                continue;
            };
            numbers[part] = node.number()?;
            // SAFETY: both keys are short strings, which are equal only if they are the same object.
            (node.key_tag == model.key_tag && unsafe { node.key.object == model.key.object }).then_some(())?;
        }
        Some(numbers)
    }
}

/// The addresses of what a script reads first. An update prefetches them while the scripts before it run.
pub struct Addresses {
    /// This keeps the table alive.
    _object: mlua::Table,
    table: *const Table,
    /// The entity's object and its id. These addresses are only prefetched, so they need not stay valid.
    others: [*const c_void; 2],
}

impl Addresses {
    pub fn of(object: &mlua::Table, others: [*const c_void; 2]) -> Self {
        Self { _object: object.clone(), table: object.to_pointer().cast(), others }
    }

    pub fn prefetch_objects(&self) {
        self.others.iter().chain([&self.table.cast()]).for_each(|object| prefetch(object.cast(), 96));
    }

    /// This reads the table, so it should follow [`Self::prefetch_objects`] after a while.
    pub fn prefetch_fields(&self) {
        // SAFETY: the table is alive.
        prefetch(unsafe { (*self.table).nodes }.cast(), 4 * size_of::<Node>());
    }
}
