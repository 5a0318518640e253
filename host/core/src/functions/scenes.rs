//! Opening, saving, copying and reading scenes.

use crate::editor::Editor;
use crate::held_values::references_in_use;
use mortise_document::Reference;
use mortise_files::disk::path_text;
use mortise_files::format::scene_reader;
use mortise_value::interface::host;
use mortise_value::{Packed, Value};
use std::path::Path;

pub(super) fn provide(editor: &Editor) {
    editor.provide(host::OPEN_INSTEAD, |editor, (path,)| {
        // In a window, the unsaved edits may be the user's own.
        let (path, tabs) = (Path::new(&path), &editor.tabs);
        if editor.has_window() { tabs.open_keeping_edits(path) } else { tabs.open_instead(path) }
    });
    editor.provide(host::SAVE, |editor, (path,)| {
        editor.saver.save(editor.scenes.active(), path.as_deref().map(Path::new))
    });
    editor.provide(host::SCENE_PATH, |editor, (id,)| Ok(editor.scenes.path(id).as_deref().map(path_text)));
    editor.provide(host::WALK, |editor, (id, after, count, component)| {
        editor
            .scenes
            .read(id, |document| document.walk(after, count, &component))
            .map(|(found, last)| (Packed(found), last))
    });
    editor.provide(host::PASTE_MOVED, |editor, (id, text, parent)| {
        editor.transactions.edit(id, |document| {
            let contents = scene_reader::read("the pasted text", &text, document.types())?;
            document.paste(contents, parent.unwrap_or_default(), true)
        })
    });
    provide_selection(editor);
    provide_copies(editor);
    provide_map_entries(editor);
    provide_asset_references(editor);
}

fn provide_selection(editor: &Editor) {
    editor.provide(host::SELECT_ALL, |editor, (id,)| {
        editor.transactions.edit(id, |document| {
            document.select_all();
            Ok(())
        })
    });
    editor
        .provide(host::LAST_SELECTED, |editor, (id,)| editor.scenes.read(id, |document| Ok(document.last_selected())));
    editor.provide(host::SELECTED_ROOTS, |editor, (id,)| {
        editor.scenes.read(id, |document| Ok(Packed(document.selected_roots())))
    });
    editor.provide(host::SELECTION_SAMPLES, |editor, (id,)| {
        editor.scenes.read(id, |document| Ok(Packed(document.selection_samples())))
    });
    editor.provide(host::COMPARE_SELECTION, |editor, (id,)| {
        editor.scenes.read(id, |document| Ok(document.compare_selection()))
    });
}

fn provide_copies(editor: &Editor) {
    editor.provide(host::BEGIN_COPY, |editor, (id,)| {
        let plugin = editor.calls.caller().map(|owner| owner.id.clone()).unwrap_or_default();
        editor.history.finish_gesture();
        editor.scenes.begin_copy(id, plugin).inspect(|_| editor.log.repaint())
    });
    editor.provide(host::CHANGE_COPY, |editor, (id, path)| editor.scenes.change_copy(id, Path::new(&path)));
    editor.provide(host::END_COPY, |editor, (id,)| editor.scenes.end_copy(id).map(|()| editor.log.repaint()));
    editor.provide(host::COPIED_AT, |editor, (id,)| editor.scenes.read(id, |document| Ok(document.copied_at)));
}

fn provide_map_entries(editor: &Editor) {
    editor.provide(host::COMPONENT_NUMBERS, |editor, (id, entity, component)| {
        // A type that nothing knows is one that no entity has.
        editor.scenes.read(id, |document| Ok(document.numbers(entity, &component).unwrap_or_default()))
    });
    editor.provide(host::MAP_ENTRY, |editor, (id, entity, (component, field, key))| {
        editor.scenes.read(id, |document| document.entry(entity, &component, &field, &key))
    });
    editor.provide(host::SET_MAP_ENTRY, |editor, (id, entity, (component, field, key), value)| {
        editor.transactions.edit(id, |document| document.set_entry(entity, &component, &field, &key, value))
    });
    editor.provide(host::CHANGED_MAP_ENTRIES, |editor, (id, cursor, component)| {
        editor.scenes.read(id, |document| Ok(document.changes.entries_since(cursor, &component)))
    });
}

fn provide_asset_references(editor: &Editor) {
    let asset = |value| if let Value::Asset(asset) = value { Some(*asset) } else { None };
    editor.provide(host::SCENE_ASSETS, |editor, (id,)| {
        editor.scenes.read(id, |document| Ok(Vec::from_iter(document.assets())))
    });
    editor.provide(host::FILE_ASSETS, |editor, (path,)| {
        Ok(Vec::from_iter(editor.scenes.read_file(Path::new(&path))?.assets()))
    });
    editor.provide(host::ASSET_REFERENCES, move |editor, (id,)| {
        let held = |(entity, _, value)| Some((entity, asset(value)?));
        editor.scenes.read(id, |document| Ok(document.references().filter_map(held).collect()))
    });
    editor.provide(host::ASSET_USES, move |editor, (id,)| {
        let used = |Reference { entity, target, kind, .. }| Some((entity, asset(target)?, kind));
        editor.scenes.read(id, |document| {
            Ok(references_in_use(&editor.registry, document).into_iter().filter_map(used).collect())
        })
    });
}
