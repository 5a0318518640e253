//! Values that the host keeps outside any scene: settings, and plugins' own state.

use super::Editor;
use super::registry::Extension;
use crate::document::fit::{self, Fitted, Mode};
use crate::files::project::Project;
use crate::files::values::ValueFile;
use mortise_value::records::{KeptInfo, point};
use mortise_value::{Result, StructType, Value, decode, encode, failure};
use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;

#[derive(Default)]
pub struct Kept {
    pub settings: ValueFile,
    /// The persistent state of the open project.
    view_state: ValueFile,
    /// What each plugin's last version handed over.
    state: HashMap<String, Value>,
}

impl Editor {
    fn open_values(&self, path: PathBuf) -> ValueFile {
        ValueFile::open(path).unwrap_or_else(|error| {
            self.log.error("settings", format_args!("{error}; it is neither used nor changed until that is fixed"));
            ValueFile::default()
        })
    }

    pub(super) fn read_settings(&self) {
        self.kept.borrow_mut().settings = self.open_values(self.home.settings());
        self.read_view_state();
        self.register_preferences();
    }

    /// The schema of some state or settings, and what is kept for it, fitted to that.
    fn fitted(&self, point: &str, id: &str) -> Result<(StructType, Fitted)> {
        let extension =
            self.registry.borrow().get(point, id).ok_or_else(|| failure!("no loaded plugin has the {point} {id:?}"))?;
        let (KeptInfo { ty, project, .. }, kept, open) = (extension.info(), self.kept.borrow(), self.project.borrow());
        let stored = match &*open {
            _ if point == point::STATE => kept.state.get(id).or(kept.view_state.values.get(id)),
            Some(open) if project => open.file.settings.get(id),
            _ => kept.settings.values.get(id),
        };
        let fields = if let Some(Value::Struct(fields)) = stored { fields.clone() } else { Vec::new() };
        let fitted = fit::fields(fields, &ty, None, Mode::Migrate)
            .map_err(|misfit| failure!("{id}.{} {}", misfit.path, misfit.reason))?;
        Ok((ty, fitted))
    }

    pub(crate) fn kept_value(&self, point: &str, id: &str) -> Result<Value> {
        self.fitted(point, id).map(|(ty, fitted)| named(&ty, Fitted { unclaimed: Vec::new(), ..fitted }))
    }

    pub(super) fn set_settings(&self, id: &str, fields: Value) -> Result<()> {
        let (ty, old) = self.fitted(point::SETTINGS, id)?;
        let Value::Struct(fields) = fields else {
            return Err(failure!("{id} needs named fields, but has {}", fields.describe()));
        };
        let base = named(&ty, Fitted { values: old.values.clone(), unclaimed: Vec::new() });
        let new = fit::fields(fields, &ty, Some(&base), Mode::Write)
            .map_err(|misfit| failure!("{id}.{} {}", misfit.path, misfit.reason))?;
        if new.values == old.values {
            return Ok(());
        }
        self.log.repaint();
        let value = named(&ty, Fitted { unclaimed: old.unclaimed, ..new });
        let shared =
            self.registry.borrow().get(point::SETTINGS, id).is_some_and(|group| group.info::<KeptInfo>().project);
        match &mut *self.project.borrow_mut() {
            Some(project) if shared => {
                let mut settings = Project::open(&project.folder)?.file.settings;
                settings.insert(id.into(), value);
                project.set("settings", &settings)
            }
            _ => self.kept.borrow_mut().settings.set(id, &value),
        }
    }

    /// Asks a plugin for its state, even one that is set aside: its memory is still there.
    pub(crate) fn collect_state(&self, state: &Extension) {
        if let Ok(value @ Value::Struct(_)) = self.invoke(state, &encode(&Value::None)).and_then(|bytes| decode(&bytes))
        {
            self.kept.borrow_mut().state.insert(state.id.clone(), value);
        }
    }

    pub(super) fn read_view_state(&self) {
        let file = self.open_values(self.home.view_state(self.project_folder().as_deref()).join("state.ron"));
        self.kept.borrow_mut().view_state = file;
    }

    /// Only a window has a view worth keeping.
    pub(super) fn save_view_state(&self) {
        let is_kept = |state: &&Rc<Extension>| self.has_window() && state.info::<KeptInfo>().persistent;
        for state in self.extensions(point::STATE).iter().filter(is_kept) {
            self.collect_state(state);
            let kept = &mut *self.kept.borrow_mut();
            self.report(kept.state.remove(&state.id).map_or(Ok(()), |value| kept.view_state.set(&state.id, &value)));
        }
    }
}

fn named(ty: &StructType, Fitted { values, unclaimed }: Fitted) -> Value {
    Value::Struct(ty.fields.iter().map(|field| field.name.as_str().into()).zip(values).chain(unclaimed).collect())
}
