//! Draws the dock: each panel by its plugin, or a placeholder if that is missing or set aside.

use super::layout::{Layout, Tab};
use super::{Drawing, theme};
use egui::{Id, RichText, Ui, UiBuilder};
use egui_dock::{DockArea, TabViewer};
use egui_material_icons::icons::{ICON_ERROR, ICON_EXTENSION};
use mortise_value::records::{PanelInfo, point};
use std::collections::BTreeMap;

const MARGIN: f32 = 6.0;

/// Which panels shortcuts and keys go to.
#[derive(Default)]
pub struct Focus {
    /// The one that the user last clicked, dropped something on or asked to see, and its title.
    pub(super) clicked: Option<(Tab, String)>,
    /// The title of the one under the pointer.
    pub(super) hovered: Option<String>,
}

impl Focus {
    pub fn is_on(&self, title: &str) -> bool {
        self.clicked.as_ref().is_some_and(|(_, clicked)| clicked == title)
    }
}

struct Viewer<'a> {
    drawing: &'a Drawing,
    panels: &'a BTreeMap<String, (String, PanelInfo)>,
    focus: &'a mut Focus,
    /// The tab that the user wants in a window of its own.
    leaving: &'a mut Option<Tab>,
}

/// Draws one panel over all of a window.
pub fn show_alone(ui: &mut Ui, drawing: &Drawing, layout: &Layout, focus: &mut Focus, tab: &Tab) {
    egui::CentralPanel::no_frame().frame(egui::Frame::new().fill(drawing.canvas.color("panel"))).show(ui, |ui| {
        Viewer { drawing, panels: &layout.panels, focus, leaving: &mut None }.ui(ui, &mut tab.clone());
    });
}

/// Returns the tab that the user wants in a window of its own, if there is one.
pub fn show(ui: &mut Ui, drawing: &Drawing, layout: &mut Layout, focus: &mut Focus) -> Option<Tab> {
    let mut leaving = None;
    focus.hovered = None;
    layout.keep_least_widths();
    egui::CentralPanel::no_frame().frame(egui::Frame::new().fill(drawing.canvas.color("window"))).show(ui, |ui| {
        if layout.dock.iter_all_tabs().next().is_none() {
            let hint = if layout.panels.is_empty() {
                "No loaded plugin has a panel."
            } else {
                "Open a panel from the Window menu."
            };
            return notice(ui, ICON_EXTENSION.codepoint, hint, |_| {});
        }
        DockArea::new(&mut layout.dock)
            .style(theme::dock_style(ui.style(), &drawing.canvas))
            .show_leaf_collapse_buttons(false)
            .show_leaf_close_all_buttons(false)
            .show_inside(ui, &mut Viewer { drawing, panels: &layout.panels, focus, leaving: &mut leaving });
    });
    leaving
}

fn notice(ui: &mut Ui, icon: &str, text: &str, more: impl FnOnce(&mut Ui)) {
    ui.add_space((ui.available_height() * 0.5 - 60.0).clamp(4.0, 160.0));
    ui.vertical_centered(|ui| {
        ui.label(RichText::new(icon).size(30.0).weak());
        ui.add(egui::Label::new(RichText::new(text).weak()).wrap());
        more(ui);
    });
}

impl TabViewer for Viewer<'_> {
    type Tab = Tab;

    fn id(&mut self, tab: &mut Tab) -> Id {
        Id::unique((&tab.panel, tab.instance))
    }

    fn title(&mut self, tab: &mut Tab) -> egui::WidgetText {
        let title = self
            .panels
            .get(&tab.panel)
            .map_or(tab.plugin.clone(), |(_, info)| format!("{} {}", info.icon, info.title).trim().into());
        if tab.instance == 0 { title } else { format!("{title} {}", tab.instance + 1) }.into()
    }

    fn on_tab_button(&mut self, tab: &mut Tab, response: &egui::Response) {
        let title = crate::ui::spoken(self.title(tab).text());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Tab, true, format!("{title} tab")));
        if response.clicked() {
            self.focus.clicked = self.panels.get(&tab.panel).map(|(_, info)| (tab.clone(), info.title.clone()));
        }
    }

    fn context_menu(&mut self, ui: &mut Ui, tab: &mut Tab, _: egui_dock::NodePath) {
        if ui.button("Move to Its Own Window").clicked() {
            *self.leaving = Some(tab.clone());
        }
    }

    fn scroll_bars(&self, _: &Tab) -> [bool; 2] {
        [false; 2]
    }

    fn ui(&mut self, ui: &mut Ui, tab: &mut Tab) {
        let (editor, whole) = (&self.drawing.editor, ui.available_rect_before_wrap());
        let found = self.panels.get(&tab.panel).zip(editor.registry.get(point::PANEL, &tab.panel));
        let margin = if found.as_ref().is_some_and(|((_, info), panel)| info.full_bleed && panel.stopped().is_none()) {
            0.0
        } else {
            MARGIN
        };
        // Its ids do not depend on where it is docked.
        let ui =
            &mut ui.new_child(UiBuilder::new().scope_id(self.id(tab).with("contents")).max_rect(whole.shrink(margin)));
        ui.shrink_clip_rect(whole);
        let Some(((_, info), panel)) = found else {
            return notice(
                ui,
                ICON_EXTENSION.codepoint,
                &format!("The plugin \"{}\" is not loaded.", tab.plugin),
                |_| {},
            );
        };
        if let Some(reason) = panel.stopped() {
            return notice(
                ui,
                ICON_ERROR.codepoint,
                &format!("The plugin \"{}\" {reason}\nNone of your work is lost.", tab.plugin),
                |ui| {
                    if ui.button("Reload").clicked() {
                        editor.log.report(editor.plugins.reload(&tab.plugin));
                    }
                },
            );
        }
        if ui.rect_contains_pointer(whole) {
            self.focus.hovered = Some(info.title.clone());
            let carrying = egui::DragAndDrop::has_any_payload(ui.ctx());
            if ui.input(|input| input.pointer.any_pressed() || (carrying && input.pointer.any_released())) {
                self.focus.clicked = Some((tab.clone(), info.title.clone()));
            }
        }
        let covered = ui.memory(|memory| memory.top_modal_layer().is_some());
        self.drawing
            .canvas
            .panel_focused
            .set(!covered && self.focus.clicked.as_ref().is_some_and(|(clicked, _)| clicked == tab));
        self.drawing.draw(ui, point::PANEL, &panel, &(tab.instance,));
        self.drawing.canvas.panel_focused.set(false);
    }
}
