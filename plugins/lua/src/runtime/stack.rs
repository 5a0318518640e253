//! Works on Lua's stack directly, for the few things that every script does in every update.
//!
//! All of it relies on two promises. A Lua error, such as for lack of memory, jumps over the Rust frames between here and
//! the script, so those frames hold no value with a destructor. And a call pushes at most the 20 values for which Lua gives
//! it room.

#![allow(unsafe_code)]

use super::context::Context;
use super::layouts::{self, Number};
use mlua::ffi::{self, lua_State};
use mlua::{AnyUserData, Function, LightUserData, Lua, LuaString, Result, Table, Value, Variadic};
use std::ffi::{CStr, c_int};
use std::rc::Rc;

/// Leaves its result on top of the stack, or gives nothing if it cannot do what the call asks.
pub type Quick = fn(&Call) -> Option<()>;

/// One of the values that were given to [`in_front_of`], by its position.
#[derive(Clone, Copy)]
pub struct Captured(pub usize);

// The upvalues of such a function, counted from 0. Its captured values follow these.
const QUICK: usize = 0;
const CONTEXT: usize = 1;
const GENERAL: usize = 2;

/// The place by which Lua's functions know an upvalue.
fn place_of_upvalue(index: usize) -> c_int {
    ffi::lua_upvalueindex(index as c_int + 1)
}

impl Captured {
    fn upvalue(self) -> usize {
        GENERAL + 1 + self.0
    }

    fn place(self) -> c_int {
        place_of_upvalue(self.upvalue())
    }
}

pub enum Key<'a> {
    Text(&'a [u8]),
    Index(usize),
}

/// A running call of a quick function. A place from 1 up is an argument, and -1 is the top of the stack.
pub struct Call(*mut lua_State, *const Context);

/// Reading.
impl Call {
    pub(super) fn state(&self) -> *mut lua_State {
        self.0
    }

    pub fn context(&self) -> &Context {
        // SAFETY: the state owns its context until it is closed.
        unsafe { &*self.1 }
    }

    #[inline(always)]
    pub(super) fn value(&self, place: c_int) -> layouts::Value {
        // SAFETY: a `Call` exists only while its function runs.
        unsafe { layouts::Value::on_stack(self.0, place) }
    }

    #[inline(always)]
    pub(super) fn captured(&self, value: Captured) -> layouts::Value {
        // SAFETY: as above, and a quick function names only the values that it was made with.
        unsafe { layouts::Value::upvalue(self.0, value.upvalue()) }
    }

    pub fn is_absent(&self, place: c_int) -> bool {
        self.value(place).is_nil()
    }

    /// The number at a place, with its kind.
    pub fn exact_number(&self, place: c_int) -> Option<Number> {
        self.value(place).number()
    }

    pub fn number(&self, place: c_int) -> Option<f64> {
        self.exact_number(place).map(Number::to_float)
    }

    /// A text of at most 40 bytes. It stays valid while it is on the stack.
    #[inline(always)]
    pub fn text(&self, place: c_int) -> Option<&[u8]> {
        // SAFETY: the stack keeps the value alive.
        unsafe { self.value(place).short_text() }
    }

    /// Whether the value at a place is a table that has a captured table as its metatable.
    pub fn has_metatable(&self, place: c_int, metatable: Captured) -> bool {
        // SAFETY: the stack keeps the table alive.
        let own = self.value(place).table().map(|table| unsafe { (*table).metatable });
        own.is_some() && own == self.captured(metatable).table()
    }

    /// The bytes that [`label`] has given the object at a place.
    #[inline(always)]
    pub fn label<const LENGTH: usize>(&self, place: c_int) -> Option<[u8; LENGTH]> {
        // SAFETY: the stack keeps the object alive, and the object keeps its label alive.
        unsafe { self.value(place).user_value()?.short_text() }?.try_into().ok()
    }

    /// Visits the entries of the table at a place, each with its value on top of the stack. It gives up at a key that is
    /// neither a short text nor an index, and the stack is then of no further use.
    pub fn each_entry(&self, place: c_int, mut visit: impl FnMut(Key) -> Option<()>) -> Option<()> {
        self.value(place).table()?;
        // SAFETY: there is a table at that place, and each turn leaves its last key on top.
        unsafe {
            let table = ffi::lua_absindex(self.0, place);
            ffi::lua_pushnil(self.0);
            while ffi::lua_next(self.0, table) != 0 {
                let index = || (ffi::lua_isinteger(self.0, -2) != 0).then(|| ffi::lua_tointeger(self.0, -2));
                visit(self.text(-2).map(Key::Text).or_else(|| index()?.try_into().ok().map(Key::Index))?)?;
                self.pop();
            }
        }
        Some(())
    }
}

/// Pushing.
impl Call {
    fn pop(&self) {
        // SAFETY: each caller has pushed a value.
        unsafe { ffi::lua_pop(self.0, 1) }
    }

    pub fn push_copy(&self, place: c_int) {
        // SAFETY: the stack has room.
        unsafe { ffi::lua_pushvalue(self.0, place) }
    }

