//! The file dialog. It is the editor's own, because a system one needs a desktop portal that a bare
//! Linux does not have, and tests cannot click it.

use super::bars::{icon_button, item};
use super::dialogs::buttons;
use super::file_jobs::AfterSaving;
use crate::ui::ROW;
use crate::ui::layout::dialog;
use egui::{Align, Key, Layout, TextEdit, Ui};
use egui_material_icons::icons::{ICON_ARROW_UPWARD, ICON_DEPLOYED_CODE, ICON_DESCRIPTION, ICON_FOLDER};
use mortise_core::Editor;
use mortise_files::disk::{entries, file_name};
use mortise_files::project::{self, SCENE_SUFFIX};
use mortise_plugin_api::DocumentId;
use std::path::{Path, PathBuf};

#[derive(Clone)]
pub enum Purpose {
    Open,
    NewProject,
    /// A plugin's own choice, which goes to one of its commands.
    Command {
        title: String,
        extensions: Vec<String>,
        saving: bool,
        command: String,
    },
    Save {
        scene: DocumentId,
        then: AfterSaving,
    },
}

impl Purpose {
    fn is_saving(&self) -> bool {
        matches!(self, Self::Save { .. } | Self::Command { saving: true, .. })
    }

    /// Whether a file of this name is of the kind that is wanted.
    fn accepts(&self, name: &str) -> bool {
        let Self::Command { extensions, .. } = self else { return name.ends_with(".ron") };
        extensions.iter().any(|extension| name.to_lowercase().ends_with(&format!(".{extension}")))
    }

    /// The ending for a name that was typed with none.
    fn suffix(&self) -> String {
        let Self::Command { extensions, .. } = self else { return SCENE_SUFFIX.into() };
        extensions.first().map(|extension| format!(".{extension}")).unwrap_or_default()
    }
}

pub enum Choice {
    Undecided,
    Cancelled,
    Path(PathBuf),
}

pub struct FilePicker {
    pub purpose: Purpose,
    folder: PathBuf,
    /// Folders first; with each, whether it is one.
    listing: Vec<(bool, String)>,
    /// A name, or a whole path.
    name: String,
    /// The file that the user has been warned about replacing.
    replacing: Option<PathBuf>,
    problem: String,
    wants_keyboard: bool,
}

impl FilePicker {
    pub fn new(editor: &Editor, purpose: Purpose) -> Self {
        let (scene, project) = (editor.scenes.path(editor.scenes.active()), editor.project.folder());
        let parent = |path: &Option<PathBuf>| path.as_deref().and_then(Path::parent).map(Path::to_owned);
        let scenes = editor.project.read(|project| project.folder.join(&project.file.folders.scenes));
        let scenes = scenes.filter(|scenes| scenes.is_dir());
        let folder = if matches!(purpose, Purpose::NewProject) {
            parent(&project)
        } else {
            parent(&scene).or(scenes).or(project)
        };
        let name = if matches!(purpose, Purpose::Save { .. }) {
            scene.as_deref().map(file_name).unwrap_or_default()
        } else {
            String::new()
        };
        let mut picker = Self {
            purpose,
            folder: PathBuf::new(),
            listing: Vec::new(),
            name,
            replacing: None,
            problem: String::new(),
            wants_keyboard: true,
        };
        picker.enter(folder.or_else(|| std::env::current_dir().ok()).unwrap_or_default());
        picker
    }

    fn enter(&mut self, folder: PathBuf) {
        let listed = entries(&folder).into_iter().map(|path| (path.is_dir(), file_name(&path)));
        self.listing = listed
            .filter(|(is_folder, name)| !name.starts_with('.') && (*is_folder || self.purpose.accepts(name)))
            .collect();
        self.listing.sort_by_key(|(is_folder, name)| (!is_folder, name.to_lowercase()));
        self.folder = mortise_files::platform::real_path(&folder).unwrap_or(folder);
        self.problem.clear();
    }

