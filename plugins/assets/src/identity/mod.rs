//! What makes a file, or a part of a model, the same asset as before.
//!
//! The team shares one [`Index`] in `assets.ron`. It changes only when a file comes, goes or moves, or when a model's
//! parts do. Sizes, times and hashes change with every edit, so each user keeps those in a cache.
//!
//! For files, [`index`] holds the ids, [`index_file`] reads them, [`index_saving`] writes them, and [`move_detection`]
//! follows the moves that other programs make. For models, [`parts`] lists the parts, and [`part_matching`] and
//! [`material_slots`] find them again in a new export. The [`entities`] of a linked model are parts too.

mod entities;
mod index;
mod index_file;
mod index_saving;
mod material_slots;
mod move_detection;
mod part_matching;
mod parts;

pub use entities::{entity_id, identify_entities};
pub use index::{Index, UndoRecord};
pub use index_file::FILE as INDEX_FILE;
pub use index_saving::IndexText;
pub use material_slots::arrange_slots;
pub use move_detection::{Stamp, hash};
pub use part_matching::identify;
pub use parts::{ENTITY, Part, Parts};
