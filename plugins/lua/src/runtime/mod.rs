//! What every Lua state needs, whatever it runs.
//!
//! [`context`] is the Rust side's data, [`limits`] stops a script that runs away, and [`errors`] words Lua's errors.
//! [`source`] compiles a file, and [`stack`] and [`number_tables`] make the commonest calls quick, by reading Lua's memory
//! as [`layouts`] describes it. `prelude.lua` defines vectors, colours and the other parts of the API that are written in Lua.

pub mod context;
pub mod errors;
pub mod layouts;
pub mod limits;
pub mod number_tables;
pub mod source;
pub mod stack;
