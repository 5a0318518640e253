//! The `ui.paint` table.

use super::widgets::format;
use super::{color, draw, finite, position, to_rect};
use egui::text::{LayoutJob, TextWrapping};
use egui::{Color32, Pos2, Shape, StrokeKind};
use mortise_plugin_api::gpu::GpuHandle;
use mortise_plugin_api::layout::{Point, Rect, Rgba};
use mortise_plugin_api::paint::{PaintTable, Stroke};
use mortise_plugin_api::widgets::{Look, TextStyle};
use mortise_plugin_api::{RSlice, RStr};

pub const TABLE: PaintTable = PaintTable { theme, rect, circle, line, polygon, text, image };

fn stroke(stroke: Stroke) -> egui::Stroke {
    egui::Stroke::new(finite(stroke.width), color(stroke.color))
}

fn path(points: &[Point]) -> Vec<Pos2> {
    points.iter().copied().map(position).collect()
}

fn paint(shape: Shape) {
    draw(|at| {
        at.ui.painter().add(shape);
    });
}

extern "C" fn theme(name: RStr<'_>, out: &mut Rgba) {
    *out = draw(|at| at.canvas.color(&name).to_srgba_unmultiplied().map(|channel| f32::from(channel) / 255.0));
}

extern "C" fn rect(area: Rect, radius: f32, &fill: &Rgba, outline: Stroke) {
    paint(
        egui::epaint::RectShape::new(
            super::rect(area),
            finite(radius),
            color(fill),
            stroke(outline),
            StrokeKind::Inside,
        )
        .into(),
    );
}

extern "C" fn circle(&center: &Point, radius: f32, &fill: &Rgba, outline: Stroke) {
    paint(
        egui::epaint::CircleShape {
            center: position(center),
            radius: finite(radius),
            fill: color(fill),
            stroke: stroke(outline),
        }
        .into(),
    );
}

extern "C" fn line(points: RSlice<'_, Point>, outline: Stroke) {
    paint(Shape::line(path(&points), stroke(outline)));
}

extern "C" fn polygon(points: RSlice<'_, Point>, &fill: &Rgba, outline: Stroke) {
    paint(Shape::convex_polygon(path(&points), color(fill), stroke(outline)));
}

extern "C" fn text(
    text: RStr<'_>,
    &origin: &Point,
    &anchor: &Point,
    width: f32,
    style: TextStyle,
    visible: bool,
) -> Rect {
    draw(|at| {
        let (mut job, width) = (LayoutJob::single_section(text.into(), format(at.ui, style)), finite(width).max(0.0));
        job.wrap = if style.look.has(Look::WRAP) {
            TextWrapping::wrap_at_width(width)
        } else {
            TextWrapping::truncate_at_width(width)
        };
        let galley = at.ui.painter().layout_job(job);
        let area =
            egui::Rect::from_min_size(position(origin) - galley.size() * position(anchor).to_vec2(), galley.size());
        if visible {
            at.ui.painter().galley(area.min, galley, at.ui.visuals().text_color());
        }
        to_rect(area)
    })
}

extern "C" fn image(texture: GpuHandle, area: Rect) {
    draw(|at| {
        if let Ok(shown) = crate::gpu::device(at.editor).and_then(|device| device.shown(texture)) {
            at.ui.painter().image(
                shown,
                super::rect(area),
                egui::Rect::from_min_max(Pos2::ZERO, Pos2::new(1.0, 1.0)),
                Color32::WHITE,
            );
        }
    });
}
