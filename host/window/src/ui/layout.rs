//! The `ui.layout` table.

use super::{Canvas, ROW, color, draw, finite, popups, position, rect, scoped_id, size, spoken, to_rect, widget};
use egui::emath::TSTransform;
use egui::{Align, LayerId, Layout, ScrollArea, Ui, UiBuilder, vec2};
use egui_material_icons::icons::ICON_EXPAND_MORE;
use mortise_plugin_api::RStr;
use mortise_plugin_api::layout::{Body, Flow, Interaction, LayoutTable, Point, Rect, Response, Rgba, Trigger};
use std::rc::Rc;

pub const TABLE: LayoutTable = LayoutTable {
    available,
    visible,
    space,
    spacing,
    group,
    place,
    scope,
    frame,
    scroll,
    rows,
    scroll_by,
    scroll_to,
    menu,
    combo,
    popup,
    modal,
    close,
    place_scaled,
};

/// How far to each side the contents of a scroll area can be seen.
const SCROLL_BLEED: f32 = 4.0;

fn contents<'a>(canvas: &'a Rc<Canvas>, mut body: Body<'a>) -> impl FnOnce(&mut Ui) + 'a {
    move |ui| canvas.lend(ui, || body.write(&[]))
}

fn layout(flow: Flow) -> Layout {
    match flow {
        Flow::RIGHT => Layout::left_to_right(Align::Center),
        Flow::LEFT => Layout::right_to_left(Align::Center),
        Flow::WRAP => Layout::left_to_right(Align::Center).with_main_wrap(true),
        Flow::CENTERED => Layout::top_down(Align::Center),
        _ => Layout::top_down(Align::Min),
    }
}

extern "C" fn available() -> Rect {
    draw(|at| to_rect(at.ui.available_rect_before_wrap()))
}

extern "C" fn visible() -> Rect {
    draw(|at| to_rect(at.ui.clip_rect()))
}

extern "C" fn space(amount: f32) {
    draw(|at| at.ui.add_space(finite(amount)));
}

extern "C" fn spacing(&gap: &Point) {
    draw(|at| at.ui.spacing_mut().item_spacing = size(gap));
}

extern "C" fn group(flow: Flow, width: f32, body: Body<'_>) -> Response {
    widget(|at| {
        let (layout, room, width) = (layout(flow), at.ui.available_size_before_wrap(), finite(width));
        let wanted = [if width > 0.0 { width } else { room.x }, if layout.is_horizontal() { ROW } else { room.y }];
        let inner = |ui: &mut Ui| {
            if width > 0.0 {
                ui.set_min_width(width);
            }
            contents(at.canvas, body)(ui);
        };
        at.ui.allocate_ui_with_layout(size(wanted), layout, inner).response
    })
}

extern "C" fn place(flow: Flow, area: Rect, body: Body<'_>) -> Response {
    widget(|at| {
        let mut inner = at.ui.new_child(UiBuilder::new().max_rect(rect(area)).layout(layout(flow)));
        inner.shrink_clip_rect(rect(area));
        contents(at.canvas, body)(&mut inner);
        inner.response()
    })
}

extern "C" fn place_scaled(id: u64, area: Rect, &corner: &Point, scale: f32, body: Body<'_>) {
    draw(|at| {
        let (area, scale, outer) = (rect(area), finite(scale).clamp(1e-3, 1e3), at.ui.layer_id());
        let outer_from_inner = TSTransform::new(area.min - position(corner) * scale, scale);
        // egui scales whole layers, so the contents get one of their own, just above this one.
        let (context, layer) = (at.ui.ctx().clone(), LayerId::new(outer.order, scoped_id(at.ui, id)));
        context.set_sublayer(outer, layer);
        context.set_transform_layer(
            layer,
            context.layer_transform_to_global(outer).unwrap_or_default() * outer_from_inner,
        );
        let room = UiBuilder::new().layer_id(layer).scope_id(layer.id).max_rect(outer_from_inner.inverse() * area);
        let mut inner = at.ui.new_child(room.layout(layout(Flow::DOWN)));
        inner.set_clip_rect(outer_from_inner.inverse() * area.intersect(at.ui.clip_rect()));
        contents(at.canvas, body)(&mut inner);
    });
}

extern "C" fn scope(id: u64, enabled: bool, body: Body<'_>) -> Response {
    widget(|at| {
        // With a key, ids inside do not shift when something before the scope comes or goes.
        let builder = if id == 0 { UiBuilder::new() } else { UiBuilder::new().id_salt(id) };
        at.ui.scope_builder(if enabled { builder } else { builder.disabled() }, contents(at.canvas, body)).response
    })
}

extern "C" fn frame(&fill: &Rgba, &margin: &Point, body: Body<'_>) -> Response {
    widget(|at| {
        egui::Frame::new()
            .fill(color(fill))
            .corner_radius(4)
            .inner_margin(size(margin))
            .show(at.ui, contents(at.canvas, body))
            .response
    })
}

