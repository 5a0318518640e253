//! Offers the editor the tables with which plugins draw.

use crate::gpu::{self, Gpu};
use crate::ui;
use mortise_core::screen::{OfferedTable, Screen};
use std::sync::LazyLock;

static TABLES: LazyLock<[OfferedTable; 5]> = LazyLock::new(|| {
    [
        OfferedTable::new(gpu::TABLE),
        OfferedTable::new(ui::layout::TABLE),
        OfferedTable::new(ui::widgets::TABLE),
        OfferedTable::new(ui::paint::TABLE),
        OfferedTable::new(ui::input::TABLE),
    ]
});

impl Screen for Gpu {
    fn tables(&self) -> &'static [OfferedTable] {
        &*TABLES
    }

    fn release_all_of(&self, serial: u64) {
        self.revoke(serial);
    }
}
