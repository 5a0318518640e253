//! Rows for lists, trees and tables. A panel fills a row by painting its cells.

use super::{Rect, Response, Role, Rows, Sense, Stroke, Text, Ui};
use mortise_value::Color;
use mortise_value::glam::{Vec2, vec2};

/// The height of a row of a list, and of a field.
pub const ROW_HEIGHT: f32 = 22.0;

impl Rows {
    /// Creates a list of `count` rows, each [`ROW_HEIGHT`] tall.
    pub fn new(count: usize) -> Self {
        Self { count, height: ROW_HEIGHT, ..Self::default() }
    }
}

impl Ui {
    /// Draws a row that fills the remaining width, and is highlighted while it is hovered or `selected`. To paint its
    /// cells, cut strips from its rectangle.
    pub fn list_row(&mut self, label: &str, selected: bool, sense: Sense) -> Response {
        let row = self.allocate(label, vec2(self.available().width(), ROW_HEIGHT), sense);
        if selected || row.contains_pointer() {
            self.paint_rect(row.rect(), 3.0, if selected { Role::Selection } else { Role::Hover }, Stroke::NONE);
        }
        row
    }

    /// Paints one line of text, aligned to the left of a cell. Returns the rectangle that the text covers.
    pub fn paint_cell(&mut self, cell: Rect, text: impl Into<Text>) -> Rect {
        self.paint_text(cell, vec2(0.0, 0.5), text)
    }

    /// Paints an icon in the middle of a cell.
    pub fn paint_icon(&mut self, cell: Rect, icon: &str, color: impl Into<Color>) {
        let room = Rect::centered(cell.center(), Vec2::splat(ROW_HEIGHT));
        self.paint_text(room, Vec2::splat(0.5), Text::new(icon).size(15.0).color(color));
    }
}
