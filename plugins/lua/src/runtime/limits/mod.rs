//! Stops a script that runs too long or takes too much memory, in a way that it cannot catch.
//!
//! A hook counts Lua's instructions. `library.lua` charges for the library functions that could
//! run long between two of them, and closes the places where Lua switches hooks off.

mod patterns;

use crate::runtime::context::{Context, own_chunk};
use crate::runtime::errors::{self, PRELUDE};
use mlua::{Error, HookTriggers, Lua, LuaString, Result, Value, VmState};
use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

/// What a call into the editor counts as, in instructions.
pub const CALL_COST: u64 = 50;
/// The same for one that makes an entity.
pub const SPAWN_COST: u64 = 300;
/// The same for one that leaves a message or a drawing.
pub const OUTPUT_COST: u64 = 2000;
const MEBIBYTE: usize = 1 << 20;
const MEMORY: usize = 256 * MEBIBYTE;
/// The hook runs once in this many instructions.
const STRIDE: u32 = 250;

/// This often, a long call tells the editor that it is still at work, and asks whether the user has cancelled it.
const ASK_EVERY: Duration = Duration::from_millis(100);

/// How long one call may run.
#[derive(Clone, Copy)]
pub struct Allowance {
    pub instructions: u64,
    pub seconds: u64,
}

/// Why a script is being ended.
#[derive(Clone, PartialEq)]
pub enum Halt {
    /// It ran too long. This is the error, with its place.
    Time(String),
    /// It took too much memory.
    Memory(String),
    /// It called `os.exit` with this status.
    Exit(i32),
}

#[derive(Default)]
pub struct Limits {
    /// That of the outermost call that is running, and when the hook first ran in it.
    allowance: Cell<Option<Allowance>>,
    started: Cell<Option<Instant>>,
    asked: Cell<Option<Instant>>,
    spent: Cell<u64>,
    /// The bytes that the state may hold; zero for any number.
    ceiling: Cell<usize>,
    halt: RefCell<Option<Halt>>,
}

impl Limits {
    /// Counts some work. The hook acts on it.
    pub fn spend(&self, instructions: u64) {
        self.spent.set(self.spent.get().saturating_add(instructions));
    }

    /// Starts to count a new call.
    pub fn begin(&self, allowance: Allowance) {
        self.allowance.set(Some(allowance));
        self.started.set(None);
        self.asked.set(None);
        self.spent.set(0);
    }

    /// Starts the running call's time anew.
    pub fn note_progress(&self) {
        self.started.set(None);
    }

    pub fn is_halted(&self) -> bool {
        self.halt.borrow().is_some()
    }

    /// Fails if the script is past a limit.
    pub fn check(&self, lua: &Lua) -> Result<()> {
        if let Some(halt) = self.halt.borrow().clone() {
            return Err(raise(lua, &halt));
        }
        let Some(Allowance { instructions, seconds }) = self.allowance.get() else { return Ok(()) };
        let too_long =
            |limit: String| Halt::Time(placed(lua, &format!("it ran for more than {limit}: is a loop endless?")));
        if self.spent.get() > instructions {
            return Err(halt(lua, too_long(format!("{instructions} instructions"))));
        }
        let now = Instant::now();
        let started = self.started.get().unwrap_or(now);
        self.started.set(Some(started));
        self.asked.set(self.asked.get().or(Some(now)));
        if now - started > Duration::from_secs(seconds) {
            return Err(halt(lua, too_long(format!("{seconds} seconds"))));
        }
        if self.asked.get().is_some_and(|asked| now - asked > ASK_EVERY) {
            let editor = Context::of(lua).editor;
            self.asked.set(Some(now));
            editor.report_progress(None);
            if editor.is_asked_to_stop() {
                return Err(halt(lua, Halt::Time(placed(lua, "you stopped the script"))));
            }
        }
        self.check_memory(lua, 0)
    }

    fn check_memory(&self, lua: &Lua, wanted: usize) -> Result<()> {
        let over = || self.ceiling.get() > 0 && lua.used_memory().saturating_add(wanted) > self.ceiling.get();
        if over() && lua.gc_collect().map(|()| over())? { Err(halt(lua, out_of_memory(lua))) } else { Ok(()) }
    }
}

fn out_of_memory(lua: &Lua) -> Halt {
    Halt::Memory(placed(lua, &format!("the scripts need more than their {} MiB of memory", MEMORY / MEBIBYTE)))
}

