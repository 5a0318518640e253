//! Declares *lifecycle hooks*: functions that run when a game or one of its components starts, updates and ends.

use mortise_sdk::declare::Time;
use mortise_sdk::extensions::Point;
use mortise_sdk::kinds::{
    Argument, Call, Description, HasSubject, Kind, TakesComponents, WhichComponent, Wrapper, postponing_destroys,
    qualified,
};
use mortise_sdk::{
    Component, Editor, Entity, EntityRef, Packed, Result, Scene, builder_methods, exact_name, extension_points, lends,
    plain_kinds, record,
};
use std::cell::RefCell;
use std::collections::HashSet;

record! {
    /// Describes a lifecycle hook. The hook is called with a scene, a [`Time`] and a packed list of entities. Unless their
    /// components all have the number 1, a list of those numbers follows.
    pub struct HookInfo {
        /// The stored name of the hook's component. If this is empty, the hook is for the whole scene, and it is called
        /// with the one entity [`Entity::NONE`].
        component: String,
        /// Whether the hook runs after the systems.
        late: bool,
    }
}

/// The type of the extension points of [`OnAwake`], [`OnStart`], [`OnUpdate`] and [`OnDestroy`].
pub type HookPoint = Point<HookInfo, (Scene, Time, Packed<Entity>, Option<Packed<u32>>), ()>;

/// The components that a hook needs on an entity, and whether it takes all its entities in one call.
#[derive(Default)]
struct Takes {
    components: Vec<&'static str>,
    all_at_once: bool,
}

thread_local! {
    /// Each hook, entity and component number for which the hook has failed. It does not run there again until a reload.
    static FAILED: RefCell<HashSet<(String, EntityRef, u32)>> = RefCell::default();
}

impl Takes {
    fn run(&self, point: &HookPoint, id: &str, call: &mut Call, function: Wrapper) -> Result<()> {
        let (scene, time, Packed(entities), numbers) = call.arguments(point)?;
        call.lend(scene);
        call.lend(time);
        call.lend(scene.entity(Entity::NONE));
        let (is_numbered, numbers) = (numbers.is_some(), numbers.unwrap_or_default().0);
        let due = scene.entities(entities).into_iter().zip(numbers.into_iter().chain(std::iter::repeat(1)));
        if self.all_at_once {
            call.lend(Vec::from_iter(due));
            return function(call);
        }
        for (entity, number) in due {
            let failed = FAILED.with_borrow(|all| !all.is_empty() && all.contains(&(id.into(), entity, number)));
            let has = |(index, name): (usize, &&str)| match index {
                0 if is_numbered => entity.has_named(&exact_name(name, number)),
                _ => entity.has_named(name),
            };
            if failed || !self.components.iter().enumerate().all(has) {
                continue;
            }
            call.lend(entity);
            if let Some(name) = self.components.first().filter(|_| is_numbered) {
                call.lend(WhichComponent(name, number));
            }
            if let Err(error) = Editor::current().transaction("", || postponing_destroys(|| function(call))) {
                entity.log_at(log::Level::Error, &format!("{id}: {error}"), "", 0);
                FAILED.with_borrow_mut(|failed| failed.insert((id.into(), entity, number)));
            }
        }
        Ok(())
    }
}

macro_rules! hooks {
    ($($(#[$doc:meta])* $kind:ident => $point:literal;)*) => {$(
        $(#[$doc])*
        ///
        /// The hook's component is the first one that the function takes as `&T` or `&mut T`, or the one in `with(T)`.
        /// The hook runs for each entity that has that component, in hierarchy order, and for each of them if the
        /// entity has several. A hook with no component runs once, for the whole scene.
        ///
        /// The function may also take the [`EntityRef`], the [`Scene`], `&Time` and `&GameInput`. To be called once for
        /// all entities, it can take a `Vec<EntityRef>` instead of components. A `Vec<(EntityRef, u32)>` also has
        /// each component's number.
        ///
        /// A hook may edit the scene freely. Entities that it destroys are deleted when it returns. If it fails, it
        /// stops running for that one entity.
        pub struct $kind(String, HookInfo, Takes);

        impl $kind {
            extension_points! {
                /// The extension point of these hooks.
                pub const POINT: fn(scene: Scene, time: Time, entities: Packed<Entity>, numbers: Option<Packed<u32>>) = $point, described by HookInfo;
            }

            #[doc(hidden)]
            pub fn new(function: &str, _doc: &str) -> Self {
                Self(qualified(function), HookInfo::default(), Takes::default())
            }

            /// Runs the hook only for entities that have this component: `with(Enemy)`.
            #[must_use]
            pub fn with<T: Component>(mut self) -> Self {
                self.note_component(T::name());
                self
            }
        }

        impl Kind for $kind {
            fn describe(&self) -> Result<Description> {
                Ok(Description::new(Self::POINT, &self.0, &self.1))
            }
            fn run(&self, call: &mut Call, function: Wrapper) -> Result<()> {
                self.2.run(Self::POINT, &self.0, call, function)
            }
        }

        impl TakesComponents for $kind {
            fn note_component(&mut self, name: &'static str) {
                self.2.components.push(name);
                self.1.component = self.2.components[0].into();
            }
        }

        impl Argument<$kind> for Vec<EntityRef> {
            fn describe(hook: &mut $kind, _: &str) {
                hook.2.all_at_once = true;
            }
            fn fetch(call: &mut Call, _: usize, _: &str) -> Result<Self> {
                let mut entities = Vec::from_iter(call.lent::<Vec<(EntityRef, u32)>>()?.iter().map(|due| due.0));
                entities.dedup();
                Ok(entities)
            }
        }

        impl Argument<$kind> for Vec<(EntityRef, u32)> {
            fn describe(hook: &mut $kind, _: &str) {
                hook.2.all_at_once = true;
            }
            fn fetch(call: &mut Call, _: usize, _: &str) -> Result<Self> {
                call.take_lent().map(|due| *due)
            }
        }

        impl HasSubject for $kind {}

        lends!($kind => Scene);
        lends!($kind => &Time);
    )*};
}

hooks! {
    /// `#[on_awake]` runs once for a component in a playing scene, the first time that it is enabled and its entity is
    /// active.
    OnAwake => "play.awake";
    /// `#[on_start]` runs once for a component, after all pending awake hooks have run.
    OnStart => "play.start";
    /// `#[on_update]` runs in each update, for each enabled component on an active entity.
    OnUpdate => "play.update";
    /// `#[on_destroy]` runs just before a component is removed, and when play ends. It runs only for components that
    /// have awoken.
    OnDestroy => "play.destroy";
}

impl OnUpdate {
    builder_methods! {
        /// Runs the hook after the timers and systems, instead of before them. Use this for a camera, for example.
        late() => |this| this.1.late = true;
    }
}

plain_kinds! {
    /// `#[on_play]` runs when play begins, before any awake hook. The function may take the [`Scene`].
    OnPlay at Self::POINT, lends |(scene,)| [scene];
    /// `#[on_stop]` runs when play ends, after every destroy hook. The function may take the [`Scene`].
    OnStop at Self::POINT, lends |(scene,)| [scene];
}

impl OnPlay {
    extension_points! {
        /// The extension point of these hooks.
        pub const POINT: fn(scene: Scene) = "play.begin", described by HookInfo;
    }
}

impl OnStop {
    extension_points! {
        /// The extension point of these hooks.
        pub const POINT: fn(scene: Scene) = "play.end", described by HookInfo;
    }
}

lends!(OnPlay, OnStop => Scene);
