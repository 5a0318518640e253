//! Virtual lists. One of a million rows is taller than an `f32` can count in whole points, so its
//! position is kept here as an `f64`, and the scroll area is given a shorter stand-in.

use egui::{Rect, ScrollArea, Ui, UiBuilder};

/// The height of the stand-in.
const TALLEST: f64 = 262_144.0;
/// This near to either end the stand-in moves as the list does, so that it stops when the list does.
const END: f64 = 32_768.0;

pub struct List {
    pub id: u64,
    pub height: f32,
    pub count: u64,
    pub reveal: u64,
    pub follow_end: bool,
}

/// Carries an offset over from a scroll of one length to a scroll of another.
fn rescale(offset: f64, from: f64, to: f64) -> f64 {
    let middle = (offset - END).clamp(0.0, from - 2.0 * END);
    offset + middle * ((to - 2.0 * END) / (from - 2.0 * END) - 1.0)
}

/// Where a long list that is being drawn collects what its rows ask it to scroll by.
fn nudge(ui: &Ui) -> egui::Id {
    egui::Id::unique(("long list", ui.layer_id()))
}

/// Scrolls the enclosing list or scroll area. A long list may go further than its stand-in could.
pub fn scroll_by(ui: &Ui, amount: f32) {
    let key = nudge(ui);
    match ui.data(|data| data.get_temp::<f64>(key)) {
        Some(so_far) => _ = ui.data_mut(|data| data.insert_temp(key, so_far + f64::from(amount))),
        None => ui.scroll_with_delta_animation(egui::vec2(0.0, -amount), egui::style::ScrollAnimation::none()),
    }
}

impl List {
    /// Lets `body` draw the rows from its first number to its second, and gives where the list is.
    pub fn show(&self, ui: &mut Ui, body: impl FnOnce(&mut Ui, [u64; 2])) -> Rect {
        let area = ScrollArea::vertical().id_salt(self.id).auto_shrink(false).animated(false).min_scrolled_height(0.0);
        let (height, room) = (f64::from(self.height), ui.available_rect_before_wrap());
        let (total, seen) = (height * self.count as f64, f64::from(room.height()).clamp(0.0, END));
        let (key, most) = (ui.make_persistent_id((self.id, "rows")), total - seen);
        let rows = |ui: &mut Ui, offset: f64, top: f32| {
            let [first, end] =
                [(offset / height) as u64, ((offset + seen) / height) as u64 + 1].map(|at| at.min(self.count));
            let [from, to] = [first, end].map(|at| top + (at as f64 * height - offset) as f32);
            let mut rows =
                ui.new_child(UiBuilder::new().max_rect(Rect::from_x_y_ranges(ui.max_rect().x_range(), from..=to)));
            rows.spacing_mut().item_spacing.y = 0.0;
            rows.skip_ahead_auto_ids(first as usize);
            body(&mut rows, [first, end]);
        };
        let was_tall = ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(key, false), total > TALLEST));
        let (offset, rect) = if total <= TALLEST {
            let shown = area.stick_to_bottom(self.follow_end).show_viewport(ui, |ui, view| {
                ui.set_height(total as f32);
                if self.reveal < self.count {
                    let top = ui.max_rect().top() + self.reveal as f32 * self.height;
                    ui.scroll_to_rect(Rect::from_x_y_ranges(ui.max_rect().x_range(), top..=top + self.height), None);
                }
                rows(ui, f64::from(view.min.y), ui.max_rect().top() + view.min.y);
            });
            (f64::from(shown.state.clamped_offset().y), shown.inner_rect)
        } else {
            let (offset, at_end) = ui.data(|data| data.get_temp(key)).unwrap_or((0.0f64, true));
            let wanted = if self.follow_end && at_end { most } else { offset };
            // A list that has lost rows from its start scrolls back by as many, counting from where it was.
            let (mut offset, beyond) = (wanted.min(most), (wanted - most).max(0.0));
            if self.reveal < self.count {
                let top = self.reveal as f64 * height;
                offset = offset.max(top + height - seen).min(top);
            }
            let (given, drawn_at) = (rescale(offset, most, TALLEST - seen).round() as f32, offset.round());
            let nudge = nudge(ui);
            ui.data_mut(|data| data.insert_temp(nudge, 0.0f64));
            // A scroll area that is sent past its old end springs back, so a list that has just grown waits for one frame.
            let area = if was_tall { area.vertical_scroll_offset(given) } else { area };
            let shown = area.show_viewport(ui, |ui, _| {
                ui.set_height(TALLEST as f32);
                rows(ui, drawn_at, room.top());
            });
            let (now, bar) = (f64::from(shown.state.clamped_offset().y), ui.spacing().scroll);
            let nudged: f64 = ui.data_mut(|data| data.remove_temp(nudge)).unwrap_or_default();
            if !was_tall {
                ui.ctx().request_repaint();
            } else if now != f64::from(given) {
                let edge = room.right() - bar.bar_width - bar.bar_inner_margin - bar.bar_outer_margin;
                let by_bar =
                    ui.input(|input| input.pointer.press_origin()).is_some_and(|at| at.x >= edge && room.contains(at));
                offset = if by_bar { rescale(now, TALLEST - seen, most) } else { offset + now - f64::from(given) };
            }
            let offset = (offset + nudged + if nudged < 0.0 { beyond } else { 0.0 }).clamp(0.0, most);
            if offset.round() != drawn_at {
                ui.ctx().request_repaint();
            }
            (offset, shown.inner_rect)
        };
        ui.data_mut(|data| data.insert_temp(key, (offset, offset >= most - 1.0)));
        rect
    }
}
