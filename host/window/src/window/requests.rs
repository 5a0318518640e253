//! The window's commands, and what it does about them between frames.

use super::Window;
use super::dialogs::Dialog;
use super::file_jobs::AfterReading;
use super::file_picker::{FilePicker, Purpose};
use egui::ViewportCommand;
use egui_material_icons::icons::{
    ICON_CLOSE, ICON_CREATE_NEW_FOLDER, ICON_FOLDER_OPEN, ICON_LOGOUT, ICON_NOTE_ADD, ICON_OPEN_IN_NEW,
    ICON_OPEN_IN_NEW_DOWN, ICON_RESET_WRENCH, ICON_SAVE, ICON_SAVE_AS, ICON_VERIFIED_USER,
};
use mortise_core::Editor;
use mortise_files::project::Project;
use mortise_plugin_api::DocumentId;
use mortise_value::interface::{Function, host};
use mortise_value::records::{CommandInfo, PanelInfo, point};
use mortise_value::{Data, Result, bail, failure};
use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

#[derive(Clone)]
pub enum Request {
    NewScene,
    Choose(Purpose),
    /// A scene, a project's folder or its file.
    Open(PathBuf),
    NewProject(PathBuf),
    Save,
    SaveAs,
    Trust,
    Close(DocumentId),
    CloseActive,
    Quit,
    ShowPanel {
        id: String,
        another: bool,
    },
    /// The panel with this title, or else the focused one, gets a window of its own.
    Detach(Option<String>),
    /// The panel with this title, or else every one, comes back into the dock.
    Attach(Option<String>),
    ResetLayout,
}

pub fn register(editor: &Editor, requests: &Rc<RefCell<Vec<Request>>>) {
    for (id, title, icon, menu, order, shortcut, request) in [
        ("file.new", "New Scene", ICON_NOTE_ADD, "File", 0, "Ctrl+N", Request::NewScene),
        (
            "file.new_project",
            "New Project…",
            ICON_CREATE_NEW_FOLDER,
            "File",
            1,
            "",
            Request::Choose(Purpose::NewProject),
        ),
        ("file.open", "Open…", ICON_FOLDER_OPEN, "File", 2, "Ctrl+O", Request::Choose(Purpose::Open)),
        ("file.save", "Save", ICON_SAVE, "File", 100, "Ctrl+S", Request::Save),
        ("file.save_as", "Save As…", ICON_SAVE_AS, "File", 101, "Ctrl+Shift+S", Request::SaveAs),
        ("file.trust", "Trust Project…", ICON_VERIFIED_USER, "File", 800, "", Request::Trust),
        ("file.close", "Close Scene", ICON_CLOSE, "File", 900, "Ctrl+W", Request::CloseActive),
        ("file.quit", "Quit", ICON_LOGOUT, "File", 901, "Ctrl+Q", Request::Quit),
        ("window.reset_layout", "Reset Layout", ICON_RESET_WRENCH, "Window", 900, "", Request::ResetLayout),
    ] {
        let [title, icon, menu, shortcut] = [title, icon.codepoint, menu, shortcut].map(String::from);
        let info = CommandInfo { title, icon, menu, order, shortcut, ..CommandInfo::default() };
        forward(editor, requests, &Function::command(id, &[]), info, move |_, ()| Ok(request.clone()));
    }
    let in_window_menu = |title: &str, icon: &str, order| {
        let [title, icon, menu] = [title, icon, "Window"].map(String::from);
        CommandInfo { title, icon, menu, order, ..CommandInfo::default() }
    };
    let detach = in_window_menu("Move Panel to Its Own Window", ICON_OPEN_IN_NEW.codepoint, 800);
    forward(editor, requests, host::DETACH_PANEL, detach, |editor, (title,)| {
        check_title(editor, title.as_deref()).map(|()| Request::Detach(title))
    });
    let attach = in_window_menu("Bring Panels Back", ICON_OPEN_IN_NEW_DOWN.codepoint, 801);
    forward(editor, requests, host::ATTACH_PANEL, attach, |editor, (title,)| {
        check_title(editor, title.as_deref()).map(|()| Request::Attach(title))
    });
    let unlisted = CommandInfo::default;
    forward(editor, requests, host::OPEN_SCENE, unlisted(), |_, (path,)| Ok(Request::Open(path.into())));
    forward(editor, requests, host::CHOOSE_FILE, unlisted(), |_, (title, extensions, saving, command)| {
        Ok(Request::Choose(Purpose::Command { title, extensions, saving, several: false, command }))
    });
    forward(editor, requests, host::CHOOSE_FILES, unlisted(), |_, (title, extensions, command)| {
        Ok(Request::Choose(Purpose::Command { title, extensions, saving: false, several: true, command }))
    });
    forward(editor, requests, host::SHOW_PANEL, unlisted(), |editor, (id,)| {
        editor.registry.require(point::PANEL, &id)?;
        Ok(Request::ShowPanel { id, another: false })
    });
}

