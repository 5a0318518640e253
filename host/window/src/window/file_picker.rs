//! The file dialog. It is the editor's own, because a system one needs a desktop portal that a bare
//! Linux does not have, and tests cannot click it.

use super::bars::icon_button;
use super::dialogs::buttons;
use super::file_jobs::AfterSaving;
use crate::ui::ROW;
use crate::ui::layout::dialog;
use crate::ui::widgets::add_button;
use egui::{Align, Key, Layout, TextEdit, Ui};
use egui_material_icons::icons::{ICON_ARROW_UPWARD, ICON_DEPLOYED_CODE, ICON_DESCRIPTION, ICON_FOLDER};
use mortise_core::Editor;
use mortise_files::disk::{entries, file_name};
use mortise_files::project::{self, SCENE_SUFFIX};
use mortise_plugin_api::DocumentId;
use mortise_plugin_api::widgets::{Look, TextStyle};
use std::collections::BTreeSet;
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
        /// The user can choose several files or a folder, and the command gets a list.
        several: bool,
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

    /// The command, if it takes several paths.
    fn takes_several(&self) -> Option<&String> {
        if let Self::Command { several: true, command, .. } = self { Some(command) } else { None }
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
    /// There is at least one.
    Paths {
        paths: Vec<PathBuf>,
        command: String,
    },
}

pub struct FilePicker {
    pub purpose: Purpose,
    folder: PathBuf,
    /// Folders first; with each, whether it is one.
    listing: Vec<(bool, String)>,
    /// The rows that are marked, where several can be, and the one that was clicked last.
    marked: BTreeSet<usize>,
    anchor: usize,
    /// A name, or a whole path.
    name: String,
    /// The file that the user has been warned about replacing.
    replacing: Option<PathBuf>,
    problem: String,
    wants_keyboard: bool,
}

impl FilePicker {
    /// A choice of several files begins in `last_folder`.
    pub fn new(editor: &Editor, purpose: Purpose, last_folder: Option<PathBuf>) -> Self {
        let (scene, project) = (editor.scenes.path(editor.scenes.active()), editor.project.folder());
        let parent = |path: &Option<PathBuf>| path.as_deref().and_then(Path::parent).map(Path::to_owned);
        let scenes = editor.project.read(|project| project.folder.join(&project.file.folders.scenes));
        let scenes = scenes.filter(|scenes| scenes.is_dir());
        let folder = if matches!(purpose, Purpose::NewProject) {
            parent(&project)
        } else {
            last_folder.filter(|_| purpose.takes_several().is_some()).or(parent(&scene)).or(scenes).or(project)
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
            marked: BTreeSet::new(),
            anchor: 0,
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
        (self.marked, self.anchor) = Default::default();
    }

    /// Acts on the typed name: goes into a folder, or gives a path that will do.
    fn confirm(&mut self) -> Choice {
        if !self.marked.is_empty() && self.name.is_empty() {
            return self.several(self.marked.iter().map(|row| self.folder.join(&self.listing[*row].1)).collect());
        }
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
            _ if self.purpose.takes_several().is_some() => return self.several(vec![path]),
            _ => return Choice::Path(path),
        };
        Choice::Undecided
    }

    fn several(&self, paths: Vec<PathBuf>) -> Choice {
        Choice::Paths { paths, command: self.purpose.takes_several().cloned().unwrap_or_default() }
    }

    /// Marks a row as a click does: Ctrl toggles it, and Shift marks a range.
    fn mark(&mut self, row: usize, keys: egui::Modifiers) {
        if !keys.command {
            self.marked.clear();
        }
        if keys.shift {
            self.marked.extend(row.min(self.anchor)..=row.max(self.anchor));
        } else {
            self.anchor = row;
            self.marked = &self.marked ^ &BTreeSet::from([row]);
        }
        self.name.clear();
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
            let answers = [action, "Cancel", "This Whole Folder"];
            buttons(ui, &answers[..2 + usize::from(self.purpose.takes_several().is_some())])
                .or(confirmed.then_some(action))
        });
        match shown.inner {
            Some("Cancel") => Choice::Cancelled,
            Some("This Whole Folder") => self.several(vec![self.folder.join(self.name.trim())]),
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
                    for (index, (is_folder, name)) in rows.clone().zip(&self.listing[rows]) {
                        let icon = if *is_folder {
                            ICON_FOLDER
                        } else if name == project::FILE {
                            ICON_DEPLOYED_CODE
                        } else {
                            ICON_DESCRIPTION
                        };
                        let look = Look::default().with(Look::SELECTED, self.marked.contains(&index));
                        let (text, style) =
                            (format!("{}\t{name}", icon.codepoint), TextStyle { look, ..Default::default() });
                        let row = add_button(ui, "", &text, "", style, egui::Vec2::ZERO);
                        clicked = clicked.or(row.clicked().then(|| (index, row.double_clicked())));
                    }
                });
            });
        });
        let Some((row, twice)) = clicked else { return false };
        let (keys, (is_folder, name)) = (ui.input(|input| input.modifiers), self.listing[row].clone());
        let twice = twice && keys.is_none();
        if is_folder && twice {
            self.enter(self.folder.join(name));
        } else if self.purpose.takes_several().is_some() {
            self.mark(row, keys);
        } else if !is_folder {
            (self.name, self.replacing) = (name, None);
        }
        twice && !is_folder
    }
}
