//! Brings a window back as it was after a crash, and keeps the notes which that needs.
//!
//! Scenes and their histories reach the journal with each transaction. The rest is noted here, between frames.

use super::Projects;
use crate::log::ERROR;
use crate::reloading::{PluginRoster, Plugins};
use crate::scenes::Opened;
use mortise_document::Document;
use mortise_files::crash::Report;
use mortise_files::disk::{at, path_text};
use mortise_files::journal::WHOLE_EDITOR;
use mortise_files::journal::session::{Note, Session};
use mortise_plugin_api::DocumentId;
use mortise_value::records::LogEntry;
use mortise_value::{Entity, Result};
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

pub struct Comeback {
    projects: Rc<Projects>,
    plugins: Rc<Plugins>,
    /// What was last noted: the encoded states by id, and the registry's generation.
    states: RefCell<BTreeMap<String, Vec<u8>>>,
    generation: Cell<Option<u64>>,
}

impl Comeback {
    pub(crate) fn new(projects: Rc<Projects>, plugins: Rc<Plugins>) -> Self {
        Self { projects, plugins, states: RefCell::default(), generation: Cell::default() }
    }

    /// Notes what has changed about the plugins, their state and the selections. The first call also says
    /// that the editor has finished starting.
    pub fn take_notes(&self) {
        let (tabs, transactions) = (&self.projects.tabs, &self.projects.transactions);
        let generation = Some(self.plugins.generation());
        if self.generation.replace(generation) != generation {
            tabs.journal.note(WHOLE_EDITOR, Note::Plugins, &self.plugins.roster());
        }
        let mut states = self.states.borrow_mut();
        if self.projects.states.peek(&mut states) {
            tabs.journal.note(WHOLE_EDITOR, Note::States, &*states);
        }
        drop(states);
        transactions.feed.write_large_selections();
        transactions.feed.begin_noting_tabs();
        transactions.settle();
    }

    /// Brings back the crashed editor's project, plugins and scenes, as far as it had got. Returns the scenes that could
    /// not be brought back. Their work stays in the old journal.
    pub fn resume(&self, session: &Session) -> Vec<DocumentId> {
        let (tabs, log) = (&self.projects.tabs, &self.projects.tabs.log);
        let (noted, stash) = (session.tabs().unwrap_or_default(), tabs.journal.stash());
        noted.project.iter().for_each(|folder| log.report(self.projects.enter(folder)));
        self.plugins.restore(&PluginRoster::of(session));
        self.states.replace(session.note(WHOLE_EDITOR, Note::States).unwrap_or_default());
        self.projects.states.restore(&self.states.borrow(), false);
        self.projects.transactions.roll_back_files(&session.unfinished(&stash));
        let (blank, mut failed, mut active) = (tabs.blank(), Vec::new(), None);
        for key in noted.scenes.into_iter().map(DocumentId) {
            match self.reopen(session, key) {
                Ok(tab) => active = active.filter(|_| key.0 != noted.active).or(Some(tab)),
                Err(error) => {
                    log.error("files", error);
                    failed.push(key);
                }
            }
        }
        if let Some(active) = active {
            blank.into_iter().for_each(|blank| tabs.close(blank));
            tabs.activate(active);
        }
        session.project_steps(&stash).into_iter().for_each(|steps| self.projects.files.restore_steps(steps));
        // Persistent state comes last, since it is the user's view, and opening a scene may move that.
        self.projects.states.restore(&self.states.borrow(), true);
        tabs.journal.note(WHOLE_EDITOR, Note::States, &*self.states.borrow());
        session.reports.iter().for_each(|report| log.push(entry_for(report)));
        failed
    }

    fn reopen(&self, session: &Session, key: DocumentId) -> Result<DocumentId> {
        let (tabs, types) = (&self.projects.tabs, self.projects.tabs.scenes.types());
        let (path, stamp) = session.about(key).map_or((None, None), |about| (about.scene, about.stamp));
        let document = session.document(key, types.clone(), &tabs.journal.stash());
        let tab = tabs.add(match (document.map_err(at(&path.clone().unwrap_or("an untitled scene".into())))?, path) {
            (Some(document), path) => Opened { document, path, stamp },
            (None, Some(path)) => tabs.read(&path)?,
            (None, None) => Opened::untitled(Document::new(types)),
        });
        // Only now have the parts of prefab instances been derived again.
        let selected: Vec<[u8; 16]> = session.note(key, Note::Selection).unwrap_or_default();
        tabs.scenes.write(tab, |document| {
            document.select(&Vec::from_iter(selected.into_iter().map(Entity).filter(|id| document.exists(*id))));
        })?;
        Ok(tab)
    }
}

/// What the Console says about a crash.
fn entry_for(report: &Report) -> LogEntry {
    let sequel = match report.culprit {
        Some(_) => "It is set aside until it is rebuilt, or you reload it in the Plugins panel.",
        None => "No plugin was to blame.",
    };
    let text = format!("{}. Mortise has restarted with your work. {sequel}{}", report.summary(), report.backtrace);
    let (file, line) = report.place.as_ref().map_or_else(Default::default, |(file, line)| (path_text(file), *line));
    let plugin = report.culprit.as_ref().map(|culprit| culprit.id.clone()).unwrap_or_default();
    LogEntry { level: ERROR, category: "plugins".into(), plugin, text, file, line, ..LogEntry::default() }
}
