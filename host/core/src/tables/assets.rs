//! The `assets` table.

use super::{answer, attempt, status};
use mortise_plugin_api::assets::AssetsTable;
use mortise_plugin_api::{RSlice, RStr, Sink, Status};

pub const TABLE: AssetsTable = AssetsTable { put, get, remove, generation, keys };

extern "C" fn put(key: RStr<'_>, kind: RStr<'_>, blob: RSlice<'_, u8>) -> Status {
    status(|editor| editor.assets.put(&key, &kind, &blob))
}

extern "C" fn get(key: RStr<'_>, kind: RStr<'_>, mut out: Sink<'_, u8>) -> Status {
    status(|editor| editor.assets.read(&key, &kind, |blob| out.write(blob)))
}

extern "C" fn remove(key: RStr<'_>) -> Status {
    status(|editor| {
        editor.assets.remove(&key);
        Ok(())
    })
}

extern "C" fn generation(key: RStr<'_>) -> u64 {
    attempt(|editor| Ok(editor.assets.generation(&key))).unwrap_or(0)
}

extern "C" fn keys(kind: RStr<'_>, out: Sink<'_, u8>) -> Status {
    answer(out, |editor| Ok(editor.assets.keys(&kind)))
}