extern "C" fn scroll(id: u64, height: f32, follow_end: bool, body: Body<'_>) -> Response {
    widget(|at| {
        let area =
            ScrollArea::vertical().id_salt(id).auto_shrink([false, height.is_finite()]).stick_to_bottom(follow_end);
        // A popup offers only the room that it took last, so a list in one could otherwise never grow.
        let area = area.min_scrolled_height(if height.is_finite() { finite(height) } else { 0.0 });
        let shown = area.max_height(finite(height)).show(at.ui, |ui| {
            ui.shrink_clip_rect(ui.max_rect().expand2(vec2(SCROLL_BLEED, f32::INFINITY)));
            contents(at.canvas, body)(ui);
        });
        at.ui.response().with_new_rect(shown.inner_rect)
    })
}

extern "C" fn rows(
    id: u64,
    row_height: f32,
    count: u64,
    reveal: u64,
    follow_end: bool,
    mut body: Body<'_>,
) -> Response {
    widget(|at| {
        let list = super::rows::List { id, height: finite(row_height).max(1.0), count, reveal, follow_end };
        let rect = list.show(at.ui, |ui, shown| at.canvas.lend(ui, || body.write(&shown)));
        at.ui.response().with_new_rect(rect)
    })
}

extern "C" fn scroll_by(amount: f32) {
    draw(|at| super::rows::scroll_by(at.ui, finite(amount)));
}

extern "C" fn scroll_to(area: Rect) {
    draw(|at| at.ui.scroll_to_rect(rect(area), None));
}

extern "C" fn menu(text: RStr<'_>, body: Body<'_>) -> Response {
    widget(|at| {
        if egui::containers::menu::is_in_menu(at.ui) {
            return submenu(at.ui, &text, contents(at.canvas, body));
        }
        let button = super::widgets::add_button(at.ui, "", &text, "", Default::default(), egui::Vec2::ZERO);
        popups::show(at.canvas, &button, Trigger::MENU, contents(at.canvas, body));
        button
    })
}

/// A button that opens a menu. Text before a tab is its icon.
pub fn submenu(ui: &mut Ui, text: &str, contents: impl FnOnce(&mut Ui)) -> egui::Response {
    let response =
        ui.menu_button(super::widgets::with_icon_column(ui, text, egui::TextFormat::default()), contents).response;
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, response.enabled(), spoken(text)));
    response
}

extern "C" fn combo(label: RStr<'_>, text: RStr<'_>, width: f32, body: Body<'_>) -> Response {
    widget(|at| {
        let width = if width > 0.0 { finite(width) } else { at.ui.available_width().max(0.0) };
        let combo = egui::ComboBox::from_id_salt(label.as_str())
            .selected_text(text.as_str())
            .width(width)
            .height(360.0)
            .icon(|ui, area, _, _| {
                let (arrow, font) = (ICON_EXPAND_MORE.codepoint, egui::FontId::proportional(15.0));
                ui.painter().text(
                    area.center(),
                    egui::Align2::CENTER_CENTER,
                    arrow,
                    font,
                    ui.visuals().weak_text_color(),
                );
            })
            .truncate();
        let show = |ui: &mut Ui| combo.show_ui(ui, contents(at.canvas, body)).response;
        at.ui.allocate_ui(vec2(width, ROW), show).inner.accessible_name(label.as_str())
    })
}

extern "C" fn popup(widget: u64, trigger: Trigger, body: Body<'_>) {
    draw(|at| {
        let (Some(owner), contents) = (at.canvas.widget(widget), contents(at.canvas, body)) else { return };
        if [Trigger::MENU, Trigger::CONTEXT_MENU, Trigger::POPUP].contains(&trigger) {
            return popups::show(at.canvas, &owner, trigger, contents);
        }
        owner.on_hover_ui(|ui| {
            ui.set_max_width(ui.spacing().tooltip_width);
            contents(ui);
        });
    });
}

extern "C" fn modal(title: RStr<'_>, width: f32, body: Body<'_>) -> Response {
    draw(|at| {
        let shown = dialog(at.ui.ctx(), &title, finite(width), contents(at.canvas, body));
        let (dismissed, response) = (shown.should_close(), at.canvas.respond(shown.response));
        Response { interaction: response.interaction.with(Interaction::DISMISSED, dismissed), ..response }
    })
}

/// A dialog near the top of the window, so that it stays put as its contents grow.
pub fn dialog<T>(
    context: &egui::Context,
    title: &str,
    width: f32,
    contents: impl FnOnce(&mut Ui) -> T,
) -> egui::ModalResponse<T> {
    let (id, window) = (egui::Id::unique(("dialog", title)), context.content_rect());
    let area = egui::Modal::default_area(id).anchor(egui::Align2::CENTER_TOP, vec2(0.0, window.height() * 0.14));
    let frame = egui::Frame::popup(&context.global_style()).inner_margin(14);
    egui::Modal::new(id).area(area).frame(frame).show(context, |ui| {
        ui.set_width(width.min(window.width() - 40.0).max(0.0));
        ui.spacing_mut().item_spacing.y = 6.0;
        if !title.is_empty() {
            ui.heading(title);
        }
        super::popups::apart_from_scrolling(ui, contents)
    })
}

extern "C" fn close() {
    draw(|at| at.ui.close());
}
