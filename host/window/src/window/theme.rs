//! Fonts and themes. A theme is a file of named colours; sizes and shapes are the same in all.

use super::Drawing;
use crate::ui::{BOLD, Canvas, ROW};
use egui::{Color32, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Stroke, TextStyle, vec2};
use mortise_core::Editor;
use mortise_files::{disk, format};
use mortise_value::{Result, Value, failure};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::sync::Arc;

const DARK: &str = include_str!("../../../../assets/themes/Dark.ron");
const LIGHT: &str = include_str!("../../../../assets/themes/Light.ron");

#[derive(Deserialize)]
struct ThemeFile {
    format: u32,
    dark: bool,
    colors: BTreeMap<String, String>,
}

struct Theme {
    dark: bool,
    colors: BTreeMap<String, Color32>,
}

impl ThemeFile {
    fn built_in(dark: bool) -> Self {
        ron::from_str(if dark { DARK } else { LIGHT }).expect("the built-in themes are tested")
    }

    /// The colours that it leaves out are the built-in theme's.
    fn resolve(self) -> Result<Theme> {
        format::check_format(self.format.into())?;
        let parse = |(name, hex): (String, String)| match Color32::from_hex(&hex) {
            Ok(color) => Ok((name, color)),
            Err(_) => Err(failure!("the colour {name} needs the form \"#rrggbb\", but has {hex:?}")),
        };
        Ok(Theme {
            dark: self.dark,
            colors: Self::built_in(self.dark)
                .colors
                .into_iter()
                .chain(self.colors)
                .map(parse)
                .collect::<Result<_>>()?,
        })
    }
}

fn load(editor: &Editor, name: &str) -> Theme {
    let path = editor.home.theme(name);
    let own = path.exists().then(|| format::read_ron::<ThemeFile>(&path)?.resolve().map_err(disk::at(&path)));
    let own = own.and_then(|own| own.inspect_err(|error| editor.log.error("settings", error)).ok());
    own.unwrap_or_else(|| ThemeFile::built_in(name != "Light").resolve().expect("the built-in themes are tested"))
}

/// The preferences that the window last applied.
#[derive(Default)]
pub struct Applied {
    theme: Value,
    scale: f32,
}

impl Applied {
    pub fn follow_preferences(&mut self, drawing: &Drawing, context: &egui::Context) {
        let preferences = drawing.editor.settings.preferences();
        if preferences.theme != self.theme {
            let name = if let Value::Variant(name, _) = &preferences.theme { name.as_str() } else { "" };
            let theme = load(&drawing.editor, name);
            drawing.canvas.colors.replace(theme.colors);
            context.set_theme(if theme.dark { egui::Theme::Dark } else { egui::Theme::Light });
            context.global_style_mut(|style| restyle(style, &drawing.canvas, theme.dark));
            context.request_discard("the theme changed");
            self.theme = preferences.theme;
        }
        // Scaling under the pointer would move the very slider that sets the scale.
        if preferences.ui_scale != self.scale
            && !context.input(|input| input.pointer.any_down())
            && !context.text_edit_focused()
        {
            self.scale = preferences.ui_scale;
            context.set_zoom_factor(self.scale.clamp(0.5, 3.0));
        }
    }
}

/// For a window that has no editor, and so no preferences.
pub fn apply_default(context: &egui::Context) {
    let canvas = Canvas::default();
    canvas.colors.replace(ThemeFile::built_in(true).resolve().expect("the built-in themes are tested").colors);
    context.set_theme(egui::Theme::Dark);
    context.global_style_mut(|style| restyle(style, &canvas, true));
}

pub fn install_fonts(context: &egui::Context) {
    let mut fonts = FontDefinitions::default();
    let faces = [
        ("regular", FontData::from_static(include_bytes!("../../../../assets/fonts/Inter-Regular.otf"))),
        (BOLD, FontData::from_static(include_bytes!("../../../../assets/fonts/Inter-SemiBold.otf"))),
        // The crate's own tweak lowers the icons, which puts them off centre beside Inter.
        ("icons", egui_material_icons::font_insert().data.tweak(egui::FontTweak::default())),
        // egui's colour picker asks for the clipboard emoji. This has Material's copy icon in its place.
        ("clipboard", FontData::from_static(include_bytes!("../../../../assets/fonts/clipboard.ttf"))),
    ];
    fonts.font_data.extend(faces.map(|(name, data)| (name.into(), Arc::new(data))));
    for (family, face) in
        [(FontFamily::Proportional, "regular"), (FontFamily::Name(BOLD.into()), BOLD), (FontFamily::Monospace, "Hack")]
    {
        fonts.families.insert(family, vec![face.into(), "icons".into(), "clipboard".into()]);
    }
    context.set_fonts(fonts);
    context.options_mut(|options| options.zoom_with_keyboard = false);
}

