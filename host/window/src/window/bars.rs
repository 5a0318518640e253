//! The menu bar, built from the registered commands, with the scene tabs; and the status bar.

use super::Window;
use super::requests::Request;
use crate::ui::layout::submenu;
use crate::ui::widgets::add_button;
use egui::{Align, Frame, Layout, Margin, Panel, Ui, Vec2};
use egui_material_icons::MaterialIcon;
use egui_material_icons::icons::{ICON_ADD, ICON_CLOSE, ICON_HISTORY};
use mortise_core::Editor;
use mortise_plugin_api::DocumentId;
use mortise_plugin_api::widgets::{Look, TextStyle};
use mortise_value::interface::Point;
use mortise_value::records::{CommandInfo, point};

/// Plugins' own menus go between these and Window.
const FIRST_MENUS: [&str; 3] = ["File", "Edit", "Create"];

pub fn tab_title(editor: &Editor, id: DocumentId) -> String {
    let title = editor.scenes.title(id);
    if editor.scenes.is_modified(id) { title + " *" } else { title }
}

/// A menu item. Text before a tab is its icon.
pub fn item(ui: &mut Ui, text: &str, shortcut: &str) -> egui::Response {
    add_button(ui, "", text, shortcut, TextStyle::default(), Vec2::ZERO)
}

pub fn icon_button(ui: &mut Ui, label: &str, icon: MaterialIcon) -> egui::Response {
    let style = TextStyle { look: Look::FLAT, ..TextStyle::default() };
    add_button(ui, label, icon.codepoint, "", style, Vec2::splat(20.0)).on_hover_text(label)
}

impl Window {
    fn request(&self, request: Request) {
        self.requests.borrow_mut().push(request);
        self.drawing.editor.log.repaint();
    }

    /// Tinted while a play copy stands in, since edits to that do not last.
    fn bar_color(&self) -> egui::Color32 {
        let (editor, canvas) = (&self.drawing.editor, &self.drawing.canvas);
        let tint = if editor.scenes.active() == editor.scenes.active_tab() { 0.0 } else { 0.35 };
        canvas.color("window").lerp_to_gamma(canvas.color("accent"), tint)
    }

