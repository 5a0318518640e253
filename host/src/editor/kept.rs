//! Values that the host keeps outside any scene: settings, shortcuts, and plugins' own state.

use super::Editor;
use super::registry::Extension;
use crate::document::fit::{self, Fitted, Mode};
use crate::files::project::Project;
use crate::files::values::ValueFile;
use mortise_value::records::{KeptInfo, point};
use mortise_value::{
    Data, EnumType, Field, Hints, Result, StructType, Type, Value, Variant, decode, encode, failure, record,
};
use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::rc::Rc;

const PREFERENCES: &str = "editor.Preferences";
const SHORTCUTS: &str = "editor.shortcuts";

#[derive(Default)]
pub struct Kept {
    pub settings: ValueFile,
    /// The persistent state of the open project.
    view_state: ValueFile,
    /// What each plugin's last version handed over.
    state: HashMap<String, Value>,
}

record! {
    /// The host's own page of settings.
    pub struct Preferences {
        theme: Value,
        ui_scale: f32,
        code_editor: String,
    }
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
        let field = |name: &str, ty, default, hints: Hints| Field { name: name.into(), ty, default, hints };
        let doc = |doc: &str| Hints { doc: doc.into(), ..Hints::default() };
        let dark = Value::Variant("Dark".into(), None);
        let variants = self.home.theme_names().into_iter().map(|name| Variant { name, ..Variant::default() }).collect();
        let themes = Type::Enum(EnumType { name: "Theme".into(), variants, default: dark.clone() });
        let scale = Hints { range: Some((0.5, 3.0)), step: Some(0.005), ..doc("How large everything is drawn.") };
        let command = doc(
            "The program that opens source files, such as: code --goto {file}:{line}. If empty, the system's choice.",
        );
        let fields = vec![
            field("theme", themes, dark, doc("The editor's colours.")),
            field("ui_scale", Type::F32, Value::F32(1.0), scale),
            field("code_editor", Type::Text, Value::Text(String::new()), command),
        ];
        let info = KeptInfo {
            title: "Editor".into(),
            ty: StructType { name: "Preferences".into(), fields },
            ..KeptInfo::default()
        };
        self.registry.borrow_mut().add_host(point::SETTINGS, PREFERENCES, &info, Box::new(|_, _| Ok(Value::None)));
    }

    pub fn preferences(&self) -> Preferences {
        self.kept_value(point::SETTINGS, PREFERENCES).and_then(Preferences::from_value).unwrap_or_default()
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

    /// The shortcuts that the user has changed, by command.
    pub(super) fn shortcut_bindings(&self) -> BTreeMap<String, String> {
        self.kept.borrow().settings.get(SHORTCUTS)
    }

    pub(super) fn bind_shortcut(&self, command: String, shortcut: Option<String>) -> Result<()> {
        let (mut bindings, commands) = (self.shortcut_bindings(), self.commands());
        let (_, own) = commands
            .iter()
            .find(|(id, _)| *id == command)
            .ok_or_else(|| failure!("there is no command {command:?}"))?;
        bindings.remove(&command);
        if let Some(shortcut) = shortcut {
            let overlap = |panel: &str| panel.is_empty() || own.panel.is_empty() || panel == own.panel;
            let rivals = commands
                .iter()
                .filter(|(_, other)| !shortcut.is_empty() && other.shortcut == shortcut && overlap(&other.panel));
            bindings.extend(rivals.map(|(id, _)| (id.clone(), String::new())));
            bindings.insert(command, shortcut);
        }
        self.registry.borrow_mut().generation += 1;
        self.kept.borrow_mut().settings.set(SHORTCUTS, &bindings)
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
        let is_kept = |state: &&Rc<Extension>| self.plugins.selection.watch && state.info::<KeptInfo>().persistent;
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