fn restyle(style: &mut egui::Style, canvas: &Canvas, dark: bool) {
    let (color, regular) = (|name| canvas.color(name), FontId::proportional);
    style.text_styles = BTreeMap::from([
        (TextStyle::Small, regular(11.0)),
        (TextStyle::Body, regular(13.0)),
        (TextStyle::Button, regular(13.0)),
        (TextStyle::Heading, FontId::new(15.0, FontFamily::Name(BOLD.into()))),
        (TextStyle::Monospace, FontId::monospace(12.0)),
    ]);
    style.interaction.selectable_labels = false;
    // Plugins' lists move widgets between places on purpose.
    #[cfg(debug_assertions)]
    {
        style.debug.warn_if_rect_changes_id = false;
        style.debug.show_unaligned = false;
    }
    let spacing = &mut style.spacing;
    (spacing.item_spacing, spacing.button_padding, spacing.interact_size) =
        (vec2(6.0, 4.0), vec2(8.0, 2.0), vec2(ROW, ROW));
    (spacing.icon_width, spacing.icon_width_inner, spacing.tooltip_width) = (15.0, 9.0, 360.0);
    spacing.scroll = egui::style::ScrollStyle::thin();

    let visuals = &mut style.visuals;
    *visuals = if dark { egui::Visuals::dark() } else { egui::Visuals::light() };
    (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) =
        (color("window"), color("panel"), color("field"));
    (visuals.faint_bg_color, visuals.weak_text_color, visuals.hyperlink_color) =
        (color("header"), Some(color("weak_text")), color("accent"));
    (visuals.warn_fg_color, visuals.error_fg_color) = (color("warning"), color("error"));
    (visuals.selection.bg_fill, visuals.selection.stroke) = (color("selection"), Stroke::new(1.0, color("text")));
    (visuals.window_stroke, visuals.text_cursor.stroke.color) = (Stroke::new(1.0, color("border")), color("accent"));
    // A blinking cursor would draw frames while the editor is idle.
    visuals.text_cursor.blink = false;
    visuals.popup_shadow = egui::Shadow {
        offset: [0, 4],
        blur: 14,
        spread: 0,
        color: Color32::from_black_alpha(if dark { 110 } else { 45 }),
    };
    visuals.window_shadow = visuals.popup_shadow;
    let (widgets, lit) = (&mut visuals.widgets, color("control").lerp_to_gamma(color("text"), 0.1));
    for (state, fill, outline) in [
        (&mut widgets.noninteractive, color("panel"), color("border")),
        (&mut widgets.inactive, color("control"), Color32::TRANSPARENT),
        (&mut widgets.hovered, lit, lit),
        (&mut widgets.active, color("selection"), color("accent")),
        (&mut widgets.open, lit, lit),
    ] {
        (state.bg_fill, state.weak_bg_fill, state.bg_stroke) = (fill, fill, Stroke::new(1.0, outline));
        (state.fg_stroke, state.corner_radius, state.expansion) =
            (Stroke::new(1.4, color("text")), CornerRadius::same(4), 0.0);
    }
}

pub fn dock_style(style: &egui::Style, canvas: &Canvas) -> egui_dock::Style {
    let (mut dock, color) = (egui_dock::Style::from_egui(style), |name| canvas.color(name));
    dock.main_surface_border_stroke = Stroke::NONE;
    dock.dock_area_padding = Some(egui::Margin::symmetric(4, 0));
    (dock.separator.width, dock.separator.extra, dock.separator.color_idle) = (4.0, 60.0, color("window"));
    (dock.separator.color_hovered, dock.separator.color_dragged) = (color("selection"), color("accent"));
    (dock.tab_bar.bg_fill, dock.tab_bar.hline_color, dock.tab_bar.height) = (color("window"), color("panel"), 26.0);
    (dock.buttons.close_tab_color, dock.buttons.close_tab_active_color) = (color("weak_text"), color("text"));
    (dock.buttons.close_tab_bg_fill, dock.overlay.selection_color) =
        (color("control"), color("accent").gamma_multiply(0.35));
    let tab = &mut dock.tab;
    (tab.tab_body.bg_fill, tab.tab_body.stroke, tab.tab_body.inner_margin) =
        (color("panel"), Stroke::NONE, egui::Margin::ZERO);
    for (state, fill, text) in [
        (&mut tab.active, "panel", "text"),
        (&mut tab.focused, "panel", "text"),
        (&mut tab.active_with_kb_focus, "panel", "text"),
        (&mut tab.focused_with_kb_focus, "panel", "text"),
        (&mut tab.hovered, "header", "text"),
        (&mut tab.inactive, "window", "weak_text"),
        (&mut tab.inactive_with_kb_focus, "window", "text"),
    ] {
        (state.bg_fill, state.outline_color, state.text_color) = (color(fill), color(fill), color(text));
        state.corner_radius = CornerRadius { nw: 5, ne: 5, sw: 0, se: 0 };
    }
    dock
}
