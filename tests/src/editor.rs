//! An editor in the test's own process, and short ways to ask it things. Each panics on failure.

use crate::{Data, Entity, Sandbox, Value};
use mortise_core::Editor;
use mortise_core::log::{Log, WARNING};
use mortise_core::reloading::Options;
use mortise_document::Document;
use mortise_editor::start_editor;
use mortise_files::home::Home;
use mortise_value::Result;
use mortise_value::interface::host;
use mortise_value::records::{LogEntry, PluginInfo};
use mortise_window::Offscreen;
use std::path::PathBuf;
use std::rc::Rc;

/// Which editor to start. The default has every built-in plugin.
#[derive(Clone, Default)]
pub struct Setup(Options);

impl Setup {
    pub fn without(mut self, ids: &[&str]) -> Self {
        self.0.without.extend(ids.iter().map(ToString::to_string));
        self
    }

    /// The ids of the built-in plugins.
    pub fn built_ins() -> Vec<String> {
        let folders = crate::checkout().join("plugins").read_dir().unwrap().flatten();
        folders
            .filter(|folder| folder.path().join("Cargo.toml").exists())
            .map(|folder| folder.file_name().into_string().unwrap())
            .collect()
    }

    /// Only these of the built-ins, which starts faster. The Inspector comes with the plugin that draws its fields.
    pub fn only(ids: &[&str]) -> Self {
        let ids = [ids, if ids.contains(&"inspector") { &["field_editors"] } else { &[] }].concat();
        Self(Options {
            without: Self::built_ins().into_iter().filter(|id| !ids.contains(&id.as_str())).collect(),
            ..Options::default()
        })
    }

    pub fn plugin(mut self, library: PathBuf) -> Self {
        self.0.libraries.push(library);
        self
    }

    /// As in a real window: files are watched, crates build in the background, the layout is kept.
    pub fn watching(mut self) -> Self {
        self.0.has_window = true;
        self
    }

    /// With no window.
    pub fn headless(self) -> TestEditor {
        self.headless_in(Rc::default())
    }

    pub fn headless_in(self, sandbox: Rc<Sandbox>) -> TestEditor {
        let editor = start_editor(Home::at(&sandbox.path("home")), self.0, Log::new(0)).unwrap();
        TestEditor { window: None, editor, sandbox }
    }

    /// With an off-screen window of 1280 by 720.
    pub fn window(self) -> TestEditor {
        self.headless().with_window([1280, 720])
    }
}

pub struct TestEditor {
    pub(crate) window: Option<Rc<Offscreen>>,
    pub editor: Rc<Editor>,
    pub sandbox: Rc<Sandbox>,
}

impl TestEditor {
    pub fn with_window(mut self, size: [u32; 2]) -> Self {
        self.window = Some(Offscreen::new(self.editor.clone(), size));
        self.settle();
        self
    }

    /// Opens a copy of the demo project.
    pub fn open_demo(&self) {
        self.editor.projects.create(&self.sandbox.path("demo"), true).unwrap();
        self.editor.projects.open(&self.sandbox.path("demo"), None).unwrap();
    }

    /// Runs a command with a tuple of arguments.
    #[track_caller]
    pub fn run(&self, command: &str, arguments: impl Data) -> Value {
        self.editor.run(command, arguments).unwrap()
    }

    /// Runs Lua as the Console's prompt does, and gives its result as text.
    #[track_caller]
    pub fn lua(&self, code: &str) -> String {
        self.editor.run("lua.eval", (code.to_owned(),)).unwrap()
    }

    /// Puts a copy in the scene's place, as Play does, but runs nothing.
    pub fn begin_copy(&self) {
        self.editor.call(host::BEGIN_COPY, (self.editor.scenes.active(),)).unwrap();
    }

    pub fn end_copy(&self) {
        self.editor.call(host::END_COPY, (self.editor.scenes.active(),)).unwrap();
    }

    pub fn read<T>(&self, work: impl FnOnce(&Document) -> T) -> T {
        self.editor.scenes.read(self.editor.scenes.active(), |document| Ok(work(document))).unwrap()
    }

    /// One undo step.
    pub fn try_edit<T>(&self, work: impl FnOnce(&mut Document) -> Result<T>) -> Result<T> {
        self.editor.transactions.edit(self.editor.scenes.active(), work)
    }

