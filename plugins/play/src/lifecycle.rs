//! Knows which components have awoken and started, and calls their hooks in hierarchy order.
//!
//! This is kept here and not with the hooks, so that a reloaded plugin does not awake again.

use crate::session::{self, Session};
use mortise_sdk::play::services::REMOVING;
use mortise_sdk::play::{HookPoint, OnAwake, OnDestroy, OnStart, OnUpdate};
use mortise_sdk::prelude::*;
use mortise_sdk::{Changes, EntityMap, Packed, exact_name, extensions, number_of, short_name, split_number, type_name};
use std::collections::{BTreeMap, BTreeSet, HashSet};

/// Hooks that keep spawning entities with hooks are taken up again later, after this many rounds.
const MOST_ROUNDS: usize = 64;
/// How many components may awake at once that were spawned by others just spawned.
const MOST_OFFSPRING: usize = 100_000;

/// An entity, and the number of one of its components.
type Member = (Entity, u32);

/// The components of one type.
#[derive(Data, Default)]
struct Roster {
    awake: BTreeSet<Member>,
    started: BTreeSet<Member>,
    /// Those that are switched on and active, in hierarchy order.
    #[field(skip)]
    running: Vec<Member>,
    #[field(skip)]
    is_running: HashSet<Member>,
    #[field(skip)]
    current: bool,
    #[field(skip)]
    all_started: bool,
}

/// By stored name. The empty name has the scene itself, as [`Entity::NONE`].
#[derive(State, Default)]
pub struct Rosters {
    by_component: BTreeMap<String, Roster>,
    #[field(skip)]
    changes: Changes,
    #[field(skip)]
    generation: u64,
}

/// For each type, the components that a hook is due on.
type Due = BTreeMap<String, Vec<Member>>;

impl Roster {
    fn list(&mut self, scene: Scene, component: &str) {
        let mut running = EntityMap::<Vec<u32>>::default();
        for number in scene.component_numbers(component) {
            let name = exact_name(component, number);
            let holders = scene.entities(scene.ids_with(&name)).into_iter();
            for entity in holders.filter(|entity| entity.is_enabled(&name) && entity.is_active_in_scene()) {
                running.entry(entity.id()).or_default().push(number);
            }
        }
        let ordered = scene.in_order(scene.entities(running.keys().copied().collect())).into_iter().map(EntityRef::id);
        self.running = ordered.flat_map(|id| running[&id].iter().map(move |number| (id, *number))).collect();
        self.running.extend(component.is_empty().then_some((Entity::NONE, 1)));
        (self.is_running, self.current, self.all_started) = (self.running.iter().copied().collect(), true, false);
    }
}

impl Rosters {
    /// Catches up with the scene, and gives the components that went unannounced.
    fn follow(&mut self, scene: Scene) -> Due {
        if std::mem::replace(&mut self.generation, extensions::generation()) != self.generation {
            for point in [OnAwake::POINT, OnStart::POINT, OnUpdate::POINT, OnDestroy::POINT] {
                for hook in point.list().iter() {
                    self.by_component.entry(hook.info.component.clone()).or_default().current = false;
                }
            }
        }
        // Names are interned, so a run of writes to one type that has no hooks costs one search.
        let (mut reordered, mut hookless) = (false, "");
        // What systems write switches nothing on or off, and may be a million rows in each update.
        for event in self.changes.brief().read_with(scene, |_| false) {
            let name = event.component().map(|(_, name)| name).filter(|name| !std::ptr::eq(*name, hookless));
            let roster = name.and_then(|name| self.by_component.get_mut(type_name(name)));
            hookless = name.filter(|_| roster.is_none()).unwrap_or(hookless);
            match (event, roster) {
                (Event::ComponentChanged(id, name), Some(roster)) => {
                    roster.current &=
                        scene.entity(id).is_enabled(name) == roster.is_running.contains(&(id, number_of(name)));
                }
                (_, Some(roster)) => roster.current = false,
                (Event::Reset | Event::EntityMoved(_) | Event::EntityActiveChanged(_), _) => reordered = true,
                _ => {}
            }
        }
        let mut gone = Due::new();
        for (name, roster) in self.by_component.iter_mut().filter(|(_, roster)| reordered || !roster.current) {
            roster.list(scene, name);
            let is_gone = |member @ &&(id, number): &&Member| {
                !roster.is_running.contains(*member) && !scene.entity(id).has_named(&exact_name(name, number))
            };
            gone.insert(name.clone(), roster.awake.iter().filter(is_gone).copied().collect());
        }
        self.retire(gone)
    }

    /// Forgets these components, and gives those of them that had awoken.
    fn retire(&mut self, mut leaving: Due) -> Due {
        for (name, entities) in &mut leaving {
            let roster = self.by_component.entry(name.clone()).or_default();
            entities.retain(|id| {
                roster.started.remove(id);
                roster.awake.remove(id)
            });
            roster.current &= entities.is_empty();
        }
        leaving
    }

    /// For each component, the running entities that `pick` takes.
    fn due(&mut self, pick: impl Fn(&mut Roster, Member) -> bool) -> Due {
        let each = self.by_component.iter_mut().map(|(name, roster)| {
            let running = std::mem::take(&mut roster.running);
            let due = running.iter().copied().filter(|id| pick(roster, *id)).collect();
            roster.running = running;
            (name.clone(), due)
        });
        each.collect()
    }