/// The file and line of the innermost call that is a script's own.
pub fn place(lua: &Lua) -> Option<(String, usize)> {
    let frames = (0..).map_while(|level| {
        lua.inspect_stack(level, |frame| frame.source().short_src.map(String::from).zip(frame.current_line()))
    });
    frames.flatten().find(|(file, _)| !file.starts_with(PRELUDE) && !file.starts_with("__mlua"))
}

fn placed(lua: &Lua, message: &str) -> String {
    place(lua).map_or(message.into(), |(file, line)| format!("{file}:{line}: {message}"))
}

/// Lets the user stop a script that has no limits.
pub fn allow_stopping(lua: &Lua) -> Result<()> {
    watch(lua, 100 * STRIDE)
}

fn watch(lua: &Lua, stride: u32) -> Result<()> {
    lua.set_global_hook(HookTriggers::new().every_nth_instruction(stride), |lua, _| {
        let limits = &Context::of(lua).limits;
        limits.spend(STRIDE.into());
        limits.check(lua).map(|()| VmState::Continue)
    })
}

fn raise(lua: &Lua, halt: &Halt) -> Error {
    let (Halt::Time(message) | Halt::Memory(message)) = halt else { return Error::runtime("the script has exited") };
    // From here on every instruction fails, so a `__close` handler cannot set up another.
    watch(lua, 1).err().unwrap_or_else(|| Error::runtime(message))
}

/// Begins to end the script, and gives the error that does it.
pub fn halt(lua: &Lua, reason: Halt) -> Error {
    let reason = Context::of(lua).limits.halt.borrow_mut().get_or_insert(reason).clone();
    raise(lua, &reason)
}

/// A caught error as a script sees it. One that ends the script is raised again.
pub fn caught(lua: &Lua, error: Value) -> Result<Value> {
    let limits = &Context::of(lua).limits;
    if limits.ceiling.get() > 0 && errors::is_out_of_memory(&error) {
        return Err(halt(lua, out_of_memory(lua)));
    }
    let halted = limits.halt.borrow().clone();
    halted.map_or_else(|| errors::as_string(lua, error), |halt| Err(raise(lua, &halt)))
}

/// Runs a script's code, and gives with its outcome why it was ended, if it was. A call inside
/// another shares that one's allowance, and is ended with it.
pub fn within<T>(lua: &Lua, allowance: Allowance, call: impl FnOnce() -> Result<T>) -> (Result<T>, Option<Halt>) {
    let limits = &Context::of(lua).limits;
    if limits.allowance.get().is_some() {
        return (call(), limits.halt.borrow().clone());
    }
    limits.begin(allowance);
    let outcome = call();
    limits.allowance.set(None);
    let starved = || outcome.as_ref().is_err_and(errors::began_out_of_memory).then(|| out_of_memory(lua));
    let halt = limits.halt.take().or_else(starved);
    match &halt {
        Some(Halt::Time(message) | Halt::Memory(message)) => {
            (watch(lua, STRIDE).and(Err(Error::runtime(message))), halt)
        }
        _ => (outcome, halt),
    }
}

/// Sets the memory limit. If a stopped script has left its hoard where it cannot be freed, the
/// others get some room above it.
pub fn limit_memory(lua: &Lua) -> Result<()> {
    lua.gc_collect()?;
    let ceiling = (lua.used_memory() + MEMORY / 8).clamp(MEMORY, 3 * MEMORY);
    Context::of(lua).limits.ceiling.set(ceiling);
    // The hook holds scripts to the ceiling, and knows their line. This is for what outruns the hook.
    lua.set_memory_limit(ceiling + MEMORY).map(drop)
}

pub fn install(lua: &Lua) -> Result<()> {
    let charge = lua.create_function(|lua, (work, bytes): (f64, Option<f64>)| {
        let limits = &Context::of(lua).limits;
        limits.spend(work as u64);
        limits.check_memory(lua, bytes.unwrap_or_default() as usize).and_then(|()| limits.check(lua))
    })?;
    let rehearse =
        lua.create_function(|lua, (text, pattern, from, mode): (LuaString, LuaString, i64, LuaString)| {
            let limits = &Context::of(lua).limits;
            let mut pay = |steps| {
                limits.spend(steps);
                limits.check(lua)
            };
            patterns::rehearse(&text.as_bytes(), &pattern.as_bytes(), from, &mode.as_bytes(), &mut pay)
        })?;
    own_chunk(lua, include_str!("library.lua")).call::<()>((charge, rehearse))?;
    watch(lua, STRIDE)
}
