//! Makes and reads the tables of vectors and colours directly in Lua's memory. That is quicker than calling Lua's functions
//! for each field.
//!
//! Each of those types has a *pattern*, which is a table such as `{ x = 0, y = 1, z = 2 }`. Lua stores a table's entries in
//! an array of *nodes*. A table that got the same keys in the same order has each key in the same node as the pattern.

#![allow(unsafe_code)]

use super::layouts::{Node, Number, Table};
use super::stack::{Call, Captured};
use mlua::ffi;
use mortise_sdk::prefetch;
use std::ffi::{c_int, c_void};

/// Which of the type's numbers a pattern's node stands for. It is `None` for an unused node.
#[inline(always)]
fn part_of(node: &Node) -> Option<usize> {
    if let Some(Number::Integer(part)) = node.value().number() { Some(part as usize) } else { None }
}

impl Call {
    #[inline(always)]
    fn pattern(&self, pattern: Captured) -> &[Node] {
        // SAFETY: the running function keeps the pattern alive, and no script can reach it to change it.
        self.captured(pattern).table().map_or(&[], |table| unsafe { &*(*table).nodes() })
    }

    /// Pushes a new table with a pattern's keys. `number` gives the value for each, by the key's position in the type.
    #[inline(always)]
    pub fn push_like(&self, pattern: Captured, metatable: Captured, number: impl Fn(usize) -> Number) {
        let pattern = self.pattern(pattern);
        // SAFETY: the new table has as many nodes as the pattern, and nothing else refers to it. No write barrier is
        // needed, because the pattern keeps the keys alive and is older. Lua finds a free node by its empty key, so it
        // will not take one of those that are filled here.
        unsafe {
            ffi::lua_createtable(self.state(), 0, pattern.len() as c_int);
            let nodes = self.value(-1).table().map_or(&mut [][..], |table| &mut *(*table).nodes());
            for (node, model) in nodes.iter_mut().zip(pattern) {
                std::ptr::copy_nonoverlapping(model, node, 1);
                if let Some(part) = part_of(model) {
                    node.set_number(number(part));
                }
            }
            self.push_captured(metatable);
            ffi::lua_setmetatable(self.state(), -2);
        }
    }

    /// Reads the value at a place, if it is a table that has just a pattern's keys, in the same nodes. `take` gets each
    /// number, with its key's position in the type. If this returns `None`, discard what `take` received.
    #[inline(always)]
    pub fn read_like(&self, pattern: Captured, place: c_int, mut take: impl FnMut(usize, Number)) -> Option<()> {
        // SAFETY: the table is on the stack, and no Lua code runs during this function.
        let (table, nodes) = self.value(place).table().map(|table| unsafe { (&*table, &*(*table).nodes()) })?;
        let pattern = self.pattern(pattern);
        (table.array_limit == 0 && nodes.len() == pattern.len()).then_some(())?;
        for (node, model) in nodes.iter().zip(pattern) {
            match part_of(model) {
                Some(part) => take(part, node.value().number().filter(|_| node.has_key_of(model))?),
                None => node.value().is_nil().then_some(())?,
            }
        }
        Some(())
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
        prefetch(unsafe { (*self.table).nodes() }.cast(), 4 * size_of::<Node>());
    }
}
