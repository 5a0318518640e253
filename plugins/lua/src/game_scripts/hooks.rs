//! Runs the scripts from the lifecycle hooks, each of which is one call for all entities.

use super::instances::{self, Due, Instance, Instances, Key, Stage};
use super::script_files::Files;
use super::{Script, sandbox};
use crate::api::commands;
use crate::runtime::context::{Context, Role};
use crate::values::from_lua;
use crate::values::to_lua;
use mlua::{Lua, Value as LuaValue};
use mortise_sdk::play::{GameEvents, OnEvent};
use mortise_sdk::prelude::*;
use mortise_sdk::{Changes, Type, exact_name, number_of, type_name};
use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

#[derive(State, Default)]
struct Playing {
    /// While this plugin is being reloaded: each instance's stage, and the plain data of its `self`.
    carried: BTreeMap<Key, (Stage, BTreeMap<String, Value>)>,
    #[field(skip)]
    game: Option<Rc<Game>>,
}

/// The one field of `project.ron` that is this plugin's.
#[derive(Data, Default)]
struct Project {
    game_script: String,
}

struct Game {
    lua: Lua,
    editor: Editor,
    scene: Scene,
    instances: Rc<Instances>,
    game_script: String,
    /// Where each file is now, which may not be where its references say.
    paths: RefCell<HashMap<AssetRef, String>>,
    /// The files that have been warned of for returning no table.
    tableless: RefCell<HashSet<String>>,
    changes: RefCell<Changes>,
    /// The update in which files and components were last looked at.
    followed: RefCell<u64>,
}

impl Game {
    /// The game of a scene, which begins with the first script that it needs.
    fn of(editor: &Editor, scene: Scene) -> Result<Rc<Self>> {
        let running = editor.state::<Playing>()?.game.clone().filter(|game| game.scene == scene);
        let game = running.map_or_else(|| Self::begin(*editor, scene).map(Rc::new), Ok)?;
        editor.state::<Playing>()?.game = Some(game.clone());
        Context::of(&game.lua).frame.replace(Some(Rc::new(editor.frame().unwrap_or_default())));
        commands::publish(&game.lua)?;
        Ok(game)
    }

    fn begin(editor: Editor, scene: Scene) -> Result<Self> {
        let lua = sandbox(editor, Role::Game(scene))?;
        instances::install(&lua)?;
        let instances = Instances::of(&lua).expect("just installed");
        let file = Files::of(&lua).root.join("project.ron");
        let project = file.is_file().then(|| editor.read_ron(&file, &Project::ty()).and_then(Project::from_value));
        let game_script = project.transpose()?.unwrap_or_default().game_script;
        let (paths, tableless, changes, followed) = Default::default();
        Ok(Self { lua, editor, scene, instances, game_script, paths, tableless, changes, followed })
    }

    fn path(&self, script: &AssetRef) -> String {
        let mut paths = self.paths.borrow_mut();
        paths.entry(script.clone()).or_insert_with(|| self.editor.assets().current(script).path).replace('\\', "/")
    }

    fn component(&self, (entity, number): Due) -> Option<Script> {
        let of_game = || Script { script: AssetRef::new(&self.game_script), ..Script::default() };
        let own = || entity.value(&exact_name(Script::name(), number)).and_then(Script::from_value).ok();
        if entity.id() == Entity::NONE { Some(of_game()) } else { own() }.filter(|script| !script.script.is_empty())
    }

