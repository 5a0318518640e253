//! Plugins' menus and popups, which can open inside each other.
//!
//! egui remembers only one open popup, so opening a drop-down list inside a popup would close that popup. These
//! therefore remember for themselves that they are open.

use super::Canvas;
use egui::style::StyleModifier;
use egui::{Key, Order, Popup, PopupCloseBehavior, Pos2, Response, Ui};
use mortise_plugin_api::layout::Trigger;

/// How far to each side a popup's contents can be seen.
const MARGIN: f32 = 8.0;

/// What an open popup remembers from one pass to the next.
#[derive(Clone, Copy)]
struct Open {
    /// The pass in which it was last drawn. It closes if its widget is not drawn in the next.
    pass: u64,
    /// Where a context menu was opened.
    position: Option<Pos2>,
    has_child: bool,
}

/// Opens or closes a widget's popup as the trigger says, and draws it while it is open.
pub fn show(canvas: &Canvas, owner: &Response, trigger: Trigger, contents: impl FnOnce(&mut Ui)) {
    let context = &owner.ctx;
    let (id, pass) = (Popup::default_response_id(owner).with(trigger.0), context.cumulative_pass_nr());
    let before = context.data_mut(|data| data.remove_temp::<Option<Open>>(id)).flatten();
    let (before, opened) =
        (before.filter(|open| open.pass + 1 >= pass), Open { pass, position: None, has_child: false });
    let now = match trigger {
        Trigger::CONTEXT_MENU if owner.secondary_clicked() => {
            Some(Open { position: context.pointer_latest_pos(), ..opened })
        }
        Trigger::CONTEXT_MENU => before.filter(|_| !owner.clicked()),
        _ if owner.clicked() => before.xor(Some(opened)),
        _ => before,
    };
    let Some(open) = now else { return };

    let shown_before = canvas.popups_shown.get();
    let (mut stays_open, mut is_closed_by_plugin) = (true, false);
    let mut popup = Popup::menu(owner).id(id).open_bool(&mut stays_open);
    if trigger == Trigger::POPUP {
        popup = popup.close_behavior(PopupCloseBehavior::CloseOnClickOutside).style(StyleModifier::default());
    }
    if let Some(position) = open.position {
        popup = popup.at_position(position);
    }
    popup.show(|ui| {
        // Rows of fields measure their columns on what is visible.
        ui.shrink_clip_rect(ui.max_rect().expand2(egui::vec2(MARGIN, f32::INFINITY)));
        apart_from_scrolling(ui, contents);
        is_closed_by_plugin = ui.should_close();
    });

    let has_child = canvas.popups_shown.replace(shown_before + 1) != shown_before || Popup::is_any_open(context);
    let is_over_popup = context.pointer_latest_pos().and_then(|position| context.layer_id_at(position));
    let is_over_popup = is_over_popup.is_some_and(|layer| layer.order == Order::Foreground);
    // A click or an Escape that opens, uses or closes a child leaves its parent alone.
    let is_for_child =
        (has_child || open.has_child) && (is_over_popup || context.input(|input| input.key_pressed(Key::Escape)));
    if stays_open || (is_for_child && !is_closed_by_plugin) {
        context.data_mut(|data| data.insert_temp(id, Some(Open { pass, has_child, ..open })));
    }
}

/// Draws a popup's contents. A text field asks to be scrolled into view, and that must not move the panel underneath.
pub fn apart_from_scrolling<T>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> T) -> T {
    // A scroll area takes every request that is made while it is open, even if it holds nothing and cannot scroll.
    let nowhere = egui::UiBuilder::new().max_rect(egui::Rect::from_min_size(ui.max_rect().min, egui::Vec2::ZERO));
    egui::ScrollArea::neither().id_salt("apart").show(&mut ui.new_child(nowhere.invisible()), |_| contents(ui)).inner
}
