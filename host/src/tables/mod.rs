//! The functions that plugins call, one table to a file. Each checks its arguments, so a stale or
//! wrong handle is an error, and none lets a panic cross into the plugin.

mod assets;
mod columns;
mod gpu;
mod log;
mod registry;
mod scene;
mod selection;
pub mod ui;

pub use log::open_mailbox;

use crate::editor::{Editor, with_current};
use abi_stable::abi_stability::abi_checking::{CheckingGlobals, check_layout_compatibility_with_globals};
use abi_stable::prefix_type::PrefixTypeTrait;
use mortise_plugin_api::{RStr, Sink, Status, Table, TypeLayout};
use mortise_value::{Data, Result, encode, failure};
use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;

thread_local!(static LAST_ERROR: RefCell<String> = const { RefCell::new(String::new()) });

/// Runs a table's function. If that fails, the reason is kept for `last_error`.
fn attempt<T>(work: impl FnOnce(&Editor) -> Result<T>) -> Option<T> {
    let outcome = catch_unwind(AssertUnwindSafe(|| with_current(work)));
    let outcome = outcome
        .unwrap_or_else(|_| Err(failure!("the editor met an internal error, which it printed to standard error")));
    outcome.map_err(|error| LAST_ERROR.try_with(|last| last.replace(error.to_string()))).ok()
}

fn status(work: impl FnOnce(&Editor) -> Result<()>) -> Status {
    attempt(work).map_or(Status::FAILED, |()| Status::OK)
}

/// [`status`] for a function whose result is a value.
fn answer<T: Data>(mut out: Sink<'_, u8>, work: impl FnOnce(&Editor) -> Result<T>) -> Status {
    status(|editor| work(editor).map(|data| out.write(&encode(&data.to_value()))))
}

struct Offered {
    id: &'static str,
    layout: &'static TypeLayout,
    address: usize,
}

fn offer<T: PrefixTypeTrait<PrefixRef: Table>>(table: T) -> Offered {
    // SAFETY: `Table` promises that the reference is a transparent pointer.
    let pointer: *const () = unsafe { std::mem::transmute_copy(&table.leak_into_prefix()) };
    Offered {
        id: T::PrefixRef::ID,
        layout: <T::PrefixRef as mortise_plugin_api::StableAbi>::LAYOUT,
        address: pointer.expose_provenance(),
    }
}

static TABLES: LazyLock<[Offered; 12]> = LazyLock::new(|| {
    [
        offer(registry::TABLE),
        offer(registry::HISTORY),
        offer(scene::TABLE),
        offer(columns::TABLE),
        offer(selection::TABLE),
        offer(assets::TABLE),
        offer(log::TABLE),
        offer(gpu::TABLE),
        offer(ui::layout::TABLE),
        offer(ui::widgets::TABLE),
        offer(ui::paint::TABLE),
        offer(ui::input::TABLE),
    ]
});

/// The table with this id, if it begins as the plugin expects.
pub extern "C" fn table(id: RStr<'_>, expected: &'static TypeLayout) -> *const () {
    let address = attempt(|editor| {
        // The plugin's layout is the interface and the host's the implementation, so an older
        // plugin passes and a newer one does not. Shared globals would remember the longest.
        let fits = |table: &Offered| {
            check_layout_compatibility_with_globals(expected, table.layout, &CheckingGlobals::new()).is_ok()
        };
        let mismatch = match TABLES.iter().find(|table| table.id == id.as_str()) {
            Some(table) if fits(table) => return Ok(table.address),
            Some(_) => format!("the layout of its `{id}` table does not match"),
            None => format!("this editor has no `{id}` table"),
        };
        editor.plugins.staging.borrow_mut().iter_mut().for_each(|staging| staging.mismatch = Some(mismatch.clone()));
        Err(failure!("{mismatch}"))
    });
    std::ptr::with_exposed_provenance(address.unwrap_or(0))
}
