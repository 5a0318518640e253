//! Loads a project's scripts, each once, and again when they change. Nothing else can be read.

use super::properties::{self, Property};
use super::{ALLOWANCE, required_modules};
use crate::runtime::context::Context;
use crate::runtime::errors;
use crate::runtime::{limits, source};
use mlua::{Error, Function, Lua, Result, Table, Value as LuaValue};
use mortise_sdk::{AssetRef, FileStamp};
use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

const LONGEST_FILE: u64 = 16 << 20;

/// A file as it was last read.
#[derive(Clone, Default, PartialEq)]
struct Version {
    stamp: Option<FileStamp>,
    source: Option<Vec<u8>>,
}

pub struct File {
    /// From the project's folder.
    pub path: String,
    /// The metatable of each `self` that runs it, so that one write gives them all new code.
    pub meta: Table,
    pub properties: RefCell<Rc<Vec<Property>>>,
    /// Why its latest version could not be loaded, until someone has said so.
    pub problem: RefCell<Option<String>>,
    /// How many of its entities have run too long.
    pub overruns: Cell<u32>,
    /// What it returned, if it has ever run to its end.
    value: RefCell<Option<LuaValue>>,
    version: RefCell<Version>,
    requires: RefCell<BTreeSet<String>>,
}

impl File {
    pub fn is_loaded(&self) -> bool {
        self.value.borrow().is_some()
    }
}

pub struct Files {
    pub root: PathBuf,
    known: RefCell<BTreeMap<String, Rc<File>>>,
    /// Those whose top level is running, innermost last.
    loading: RefCell<Vec<Rc<File>>>,
    /// Those whose value is to be made again before its next use.
    stale: RefCell<BTreeSet<String>>,
}

pub fn install(lua: &Lua, root: PathBuf) -> Result<()> {
    let (known, loading, stale) = Default::default();
    lua.set_app_data(Rc::new(Files { root, known, loading, stale }));
    lua.globals().set("require", lua.create_function(|lua, name: String| Files::of(lua).require(lua, &name))?)
}

impl Files {
    pub fn of(lua: &Lua) -> Rc<Self> {
        lua.app_data_ref::<Rc<Self>>().expect("every sandbox has files").clone()
    }

    /// Where a script is, unless that is outside the project.
    fn locate(&self, path: &str) -> std::result::Result<PathBuf, String> {
        let place = self.root.join(path);
        let climbs = Path::new(path).components().any(|step| step == Component::ParentDir);
        if climbs || !place.starts_with(&self.root) || !path.to_lowercase().ends_with(".lua") {
            return Err(format!("{path}: a script must be a .lua file inside the project"));
        }
        match dunce::canonicalize(place) {
            Ok(real) if real.starts_with(&self.root) && real.is_file() => Ok(real),
            Ok(_) => Err(format!("{path}: a script must be a .lua file inside the project")),
            Err(_) => Err(format!("{path} is missing")),
        }
    }

    fn stamp(&self, path: &str) -> Option<FileStamp> {
        FileStamp::of(&self.root.join(path))
    }

    fn read(&self, path: &str) -> std::result::Result<Vec<u8>, String> {
        let place = self.locate(path)?;
        if place.metadata().is_ok_and(|file| file.len() > LONGEST_FILE) {
            return Err(format!("{path} is longer than the {} MiB that a script can be", LONGEST_FILE >> 20));
        }
        std::fs::read(place).map_err(|error| format!("{path}: {error}"))
    }

    fn compile(&self, lua: &Lua, file: &File) -> Result<Function> {
        let (stamp, source) = (self.stamp(&file.path), self.read(&file.path));
        file.version.replace(Version { stamp, source: source.clone().ok() });
        source::compile(lua, &file.path, &source.map_err(Error::external)?)
    }

    /// Runs a file's top level. If that fails, the file keeps the code that it had.
    fn run(&self, lua: &Lua, file: &Rc<File>) -> Result<()> {
        self.stale.borrow_mut().remove(&file.path);
        self.loading.borrow_mut().push(file.clone());
        let (outcome, _) = limits::within(lua, ALLOWANCE, || {
            let value: LuaValue = self.compile(lua, file)?.call(())?;
            let declared = properties::declared(lua, &value);
            Ok((declared.map_err(|error| Error::external(error.within(&file.path).to_string()))?, value))
        });
        self.loading.borrow_mut().pop();
        let (declared, value) = outcome?;
        file.meta.raw_set("__index", value.as_table())?;
        file.properties.replace(Rc::new(declared));
        file.value.replace(Some(value));
        file.problem.take();
        file.overruns.set(0);
        Ok(())
    }