    pub(super) fn menu_bar(&mut self, ui: &mut Ui) {
        let frame = Frame::new().fill(self.bar_color()).inner_margin(Margin::symmetric(8, 4));
        Panel::top("menu bar").frame(frame).show_separator_line(false).show(ui, |ui| {
            let style = ui.style().clone();
            egui::MenuBar::new().ui(ui, |ui| {
                ui.spacing_mut().button_padding.x = 8.0;
                ui.spacing_mut().item_spacing.x = 0.0;
                let registered = self.drawing.editor.registry.usable_at(point::COMMAND);
                let mut menus: Vec<&str> = registered
                    .iter()
                    .filter_map(|command| command.info.field("menu")?.as_str()?.split('/').next())
                    .collect();
                menus.retain(|menu| !menu.is_empty());
                menus.sort_by_key(|menu| {
                    (*menu == "Window", FIRST_MENUS.iter().position(|first| first == menu).unwrap_or(usize::MAX), *menu)
                });
                menus.dedup();
                for menu in menus {
                    submenu(ui, menu, |ui| {
                        let mut commands = self.drawing.editor.shortcuts.commands();
                        commands.sort_by_key(|(_, info)| info.order);
                        self.menu(ui, menu, &commands);
                    });
                }
                ui.set_style(style);
                ui.add_space(18.0);
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    self.draw_all(ui, point::TOOLBAR);
                    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                        egui::ScrollArea::horizontal().show(ui, |ui| self.scene_tabs(ui))
                    });
                });
            });
        });
    }

    /// The items and submenus at a path such as `Create/Light`.
    fn menu(&self, ui: &mut Ui, path: &str, commands: &[(String, CommandInfo)]) {
        ui.set_min_width(200.0);
        ui.spacing_mut().button_padding.x = 6.0;
        ui.spacing_mut().item_spacing.y = 1.0;
        let (mut submenus, mut group) = (Vec::new(), None);
        if path == "Window" && !self.layout.panels.is_empty() {
            self.panel_items(ui);
            group = Some(i32::MIN);
        }
        for (id, info) in commands {
            let inner = match info.menu.strip_prefix(path).map(|rest| rest.split('/').collect::<Vec<_>>()).as_deref() {
                Some([""]) => None,
                Some(["", name, ..]) if !submenus.contains(name) => Some(*name),
                _ => continue,
            };
            if group.replace(info.order.div_euclid(100)).is_some_and(|before| Some(before) != group) {
                ui.separator();
            }
            if let Some(name) = inner {
                submenus.push(name);
                submenu(ui, &format!("\t{name}"), |ui| self.menu(ui, &format!("{path}/{name}"), commands));
            } else if item(ui, &format!("{}\t{}", info.icon, info.title), &info.shortcut).clicked() {
                self.drawing.editor.run_later(self.keyboard.for_focused_panel(id, &self.focus).into());
            }
            if id == "file.open" {
                self.recent_projects(ui);
            }
        }
    }

    fn panel_items(&self, ui: &mut Ui) {
        let mut panels: Vec<_> = self.layout.panels.iter().map(|(id, (_, info))| (id, info)).collect();
        panels.sort_by_key(|(_, info)| &info.title);
        for (id, info) in panels {
            if item(ui, &format!("{}\t{}", info.icon, info.title), "").clicked() {
                self.request(Request::ShowPanel { id: id.clone(), another: false });
            }
            if info.multiple && item(ui, &format!("\tAnother {}", info.title), "").clicked() {
                self.request(Request::ShowPanel { id: id.clone(), another: true });
            }
        }
    }

    fn recent_projects(&self, ui: &mut Ui) {
        submenu(ui, &format!("{}\tRecent Projects", ICON_HISTORY.codepoint), |ui| {
            let recent = self.drawing.editor.projects.known.recent();
            if recent.is_empty() {
                ui.weak("None yet");
            }
            for folder in recent {
                if item(
                    ui,
                    &mortise_files::disk::file_name(&folder),
                    &folder.parent().unwrap_or(&folder).to_string_lossy(),
                )
                .clicked()
                {
                    self.request(Request::Open(folder));
                }
            }
        });
    }

    fn scene_tabs(&self, ui: &mut Ui) {
        let editor = &self.drawing.editor;
        ui.spacing_mut().item_spacing.x = 0.0;
        for id in editor.scenes.tabs() {
            let (title, active) = (tab_title(editor, id), id == editor.scenes.active_tab());
            let fill = self.drawing.canvas.color(if active { "header" } else { "window" });
            Frame::new().fill(fill).corner_radius(4).inner_margin(Margin { right: 2, ..Margin::ZERO }).show(ui, |ui| {
                let tab = ui.add(
                    egui::Button::new(if active {
                        egui::RichText::new(&title)
                    } else {
                        egui::RichText::new(&title).weak()
                    })
                    .frame_when_inactive(false),
                );
                let tab = tab.on_hover_text(
                    editor.scenes.path(id).map_or("Not saved yet".into(), |path| path.display().to_string()),
                );
                if tab.clicked() {
                    editor.tabs.activate(id);
                }
                if icon_button(ui, &format!("Close {}", title.trim_end_matches(" *")), ICON_CLOSE).clicked()
                    || tab.middle_clicked()
                {
                    self.request(Request::Close(id));
                }
            });
            ui.add_space(4.0);
        }
        if icon_button(ui, "New scene tab", ICON_ADD).clicked() {
            editor.run_later("file.new".into());
        }
    }

    pub(super) fn status_bar(&mut self, ui: &mut Ui) {
        let frame = Frame::new().fill(self.bar_color()).inner_margin(Margin::symmetric(10, 1));
        Panel::bottom("status bar").frame(frame).exact_size(24.0).show_separator_line(false).show(ui, |ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let editor = &self.drawing.editor;
                let count = editor.scenes.read(editor.scenes.active(), |document| Ok(document.count())).unwrap_or(0);
                ui.weak(if count == 1 { "1 entity".into() } else { format!("{count} entities") });
                self.show_saving(ui);
                for build in editor.builds.under_way() {
                    ui.add_space(12.0);
                    ui.colored_label(self.drawing.canvas.color("accent"), build);
                }
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| self.draw_all(ui, point::STATUS));
            });
        });
    }

    fn draw_all(&self, ui: &mut Ui, point: &Point<(), (), ()>) {
        for extension in self.drawing.editor.registry.usable_at(point) {
            ui.push_id(&extension.id, |ui| self.drawing.draw(ui, point, &extension, &()));
        }
    }
}
