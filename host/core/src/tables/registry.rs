//! The `registry` and `history` tables.

use super::{LAST_ERROR, answer, attempt, status};
use mortise_plugin_api::history::HistoryTable;
use mortise_plugin_api::registry::{Callback, RegistryTable};
use mortise_plugin_api::{RSlice, RStr, Sink, Status};
use mortise_value::decode;
use mortise_value::records::point;

pub const TABLE: RegistryTable = RegistryTable { last_error, register, list, call, provides, generation, kept };
pub const HISTORY: HistoryTable = HistoryTable { begin, end };

extern "C" fn last_error(mut out: Sink<'_, u8>) {
    let _ = LAST_ERROR.try_with(|error| out.write(error.borrow().as_bytes()));
}

extern "C" fn register(point: RStr<'_>, id: RStr<'_>, info: RSlice<'_, u8>, callback: Callback) -> Status {
    status(|editor| editor.plugins.loader.add_extension(&point, &id, decode(&info)?, callback))
}

extern "C" fn list(point: RStr<'_>, out: Sink<'_, u8>) -> Status {
    answer(out, |editor| Ok(editor.shortcuts.listing(&point)))
}

extern "C" fn call(point: RStr<'_>, id: RStr<'_>, arguments: RSlice<'_, u8>, mut out: Sink<'_, u8>) -> Status {
    status(|editor| editor.call_encoded(&point, &id, &arguments).map(|reply| out.write(&reply)))
}

extern "C" fn provides(point: RStr<'_>, id: RStr<'_>) -> bool {
    attempt(|editor| Ok(editor.registry.provides(&point, &id))).unwrap_or(false)
}

extern "C" fn generation() -> u64 {
    attempt(|editor| Ok(editor.registry.generation())).unwrap_or(0)
}

extern "C" fn kept(point: RStr<'_>, id: RStr<'_>, out: Sink<'_, u8>) -> Status {
    answer(
        out,
        |editor| if point.as_str() == point::STATE { editor.states.value(&id) } else { editor.settings.value(&id) },
    )
}

extern "C" fn begin(label: RStr<'_>) -> Status {
    status(|editor| {
        editor.transactions.begin(&label);
        Ok(())
    })
}

extern "C" fn end(keep: bool) -> Status {
    status(|editor| editor.transactions.end_for_plugin(keep))
}