    pub fn push_captured(&self, value: Captured) {
        self.push_copy(value.place());
    }

    pub fn push_text(&self, text: &CStr) {
        // SAFETY: the stack has room.
        unsafe { ffi::lua_pushstring(self.0, text.as_ptr()) };
    }

    pub fn push_number(&self, number: f64) {
        // SAFETY: the stack has room.
        unsafe { ffi::lua_pushnumber(self.0, number) }
    }

    /// Pushes what a captured table has for the key at a place, if it has anything.
    pub fn push_entry(&self, table: Captured, key: c_int) -> Option<()> {
        self.push_copy(key);
        // SAFETY: the caller names a captured table, and the key is on top.
        (unsafe { ffi::lua_rawget(self.0, table.place()) } != ffi::LUA_TNIL).then_some(())
    }

    /// Pushes a new table. For each field, `push_entry` must push a key and a value.
    pub fn push_table<T>(&self, fields: impl ExactSizeIterator<Item = T>, push_entry: impl Fn(T)) {
        // SAFETY: the new table is on top between the fields.
        unsafe {
            ffi::lua_createtable(self.0, 0, fields.len() as c_int);
            for field in fields {
                push_entry(field);
                ffi::lua_rawset(self.0, -3);
            }
        }
    }
}

/// Makes a function with one result. It tries `quick`, and if that gives nothing, passes its arguments to `general`.
pub fn in_front_of(lua: &Lua, general: Function, quick: Quick, captured: &[Value]) -> Result<Function> {
    unsafe extern "C-unwind" fn called(state: *mut lua_State) -> c_int {
        // SAFETY: the upvalues are those that are given below.
        unsafe {
            let pointer = |upvalue| layouts::Value::upvalue(state, upvalue).pointer().unwrap_unchecked();
            let (arguments, call) = (ffi::lua_gettop(state), Call(state, pointer(CONTEXT).cast()));
            if std::mem::transmute::<*const std::ffi::c_void, Quick>(pointer(QUICK))(&call).is_none() {
                ffi::lua_settop(state, arguments);
                ffi::lua_pushvalue(state, place_of_upvalue(GENERAL));
                ffi::lua_insert(state, 1);
                ffi::lua_call(state, arguments, 1);
            }
        }
        1
    }
    let context = LightUserData(Rc::as_ptr(&Context::of(lua)).cast_mut().cast());
    let upvalues = (LightUserData(quick as *mut _), context, general, Variadic::from_iter(captured.iter().cloned()));
    // SAFETY: the closure takes all the values that were pushed for it.
    unsafe { lua.exec_raw(upvalues, |state| ffi::lua_pushcclosure(state, called, ffi::lua_gettop(state))) }
}

/// Gives an object some bytes, which [`Call::label`] reads.
pub fn label(lua: &Lua, object: &AnyUserData, bytes: &LuaString) -> Result<()> {
    // SAFETY: the object is at 1, and the bytes are on top.
    unsafe { lua.exec_raw((object, bytes), |state| _ = ffi::lua_setiuservalue(state, 1, 1)) }
}

/// The metatable that all objects of this one's type share.
pub fn metatable(lua: &Lua, object: &AnyUserData) -> Result<Table> {
    // SAFETY: the object is at 1.
    let both = unsafe { lua.exec_raw::<(AnyUserData, Table)>(object, |state| _ = ffi::lua_getmetatable(state, 1)) };
    both.map(|(_, metatable)| metatable)
}

/// Calls a method with one number, on each table that has that method. `next` gives the id of each table's
/// [`mlua::RegistryKey`]. The first error ends the calls.
pub fn call_each(lua: &Lua, method: &CStr, number: f64, next: &dyn Fn() -> Option<c_int>) -> Result<()> {
    type Calls<'a> = (&'a CStr, f64, &'a dyn Fn() -> Option<c_int>);
    unsafe extern "C-unwind" fn called(state: *mut lua_State) -> c_int {
        // SAFETY: only the call below has this function, and its argument outlives it.
        unsafe {
            let (method, number, next) = *ffi::lua_touserdata(state, 1).cast::<Calls>();
            ffi::lua_pushstring(state, method.as_ptr());
            while let Some(id) = next() {
                ffi::lua_settop(state, 2);
                ffi::lua_rawgeti(state, ffi::LUA_REGISTRYINDEX, id.into());
                ffi::lua_pushvalue(state, 2);
                ffi::lua_gettable(state, 3);
                if ffi::lua_toboolean(state, 4) != 0 {
                    ffi::lua_pushvalue(state, 3);
                    ffi::lua_pushnumber(state, number);
                    ffi::lua_call(state, 2, 0);
                }
            }
        }
        0
    }
    let calls: Calls = (method, number, next);
    // SAFETY: `called` keeps to Lua's rules for a C function.
    unsafe { lua.create_c_function(called) }?.call(LightUserData(std::ptr::from_ref(&calls).cast_mut().cast()))
}
