//! Keeps each plugin's `State` while the plugin is replaced. Persistent state is also saved for each project.

use crate::editing::Transactions;
use crate::log::Log;
use crate::project::OpenProject;
use crate::registry::{Extension, Registry};
use crate::settings::{migrated, open_values};
use mortise_files::format::ValueFile;
use mortise_value::records::{KeptInfo, point};
use mortise_value::{Data, Result, Value, decode};
use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;
use std::sync::Arc;

pub(crate) struct PluginStates {
    /// What each plugin's last version handed over.
    handed_over: RefCell<HashMap<String, Value>>,
    /// The persistent state of the open project.
    saved: RefCell<ValueFile>,
    /// Only a window has a view that is worth saving.
    has_window: bool,
    project: Rc<OpenProject>,
    registry: Rc<Registry>,
    transactions: Rc<Transactions>,
    log: Arc<Log>,
}

impl PluginStates {
    pub(crate) fn open(
        has_window: bool,
        project: Rc<OpenProject>,
        registry: Rc<Registry>,
        transactions: Rc<Transactions>,
        log: Arc<Log>,
    ) -> Self {
        let (handed_over, saved) = Default::default();
        let states = Self { handed_over, saved, has_window, project, registry, transactions, log };
        states.read_saved();
        states
    }

    /// The value with which a state begins, fitted to its present schema.
    pub(crate) fn value(&self, id: &str) -> Result<Value> {
        let KeptInfo { ty, .. } = self.registry.require(point::STATE, id)?.info();
        let stored = self.handed_over.borrow().get(id).cloned().or_else(|| self.saved.borrow().values.get(id).cloned());
        migrated(id, stored, &ty).map(|fitted| fitted.claimed(&ty))
    }

    /// Asks a plugin for its state. That works even if the plugin is set aside, since its memory is still there.
    pub(super) fn collect(&self, state: &Extension) {
        let reply = self.transactions.invoke(state, &(None::<bool>,).to_bytes()).and_then(|bytes| decode(&bytes));
        if let Ok(value @ Value::Struct(_)) = reply {
            self.handed_over.borrow_mut().insert(state.id.clone(), value);
        }
    }

    /// Reads the persistent state of the project that is open now.
    pub(crate) fn read_saved(&self) {
        self.saved.replace(open_values(self.project.view_state_folder().join("state.ron"), &self.log));
    }

    /// Brings a copy of the states that survive a crash up to date, and returns whether any has changed.
    pub(crate) fn peek(&self, encoded: &mut BTreeMap<String, Vec<u8>>) -> bool {
        let (mut has_changed, unused) = (false, ().to_bytes());
        for state in self.registry.usable_at(point::STATE).iter().filter(|state| is_set(state, "recovered")) {
            let now = self.transactions.invoke(state, &(Some(true),).to_bytes()).unwrap_or_default();
            if !now.is_empty() && now != unused && encoded.get(&state.id) != Some(&now) {
                encoded.insert(state.id.clone(), now);
                has_changed = true;
            }
        }
        has_changed
    }

    /// Puts such a copy in the place of the plugins' present state: either of the persistent states, or of the others.
    pub(crate) fn restore(&self, encoded: &BTreeMap<String, Vec<u8>>, persistent: bool) {
        for (id, bytes) in encoded {
            let state = self.registry.get(point::STATE, id);
            if state.as_ref().is_some_and(|state| is_set(state, "persistent")) == persistent {
                state.into_iter().for_each(|state| self.collect(&state));
                self.handed_over.borrow_mut().extend(decode(bytes).map(|value| (id.clone(), value)));
            }
        }
    }

    pub(crate) fn save(&self) {
        let is_saved = |state: &&Rc<Extension>| self.has_window && state.info::<KeptInfo>().persistent;
        for state in self.registry.usable_at(point::STATE).iter().filter(is_saved) {
            self.collect(state);
            if let Some(value) = self.handed_over.borrow_mut().remove(&state.id) {
                self.log.report(self.saved.borrow_mut().set(&state.id, &value));
            }
        }
    }
}

/// Reads one option of a state, without decoding its schema.
fn is_set(state: &Extension, option: &str) -> bool {
    state.info.field(option) == Some(&Value::Bool(true))
}
