//! Every extension that can be called now. It is rebuilt from the loaded plugins at each swap, so
//! nothing of an old version can stay behind.

use super::Editor;
use indexmap::IndexMap;
use mortise_plugin_api::DocumentId;
use mortise_plugin_api::registry::Callback;
use mortise_value::records::{self, CommandInfo, point};
use mortise_value::{Data, Field, Result, Type, Value};
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::{Rc, Weak};
use std::time::Duration;

/// One loaded version of a plugin.
#[derive(Default)]
pub struct Owner {
    pub id: String,
    /// Differs between versions, and marks what this one made on the GPU.
    pub serial: u64,
    /// The panic that set it aside.
    pub stopped: RefCell<Option<String>>,
    /// Spent in its own code in this frame, and in the one before.
    pub time: Cell<Duration>,
    pub frame_time: Cell<Duration>,
}

type HostFunction = Box<dyn Fn(&Editor, Value) -> Result<Value>>;

pub enum Handler {
    Plugin(Rc<Owner>, Callback),
    Host(HostFunction),
}

pub struct Extension {
    pub point: String,
    pub id: String,
    pub info: Value,
    pub handler: Handler,
    /// For a listener, how far it has read each document's changes.
    pub(super) cursors: RefCell<HashMap<DocumentId, u64>>,
    /// For a `files_changed` hook, how far it has read the log of changes to files.
    pub(crate) files_seen: Cell<u64>,
    /// Its latest failure, so that one which fails in every frame is logged once.
    pub(super) failure: RefCell<String>,
    pub(super) spent: Cell<super::profile::Spent>,
    pub(super) this: Weak<Self>,
}

impl Extension {
    pub fn new(point: &str, id: &str, info: Value, handler: Handler) -> Rc<Self> {
        Rc::new_cyclic(|this| Self {
            point: point.into(),
            id: id.into(),
            info,
            handler,
            cursors: RefCell::default(),
            files_seen: Cell::default(),
            failure: RefCell::default(),
            spent: Cell::default(),
            this: this.clone(),
        })
    }

    pub fn owner(&self) -> Option<&Rc<Owner>> {
        if let Handler::Plugin(owner, _) = &self.handler { Some(owner) } else { None }
    }

    pub fn plugin(&self) -> &str {
        self.owner().map_or("", |owner| &owner.id)
    }

    pub fn stopped(&self) -> Option<String> {
        self.owner()?.stopped.borrow().clone()
    }

    /// Its point's record. The loader has checked that it is one.
    pub fn info<T: Data + Default>(&self) -> T {
        T::from_value(self.info.clone()).unwrap_or_default()
    }

    /// A plugin that is set aside keeps its schemas, which are only data.
    fn is_usable(&self) -> bool {
        self.stopped().is_none() || [point::COMPONENT, point::SETTINGS].contains(&self.point.as_str())
    }
}

#[derive(Default)]
pub struct Registry {
    host: Vec<Rc<Extension>>,
    points: HashMap<String, IndexMap<String, Rc<Extension>>>,
    pub generation: u64,
}

impl Registry {
    fn insert(&mut self, extension: Rc<Extension>) {
        self.generation += 1;
        self.points.entry(extension.point.clone()).or_default().insert(extension.id.clone(), extension);
    }

    pub fn add_host(&mut self, point: &str, id: &str, info: &impl Data, handler: HostFunction) {
        self.host.push(Extension::new(point, id, info.to_value(), Handler::Host(handler)));
        self.insert(self.host[self.host.len() - 1].clone());
    }

    /// Makes these the plugins' extensions.
    pub fn rebuild(&mut self, extensions: impl Iterator<Item = Rc<Extension>>) {
        self.points.clear();
        self.host.clone().into_iter().chain(extensions).for_each(|extension| self.insert(extension));
    }

    pub fn get(&self, point: &str, id: &str) -> Option<Rc<Extension>> {
        self.points.get(point)?.get(id).cloned()
    }

    /// Those of plugins that are set aside too.
    pub fn all_at(&self, point: &str) -> Vec<Rc<Extension>> {
        self.points.get(point).into_iter().flat_map(IndexMap::values).cloned().collect()
    }
}

impl Editor {
    /// The usable extensions at a point, in load order.
    pub fn extensions(&self, point: &str) -> Vec<Rc<Extension>> {
        self.registry.borrow().all_at(point).into_iter().filter(|extension| extension.is_usable()).collect()
    }

    pub fn provides(&self, point: &str, id: &str) -> bool {
        self.registry.borrow().get(point, id).is_some_and(|extension| extension.is_usable())
    }

    /// The extensions at a point as plugins see them: commands have the user's own shortcuts.
    pub fn listing(&self, point: &str) -> Vec<records::Extension> {
        let bindings = self.shortcut_bindings();
        let record = |extension: Rc<Extension>| {
            let mut info = extension.info.clone();
            if let (point::COMMAND, Some(bound), Some(shortcut)) =
                (point, bindings.get(&extension.id), info.field_mut("shortcut"))
            {
                *shortcut = bound.to_value();
            }
            records::Extension { id: extension.id.clone(), plugin: extension.plugin().into(), info }
        };
        self.extensions(point).into_iter().map(record).collect()
    }

    pub fn commands(&self) -> Vec<(String, CommandInfo)> {
        self.listing(point::COMMAND)
            .into_iter()
            .filter_map(|listed| Some((listed.id, Data::from_value(listed.info).ok()?)))
            .collect()
    }

    /// Registers a command of the host's own, whose arguments are a tuple.
    pub(crate) fn add_command<A: Data, R: Data>(
        &self,
        id: &str,
        info: CommandInfo,
        run: impl Fn(&Editor, A) -> Result<R> + 'static,
    ) {
        let types = if let Type::Tuple(types) = A::ty() { types } else { Vec::new() };
        let parameter =
            |(ty, number): (Type, u32)| Field { name: format!("argument {number}"), ty, ..Field::default() };
        let info =
            CommandInfo { own_steps: true, parameters: types.into_iter().zip(1..).map(parameter).collect(), ..info };
        let name = id.to_owned();
        let handler = move |editor: &Editor, arguments: Value| {
            let arguments = if arguments == Value::None { Value::List(Vec::new()) } else { arguments };
            Ok(run(editor, A::from_value(arguments).map_err(|error| error.within(&name))?)?.to_value())
        };
        self.registry.borrow_mut().add_host(point::COMMAND, id, &info, Box::new(handler));
    }

    /// [`Editor::add_command`] for one that only programs run.
    pub(crate) fn add_function<A: Data, R: Data>(&self, id: &str, run: impl Fn(&Editor, A) -> Result<R> + 'static) {
        self.add_command(id, CommandInfo::default(), run);
    }
}
