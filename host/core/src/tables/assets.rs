//! The `assets` table.

use super::{answer, attempt, status};
use mortise_plugin_api::assets::{AssetsTable, Blob};
use mortise_plugin_api::{RSlice, RStr, Sink, Status};

pub const TABLE: AssetsTable = AssetsTable { put, get, remove, generation, keys, adopt, share };

extern "C" fn put(key: RStr<'_>, kind: RStr<'_>, blob: RSlice<'_, u8>) -> Status {
    adopt(key, kind, Blob::new(vec![blob.to_vec()]), false)
}

extern "C" fn adopt(key: RStr<'_>, kind: RStr<'_>, blob: Blob, beside: bool) -> Status {
    status(|editor| editor.assets.put(&key, &kind, blob, beside))
}

unsafe extern "C" fn share(key: RStr<'_>, kind: RStr<'_>, out: *mut Blob) -> Status {
    // SAFETY: the caller has given a place for one blob.
    status(|editor| editor.assets.get(&key, &kind).map(|blob| unsafe { out.write(blob.share()) }))
}

extern "C" fn get(key: RStr<'_>, kind: RStr<'_>, mut out: Sink<'_, u8>) -> Status {
    status(|editor| {
        editor.assets.get(&key, &kind).map(|blob| match &blob.pieces()[..] {
            [whole] => out.write(whole),
            pieces => out.write(&pieces.concat()),
        })
    })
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
