//! What makes a file, or a part of a model, the same asset as before.
//!
//! The team shares one [`Index`] in `assets.ron`. It changes only when a file comes, goes or moves, or when a model's
//! parts do. Sizes, times and hashes change with every edit, so each user keeps those in a cache.
//!
//! For files, [`index`] holds the ids, [`index_file`] reads and writes them, and [`evidence`] follows moves that other
//! programs make. For models, [`parts`] lists the parts, and [`matching`] and [`slots`] find them again in a new export.

mod evidence;
mod index;
mod index_file;
mod matching;
mod parts;
mod slots;

pub use evidence::{Stamp, hash};
pub use index::{Index, Revivals};
pub use index_file::FILE as INDEX_FILE;
pub use matching::identify;
pub use parts::{Part, Parts};
pub use slots::arrange_slots;
