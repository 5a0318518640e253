//! The editor as a whole: its plugins, its settings, the asset store and the desktop.

use crate::desktop;
use crate::editor::Editor;
use mortise_files::disk::path_text;
use mortise_value::interface::host;
use mortise_value::records::CommandInfo;
use std::path::Path;

pub(super) fn provide(editor: &Editor) {
    editor.provide(host::IS_INTERACTIVE, |editor, ()| Ok(editor.has_window()));
    editor.provide(host::IS_ENDING, |editor, ()| Ok(editor.is_ending()));
    editor.provide(host::REPORT_PROGRESS, |editor, (done,)| {
        editor.journal.running.report_progress(done);
        Ok(())
    });
    editor.provide(host::IS_ASKED_TO_STOP, |editor, ()| Ok(editor.journal.running.is_asked_to_stop()));
    editor.provide(host::EXIT, |editor, (status,)| {
        if editor.has_window() {
            editor.journal.leave();
        }
        editor.shut_down();
        editor.journal.running.excuse();
        std::process::exit(status)
    });
    editor.provide(host::PROFILE, |editor, ()| Ok(editor.calls.profile.summary()));
    editor.provide(host::RUN_LATER, |editor, (command,)| {
        editor.run_later(command);
        Ok(())
    });
    editor.provide(host::IS_TRUSTED, |editor, ()| {
        Ok(editor.project.folder().is_some_and(|it| editor.projects.known.is_trusted(&it)))
    });
    editor.provide(host::PROJECT_FOLDER, |editor, ()| Ok(editor.project.folder().as_deref().map(path_text)));
    editor.provide(host::USER_FOLDER, |editor, ()| Ok(path_text(&editor.project.view_state_folder())));
    let [title, menu] = ["Make This the Start Scene", "File"].map(String::from);
    editor.add_command(
        host::SET_START_SCENE,
        CommandInfo { title, menu, order: 301, ..Default::default() },
        |editor, (path,)| editor.projects.set_start_scene(path.as_deref().map(Path::new)),
    );

    editor.provide(host::PLUGINS, |editor, ()| Ok(editor.plugins.list()));
    editor.provide(host::LOAD_PLUGIN, |editor, (path,)| editor.plugins.load(Path::new(&path)));
    editor.provide(host::RELOAD_PLUGIN, |editor, (id,)| editor.plugins.reload(&id));
    editor.provide(host::ENABLE_PLUGIN, |editor, (id, enable)| editor.plugins.set_enabled(&id, enable));
    editor.provide(host::NEW_PLUGIN, |editor, (name, language)| {
        Ok(path_text(&editor.builds.new_project_plugin(&name, language.as_deref().unwrap_or("rust"))?))
    });
    editor.provide(host::SET_ASIDE, |editor, (reason,)| {
        editor.calls.set_caller_aside(reason);
        Ok(())
    });

    editor.provide(host::SET_SETTINGS, |editor, (id, fields)| editor.settings.set(&id, fields));
    editor.provide(host::BIND_SHORTCUT, |editor, (command, shortcut)| editor.shortcuts.bind(command, shortcut));

    editor.provide(host::CLIPBOARD, |editor, ()| Ok(editor.clipboard.text()));
    editor.provide(host::SET_CLIPBOARD, |editor, (text,)| editor.clipboard.set_text(text));
    editor.provide(host::OPEN_SOURCE, |editor, (file, line)| {
        let file = editor.project.folder().unwrap_or_default().join(file);
        desktop::open_source(editor.settings.preferences().code_editor, &file, line)
    });
}