    #[track_caller]
    pub fn edit<T>(&self, work: impl FnOnce(&mut Document) -> Result<T>) -> T {
        self.try_edit(work).unwrap()
    }

    pub fn spawn(&self, name: &str, parent: Option<Entity>) -> Entity {
        self.edit(|document| document.spawn(name, parent.unwrap_or_default()))
    }

    #[track_caller]
    pub fn add(&self, entity: Entity, component: &str, fields: Value) {
        self.edit(|document| document.add(entity, component, fields));
    }

    #[track_caller]
    pub fn set(&self, entity: Entity, component: &str, fields: Value) {
        self.edit(|document| document.set(entity, component, fields));
    }

    /// Reparents, keeping the world pose.
    pub fn set_parent(&self, entity: Entity, parent: Option<Entity>) -> Result<()> {
        self.editor.transactions.place(
            self.editor.scenes.active(),
            entity,
            parent.unwrap_or_default(),
            Entity::NONE,
            true,
        )
    }

    pub fn select(&self, entities: &[Entity]) {
        self.edit(|document| {
            document.select(entities);
            Ok(())
        });
    }

    pub fn selection(&self) -> Vec<Entity> {
        self.read(Document::selection)
    }

    /// A component's claimed fields, if the entity has it.
    pub fn get(&self, entity: Entity, component: &str) -> Option<Value> {
        self.read(|document| document.component(entity, component).ok().map(|row| row.value()))
    }

    #[track_caller]
    pub fn field<T: Data>(&self, entity: Entity, component: &str, field: &str) -> T {
        T::from_value(self.get(entity, component).unwrap().field(field).unwrap().clone()).unwrap()
    }

    /// The first entity of this name.
    #[track_caller]
    pub fn entity(&self, name: &str) -> Entity {
        self.read(|document| document.descendants(Entity::NONE).find(|entity| document.node(*entity).name == name))
            .unwrap()
    }

    pub fn name(&self, entity: Entity) -> String {
        self.read(|document| document.node(entity).name.to_string())
    }

    /// The hierarchy by name, such as `A(B C) D`.
    pub fn outline(&self) -> String {
        fn below(document: &Document, parent: Entity) -> String {
            let spell = |child| match (&document.node(child).name, below(document, child)) {
                (name, inner) if inner.is_empty() => name.to_string(),
                (name, inner) => format!("{name}({inner})"),
            };
            document.children(parent).map(spell).collect::<Vec<_>>().join(" ")
        }
        self.read(|document| below(document, Entity::NONE))
    }

    /// The text that saving would write.
    pub fn text(&self) -> String {
        self.editor.scenes.text(self.editor.scenes.active()).unwrap()
    }

    /// The labels of the steps that can be undone, oldest first.
    pub fn steps(&self) -> Vec<String> {
        let history = self.editor.history.list().unwrap();
        history.steps[..history.applied].to_vec()
    }

    /// Whether there was a step to undo.
    pub fn undo(&self) -> bool {
        self.editor.run("edit.undo", ()).unwrap()
    }

    pub fn redo(&self) -> bool {
        self.editor.run("edit.redo", ()).unwrap()
    }

    pub fn is_modified(&self) -> bool {
        self.read(Document::is_modified)
    }

    pub fn log(&self) -> Vec<LogEntry> {
        self.editor.log.read(&mut 0)
    }

    /// The text of every warning and error in the log, but that of a long call, which depends on the machine's speed.
    pub fn problems(&self) -> Vec<String> {
        let problems = self.log().into_iter().filter(|entry| entry.level <= WARNING).map(|entry| entry.text);
        problems.filter(|text| !text.contains("may be hanging")).collect()
    }

    #[track_caller]
    pub fn plugin(&self, id: &str) -> PluginInfo {
        self.editor.plugins.list().into_iter().find(|plugin| plugin.id == id).unwrap()
    }

    /// Lets the editor run until another thread or process has brought something about.
    #[track_caller]
    pub fn wait_until(&self, done: impl Fn(&Self) -> bool) {
        let mut since = std::time::Instant::now();
        while !done(self) {
            // A cold build takes as long as it takes.
            if !self.editor.builds.under_way().is_empty() {
                since = std::time::Instant::now();
            }
            assert!(since.elapsed().as_secs() < 60, "it never happened: {:#?}", self.problems());
            std::thread::sleep(std::time::Duration::from_millis(10));
            if self.window.is_some() { self.settle() } else { self.editor.poll() }
        }
    }
}
