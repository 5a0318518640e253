//! The tables of C functions that plugins call, one table to a file. Each function checks its arguments, so a stale or
//! wrong handle is an error, and none lets a panic cross into the plugin.

mod assets;
mod columns;
mod log;
mod registry;
mod scene;
mod selection;

use crate::editor::Editor;
use crate::screen::OfferedTable;
use abi_stable::abi_stability::abi_checking::{CheckingGlobals, check_layout_compatibility_with_globals};
use mortise_plugin_api::{RStr, Sink, Status, TypeLayout};
use mortise_value::{Data, Result, failure};
use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::{Rc, Weak};
use std::sync::LazyLock;

thread_local! {
    /// The editor that is calling a plugin on this thread. Tables find their editor here, so a call from any other
    /// thread, or at any other time, finds none and is refused.
    static CURRENT: RefCell<Option<Rc<Editor>>> = const { RefCell::new(None) };
    static LAST_ERROR: RefCell<String> = const { RefCell::new(String::new()) };
}

/// Runs a plugin's code, during which its calls to the tables reach this editor.
pub(crate) fn with_editor(editor: &Weak<Editor>, code: &mut dyn FnMut()) {
    let outer = CURRENT.replace(editor.upgrade());
    code();
    CURRENT.set(outer);
}

/// Runs a table's function. If that fails, the reason is kept for `last_error`.
#[inline]
pub fn attempt<T>(work: impl FnOnce(&Editor) -> Result<T>) -> Option<T> {
    let outcome = match CURRENT.try_with(|current| current.borrow().clone()).ok().flatten() {
        Some(editor) => catch_unwind(AssertUnwindSafe(|| work(&editor)))
            .unwrap_or_else(|_| Err(failure!("the editor met an internal error, which it printed to standard error"))),
        None => Err(failure!("the editor can be called only on its own thread, while it is calling the plugin")),
    };
    outcome.map_err(|error| LAST_ERROR.try_with(|last| last.replace(error.to_string()))).ok()
}

/// [`attempt`] for a function that returns only whether it worked.
#[inline]
pub fn status(work: impl FnOnce(&Editor) -> Result<()>) -> Status {
    attempt(work).map_or(Status::FAILED, |()| Status::OK)
}

/// [`status`] for a function whose result is a value.
fn answer<T: Data>(mut out: Sink<'_, u8>, work: impl FnOnce(&Editor) -> Result<T>) -> Status {
    status(|editor| work(editor).map(|data| out.write(&data.to_bytes())))
}

static TABLES: LazyLock<[OfferedTable; 7]> = LazyLock::new(|| {
    [
        OfferedTable::new(registry::TABLE),
        OfferedTable::new(registry::HISTORY),
        OfferedTable::new(scene::TABLE),
        OfferedTable::new(columns::TABLE),
        OfferedTable::new(selection::TABLE),
        OfferedTable::new(assets::TABLE),
        OfferedTable::new(log::TABLE),
    ]
});

/// The table with this id, if it begins as the plugin expects.
pub(crate) extern "C" fn find(id: RStr<'_>, expected: Option<&'static TypeLayout>) -> *const () {
    let address = attempt(|editor| {
        // The plugin's layout is the interface and the host's the implementation, so an older plugin passes and a newer
        // one does not. Shared globals would remember the longest.
        let fits = |table: &OfferedTable| {
            expected.is_some_and(|it| {
                check_layout_compatibility_with_globals(it, table.layout, &CheckingGlobals::new()).is_ok()
            })
        };
        let mut offered = TABLES.iter().chain(editor.screen.iter().flat_map(|screen| screen.tables()));
        let mismatch = match offered.find(|table| table.id == id.as_str()) {
            Some(table) if expected.is_none() => return Ok(table.plain_address),
            Some(table) if fits(table) => return Ok(table.address),
            Some(_) => format!("the layout of its `{id}` table does not match"),
            // With no screen the tables for drawing are missing on purpose, and a plugin may do without them.
            None if editor.screen.is_none() => return Ok(0),
            None => format!("this editor has no `{id}` table"),
        };
        editor.plugins.loader.note_mismatch(&mismatch);
        Err(failure!("{mismatch}"))
    });
    std::ptr::with_exposed_provenance(address.unwrap_or(0))
}