/// Fails unless a panel has this title. A further instance has a number after it.
fn check_title(editor: &Editor, title: Option<&str>) -> Result<()> {
    let titles = Vec::from_iter(editor.registry.all_at(point::PANEL).iter().map(|it| it.info::<PanelInfo>().title));
    let is_known = |title: &str| titles.iter().any(|own| own == title || title.rsplit_once(' ').unzip().0 == Some(own));
    match title.filter(|title| !is_known(title)) {
        Some(title) => bail!("no panel is called {title:?}; there is {}", titles.join(", ")),
        None => Ok(()),
    }
}

/// Registers a command that leaves a request for the window's next frame.
fn forward<A: Data>(
    editor: &Editor,
    requests: &Rc<RefCell<Vec<Request>>>,
    command: &Function<A, ()>,
    info: CommandInfo,
    make: impl Fn(&Editor, A) -> Result<Request> + 'static,
) {
    let requests = requests.clone();
    editor.add_command(command, info, move |editor, arguments| {
        editor.log.repaint();
        make(editor, arguments).map(|request| requests.borrow_mut().push(request))
    });
}

/// The project that opening this path enters, unless it is a scene of the open one or of none.
fn project_entered(editor: &Editor, path: &Path) -> Option<PathBuf> {
    let other = || Project::around(path).filter(|folder| editor.project.folder().as_ref() != Some(folder));
    Project::named_by(path).or_else(other)
}

impl Window {
    pub(super) fn serve_requests(&mut self, context: &egui::Context) {
        if context.input(|input| input.viewport().close_requested()) && !self.closing {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            self.requests.borrow_mut().push(Request::Quit);
        }
        while !self.is_busy() && !self.requests.borrow().is_empty() {
            let request = self.requests.borrow_mut().remove(0);
            self.serve(context, request, &[]);
        }
    }

    /// Does what was asked, once the user has saved or given up whatever that would drop.
    pub(super) fn serve(&mut self, context: &egui::Context, request: Request, given_up: &[DocumentId]) {
        let editor = self.drawing.editor.clone();
        let dropped = match &request {
            Request::CloseActive => return self.serve(context, Request::Close(editor.scenes.active_tab()), given_up),
            Request::Close(id) => vec![*id],
            Request::Open(path) if project_entered(&editor, path).is_none() => Vec::new(),
            Request::Open(_) | Request::NewProject(_) | Request::Quit => editor.scenes.tabs(),
            _ => Vec::new(),
        };
        match dropped.into_iter().find(|id| editor.scenes.is_modified(*id) && !given_up.contains(id)) {
            Some(scene) => {
                editor.tabs.activate(scene);
                self.dialog = Some(Dialog::Unsaved { scene, then: request, given_up: given_up.to_vec() });
            }
            None => {
                let outcome = self.carry_out(context, request, given_up);
                self.show_failure(outcome);
            }
        }
    }

    fn carry_out(&mut self, context: &egui::Context, request: Request, given_up: &[DocumentId]) -> Result<()> {
        let editor = self.drawing.editor.clone();
        match request {
            Request::NewScene => editor.new_scene_with_starters()?,
            Request::Choose(purpose) => {
                self.dialog = Some(Dialog::Files(FilePicker::new(&editor, purpose, self.import_folder.clone())))
            }
            Request::Open(path) => match project_entered(&editor, &path) {
                Some(folder) => self.switch_project(
                    &folder,
                    Some(&path).filter(|path| Project::named_by(path).is_none()),
                    given_up,
                )?,
                None if editor.scenes.tab_of(&path).is_some() => editor.tabs.open(&path)?,
                None => self.read(editor.tabs.start_reading(&path), AfterReading::Show),
            },
            Request::NewProject(folder) => {
                editor.new_project_with_starters(&folder)?;
                self.switch_project(&folder, None, given_up)?;
            }
            Request::Save | Request::SaveAs => {
                let scene = editor.scenes.active_tab();
                match editor.scenes.path(scene).filter(|_| matches!(request, Request::Save)) {
                    Some(path) => self.save(scene, &path, false, None),
                    None => self.choose_where_to_save(scene, None),
                }
            }
            Request::Trust => self.dialog = Some(Dialog::Trust),
            Request::Close(id) => editor.tabs.close(id),
            Request::CloseActive => editor.tabs.close(editor.scenes.active_tab()),
            Request::Quit => {
                self.closing = true;
                context.send_viewport_cmd(ViewportCommand::Close);
            }
            Request::ShowPanel { id, another } => {
                self.layout.follow_registry(&editor);
                self.focus.clicked = self.layout.show(&id, another);
            }
            Request::Detach(title) => {
                self.layout.follow_registry(&editor);
                let focused = || self.focus.clicked.clone().map(|(tab, _)| tab);
                let tab = title.map_or_else(focused, |title| self.layout.titled(&title));
                self.layout
                    .detach(tab.ok_or_else(|| failure!("first click the panel that is to have its own window"))?);
            }
            Request::Attach(title) => self.layout.attach(title.as_deref()),
            Request::ResetLayout => self.layout.reset(),
        }
        Ok(())
    }

    fn switch_project(&mut self, folder: &Path, scene: Option<&PathBuf>, given_up: &[DocumentId]) -> Result<()> {
        let job = self.drawing.editor.tabs.start_reading(scene.unwrap_or(&Project::open(folder)?.start_scene()));
        self.read(job, AfterReading::EnterProject { folder: folder.into(), given_up: given_up.into() });
        Ok(())
    }
}
