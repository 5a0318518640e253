//! One script on one entity: its `self`, how far it has come, and what stops it.

use super::script_files::{File, Files};
use super::{ALLOWANCE, Script};
use crate::runtime::context::{Context, own_chunk};
use crate::runtime::errors;
use crate::runtime::limits::{self, Allowance, Halt};
use crate::runtime::number_tables::Addresses;
use crate::runtime::stack;
use crate::values::entity::LuaEntity;
use crate::values::to_lua;
use mlua::{Function, IntoLuaMulti, Lua, RegistryKey, Table, Value as LuaValue};
use mortise_sdk::log::Level;
use mortise_sdk::prelude::*;
use mortise_sdk::{EntityHasher, Type, prefetch};
use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::hash::BuildHasherDefault;
use std::rc::Rc;

/// A file that has run too long on this many entities gets only `HASTY` on the others, or a scene
/// with thousands of them would stand still for an hour.
const MOST_OVERRUNS: u32 = 3;
const HASTY: Allowance = Allowance { instructions: 50_000, seconds: 1 };
const LONGEST_ERROR: usize = 8192;

#[derive(Data, Clone, Copy, Default, PartialEq, PartialOrd)]
pub enum Stage {
    #[default]
    New,
    Awake,
    Started,
}

/// An entity, and the number of one of its `Script` components.
pub type Key = (Entity, u32);
pub type Due = (EntityRef, u32);
/// Some components, and their instances.
pub type Roll = (Vec<Due>, Rc<[Rc<Instance>]>);

pub struct Instance {
    /// Its id is [`Entity::NONE`] for the game script.
    pub entity: EntityRef,
    pub number: u32,
    pub file: Rc<File>,
    pub object: Table,
    /// The same table, for calls that work on the stack.
    registered: RegistryKey,
    addresses: Addresses,
    pub stage: Cell<Stage>,
    /// An error has stopped it, until its file is saved again; or it has been destroyed.
    pub stopped: Cell<bool>,
    /// The component as it was when `self` last took its properties.
    pub script: RefCell<Script>,
}

/// What a game's Lua state carries.
pub struct Instances {
    pub by_key: RefCell<HashMap<Key, Rc<Instance>, BuildHasherDefault<EntityHasher>>>,
    /// The instances of the last update, kept because the next update usually has the same ones. It is emptied when one of
    /// them is destroyed or must awake again.
    pub all_started: RefCell<Option<Roll>>,
    /// The one whose code is running.
    pub running: RefCell<Option<Rc<Instance>>>,
    /// Calls a function of `self` if it has one. Even looking it up can run a script's code.
    invoke: Function,
    /// The same for an event. A script may have a value of its own under that name.
    hear: Function,
}

pub fn install(lua: &Lua) -> mlua::Result<()> {
    let source = "local type = type
        return function(self, name, ...) local hook = self[name] if hook then hook(self, ...) end end,
            function(self, name, ...) local hook = self[name] if type(hook) == 'function' then hook(self, ...) end end";
    let (invoke, hear) = own_chunk(lua, source).eval()?;
    lua.set_app_data(Rc::new(Instances {
        by_key: RefCell::default(),
        all_started: RefCell::default(),
        running: RefCell::default(),
        invoke,
        hear,
    }));
    Ok(())
}

impl Instances {
    pub fn of(lua: &Lua) -> Option<Rc<Self>> {
        lua.app_data_ref::<Rc<Self>>().map(|instances| instances.clone())
    }

    pub fn get(&self, key: Key) -> Option<Rc<Instance>> {
        self.by_key.borrow().get(&key).cloned()
    }

    /// Runs some of an instance's code. An error stops it, and is logged.
    pub fn run(&self, lua: &Lua, instance: &Rc<Instance>, function: &Function, arguments: impl IntoLuaMulti) {
        if instance.can_run() {
            self.watch(lua, instance, || function.call(arguments));
        }
    }

