//! Declares systems: functions that run for each entity with certain components, while a scene plays.

use crate::framework::editor::Editor;
use crate::framework::runtime::call::{Call, Description, Kind, Param, Wrapper};
use crate::framework::runtime::names::qualified;
use crate::framework::scene::columns::{Entered, Lease, Query, Row, Span};
use crate::framework::scene::{Component, EntityRef, Scene};
use crate::{builder_methods, lends};
use mortise_plugin_api::columns::Access;
use mortise_value::{Entity, Error, OrNone, Result, bail, extension_points, record};
use std::sync::Mutex;

record! {
    /// The clock of a playing scene.
    pub struct Time {
        /// Seconds since the last update.
        delta: f32,
        /// Seconds since play began.
        elapsed: f64,
    }

    /// Describes an extension at [`System::POINT`]. That extension is called with a scene and a [`Time`].
    pub struct SystemInfo {
        /// The ids of the systems that it runs before.
        before: Vec<String>,
        /// The ids of the systems that it runs after.
        after: Vec<String>,
    }
}

/// `#[system]` declares a function that runs for many entities in each update of a playing scene.
///
/// The function takes components as `&T` or `&mut T`. It runs for each active entity that has all of them enabled. It
/// may also take `Option<&T>`, `Option<&mut T>`, `&Time`, the [`EntityRef`] and [`&mut Later`](Later).
///
/// If an entity has several components of a type that the function takes, it runs for each of them. `Option<&T>` gives
/// the first.
///
/// A system can read the whole scene, but can change it only through its parameters. If it fails, or writes a number
/// that is not finite, its changes to that one entity are dropped. The error is logged once.
///
/// `#[system(editing)]` declares an [`EditingSystem`](super::EditingSystem) instead.
pub struct System {
    id: String,
    info: SystemInfo,
    filters: Vec<(&'static str, Access)>,
    takes_component: bool,
    /// The components that it takes, each with whether that is optional.
    taken: Vec<(&'static str, bool)>,
    memory: Mutex<Memory>,
}

/// What a system keeps from one run to the next.
#[derive(Default)]
struct Memory {
    scene: Scene,
    cursor: u64,
    failure: Option<Error>,
}

impl System {
    extension_points! {
        /// The extension point of systems.
        pub const POINT: fn(scene: Scene, time: OrNone<Time>) = "system", described by SystemInfo;
    }

    #[doc(hidden)]
    pub fn new(function: &str, _doc: &str) -> Self {
        let (info, filters, memory) = Default::default();
        Self { id: qualified(function), info, filters, takes_component: false, taken: Vec::new(), memory }
    }

    builder_methods! {
        /// Runs this system before the one with this id. The id is `plugin.function`, or just `function` for a system
        /// of this plugin.
        before(id: &str) => |this| this.info.before.push(whole(id));
        /// Runs this system after the one with this id.
        after(id: &str) => |this| this.info.after.push(whole(id));
    }

    fn filter<T: Component>(mut self, access: Access) -> Self {
        self.filters.push((T::name(), access));
        self
    }

    /// Runs only for entities that also have these components enabled: `with(Player, Body)`.
    #[must_use]
    pub fn with<T: Component>(self) -> Self {
        Self { takes_component: true, ..self.filter::<T>(Access::default()) }
    }

    /// Runs only for entities that have none of these components enabled: `without(Frozen)`.
    #[must_use]
    pub fn without<T: Component>(self) -> Self {
        self.filter::<T>(Access::WITHOUT)
    }

    /// Runs only for entities on which one of these components has been added or changed since the system last ran:
    /// `changed(Health)`. The system's own writes do not count. In its first run, every component counts as changed.
    #[must_use]
    pub fn changed<T: Component>(self) -> Self {
        self.filter::<T>(Access::CHANGED | Access::OPTIONAL)
    }
}

impl System {
    /// The scene is swept once for each number that the components have, if an entity can have several of their type.
    fn rounds(&self, scene: Scene) -> Vec<Vec<(&'static str, u32)>> {
        let (types, mut rounds) = (Editor::current().component_types(), vec![Vec::new()]);
        let is_multiple = |name: &str| types.iter().any(|known| known.id == name && known.info.multiple);
        for &(name, _) in self.taken.iter().filter(|(name, optional)| !optional && is_multiple(name)) {
            let numbers = scene.component_numbers(name);
            let with = |round: Vec<_>| numbers.iter().map(move |number| [&round[..], &[(name, *number)]].concat());
            rounds = rounds.into_iter().flat_map(with).collect();
        }
        rounds
    }
}

fn whole(id: &str) -> String {
    if id.contains('.') { id.into() } else { qualified(id) }
}

impl Kind for System {
    fn describe(&self) -> Result<Description> {
        if !self.takes_component {
            bail!("the system {} must take at least one component", self.id);
        }
        Ok(Description::new(Self::POINT, &self.id, &self.info))
    }
    fn run(&self, call: &mut Call, function: Wrapper) -> Result<()> {
        let Ok(mut memory) = self.memory.try_lock() else { bail!("the system {} is running already", self.id) };
        let (scene, OrNone(time)) = call.arguments(Self::POINT)?;
        call.lend(time.unwrap_or_default());
        if memory.scene != scene {
            *memory = Memory { scene, ..Memory::default() };
        }
        let (since, mut failure) = (memory.cursor, None);
        let mut later = Later::default();
        for numbers in self.rounds(scene) {
            let query = Query::numbered(scene, numbers);
            call.lend(Run { query, filters: self.filters.clone(), cursor: since, failure });
            call.lend(later);
            function(call)?;
            let run = *call.take_lent::<Run>()?;
            (memory.cursor, failure, later) = (run.cursor, run.failure, *call.take_lent()?);
        }
        later.0.into_iter().try_for_each(|edit| edit(scene))?;
        if let Some((entity, error)) = failure.filter(|(_, error)| memory.failure.as_ref() != Some(error)) {
            let entity = scene.entity(entity);
            entity.log(log::Level::Error, &format!("the system {} failed on {:?}: {error}", self.id, entity.name()));
            memory.failure = Some(error);
        }
        Ok(())
    }
}

/// A queue of edits that a system makes once it has visited all its entities. The edits are made in order.
#[derive(Default)]
pub struct Later(Vec<Box<Deferred>>);

type Deferred = dyn FnOnce(Scene) -> Result<()>;

impl Later {
    /// Queues the creation of a root entity. `build` then adds its components.
    pub fn spawn(&mut self, name: &str, build: impl FnOnce(EntityRef) -> Result<()> + 'static) {
        let name = name.to_owned();
        self.0.push(Box::new(move |scene| build(scene.spawn(&name)?)));
    }

    /// Queues the deletion of an entity and its descendants. Nothing happens if the entity is already gone by then.
    pub fn destroy(&mut self, entity: EntityRef) {
        self.0.push(Box::new(move |_| if entity.exists() { entity.destroy() } else { Ok(()) }));
    }

    /// Queues any other work.
    pub fn run(&mut self, work: impl FnOnce(&mut Editor) -> Result<()> + 'static) {
        self.0.push(Box::new(|_| work(&mut Editor::current())));
    }
}

impl Param<System> for Later {
    type Guard = Box<Self>;
    fn fetch(_: &mut Call) -> Result<Box<Self>> {
        Ok(Box::default())
    }
    fn finish(later: Box<Self>, call: &mut Call) -> Result<()> {
        // After every component's own changes, whatever the order of the parameters.
        let mut queued = call.take_lent::<Self>()?;
        queued.0.extend(later.0);
        call.lend(*queued);
        Ok(())
    }
}

lends!(System => &Time);

/// One run of a system.
pub struct Run {
    query: Query,
    filters: Vec<(&'static str, Access)>,
    cursor: u64,
    failure: Failure,
}

/// The first entity that a run failed on, and the error.
type Failure = Option<(Entity, Error)>;

impl Run {
    pub fn of(call: &mut Call) -> Result<Self> {
        Ok(*call.take_lent()?)
    }

    pub fn scene(&self) -> Scene {
        self.query.scene()
    }

    pub fn sweep(&mut self, visit: &mut dyn FnMut(&Span<'_>, &mut Failure)) -> Result<()> {
        self.filters.drain(..).for_each(|(name, access)| self.query.filter(name, access));
        self.query.sweep(&mut self.cursor, &mut |span| visit(span, &mut self.failure))
    }

    pub fn finish(self, call: &mut Call) -> Result<()> {
        call.lend(self);
        Ok(())
    }
}

#[cold]
#[inline(never)]
pub fn note_failure(failure: &mut Failure, row: Row<'_>, error: Error) {
    failure.get_or_insert((row.entity(), error));
}

#[inline(always)]
pub fn attempt(body: impl FnOnce() -> Result<()>) -> Result<()> {
    body()
}

/// A type that a system can borrow. `Per` exists only so that the two blanket implementations do not overlap.
#[diagnostic::on_unimplemented(
    message = "a system cannot borrow `{Self}`",
    label = "not available here",
    note = "`mortise_sdk::declare::System` lists what a system can take"
)]
pub trait SystemParam<Per>: 'static {
    type Held;
    type Entered<'a, const WRITES: bool, const OPTIONAL: bool>;
    fn describe(_system: &mut System, _optional: bool) {}
    fn open(call: &mut Call, run: &mut Run, writes: bool, optional: bool) -> Result<Self::Held>;
    fn enter<'a, const W: bool, const O: bool>(held: &'a mut Self::Held, span: &Span<'a>) -> Self::Entered<'a, W, O>;
    fn with<const W: bool, const O: bool>(
        entered: &mut Self::Entered<'_, W, O>,
        row: Row<'_>,
        work: impl FnOnce(Option<&mut Self>) -> Result<()>,
    ) -> Result<()>;
    fn finish(held: Self::Held, call: &mut Call, run: &Run) -> Result<()>;
}

pub struct PerEntity;
pub struct PerRun;

impl<T: Component> SystemParam<PerEntity> for T {
    type Held = Lease<T>;
    type Entered<'a, const W: bool, const O: bool> = Entered<'a, T, W, O>;
    fn describe(system: &mut System, optional: bool) {
        system.takes_component |= !optional;
        system.taken.push((T::name(), optional));
    }
    fn open(_: &mut Call, run: &mut Run, writes: bool, optional: bool) -> Result<Lease<T>> {
        run.query.lease(Access::default().with(Access::WRITE, writes).with(Access::OPTIONAL, optional))
    }
    #[inline(always)]
    fn enter<'a, const W: bool, const O: bool>(lease: &'a mut Lease<T>, span: &Span<'a>) -> Entered<'a, T, W, O> {
        lease.enter(span)
    }
    #[inline(always)]
    fn with<const W: bool, const O: bool>(
        entered: &mut Entered<'_, T, W, O>,
        row: Row<'_>,
        work: impl FnOnce(Option<&mut T>) -> Result<()>,
    ) -> Result<()> {
        entered.with(row, work)
    }
    fn finish(lease: Lease<T>, _: &mut Call, run: &Run) -> Result<()> {
        lease.finish(run.scene())
    }
}

impl<T: Param<System> + 'static> SystemParam<PerRun> for T {
    type Held = T::Guard;
    type Entered<'a, const W: bool, const O: bool> = &'a mut T;
    fn open(call: &mut Call, _: &mut Run, _: bool, _: bool) -> Result<T::Guard> {
        T::fetch(call)
    }
    #[inline(always)]
    fn enter<'a, const W: bool, const O: bool>(guard: &'a mut T::Guard, _: &Span<'a>) -> &'a mut T {
        guard
    }
    #[inline(always)]
    fn with<const W: bool, const O: bool>(
        entered: &mut &mut T,
        _: Row<'_>,
        work: impl FnOnce(Option<&mut T>) -> Result<()>,
    ) -> Result<()> {
        work(Some(entered))
    }
    fn finish(guard: T::Guard, call: &mut Call, _: &Run) -> Result<()> {
        T::finish(guard, call)
    }
}

/// A type that a system can take by value.
#[diagnostic::on_unimplemented(message = "a system cannot take `{Self}` by value", label = "take it as `&` or `&mut`")]
pub trait SystemArgument {
    fn of(scene: Scene, row: Row<'_>) -> Self;
}

impl SystemArgument for EntityRef {
    #[inline(always)]
    fn of(scene: Scene, row: Row<'_>) -> Self {
        scene.entity(row.entity())
    }
}
