//! The colour field, and the picker that it opens.

use super::widgets::MIXED;
use super::{ROW, color, finite, widget};
use egui::color_picker::{Alpha, color_picker_hsva_2d, show_color_at};
use egui::ecolor::{Hsva, gamma_from_linear, linear_from_gamma};
use egui::{Color32, Id, Role, TextEdit, Ui, WidgetInfo, vec2};
use mortise_plugin_api::RStr;
use mortise_plugin_api::layout::{Response, Rgba};
use mortise_plugin_api::widgets::Look;

const PICKER_WIDTH: f32 = 250.0;

fn to_hsva(color: Rgba) -> Hsva {
    let [r, g, b, _] = color.map(linear_from_gamma);
    Hsva::from_rgba_unmultiplied(r, g, b, color[3])
}

/// The colour as `#rrggbb`. Gives the one that was just typed, with the opacity unchanged.
fn hex_field(ui: &mut Ui, id: Id, value: Rgba) -> Option<Rgba> {
    let [r, g, b, _] = value.map(|channel| (channel * 255.0).round() as u8);
    let typing = ui.memory(|memory| memory.has_focus(id)).then(|| ui.data(|data| data.get_temp(id))).flatten();
    let mut text: String = typing.unwrap_or_else(|| format!("#{r:02x}{g:02x}{b:02x}"));
    let field = TextEdit::singleline(&mut text).id(id).font(egui::TextStyle::Monospace).desired_width(PICKER_WIDTH);
    let changed = ui.add(field).accessible_name("Hex").changed();
    let typed = Color32::from_hex(&format!("#{}", text.trim().trim_start_matches('#'))).ok().filter(|_| changed);
    ui.data_mut(|data| data.insert_temp(id, text));
    let [r, g, b, _] = typed?.to_srgba_unmultiplied().map(|channel| f32::from(channel) / 255.0);
    Some([r, g, b, value[3]])
}

/// What an open colour picker remembers: a grey has no hue to read back.
#[derive(Clone, Copy)]
struct Picking {
    gesture: u64,
    picked: Hsva,
    value: Rgba,
}

pub extern "C" fn color_field(label: RStr<'_>, value: &mut Rgba, look: Look, width: f32) -> Response {
    widget(|at| {
        let width = if width > 0.0 { finite(width) } else { at.ui.available_width().max(ROW) };
        let (area, mut response) = at.ui.allocate_exact_size(vec2(width, ROW), egui::Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::ColorWell, response.enabled(), label.as_str()));
        let (painter, visuals) = (at.ui.painter(), at.ui.style().interact(&response));
        painter.rect(
            area,
            visuals.corner_radius,
            at.canvas.color("field"),
            visuals.bg_stroke,
            egui::StrokeKind::Inside,
        );
        if look.has(Look::MIXED) {
            painter.text(
                area.center(),
                egui::Align2::CENTER_CENTER,
                MIXED,
                egui::TextStyle::Body.resolve(at.ui.style()),
                visuals.text_color(),
            );
        } else {
            show_color_at(painter, color(*value), area.shrink(3.0));
            painter.rect_stroke(area.shrink(3.0), 0, (1.0, at.canvas.color("border")), egui::StrokeKind::Inside);
        }

        let id = response.id;
        let fresh = Picking {
            gesture: id.with(at.ui.ctx().cumulative_pass_nr()).value(),
            picked: to_hsva(*value),
            value: *value,
        };
        let kept = at.ui.data_mut(|data| data.remove_temp::<Option<Picking>>(id)).flatten().unwrap_or(fresh);
        let mut picking = if kept.value == *value { kept } else { Picking { gesture: kept.gesture, ..fresh } };
        let popup = egui::Popup::from_toggle_button_response(&response)
            .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
        let shown = popup.show(|ui| {
            super::popups::apart_from_scrolling(ui, |ui| {
                let spacing = ui.spacing_mut();
                (spacing.slider_width, spacing.item_spacing.x, spacing.button_padding.x) = (PICKER_WIDTH, 3.0, 4.0);
                let picked = color_picker_hsva_2d(ui, &mut picking.picked, Alpha::OnlyBlend);
                let typed = hex_field(ui, id.with("hex"), *value).map(|typed| picking.picked = to_hsva(typed));
                picked || typed.is_some()
            })
        });
        let Some(shown) = shown else { return response };
        at.canvas.picker_gesture.set(Some(picking.gesture));
        if shown.inner {
            let [r, g, b] = picking.picked.to_rgb().map(gamma_from_linear);
            *value = [r, g, b, picking.picked.a].map(|channel| (channel.clamp(0.0, 1.0) * 1000.0).round() / 1000.0);
            response.mark_changed();
            at.editor.transactions.set_gesture(Some(picking.gesture));
        }
        at.ui.data_mut(|data| data.insert_temp(id, Some(Picking { value: *value, ..picking })));
        response
    })
}
