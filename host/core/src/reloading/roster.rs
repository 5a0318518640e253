//! Which plugins an editor had when it crashed, so that the next one can have the same, apart from the culprit.

use mortise_files::crash::PluginBuild;
use mortise_files::journal::WHOLE_EDITOR;
use mortise_files::journal::session::{Note, Session};
use mortise_files::plugin_source;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

/// A build of a plugin that has crashed or hung, and is not to be loaded again.
#[derive(Clone, Serialize, Deserialize)]
pub struct Culprit {
    pub(super) build: PluginBuild,
    /// Such as `crashed with a stack overflow`.
    pub(super) event: String,
}

impl Culprit {
    /// Whether this is the library at a path, as that is now.
    pub(super) fn is(&self, library: &Path) -> bool {
        self.build.library == library && self.build.stamp == plugin_source::stamp(library)
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct PluginRoster {
    /// Each running plugin's library, and the crate that the editor built it from.
    pub(super) running: Vec<(PathBuf, Option<PathBuf>)>,
    /// The ids of those that the user has disabled.
    pub(super) disabled: Vec<String>,
    pub culprits: Vec<Culprit>,
}

impl PluginRoster {
    /// What a crashed editor had noted, with the culprits that its reports name.
    pub fn of(session: &Session) -> Self {
        let mut roster: Self = session.note(WHOLE_EDITOR, Note::Plugins).unwrap_or_default();
        for report in &session.reports {
            roster.culprits.extend(report.culprit.clone().map(|build| Culprit { build, event: report.event.clone() }));
        }
        roster
    }
}