    /// Whether a running component still lacks its start.
    fn has_newcomers(&mut self) -> bool {
        for roster in self.by_component.values_mut().filter(|roster| !roster.all_started) {
            roster.all_started = roster.running.iter().all(|id| roster.started.contains(id));
        }
        self.by_component.values().any(|roster| !roster.all_started)
    }
}

/// Calls the hooks at a point, the scene's own first, and gives whether any entity was due.
fn call(editor: &Editor, point: &HookPoint, late: bool, scene: Scene, due: &Due) -> Result<bool> {
    let time = editor.state::<Session>()?.time();
    let listed = point.list();
    let mut hooks: Vec<_> = listed.iter().filter(|hook| hook.info.late == late).collect();
    hooks.sort_by_key(|hook| !hook.info.component.is_empty());
    for hook in hooks {
        if let Some(members) = due.get(&hook.info.component).filter(|members| !members.is_empty()) {
            let (entities, numbers): (Vec<Entity>, Vec<u32>) = members.iter().copied().unzip();
            let numbers = numbers.iter().any(|number| *number != 1).then_some(Packed(numbers));
            session::call(editor, point, &hook.id, (scene, time.clone(), Packed(entities), numbers))?;
        }
    }
    Ok(due.values().any(|entities| !entities.is_empty()))
}

/// Awakes every new component, also those that an awake adds, and only then starts them.
pub fn wake(editor: &Editor, scene: Scene) -> Result<()> {
    let (mut generation, mut offspring) = (0, 0);
    for _ in 0..MOST_ROUNDS {
        let gone = editor.state::<Rosters>()?.follow(scene);
        if call(editor, OnDestroy::POINT, false, scene, &gone)? {
            continue;
        }
        if !editor.state::<Rosters>()?.has_newcomers() {
            break;
        }
        let asleep = editor.state::<Rosters>()?.due(|roster, id| roster.awake.insert(id));
        let woken: usize = asleep.values().map(Vec::len).sum();
        generation += usize::from(woken > 0);
        offspring += if generation > 2 { woken } else { 0 };
        if offspring > MOST_OFFSPRING {
            session::stop(&mut editor.clone())?;
            bail!(
                "the game was stopped: what it spawns keeps spawning more as it starts, over {MOST_OFFSPRING} at once"
            );
        }
        if !call(editor, OnAwake::POINT, false, scene, &asleep)? {
            let waiting = editor.state::<Rosters>()?.due(|roster, id| roster.started.insert(id));
            call(editor, OnStart::POINT, false, scene, &waiting)?;
        }
    }
    Ok(())
}

pub fn update(editor: &Editor, scene: Scene, late: bool) -> Result<()> {
    let started = editor.state::<Rosters>()?.due(|roster, id| roster.all_started || roster.started.contains(&id));
    call(editor, OnUpdate::POINT, late, scene, &started).map(drop)
}

/// Runs the destroy hooks of these entities' components, or of those that are `wanted` by their type and number.
fn destroy(editor: &Editor, scene: Scene, entities: &[Entity], wanted: impl Fn(&str, u32) -> bool) -> Result<()> {
    let mut rosters = editor.state::<Rosters>()?;
    let leaving = rosters.by_component.iter().map(|(name, roster)| {
        let awake = entities.iter().flat_map(|id| roster.awake.range((*id, 0)..=(*id, u32::MAX)));
        (name.clone(), awake.copied().filter(|(_, number)| wanted(name, *number)).collect())
    });
    let leaving = leaving.collect();
    let leaving = rosters.retire(leaving);
    drop(rosters);
    call(editor, OnDestroy::POINT, false, scene, &leaving).map(drop)
}

pub fn end(editor: &Editor, scene: Scene) -> Result<()> {
    let awake: BTreeSet<Entity> =
        editor.state::<Rosters>()?.by_component.values().flat_map(|roster| &roster.awake).map(|(id, _)| *id).collect();
    let awake = scene.in_order(awake.into_iter().map(|id| scene.entity(id)).filter(|entity| entity.exists()).collect());
    let all: Vec<Entity> = awake.into_iter().map(EntityRef::id).chain([Entity::NONE]).collect();
    destroy(editor, scene, &all, |_, _| true)
}

#[service(REMOVING)]
fn removing(editor: &mut Editor, scene: Scene, entity: Entity, component: Option<String>) -> Result<()> {
    if editor.state::<Session>()?.scene != Some(scene) || entity == Entity::NONE {
        return Ok(());
    }
    let below = if component.is_none() { scene.entity(entity).descendants() } else { Vec::new() };
    let entities: Vec<Entity> = [entity].into_iter().chain(below.into_iter().map(EntityRef::id)).collect();
    let Some((ty, number)) = component.as_deref().map(split_number) else {
        return destroy(editor, scene, &entities, |_, _| true);
    };
    let number = number.or_else(|| scene.entity(entity).component_numbers(ty).first().copied());
    destroy(editor, scene, &entities, |name, own| (ty == name || ty == short_name(name)) && Some(own) == number)
}
