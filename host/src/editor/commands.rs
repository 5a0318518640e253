//! The commands of the headless editor. The window adds those that need it.

use super::Editor;
use mortise_value::Value;
use mortise_value::records::CommandInfo;
use std::path::Path;

impl Editor {
    pub(super) fn register_commands(&self) {
        let edit = |title: &str, icon: &str, shortcut: &str, order| CommandInfo {
            title: title.into(),
            icon: icon.into(),
            menu: "Edit".into(),
            shortcut: shortcut.into(),
            order,
            ..CommandInfo::default()
        };
        let [undo, redo] =
            [egui_material_icons::icons::ICON_UNDO, egui_material_icons::icons::ICON_REDO].map(|icon| icon.codepoint);
        self.add_command("edit.undo", edit("Undo", undo, "Ctrl+Z", 0), |editor, ()| {
            editor.jump(|applied| applied.saturating_sub(1))
        });
        let step_forward = |editor: &Editor, ()| editor.jump(|applied| applied + 1);
        self.add_command("edit.redo", edit("Redo", redo, "Ctrl+Shift+Z", 1), step_forward);
        let also_redo = CommandInfo { shortcut: "Ctrl+Y".into(), ..CommandInfo::default() };
        self.add_command("edit.also_redo", also_redo, step_forward);
        self.add_function("selection.samples", |editor, (id,): (u64,)| {
            let samples = editor.read(mortise_plugin_api::DocumentId(id), |document| Ok(document.selection_samples()));
            samples.map(mortise_value::Packed)
        });
        self.add_function("editor.profile", |editor, ()| Ok(editor.profile.summary()));
        self.add_function("history.page", |editor, (first, end): (usize, usize)| editor.history_page(first..end));
        self.add_function("history.jump", |editor, (applied,): (usize,)| editor.jump(|_| applied));
        self.add_function("history.list", |editor, ()| editor.history());
        self.add_function("history.leave_out_files", |editor, ()| {
            editor.leave_out_files();
            Ok(())
        });

        self.add_function("document.open", |editor, (path,): (String,)| editor.open_instead(Path::new(&path)));
        self.add_function("document.save", |editor, (path,): (Option<String>,)| {
            editor.save(editor.active(), path.as_deref().map(Path::new))
        });
        self.add_function("project.folder", |editor, ()| {
            Ok(editor.project_folder().map(|folder| folder.to_string_lossy().into_owned()))
        });
        self.add_function("unclaimed.discard_in_project", |editor, (component,): (String,)| {
            editor.discard_in_project(&component)
        });

        self.add_function("plugins.list", |editor, ()| Ok(editor.plugin_list()));
        self.add_function("plugins.load", |editor, (path,): (String,)| editor.load_plugin(Path::new(&path)));
        self.add_function("plugins.reload", |editor, (id,): (String,)| editor.reload_plugin(&id));
        self.add_function("plugins.enable", |editor, (id, enable): (String, bool)| editor.enable_plugin(&id, enable));
        self.add_function("plugins.new", |editor, (name,): (String,)| editor.new_project_plugin(&name));

        self.add_function("settings.set", |editor, (id, fields): (String, Value)| editor.set_settings(&id, fields));
        self.add_function("shortcuts.bind", |editor, (command, shortcut)| editor.bind_shortcut(command, shortcut));
        self.add_function("clipboard.get", |editor, ()| Ok(editor.clipboard()));
        self.add_function("clipboard.set", |editor, (text,)| editor.set_clipboard(text));
        self.add_function("source.open", |editor, (file, line): (String, u32)| editor.open_source(&file, line));
        self.add_function("editor.run_later", |editor, (command,): (String,)| {
            editor.run_later(command);
            Ok(())
        });
    }

    /// Runs a command once no plugin is drawing.
    pub fn run_later(&self, command: String) {
        self.later.borrow_mut().push(command);
        self.log.repaint();
    }
}