    /// A component's instance, made if it has none yet.
    fn instance(&self, due @ (entity, number): Due) -> Result<Option<Rc<Instance>>> {
        let key = (entity.id(), number);
        if let Some(instance) = self.instances.get(key) {
            return Ok(Some(instance));
        }
        let Some(script) = self.component(due) else { return Ok(None) };
        let file = Files::of(&self.lua).get(&self.lua, &self.path(&script.script))?;
        file.problem.take().inspect(|problem| instances::report(&self.lua, entity, &file, problem));
        let is_idle =
            entity.id() != Entity::NONE && file.is_loaded() && file.meta.raw_get::<LuaValue>("__index")?.is_nil();
        if is_idle && self.tableless.borrow_mut().insert(file.path.clone()) {
            let warning = format!("{} returns no table, so none of its functions will be called", file.path);
            entity.log_at(log::Level::Warn, &warning, &Files::of(&self.lua).root.join(&file.path).to_string_lossy(), 1);
        }
        let instance = Rc::new(Instance::new(&self.lua, due, file, script)?);
        if let Some((stage, fields)) = self.editor.state::<Playing>()?.carried.remove(&key) {
            instance.stage.set(stage);
            let declared = instance.file.properties.borrow().clone();
            for (name, value) in fields {
                let property = declared.iter().find(|property| property.field.name == name);
                let ty = property.map_or(&Type::Any, |property| &property.field.ty);
                instance.object.raw_set(name, to_lua::convert(&self.lua, ty, &value)?)?;
            }
        }
        self.instances.by_key.borrow_mut().insert(key, instance.clone());
        Ok(Some(instance))
    }

    fn instances(&self, entities: &[Due]) -> Result<Vec<Rc<Instance>>> {
        entities.iter().filter_map(|entity| self.instance(*entity).transpose()).collect()
    }

    /// Takes up the files that have been saved and the components that have been edited.
    fn follow(&self) -> Result<()> {
        let number = Context::of(&self.lua).frame.borrow().as_ref().map_or(0, |frame| frame.number);
        if self.followed.replace(number) == number || self.instances.by_key.borrow().is_empty() {
            return Ok(());
        }
        for file in Files::of(&self.lua).refresh(&self.lua)? {
            let all: Vec<_> = self.instances.by_key.borrow().values().cloned().collect();
            let users: Vec<_> = all.into_iter().filter(|instance| Rc::ptr_eq(&instance.file, &file)).collect();
            if let Some(problem) = file.problem.take() {
                let first = self.scene.in_order(users.iter().map(|user| user.entity).collect()).first().copied();
                instances::report(&self.lua, first.unwrap_or(self.scene.entity(Entity::NONE)), &file, &problem);
                continue;
            }
            log::info!("reloaded {}", file.path);
            for instance in users {
                instance.stopped.set(false);
                instance.fill(&self.lua)?;
            }
        }
        let (mut edited, script) = (Vec::new(), Script::name());
        for event in self.changes.borrow_mut().read(self.scene) {
            match event {
                Event::ComponentChanged(id, name) if name.starts_with(script) && type_name(name) == script => {
                    edited.push((id, number_of(name)))
                }
                Event::Reset => edited.extend(self.keys_in_order()),
                _ => {}
            }
        }
        for instance in edited.into_iter().filter_map(|id| self.instances.get(id)) {
            let same_file = |script: &Script| self.path(&script.script) == instance.file.path;
            match self.component((instance.entity, instance.number)).filter(same_file) {
                Some(script) => instance.follow(&self.lua, script)?,
                None => self.instances.destroy(&self.lua, (instance.entity.id(), instance.number)),
            }
        }
        Ok(())
    }

    fn keys_in_order(&self) -> Vec<Key> {
        let keys_of =
            |id| self.scene.entity(id).component_numbers(Script::name()).into_iter().map(move |number| (id, number));
        self.scene.ids_with(Script::name()).into_iter().flat_map(keys_of).collect()
    }