    fn entry(&self, lua: &Lua, path: &str) -> Result<Rc<File>> {
        if let Some(file) = self.known.borrow().get(path) {
            return Ok(file.clone());
        }
        let (properties, problem, overruns, value, version, requires) = Default::default();
        // Scripts are not given it, or they could put a finalizer in it.
        let meta = lua.create_table_from([("__metatable", false)])?;
        let file = Rc::new(File { path: path.into(), meta, properties, problem, overruns, value, version, requires });
        self.stale.borrow_mut().insert(path.into());
        self.known.borrow_mut().insert(path.into(), file.clone());
        Ok(file)
    }

    /// A file, loaded if it can be. Its `problem` says why not.
    pub fn get(&self, lua: &Lua, path: &str) -> Result<Rc<File>> {
        let file = self.entry(lua, path)?;
        let is_stale = self.stale.borrow().contains(path);
        if is_stale && let Err(error) = self.run(lua, &file) {
            file.problem.replace(Some(self.spell_out(&errors::with_traceback(&error))));
        }
        Ok(file)
    }

    /// Finds `enemies.chase` beside the script that asks, under `scripts`, or under the project. A module that has
    /// moved away from there is followed.
    fn require(&self, lua: &Lua, name: &str) -> Result<LuaValue> {
        let caller = limits::place(lua).and_then(|(short, _)| self.named(&short));
        let beside = caller.as_ref().and_then(|file| Some(file.path.rsplit_once('/')?.0));
        let places = required_modules::places(name, beside);
        let moved = places.iter().map(|place| Context::of(lua).editor.assets().current(&AssetRef::new(place)).path);
        let path = places.iter().cloned().chain(moved).find(|path| self.locate(path).is_ok());
        let path = path.ok_or_else(|| Error::external(format!("the project has no script {name:?} to require")))?;
        let file = self.entry(lua, &path)?;
        if self.loading.borrow().iter().any(|outer| outer.path == path) {
            return Err(Error::external(format!("{path} requires itself, by way of other scripts")));
        }
        if let Some(outer) = self.loading.borrow().last().or(caller.as_ref()) {
            outer.requires.borrow_mut().insert(path.clone());
        }
        if !file.is_loaded() {
            self.run(lua, &file)?;
        }
        let value = self.get(lua, &path)?.value.borrow().clone();
        Ok(value.filter(|value| !value.is_nil()).unwrap_or(LuaValue::Boolean(true)))
    }

    /// Every file that has been read, as it then was.
    pub fn sources(&self) -> Vec<(PathBuf, Option<FileStamp>)> {
        self.known.borrow().values().map(|file| (self.root.join(&file.path), file.version.borrow().stamp)).collect()
    }

    fn has_changed(&self, file: &File) -> bool {
        let (version, stamp) = (&mut *file.version.borrow_mut(), self.stamp(&file.path));
        let is_recent = stamp.is_some_and(FileStamp::is_recent);
        if std::mem::replace(&mut version.stamp, stamp) == stamp && !is_recent {
            return false;
        }
        // Some editors take a file away for a moment to save it, and a file can be moved.
        self.read(&file.path).is_ok_and(|source| Some(source) != version.source)
    }

    /// Loads again each file that has been saved, and those that require it. Gives them all.
    pub fn refresh(&self, lua: &Lua) -> Result<Vec<Rc<File>>> {
        let mut others: Vec<Rc<File>> = self.known.borrow().values().cloned().collect();
        let saved: Vec<_> = others.extract_if(.., |file| self.has_changed(file)).collect();
        let (mut changed, mut broken) = (Vec::new(), Vec::new());
        for file in saved {
            match self.compile(lua, &file) {
                Ok(_) => changed.push(file),
                Err(error) => {
                    file.problem.replace(Some(self.spell_out(&errors::message(&error))));
                    broken.push(file);
                }
            }
        }
        let mut index = 0;
        while let Some(path) = changed.get(index).map(|file| file.path.clone()) {
            changed.extend(others.extract_if(.., |other| other.requires.borrow().contains(&path)));
            self.stale.borrow_mut().insert(path);
            index += 1;
        }
        changed.iter().map(|file| self.get(lua, &file.path)).chain(broken.into_iter().map(Ok)).collect()
    }

    /// The file that Lua calls by this name, which is cut short if the path is long.
    pub fn named(&self, short: &str) -> Option<Rc<File>> {
        let known = self.known.borrow();
        let by_ending =
            || known.values().find(|file| short.strip_prefix("...").is_some_and(|end| file.path.ends_with(end)));
        known.get(short).or_else(by_ending).cloned()
    }

    /// A message with its first place's whole path.
    pub fn spell_out(&self, message: &str) -> String {
        let place = message.split_once(':').and_then(|(short, rest)| Some((self.named(short)?, rest)));
        place.map_or(message.into(), |(file, rest)| format!("{}:{rest}", file.path))
    }

    /// The first line of a script that a message or its traceback names.
    pub fn place_in(&self, message: &str) -> Option<(String, usize)> {
        message.lines().find_map(|line| {
            let mut parts = line.trim_start().split(':');
            Some((self.named(parts.next()?)?.path.clone(), parts.next()?.parse().ok()?))
        })
    }
}
