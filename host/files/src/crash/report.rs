//! What a crashed editor leaves for the next one: whose fault it was, and the backtrace.

use super::RunningPlugin;
use crate::disk::{Stamp, entries};
use indexmap::IndexSet;
use mortise_value::Result;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

const EXTENSION: &str = "crash";
/// A backtrace names no more frames than this.
const MAX_FUNCTIONS: usize = 40;

/// One build of a plugin.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct PluginBuild {
    pub id: String,
    pub library: PathBuf,
    /// That file as it was when it was loaded.
    pub stamp: Option<Stamp>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Report {
    pub culprit: Option<PluginBuild>,
    /// What the culprit did, or else the editor, such as `crashed with a stack overflow`.
    pub event: String,
    pub backtrace: String,
    /// The innermost line of source that is not the standard library's.
    pub place: Option<(PathBuf, u32)>,
    time: SystemTime,
}

impl Report {
    pub(crate) fn new(culprit: Option<PluginBuild>, event: String) -> Self {
        Self { culprit, event, backtrace: String::new(), place: None, time: SystemTime::now() }
    }

    /// Names the functions at these addresses, or only the culprit's own if it has any among them. Those of Rust's
    /// standard library are left out, and so are the repeats of a recursion.
    pub(super) fn add_backtrace(&mut self, addresses: &[usize], running: &RunningPlugin) {
        let is_culprits = |address: &usize| self.culprit.is_some() && running.at(*address) == self.culprit;
        let has_own = addresses.iter().any(is_culprits);
        let shown: IndexSet<usize> = addresses.iter().copied().filter(|it| !has_own || is_culprits(it)).collect();
        let mut functions = Vec::new();
        for address in shown.into_iter().take(MAX_FUNCTIONS) {
            backtrace::resolve(std::ptr::without_provenance_mut(address), |symbol| {
                let place = symbol.filename().map(Path::to_owned).zip(symbol.lineno());
                functions.extend(symbol.name().map(|name| (format!("{name:#}"), place)));
            });
        }
        functions.retain(|(_, place)| place.as_ref().is_none_or(|(file, _)| !file.starts_with("/rustc")));
        self.place = functions.iter().find_map(|(_, place)| place.clone());
        for (number, (name, place)) in (1..).zip(functions) {
            let place = place.map(|(file, line)| format!("\n             at {}:{line}", file.display()));
            self.backtrace += &format!("\n{number:4}: {name}{}", place.unwrap_or_default());
        }
    }

    /// Writes it into a journal's folder, in place of any earlier version of itself.
    pub(crate) fn write(&self, folder: &Path) -> Result<()> {
        let nanoseconds = self.time.duration_since(SystemTime::UNIX_EPOCH)?.as_nanos();
        let path = folder.join(format!("{nanoseconds}.{EXTENSION}"));
        std::fs::write(path.with_extension("new"), serde_json::to_vec(self)?)?;
        Ok(std::fs::rename(path.with_extension("new"), path)?)
    }

    /// The reports in a journal's folder, oldest first.
    pub(crate) fn all_in(folder: &Path) -> Vec<Self> {
        let files = entries(folder).into_iter().filter(|file| file.extension().is_some_and(|it| it == EXTENSION));
        files.filter_map(|file| serde_json::from_slice(&std::fs::read(file).ok()?).ok()).collect()
    }

    /// One line, such as `plugin "terrain" crashed with a stack overflow`.
    pub fn summary(&self) -> String {
        let who = self.culprit.as_ref().map_or("Mortise".into(), |culprit| format!("plugin {:?}", culprit.id));
        format!("{who} {}", self.event)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}{}", self.summary(), self.backtrace)
    }
}
