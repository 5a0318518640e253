//! Changing files as part of an undo step, and hearing of changes to them.

use crate::editor::Editor;
use mortise_files::disk::path_text;
use mortise_files::project::full_path;
use mortise_value::interface::host;
use mortise_value::records::FileChange;
use std::path::{Path, PathBuf};

fn full(path: &str) -> PathBuf {
    full_path(Path::new(path))
}

pub(super) fn provide(editor: &Editor) {
    editor
        .provide(host::WRITE_FILE, |editor, (path, bytes)| editor.transactions.write_file(Path::new(&path), &bytes.0));
    editor.provide(host::COPY_FILE, |editor, (from, to)| {
        editor.transactions.change_files(|changer| changer.copy(&full(&from), &full(&to)))
    });
    editor.provide(host::INSTALL_FILE, |editor, (temporary, to, checksum)| {
        editor.transactions.change_files(|changer| changer.install(&full(&temporary), &full(&to), checksum))
    });
    editor.provide(host::MOVE_FILE, |editor, (from, to)| {
        editor.transactions.change_files(|changer| changer.rename(&full(&from), &full(&to)))
    });
    editor.provide(host::TRASH_FILE, |editor, (path,)| {
        editor.transactions.change_files(|changer| changer.trash(&full(&path)))
    });
    editor.provide(host::CREATE_FOLDER, |editor, (path,)| {
        editor.transactions.change_files(|changer| changer.create_folder(&full(&path)))
    });
    editor.provide(host::FULL_PATH, |_, (path,)| Ok(path_text(&full(&path))));
    editor.provide(host::ASSET_ROOT, |editor, (scene,)| {
        editor.project.asset_root(scene.map(PathBuf::from).or_else(|| editor.scenes.path(editor.scenes.active())))
    });

    editor.provide(host::FILE_CHANGES, |editor, (cursor,)| {
        let log = &editor.files.changes;
        Ok((cursor.map(|cursor| log.since(cursor)).unwrap_or_default(), log.end()))
    });
    editor.provide(host::LOOK_AT_FILES_AGAIN, |editor, ()| {
        editor.files.changes.push(FileChange::default());
        editor.transactions.settle();
        Ok(())
    });

    editor.provide(host::START_WATCH, |editor, ()| {
        Ok(editor.watches.start(editor.calls.caller().map_or(u64::MAX, |owner| owner.serial)))
    });
    editor.provide(host::ADD_TO_WATCH, |editor, (watch, path)| editor.watches.add(watch, Path::new(&path)));
    editor.provide(host::WATCHED_CHANGES, |editor, (watch,)| Ok(editor.watches.take_changed(watch)));
    editor.provide(host::STOP_WATCH, |editor, (watch,)| {
        editor.watches.stop(watch);
        Ok(())
    });
}
