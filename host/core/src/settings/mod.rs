//! Settings: the user's own, which are in their home folder, and the project's, which are in `project.ron`.

mod known_projects;
mod preferences;
mod shortcuts;

pub use known_projects::KnownProjects;
pub use preferences::Preferences;
pub use shortcuts::Shortcuts;

use crate::log::Log;
use crate::project::OpenProject;
use crate::registry::Registry;
use mortise_document::fit::{self, Fitted, Mode};
use mortise_files::format::ValueFile;
use mortise_files::home::Home;
use mortise_files::project::Project;
use mortise_value::records::{KeptInfo, point};
use mortise_value::{Data, Name, Result, StructType, Value, bail, failure};
use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

pub struct Settings {
    user: RefCell<ValueFile>,
    project: Rc<OpenProject>,
    registry: Rc<Registry>,
    log: Arc<Log>,
}

impl Settings {
    pub(crate) fn open(home: &Home, project: Rc<OpenProject>, registry: Rc<Registry>, log: Arc<Log>) -> Self {
        registry.add_host(point::SETTINGS, preferences::ID, &preferences::schema(home), Box::new(|_| Ok(Value::None)));
        Self { user: RefCell::new(open_values(home.settings(), &log)), project, registry, log }
    }

    fn get_for_user<T: Data + Default>(&self, id: &str) -> T {
        self.user.borrow().get(id)
    }

    fn set_for_user(&self, id: &str, data: &impl Data) -> Result<()> {
        self.user.borrow_mut().set(id, data)
    }

    pub fn preferences(&self) -> Preferences {
        self.value(preferences::ID).and_then(Preferences::from_value).unwrap_or_default()
    }

    /// What a group of settings says of itself, and its stored values, fitted to its schema.
    fn fitted(&self, id: &str) -> Result<(KeptInfo, Fitted)> {
        let info: KeptInfo = self.registry.require(point::SETTINGS, id)?.info();
        let in_project = self.project.read(|project| project.file.settings.get(id).cloned()).filter(|_| info.project);
        let stored = in_project.unwrap_or_else(|| self.user.borrow().values.get(id).cloned());
        migrated(id, stored, &info.ty).map(|fitted| (info, fitted))
    }

    /// The values of a group of settings.
    pub(crate) fn value(&self, id: &str) -> Result<Value> {
        self.fitted(id).map(|(info, fitted)| fitted.claimed(&info.ty))
    }

    /// Changes the fields that a struct value names, and saves them.
    pub(crate) fn set(&self, id: &str, fields: Value) -> Result<()> {
        let (KeptInfo { ty, project: is_shared, .. }, old) = self.fitted(id)?;
        let Value::Struct(fields) = fields else { bail!("{id} needs named fields, but has {}", fields.describe()) };
        let base = Fitted { values: old.values.clone(), unclaimed: Vec::new() }.claimed(&ty);
        let new = fit_fields(id, fields, &ty, Some(&base), Mode::Write)?;
        if new.values == old.values {
            return Ok(());
        }
        self.log.repaint();
        let names = ty.fields.iter().map(|field| field.name.as_str().into());
        let value = Value::Struct(names.zip(new.values).chain(old.unclaimed).collect());
        let Some(folder) = self.project.folder().filter(|_| is_shared) else { return self.set_for_user(id, &value) };
        let mut project = Project::open(&folder)?;
        let mut settings = project.file.settings.clone();
        settings.insert(id.into(), value);
        project.set("settings", &settings).map(|()| self.project.set(project))
    }
}

/// Opens a file of values. If it cannot be read, that is logged, and the file is neither used nor changed.
pub(crate) fn open_values(path: PathBuf, log: &Log) -> ValueFile {
    ValueFile::open(path).unwrap_or_else(|error| {
        log.error("settings", format_args!("{error}; it is neither used nor changed until that is fixed"));
        ValueFile::default()
    })
}

/// Fits stored settings or state to a schema. If nothing is stored, the result has the defaults.
pub(crate) fn migrated(id: &str, stored: Option<Value>, ty: &StructType) -> Result<Fitted> {
    let fields = if let Some(Value::Struct(fields)) = stored { fields } else { Vec::new() };
    fit_fields(id, fields, ty, None, Mode::Migrate)
}

fn fit_fields(
    id: &str,
    fields: Vec<(Name, Value)>,
    ty: &StructType,
    base: Option<&Value>,
    mode: Mode,
) -> Result<Fitted> {
    fit::fields(fields, ty, base, mode).map_err(|misfit| failure!("{id}.{} {}", misfit.path, misfit.reason))
}