    /// The instances of these components, all started. One that has just been mended or swapped is behind.
    fn started(&self, entities: &[Due]) -> Result<Rc<[Rc<Instance>]>> {
        let is_same = |due: &[Due]| {
            due.iter().map(|(it, number)| (it.id(), number)).eq(entities.iter().map(|(it, number)| (it.id(), number)))
        };
        if let Some((_, instances)) = self.instances.all_started.borrow().as_ref().filter(|(due, _)| is_same(due)) {
            return Ok(instances.clone());
        }
        let instances: Rc<[_]> = self.instances(entities)?.into();
        self.advance(&instances, Stage::Awake);
        self.advance(&instances, Stage::Started);
        let is_whole = instances.len() == entities.len() && instances.iter().all(|it| it.stage.get() == Stage::Started);
        // The game script has a call of its own in each update.
        if is_whole && entities.len() > 1 {
            self.instances.all_started.replace(Some((entities.into(), instances.clone())));
        }
        Ok(instances)
    }

    fn advance(&self, instances: &[Rc<Instance>], stage: Stage) {
        instances.iter().for_each(|instance| self.instances.advance(&self.lua, instance, stage));
    }
}

fn advance(editor: &Editor, scene: Scene, entities: &[Due], stage: Stage) -> Result<()> {
    let game = Game::of(editor, scene)?;
    game.advance(&game.instances(entities)?, stage);
    Ok(())
}

fn update(editor: &Editor, scene: Scene, entities: &[Due]) -> Result<()> {
    let game = Game::of(editor, scene)?;
    game.follow()?;
    let dt = Context::of(&game.lua).frame.borrow().as_ref().map_or(0.0, |frame| frame.delta);
    game.instances.update(&game.lua, &game.started(entities)?, dt);
    Ok(())
}

fn destroy(editor: &Editor, scene: Scene, entities: &[Due]) -> Result<()> {
    let game = Game::of(editor, scene)?;
    entities.iter().for_each(|(entity, number)| game.instances.destroy(&game.lua, (entity.id(), *number)));
    Ok(())
}

/// Declares a hook for the scene, whose script is the game script, and one for the components.
macro_rules! hooks {
    ($($attribute:ident: $game:ident, $scripts:ident => $work:ident($($stage:expr)?);)*) => {$(
        #[$attribute]
        fn $game(editor: &mut Editor, scene: Scene, entities: Vec<(EntityRef, u32)>) -> Result<()> {
            $work(editor, scene, &entities $(, $stage)?)
        }

        #[$attribute(with(Script))]
        fn $scripts(editor: &mut Editor, scene: Scene, entities: Vec<(EntityRef, u32)>) -> Result<()> {
            $work(editor, scene, &entities $(, $stage)?)
        }
    )*};
}

hooks! {
    on_awake: awake_game, awake_scripts => advance(Stage::Awake);
    on_start: start_game, start_scripts => advance(Stage::Started);
    on_update: update_game, update_scripts => update();
    on_destroy: destroy_game, destroy_scripts => destroy();
}

#[extension(OnEvent::POINT)]
fn hear_events(editor: &mut Editor, scene: Scene, events: GameEvents) -> Result<()> {
    let game = Game::of(editor, scene)?;
    if game.instances.by_key.borrow().is_empty() {
        return Ok(());
    }
    for GameEvent { name, entity: id, other } in events.0 {
        let entity = scene.entity(id);
        for instance in
            entity.component_numbers(Script::name()).into_iter().filter_map(|number| game.instances.get((id, number)))
        {
            if entity.is_enabled(&exact_name(Script::name(), instance.number)) {
                game.instances.hear(&game.lua, &instance, &name, other);
            }
        }
    }
    Ok(())
}

#[on_stop]
fn end_game(playing: &mut Playing) {
    *playing = Playing::default();
}

/// Hands each `self` over to this plugin's next version. Functions and coroutines cannot go along.
#[on_unload]
fn carry_over(playing: &mut Playing) {
    let Some(game) = playing.game.take() else { return };
    for (key, instance) in game.instances.by_key.borrow().iter() {
        let fields = instance.object.pairs::<LuaValue, LuaValue>().flatten().filter_map(|(name, value)| {
            Some((name.as_string()?.to_str().ok()?.to_owned(), from_lua::convert(&Type::Any, &value).ok()?))
        });
        playing.carried.insert(*key, (instance.stage.get(), fields.collect()));
    }
}
