//! A bar for each frame, the latest on the right.

use mortise_sdk::prelude::*;

/// What a frame may take at sixty a second.
const BUDGET: f32 = 1.0 / 60.0;
const BARS: usize = 120;

/// Gives the frame under the pointer.
pub fn draw(ui: &mut Ui, rect: Rect, frames: &[f32]) -> Option<usize> {
    let (area, pointer) = (ui.interact("Frame times", "graph", rect, Sense::default()), ui.input().pointer);
    ui.paint_rect(rect, 3.0, Role::Header, Stroke::NONE);
    // One slow frame must not flatten the others.
    let tallest = frames.iter().copied().fold(0.002, f32::max).min(2.0 * BUDGET) * 1.1;
    let (width, mut pointed) = (rect.width() / frames.len().max(BARS) as f32, None);
    for (index, time) in frames.iter().enumerate() {
        let left = rect.max.x - (frames.len() - index) as f32 * width;
        let is_pointed = area.contains_pointer() && (left..left + width).contains(&pointer.x);
        pointed = pointed.or(is_pointed.then_some(index));
        let color = match is_pointed {
            true => Role::Text,
            false if *time > BUDGET => Role::Warning,
            false => Role::Accent,
        };
        let top = rect.max.y - rect.height() * (time / tallest).min(1.0);
        ui.paint_rect(Rect::between(vec2(left, top), vec2(left + width, rect.max.y)), 0.0, color, Stroke::NONE);
    }
    let scale = Text::new(format!("{:.0} ms", tallest * 1000.0)).size(11.0).weak();
    ui.paint_text(rect.shrink(vec2(5.0, 3.0)), Vec2::ZERO, scale);
    pointed
}