    /// Runs code that begins in an instance. An error is blamed on the one that is running by then.
    fn watch(&self, lua: &Lua, first: &Rc<Instance>, call: impl FnOnce() -> mlua::Result<()>) {
        let outer = self.running.replace(Some(first.clone()));
        let (outcome, halt) = limits::within(lua, first.allowance(), call);
        let (Some(instance), Err(error)) = (self.running.replace(outer), outcome) else { return };
        instance.stopped.set(true);
        // The script that led here is being ended too, and the error is its to report.
        if Context::of(lua).limits.is_halted() {
            return;
        }
        report(lua, instance.entity, &instance.file, &errors::with_traceback(&error));
        match halt {
            Some(Halt::Memory(_)) => {
                instance.stage.set(Stage::New);
                self.all_started.take();
                let freed = instance.object.clear().and_then(|()| limits::limit_memory(lua));
                freed.unwrap_or_else(|error| log::error!("{error}"));
            }
            Some(_) => instance.file.overruns.set(instance.file.overruns.get() + 1),
            None => {}
        }
    }

    pub fn call(&self, lua: &Lua, instance: &Rc<Instance>, hook: &str) {
        self.run(lua, instance, &self.invoke, (&instance.object, hook));
    }

    pub fn hear(&self, lua: &Lua, instance: &Rc<Instance>, event: &str, other: Entity) {
        self.run(lua, instance, &self.hear, (&instance.object, event, other.some().map(LuaEntity)));
    }

    /// Updates them all in one call into Lua, which begins again after each error.
    pub fn update(&self, lua: &Lua, instances: &[Rc<Instance>], dt: f64) {
        let (context, waiting) = (Context::of(lua), RefCell::new(instances.iter()));
        let (limits, outer) = (&context.limits, context.fixed_generation.replace(Some(context.generation())));
        let next = || {
            (!limits.is_halted()).then_some(())?;
            let instance = waiting.borrow_mut().find(|instance| instance.can_run())?;
            prefetch_next(waiting.borrow().as_slice());
            limits.begin(instance.allowance());
            self.running.replace(Some(instance.clone()));
            Some(instance.registered.id())
        };
        let first = || waiting.borrow().as_slice().first();
        while let Some(first) = first() {
            self.watch(lua, first, || stack::call_each(lua, c"update", dt, &next));
            // A call that could not even begin must not be tried for ever.
            if waiting.borrow().as_slice().first().is_some_and(|still| std::ptr::eq(still, first)) {
                waiting.borrow_mut().next();
            }
        }
        context.fixed_generation.set(outer);
        lua.expire_registry_values();
    }

    /// Brings an instance to a stage, if it is at the one before.
    pub fn advance(&self, lua: &Lua, instance: &Rc<Instance>, stage: Stage) {
        let (before, hook) = if stage == Stage::Awake { (Stage::New, "awake") } else { (Stage::Awake, "start") };
        if instance.stage.get() == before && instance.can_run() {
            instance.stage.set(stage);
            self.call(lua, instance, hook);
        }
    }

    pub fn destroy(&self, lua: &Lua, key: Key) {
        let Some(instance) = self.get(key) else { return };
        self.all_started.take();
        if instance.stage.replace(Stage::New) != Stage::New {
            self.call(lua, &instance, "destroy");
        }
        instance.stopped.set(true);
        self.by_key.borrow_mut().remove(&key);
    }
}

/// Prefetches what the next few scripts will read. It takes three steps, because an instance holds the address of its
/// table, and the table holds the address of its fields.
fn prefetch_next(waiting: &[Rc<Instance>]) {
    let [_, near, _, further, _, furthest, ..] = waiting else { return };
    // An `Rc` keeps its counts just before its value.
    prefetch(Rc::as_ptr(furthest).cast::<u8>().wrapping_sub(16), size_of::<Instance>() + 64);
    further.addresses.prefetch_objects();
    near.addresses.prefetch_fields();
}

