//! What happens when native code crashes or hangs.
//!
//! 1. [`RunningPlugin`] always knows which plugins the editor is calling, and where each one's code is in memory.
//! 2. At a crash, `last_moments.rs` lets the journal finish and walks the crashed thread's stack. For a hang,
//!    [`hangs`] first asks the user, and then makes the editor's thread crash.
//! 3. Another thread finds the culprit on that stack, and leaves a [`Report`] in the journal's folder.
//! 4. If the editor has a window, [`restart`] starts it again in the same process.

mod allocator;
pub mod hangs;
mod last_moments;
mod report;
pub mod restart;
mod running_plugin;

pub use allocator::Allocator;
pub use last_moments::{give_up, prepare};
pub use report::{PluginBuild, Report};
pub use running_plugin::{RunningPlugin, Suspect};

use std::sync::Arc;

/// Tells the user of a problem, from any thread. It takes the log's category and the text.
pub type Warn = Arc<dyn Fn(&str, &str) + Send + Sync>;
