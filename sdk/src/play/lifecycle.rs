//! Declares *lifecycle hooks*: functions that run when a game or one of its components starts, updates and ends.

use super::removal::destroying_afterward;
use crate::component::qualified;
use crate::declare::parameters::{Argument, Call, Function, HasSubject, Kind, Param};
use crate::declare::{Time, described, options, provide};
use crate::{Component, Data, Editor, Entity, EntityRef, Packed, Result, Scene, record};
use std::cell::RefCell;
use std::collections::HashSet;

record! {
    /// Describes a lifecycle hook. The hook is called with a scene, a [`Time`] and a packed list of entities.
    pub struct HookInfo {
        /// The stored name of the hook's component. If this is empty, the hook is for the whole scene, and it is called
        /// with the one entity [`Entity::NONE`].
        component: String,
        /// Whether the hook runs after the systems.
        late: bool,
    }
}

/// The components that a hook needs on an entity, and whether it takes all its entities in one call.
#[derive(Default)]
struct Takes {
    components: Vec<&'static str>,
    all_at_once: bool,
}

thread_local! {
    /// Each hook and entity for which the hook has failed. It does not run on that entity again until a reload.
    static FAILED: RefCell<HashSet<(String, EntityRef)>> = RefCell::default();
}

impl Takes {
    fn run(&self, id: &str, call: &mut Call, function: Function) -> Result<()> {
        let (scene, Packed(entities)): (Scene, Packed<Entity>) = (call.take(0)?, call.take(2)?);
        call.subject = scene.entity(Entity::NONE);
        if self.all_at_once {
            call.lent = Some(Box::new(scene.entities(entities)));
            return function(call);
        }
        for entity in scene.entities(entities) {
            let failed = FAILED.with_borrow(|failed| !failed.is_empty() && failed.contains(&(id.into(), entity)));
            if failed || !self.components.iter().all(|name| entity.has_named(name)) {
                continue;
            }
            call.subject = entity;
            if let Err(error) = Editor::new().transaction("", || destroying_afterward(|| function(call))) {
                entity.log_at(log::Level::Error, &format!("{id}: {error}"), "", 0);
                FAILED.with_borrow_mut(|failed| failed.insert((id.into(), entity)));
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
        /// The hook runs for each entity that has that component, in hierarchy order. A hook with no component runs
        /// once, for the whole scene.
        ///
        /// The function may also take the [`EntityRef`], the [`Scene`], `&Time` and `&GameInput`. To be called once for
        /// all entities, it can take a `Vec<EntityRef>` instead of components.
        ///
        /// A hook may edit the scene freely. Entities that it destroys are deleted when it returns. If it fails, it
        /// stops running for that one entity.
        pub struct $kind(String, HookInfo, Takes);

        impl $kind {
            /// The extension point of these hooks. A [`HookInfo`] describes each.
            pub const POINT: &str = $point;

            #[doc(hidden)]
            pub fn new(function: &str, _doc: &str) -> Self {
                Self(qualified(function), HookInfo::default(), Takes::default())
            }

            /// Runs the hook only for entities that have this component: `with(Enemy)`.
            #[must_use]
            pub fn with<T: Component>(mut self) -> Self {
                <T as Param<Self>>::describe(&mut self);
                self
            }
        }

        impl Kind for $kind {
            described!();
            fn run(&self, call: &mut Call, function: Function) -> Result<()> {
                self.2.run(&self.0, call, function)
            }
        }

        impl<T: Component> Param<$kind> for T {
            type Guard = Box<Self>;
            fn describe(hook: &mut $kind) {
                hook.2.components.push(T::name());
                hook.1.component = hook.2.components[0].into();
            }
            fn fetch(call: &mut Call) -> Result<Box<Self>> {
                <T as Data>::from_value(call.subject.value(T::name())?).map(Box::new)
            }
            fn finish(component: Box<Self>, call: &mut Call) -> Result<()> {
                if call.subject.has::<T>() { call.subject.set(&*component) } else { Ok(()) }
            }
        }

        impl Argument<$kind> for Vec<EntityRef> {
            fn describe(hook: &mut $kind, _: &str) {
                hook.2.all_at_once = true;
            }
            fn fetch(call: &mut Call, _: usize, _: &str) -> Result<Self> {
                call.take_lent().map(|entities| *entities)
            }
        }

        impl Argument<$kind> for Scene {
            fn fetch(call: &mut Call, _: usize, _: &str) -> Result<Self> {
                Ok(call.subject.scene())
            }
        }

        impl HasSubject for $kind {}

        provide!(Time, [$kind], |call| call.peek(1)?);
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
    options! {
        /// Runs the hook after the timers and systems, instead of before them. Use this for a camera, for example.
        late() => |this| this.1.late = true;
    }
}

macro_rules! ends {
    ($($(#[$doc:meta])* $kind:ident => $point:literal;)*) => {$(
        $(#[$doc])*
        pub struct $kind(String, HookInfo);

        impl $kind {
            /// The extension point of these hooks. Each is called with the scene.
            pub const POINT: &str = $point;

            #[doc(hidden)]
            pub fn new(function: &str, _doc: &str) -> Self {
                Self(qualified(function), HookInfo::default())
            }
        }

        impl Kind for $kind {
            described!();
        }

        impl Argument<$kind> for Scene {
            fn fetch(call: &mut Call, _: usize, _: &str) -> Result<Self> {
                call.peek(0)
            }
        }
    )*};
}

ends! {
    /// `#[on_play]` runs when play begins, before any awake hook. The function may take the [`Scene`].
    OnPlay => "play.begin";
    /// `#[on_stop]` runs when play ends, after every destroy hook. The function may take the [`Scene`].
    OnStop => "play.end";
}
