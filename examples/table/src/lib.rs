//! A flat, sortable table of all entities. It has the id `hierarchy`, so it takes the place of the
//! built-in tree. Copy, Delete and the other Edit commands belong to another plugin, so they keep working.

#![forbid(unsafe_code)]

use mortise_sdk::prelude::*;
use mortise_sdk::ui::Rows;
use mortise_sdk::{Changes, short_name};

const HEADINGS: [&str; 3] = ["Name", "Parent", "Components"];

#[derive(State, Default)]
struct Table {
    filter: String,
    /// The column to sort by; with none, the rows are in hierarchy order.
    sort: Option<usize>,
    #[field(skip)]
    rows: Vec<(Entity, [String; 3])>,
    #[field(skip)]
    changes: Changes,
}

impl Table {
    fn list(&mut self, scene: Scene) {
        let cells = |entity: EntityRef| {
            let attached = entity.components();
            let mut names: Vec<&str> = attached.iter().map(|component| short_name(&component.name)).collect();
            names.retain(|name| *name != Transform::name());
            [entity.name(), entity.parent().map(EntityRef::name).unwrap_or_default(), names.join(", ")]
        };
        let filter = self.filter.to_lowercase();
        self.rows = scene.all().into_iter().map(|entity| (entity.id(), cells(entity))).collect();
        self.rows.retain(|(_, cells)| cells.iter().any(|cell| cell.to_lowercase().contains(&filter)));
        if let Some(column) = self.sort {
            self.rows.sort_by_cached_key(|(_, cells)| cells[column].to_lowercase());
        }
    }
}

fn columns(mut row: Rect) -> [Rect; 3] {
    let width = row.width();
    [0.38, 0.28, 0.34].map(|share| row.take_left(width * share).shrink(vec2(4.0, 0.0)))
}

#[panel("Entities", dock = Dock::Left, icon = icons::TABLE, min_width = 300.0)]
fn panel(ui: &mut Ui, table: &mut Table) -> Result<()> {
    let scene = ui.scene();
    let mut outdated = ui.search("Filter entities", &mut table.filter).changed();
    let header = ui.allocate("Columns", vec2(ui.available().width(), 20.0), Sense::default());
    for (column, (cell, heading)) in columns(header.rect()).into_iter().zip(HEADINGS).enumerate() {
        if ui.interact(&format!("Sort by {heading}"), column, cell, Sense::CLICK).clicked() {
            table.sort = (table.sort != Some(column)).then_some(column);
            outdated = true;
        }
        let color = if table.sort == Some(column) { Role::Accent } else { Role::WeakText };
        ui.paint_cell(cell, Text::new(heading).bold().color(color));
    }

    // Selecting and dragging change nothing in the table, so they cost nothing here.
    let matters =
        |event: &Event| !event.is_selection() && !matches!(event, Event::ComponentChanged(..) | Event::SceneChanged);
    if table.changes.read(scene).iter().any(matters) || outdated {
        table.list(scene);
    }
    ui.rows("entities", Rows::new(table.rows.len()), |ui, shown| {
        for (id, texts) in &table.rows[shown] {
            let selected = scene.entity(*id).is_selected();
            let row = ui.list_row(&texts[0], selected, Sense::CLICK | Sense::DRAG);
            for (cell, text) in columns(row.rect()).into_iter().zip(texts) {
                ui.paint_cell(cell, text);
            }
            if row.drag_started() {
                ui.start_drag("entities", &vec![*id], &texts[0]);
            }
            match (row.clicked(), ui.input().ctrl) {
                (true, true) if selected => scene.deselect(&[*id])?,
                (true, true) => scene.select_also(&[*id])?,
                (true, false) => scene.select(&[*id])?,
                (false, _) => {}
            }
        }
        Ok(())
    })
}

export_plugin!(id = "hierarchy");