    /// Acts on the typed name: goes into a folder, or gives a path that will do.
    fn confirm(&mut self) -> Choice {
        let (name, mut path) = (self.name.trim(), self.folder.join(self.name.trim()));
        let saving = self.purpose.is_saving();
        let opening = !saving && !matches!(self.purpose, Purpose::NewProject);
        let is_project = matches!(self.purpose, Purpose::Open) && path.join(project::FILE).exists();
        self.wants_keyboard = true;
        if path.is_dir() && !name.is_empty() && !is_project {
            self.name.clear();
            self.enter(path);
            return Choice::Undecided;
        }
        if (saving || (opening && !path.exists())) && !self.purpose.accepts(name) {
            path.as_mut_os_string().push(self.purpose.suffix());
        }
        self.problem = match name {
            "" if !is_project => "Type a name, or choose one above.".into(),
            _ if opening && !path.exists() => format!("There is no {}.", path.display()),
            _ if saving && path.exists() && self.replacing.replace(path.clone()).as_ref() != Some(&path) => {
                format!("{} exists already. Replace it?", file_name(&path))
            }
            _ => return Choice::Path(path),
        };
        Choice::Undecided
    }

    pub fn show(&mut self, context: &egui::Context) -> Choice {
        let save = if self.replacing.is_some() { "Replace" } else { "Save" };
        let (title, action) = match self.purpose.clone() {
            Purpose::Open => ("Open a Scene or Project".into(), "Open"),
            Purpose::NewProject => ("New Project".into(), "Create Project"),
            Purpose::Save { .. } => ("Save Scene As".into(), save),
            Purpose::Command { title, saving, .. } => (title, if saving { save } else { "Open" }),
        };
        let shown = dialog(context, &title, 560.0, |ui| {
            ui.horizontal(|ui| {
                if let (true, Some(parent)) =
                    (icon_button(ui, "Parent folder", ICON_ARROW_UPWARD).clicked(), self.folder.parent())
                {
                    self.enter(parent.into());
                }
                ui.add(egui::Label::new(self.folder.to_string_lossy()).truncate());
            });
            let mut confirmed = self.list(ui);
            let field = TextEdit::singleline(&mut self.name)
                .hint_text("Name or path")
                .margin(egui::vec2(6.0, 4.0))
                .desired_width(f32::INFINITY);
            let mut field = field.show(ui);
            if std::mem::take(&mut self.wants_keyboard) {
                field.response.request_focus();
                field.state.cursor.set_char_range(Some(egui::text::CCursorRange::select_all(&field.galley)));
                field.state.store(context, field.response.id);
            }
            let field = field.response.response.accessible_name("File name");
            if field.changed() {
                (self.replacing, self.problem) = (None, String::new());
            }
            confirmed |= field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            if !self.problem.is_empty() {
                ui.colored_label(ui.visuals().warn_fg_color, &self.problem);
            }
            buttons(ui, &[action, "Cancel"]).or(confirmed.then_some(action))
        });
        match shown.inner {
            Some("Cancel") => Choice::Cancelled,
            Some(_) => self.confirm(),
            None if shown.should_close() => Choice::Cancelled,
            None => Choice::Undecided,
        }
    }

    /// Gives whether a file was clicked twice.
    fn list(&mut self, ui: &mut Ui) -> bool {
        let mut clicked = None;
        egui::Frame::new().fill(ui.visuals().extreme_bg_color).corner_radius(4).inner_margin(4).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.visuals_mut().widgets.inactive.weak_bg_fill = egui::Color32::TRANSPARENT;
            let area = egui::ScrollArea::vertical().auto_shrink(false).min_scrolled_height(260.0).max_height(260.0);
            area.show_rows(ui, ROW, self.listing.len(), |ui, rows| {
                ui.with_layout(Layout::top_down_justified(Align::Min), |ui| {
                    for (is_folder, name) in &self.listing[rows] {
                        let icon = if *is_folder {
                            ICON_FOLDER
                        } else if name == project::FILE {
                            ICON_DEPLOYED_CODE
                        } else {
                            ICON_DESCRIPTION
                        };
                        let row = item(ui, &format!("{}\t{name}", icon.codepoint), "");
                        clicked =
                            clicked.take().or(row.clicked().then(|| (*is_folder, name.clone(), row.double_clicked())));
                    }
                });
            });
        });
        match clicked {
            Some((true, name, true)) => self.enter(self.folder.join(name)),
            Some((false, name, twice)) => {
                (self.name, self.replacing) = (name, None);
                return twice;
            }
            _ => {}
        }
        false
    }
}
