//! How Lua 5.4 lays out its values in memory. Reading them there is much quicker than calling Lua's functions.
//!
//! Each struct repeats the first fields of one in Lua's `lobject.h` or `lstate.h`. Lua is compiled into this plugin, so those
//! cannot change without a new build.

#![allow(unsafe_code)]

use mlua::ffi::{self, lua_State};
use std::ffi::{c_int, c_uint, c_void};

// A tag has the type in its low four bits, then the variant, and then a bit for the objects that are collected.
const COLLECTED: u8 = 1 << 6;
const NIL: u8 = ffi::LUA_TNIL as u8;
const POINTER: u8 = ffi::LUA_TLIGHTUSERDATA as u8;
const INTEGER: u8 = ffi::LUA_TNUMBER as u8;
const FLOAT: u8 = INTEGER | 1 << 4;
const SHORT_STRING: u8 = ffi::LUA_TSTRING as u8 | COLLECTED;
const TABLE: u8 = ffi::LUA_TTABLE as u8 | COLLECTED;
const USERDATA: u8 = ffi::LUA_TUSERDATA as u8 | COLLECTED;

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

/// `Value`. A tag beside it says what it holds.
#[repr(C)]
#[derive(Clone, Copy)]
union Contents {
    bits: u64,
    address: *const c_void,
}

/// `TValue`, which is any value of Lua's. What it refers to stays alive as long as the place that it was read from does.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Value {
    contents: Contents,
    tag: u8,
}

/// `Node`, which is one entry of a table.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Node {
    value: Contents,
    value_tag: u8,
    key_tag: u8,
    next: c_int,
    key: Contents,
}

#[repr(C)]
pub struct Table {
    next: *const c_void,
    header: [u8; 3],
    node_count_log2: u8,
    pub array_limit: c_uint,
    array: *const c_void,
    nodes: *mut Node,
    last_free: *const c_void,
    pub metatable: *const Table,
}

/// `TString`
#[repr(C)]
struct Text {
    next: *const c_void,
    header: [u8; 3],
    short_length: u8,
    hash: c_uint,
    link: *const c_void,
    bytes: [u8; 0],
}

/// `Udata`
#[repr(C)]
struct Userdata {
    next: *const c_void,
    header: [u8; 2],
    value_count: u16,
    length: usize,
    metatable: *const c_void,
    gray_link: *const c_void,
    values: [Value; 0],
}

/// `CClosure`
#[repr(C)]
struct Closure {
    next: *const c_void,
    header: [u8; 3],
    gray_link: *const c_void,
    function: *const c_void,
    upvalues: [Value; 0],
}

/// `lua_State`
#[repr(C)]
struct State {
    next: *const c_void,
    header: [u8; 6],
    /// The first free place of the stack.
    top: *const Value,
    global: *const c_void,
    /// The running call's record begins with the place of its function on the stack. Its arguments follow that place.
    call: *const *const Value,
}

impl Value {
    const NIL: Self = Self { contents: Contents { bits: 0 }, tag: NIL };

    /// The value at a place on the stack, counted from 1 up or from -1 down. It is nil if there is none.
    ///
    /// # Safety
    /// A C function must be running in `state`.
    #[inline(always)]
    pub unsafe fn on_stack(state: *mut lua_State, place: c_int) -> Self {
        // SAFETY: the places between the running function and the top hold values.
        unsafe {
            let (top, function) = ((*state.cast::<State>()).top, *(*state.cast::<State>()).call);
            let value = if place > 0 { function } else { top }.wrapping_offset(place as isize);
            if function < value && value < top { *value } else { Self::NIL }
        }
    }

    /// An upvalue of the running function, counted from 0.
    ///
    /// # Safety
    /// A C closure must be running in `state`, and have that upvalue.
    #[inline(always)]
    pub unsafe fn upvalue(state: *mut lua_State, index: usize) -> Self {
        // SAFETY: as the caller has promised.
        unsafe {
            let closure = (**(*state.cast::<State>()).call).contents.address.cast::<Closure>();
            *(&raw const (*closure).upvalues).cast::<Self>().add(index)
        }
    }

    pub fn is_nil(self) -> bool {
        self.tag & 0x0f == NIL
    }

    #[inline(always)]
    pub fn number(self) -> Option<Number> {
        // SAFETY: a value with a number's tag has that number's bits.
        let bits = || unsafe { self.contents.bits };
        match self.tag {
            FLOAT => Some(Number::Float(f64::from_bits(bits()))),
            INTEGER => Some(Number::Integer(bits().cast_signed())),
            _ => None,
        }
    }

    #[inline(always)]
    fn address_if<T>(self, tag: u8) -> Option<*const T> {
        // SAFETY: each caller names a tag whose values are addresses.
        (self.tag == tag).then(|| unsafe { self.contents.address.cast() })
    }

    /// The address that a light userdata holds.
    pub fn pointer(self) -> Option<*const c_void> {
        self.address_if(POINTER)
    }

    pub fn table(self) -> Option<*const Table> {
        self.address_if(TABLE)
    }

    /// The bytes of a string, if it has at most 40. Lua stores longer ones differently.
    ///
    /// # Safety
    /// The value must stay alive while the bytes are in use.
    #[inline(always)]
    pub unsafe fn short_text<'a>(self) -> Option<&'a [u8]> {
        let text = self.address_if::<Text>(SHORT_STRING)?;
        // SAFETY: the bytes follow the string's other fields.
        Some(unsafe { std::slice::from_raw_parts((&raw const (*text).bytes).cast(), (*text).short_length.into()) })
    }

    /// The first of the values that a userdata carries.
    ///
    /// # Safety
    /// The value must be alive.
    #[inline(always)]
    pub unsafe fn user_value(self) -> Option<Self> {
        let object = self.address_if::<Userdata>(USERDATA)?;
        // SAFETY: those values follow the object's other fields, if it has any.
        unsafe { ((*object).value_count > 0).then(|| *(&raw const (*object).values).cast()) }
    }
}

impl Table {
    /// A table has at least one node. The nodes stay where they are until it gets a new key.
    pub fn nodes(&self) -> *mut [Node] {
        std::ptr::slice_from_raw_parts_mut(self.nodes, 1 << self.node_count_log2)
    }
}

impl Node {
    pub fn value(&self) -> Value {
        Value { contents: self.value, tag: self.value_tag }
    }

    #[inline(always)]
    pub fn set_number(&mut self, number: Number) {
        (self.value, self.value_tag) = match number {
            Number::Float(number) => (Contents { bits: number.to_bits() }, FLOAT),
            Number::Integer(number) => (Contents { bits: number.cast_unsigned() }, INTEGER),
        };
    }

    /// Whether both keys are the same short string. Lua keeps only one copy of each such string.
    pub fn has_key_of(&self, other: &Self) -> bool {
        // SAFETY: a key with a string's tag is an address.
        [self.key_tag, other.key_tag] == [SHORT_STRING; 2] && unsafe { self.key.address == other.key.address }
    }
}
