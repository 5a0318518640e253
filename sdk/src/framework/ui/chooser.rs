//! A search field over a list of choices, for pickers and palettes.

use super::{ROW_HEIGHT, Role, Sense, Text, Ui};
use mortise_value::glam::{Vec2, vec2};

/// One line of a [`Chooser`].
#[derive(Clone, Debug)]
pub struct Choice<T> {
    /// Its icon. This may be empty.
    pub icon: String,
    /// Its text and accessible name.
    pub title: String,
    /// Dim text that is shown at its right end.
    pub hint: String,
    /// The value that the chooser returns when the user picks this line.
    pub value: T,
}

impl<T> Choice<T> {
    /// Creates a choice with no hint.
    pub fn new(icon: &str, title: impl Into<String>, value: T) -> Self {
        Self { icon: icon.into(), title: title.into(), hint: String::new(), value }
    }

    /// Adds dim text at the right end of the line.
    #[must_use]
    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: hint.into(), ..self }
    }
}

/// A search field with a list of choices. It remembers what the user has typed and found, so create a new one each time
/// its popup opens.
#[derive(Clone, Debug)]
pub struct Chooser<T> {
    query: String,
    found: Option<Vec<Choice<T>>>,
    cursor: usize,
}

impl<T> Default for Chooser<T> {
    fn default() -> Self {
        Self { query: String::new(), found: None, cursor: 0 }
    }
}

impl<T: Clone> Chooser<T> {
    /// The greatest number of choices that are listed. The user types more to find the others.
    pub const LIMIT: usize = 200;

    /// Draws the list, and the search field, which keeps keyboard focus. `find` is called only when the query has
    /// changed. Returns the value that the user clicked, or picked with the arrow keys and Enter.
    pub fn show<I>(&mut self, ui: &mut Ui, label: &str, find: impl FnOnce(&str) -> I) -> Option<T>
    where
        I: IntoIterator<Item = Choice<T>>,
    {
        let step = isize::from(ui.take_key("ArrowDown")) - isize::from(ui.take_key("ArrowUp"));
        let entered = ui.take_key("Enter");
        let field = ui.search(label, &mut self.query);
        if !field.has_focus() {
            field.focus();
        }
        if field.changed() {
            (self.found, self.cursor) = (None, 0);
        }
        let found = self.found.get_or_insert_with(|| find(self.query.trim()).into_iter().take(Self::LIMIT).collect());
        self.cursor = self.cursor.saturating_add_signed(step).min(found.len().saturating_sub(1));
        let mut chosen = entered.then_some(self.cursor);
        ui.scroll_within(label, 12.0 * ROW_HEIGHT, |ui| {
            ui.set_spacing(Vec2::ZERO);
            for (index, choice) in found.iter().enumerate() {
                let row = ui.list_row(&choice.title, index == self.cursor, Sense::CLICK);
                if index == self.cursor && (step != 0 || field.changed()) {
                    ui.scroll_to(row.rect());
                }
                let mut cells = row.rect().shrink(vec2(4.0, 0.0));
                ui.paint_icon(cells.take_left(20.0), &choice.icon, Role::WeakText);
                cells.take_left(4.0);
                cells.min.x = ui.paint_cell(cells, &choice.title).max.x + 12.0;
                if cells.width() > 24.0 {
                    ui.paint_text(cells, vec2(1.0, 0.5), Text::new(&choice.hint).weak());
                }
                chosen = chosen.or(row.clicked().then_some(index));
            }
            if found.is_empty() || found.len() == Self::LIMIT {
                ui.label(Text::new(if found.is_empty() { "Nothing matches" } else { "Type to find others" }).weak());
            }
        });
        found.get(chosen?).map(|choice| choice.value.clone())
    }
}
