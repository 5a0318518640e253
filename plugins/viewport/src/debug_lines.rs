//! Keeps the lines that other plugins leave for debugging, and draws them until their time is up.

use mortise_sdk::prelude::*;
use mortise_sdk::spatial::services::{DEBUG_LINE, DebugLine};
use std::collections::VecDeque;

/// With no viewport open nothing expires, so the oldest lines make way.
const MOST_LINES: usize = 20_000;

#[derive(State, Default)]
struct DebugLines {
    /// Each with the time at which it was first drawn.
    #[field(skip)]
    lines: VecDeque<(DebugLine, Option<f64>)>,
}

#[service(DEBUG_LINE)]
fn debug_line(kept: &mut DebugLines, line: DebugLine) {
    if kept.lines.len() == MOST_LINES {
        kept.lines.pop_front();
    }
    kept.lines.push_back((line, None));
}

pub fn paint(ui: &mut Ui, viewport: &Viewport) -> Result<()> {
    let (mut kept, now) = (ui.editor().state::<DebugLines>()?, ui.input().time);
    let mut soonest = f32::INFINITY;
    kept.lines.retain_mut(|(line, since)| {
        let left = line.seconds.max(0.0) - (now - *since.get_or_insert(now)) as f32;
        if left >= 0.0 {
            viewport.line(ui, &line.points.0, Stroke::new(1.5, line.color));
            soonest = soonest.min(left);
        }
        left >= 0.0
    });
    if soonest.is_finite() {
        ui.repaint_after(soonest.min(3600.0));
    }
    Ok(())
}