impl Instance {
    pub fn new(lua: &Lua, (entity, number): (EntityRef, u32), file: Rc<File>, script: Script) -> mlua::Result<Self> {
        let object = lua.create_table()?;
        object.set_metatable(Some(file.meta.clone()))?;
        let ((stage, stopped), registered) = (Default::default(), lua.create_registry_value(&object)?);
        let own: LuaValue = lua.convert(entity.id().some().map(LuaEntity))?;
        let addresses = Addresses::of(&object, [own.to_pointer(), lua.create_string(entity.id().0)?.to_pointer()]);
        let script = RefCell::new(script);
        let instance = Self { entity, number, file, object, registered, addresses, stage, stopped, script };
        instance.fill(lua).map(|()| instance)
    }

    fn can_run(&self) -> bool {
        !self.stopped.get() && self.file.is_loaded()
    }

    fn allowance(&self) -> Allowance {
        if self.file.overruns.get() < MOST_OVERRUNS { ALLOWANCE } else { HASTY }
    }

    /// Gives `self` its entity, and each property that it has no value for.
    pub fn fill(&self, lua: &Lua) -> mlua::Result<()> {
        self.object.raw_set("entity", self.entity.id().some().map(LuaEntity))?;
        self.assign(lua, |name| Ok(self.object.raw_get::<LuaValue>(name)?.is_nil()))
    }

    /// Gives `self` the properties that have been edited in the component.
    pub fn follow(&self, lua: &Lua, script: Script) -> mlua::Result<()> {
        let old = self.script.replace(script);
        self.assign(lua, |name| Ok(old.properties.get(name) != self.script.borrow().properties.get(name)))
    }

    fn assign(&self, lua: &Lua, wanted: impl Fn(&str) -> mlua::Result<bool>) -> mlua::Result<()> {
        let (declared, script) = (self.file.properties.borrow().clone(), self.script.borrow());
        let mut values: BTreeMap<&str, _> =
            script.properties.iter().map(|(name, value)| (name.as_str(), (&Type::Any, value.clone()))).collect();
        for property in declared.iter() {
            let value = property.value(script.properties.get(&property.field.name));
            let whole = value.as_int().filter(|whole| property.whole && i64::try_from(*whole).is_ok());
            values.insert(&property.field.name, (&property.field.ty, whole.map_or(value, Value::Int)));
        }
        for (name, (ty, value)) in values {
            if name != "entity" && wanted(name)? {
                self.object.raw_set(name, to_lua::convert(lua, ty, &value)?)?;
            }
        }
        Ok(())
    }
}

/// Logs an error of a script, at the first line of a script that it names.
pub fn report(lua: &Lua, entity: EntityRef, file: &File, error: &str) {
    let files = Files::of(lua);
    let error = files.spell_out(&error[..error.floor_char_boundary(LONGEST_ERROR)]);
    let (path, line) = files.place_in(&error).unwrap_or((file.path.clone(), 0));
    let text = match line {
        _ if error.starts_with(&path) => error,
        0 => format!("{path}: {error}"),
        _ => format!("{path}:{line}: {error}"),
    };
    entity.log_at(Level::Error, &text, &files.root.join(path).to_string_lossy(), line as u32);
}

/// Logs what the running script prints.
pub fn log(lua: &Lua, level: Level, text: &str, place: Option<(String, usize)>) {
    let (files, running) = (Files::of(lua), Instances::of(lua).and_then(|all| all.running.borrow().clone()));
    let place = place.and_then(|(short, line)| Some((files.root.join(&files.named(&short)?.path), line)));
    let (file, line) = place.unwrap_or_default();
    let entity = running.map_or(Scene::default().entity(Entity::NONE), |instance| instance.entity);
    entity.log_at(level, text, &file.to_string_lossy(), line as u32);
}

/// The `self` of each of an entity's scripts, for other scripts of the game.
pub fn selves_of(lua: &Lua, entity: EntityRef) -> Vec<Table> {
    let Some(instances) = Instances::of(lua) else { return Vec::new() };
    let running =
        entity.component_numbers(Script::name()).into_iter().filter_map(|number| instances.get((entity.id(), number)));
    running.map(|instance| instance.object.clone()).collect()
}
