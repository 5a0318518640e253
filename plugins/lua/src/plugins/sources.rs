//! A plugin's Lua files: it loads them, and knows their whole paths and their text.

use super::calls::Plugin;
use crate::runtime::{errors, source};
use mlua::{Error, Function, IntoLuaMulti, Lua, Result, Table};
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

const LONGEST_FILE: u64 = 16 << 20;

pub struct Sources {
    id: String,
    folder: PathBuf,
    /// Each file's name as Lua's errors give it, which is cut short if it is long, and its whole path.
    names: RefCell<Vec<(String, PathBuf)>>,
    /// The keys of each table that is written out in a file, in the order of the text.
    tables: RefCell<Vec<Vec<String>>>,
}

impl Sources {
    pub fn new(id: &str, folder: &Path) -> Self {
        Self { id: id.into(), folder: folder.into(), names: RefCell::default(), tables: RefCell::default() }
    }

    /// Compiles a file, whose path starts at the plugin's folder.
    pub fn compile(&self, lua: &Lua, file: &str) -> Result<Function> {
        let (path, name) = (self.folder.join(file), format!("{}/{file}", self.id));
        let failed = |cause: &dyn std::fmt::Display| Error::external(format!("{}: {cause}", path.display()));
        if path.metadata().is_ok_and(|file| file.len() > LONGEST_FILE) {
            return Err(failed(&format_args!("it is longer than the {} MiB that a script can be", LONGEST_FILE >> 20)));
        }
        let bytes = std::fs::read(&path).map_err(|error| failed(&error))?;
        let short = source::compile(lua, &name, b"")?.info().short_src.unwrap_or_default();
        self.names.borrow_mut().push((short, path));
        self.tables.borrow_mut().extend(keys_of_tables(&String::from_utf8_lossy(&bytes)));
        source::compile(lua, &name, &bytes)
    }

    /// An error with its traceback, and with whole paths that the Console can open.
    pub fn explain(&self, error: &Error) -> mortise_sdk::Error {
        let names = self.names.borrow();
        let spell_out = |line: &str| {
            let (indent, rest) = line.split_at(line.len() - line.trim_start().len());
            let whole = |(short, path): &(String, PathBuf)| {
                Some(format!("{indent}{}:{}", path.display(), rest.strip_prefix(short)?.strip_prefix(':')?))
            };
            names.iter().find_map(whole).unwrap_or_else(|| line.into())
        };
        mortise_sdk::Error::new(Vec::from_iter(errors::with_traceback(error).lines().map(spell_out)).join("\n"))
    }

    /// A table's keys in the order in which the author wrote them, which Lua itself forgets. Those of a table that was
    /// put together by code are sorted.
    pub fn in_written_order(&self, keys: BTreeSet<String>) -> Vec<String> {
        let has_same_keys =
            |written: &&Vec<String>| written.len() == keys.len() && keys.iter().all(|key| written.contains(key));
        self.tables.borrow().iter().find(has_same_keys).cloned().unwrap_or_else(|| keys.into_iter().collect())
    }
}

fn keys_of_tables(text: &str) -> Vec<Vec<String>> {
    let (tokens, mut open, mut closed) = (Vec::from_iter(source::tokens(text)), Vec::<Vec<String>>::new(), Vec::new());
    for place in 0..tokens.len() {
        if tokens[place] == "{" {
            open.push(Vec::new());
        }
        match (&tokens[place..], open.last_mut()) {
            (["}", ..], _) => closed.extend(open.pop()),
            (["{" | "," | ";", key, "=", next, ..], Some(keys)) if *next != "=" => keys.push((*key).into()),
            _ => {}
        }
    }
    closed
}

/// Makes `require` find the modules in the plugin's folder, and no others.
pub fn install_require(lua: &Lua) -> Result<()> {
    let search = lua.create_function(|lua, name: String| {
        let (plugin, stem) = (Plugin::of(lua), name.strip_suffix(".lua").unwrap_or(&name).replace('.', "/"));
        let files = [format!("{stem}.lua"), format!("{stem}/init.lua")];
        match files.iter().find(|file| plugin.sources.folder.join(file).is_file()) {
            Some(file) => plugin.sources.compile(lua, file)?.into_lua_multi(lua),
            None => format!("the plugin's folder has no {stem}.lua").into_lua_multi(lua),
        }
    })?;
    lua.globals().get::<Table>("package")?.set("searchers", [search])
}
