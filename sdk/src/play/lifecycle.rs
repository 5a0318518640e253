//! Declares the functions that run as a game, and each component in it, begins, goes on and ends.

use super::removal::destroying_afterward;
use crate::component::qualified;
use crate::declare::parameters::{Argument, Call, Function, HasSubject, Kind, Param};
use crate::declare::{Time, described, options, provide};
use crate::{Component, Data, Editor, Entity, EntityRef, Packed, Result, Scene, record};
use std::cell::RefCell;
use std::collections::HashSet;

record! {
    /// Describes a lifecycle hook, which is called with a scene, a [`Time`] and packed entities.
    pub struct HookInfo {
        /// The stored name of its component. If it is empty, the hook is about the whole scene, and
        /// its one entity is [`Entity::NONE`].
        component: String,
        /// It runs after the systems.
        late: bool,
    }
}

/// What a hook needs of an entity, and how it takes it.
#[derive(Default)]
struct Takes {
    components: Vec<&'static str>,
    all_at_once: bool,
}

thread_local! {
    /// Each hook that has failed on an entity, and is not tried there again until a reload.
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
        /// Its component is the first that it takes as `&T` or `&mut T`, or the one in `with(T)`. It
        /// runs in hierarchy order, for each entity that has it. With no component it runs once, for
        /// the scene. It may take the [`EntityRef`], the [`Scene`], `&Time` and `&GameInput`; or a
        /// `Vec<EntityRef>` in place of components, to be called once for all entities.
        ///
        /// It may edit the scene freely. What it destroys goes when it returns. An error stops this
        /// hook on that one entity.
        pub struct $kind(String, HookInfo, Takes);

        impl $kind {
            /// Its extension point, whose record is a [`HookInfo`].
            pub const POINT: &str = $point;

            #[doc(hidden)]
            pub fn new(function: &str, _doc: &str) -> Self {
                Self(qualified(function), HookInfo::default(), Takes::default())
            }

            /// A component that its entities have: `with(Enemy)`.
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
    /// `#[on_awake]`: runs once for a component, when it is first switched on and active in a
    /// playing scene.
    OnAwake => "play.awake";
    /// `#[on_start]`: runs once for a component, after every awake that is due.
    OnStart => "play.start";
    /// `#[on_update]`: runs in each update, for a component that is switched on and active.
    OnUpdate => "play.update";
    /// `#[on_destroy]`: runs just before a component that has awoken goes, and when play ends.
    OnDestroy => "play.destroy";
}

impl OnUpdate {
    options! {
        /// It runs after the timers and systems instead of before them, as a camera's should.
        late() => |this| this.1.late = true;
    }
}

macro_rules! ends {
    ($($(#[$doc:meta])* $kind:ident => $point:literal;)*) => {$(
        $(#[$doc])*
        pub struct $kind(String, HookInfo);

        impl $kind {
            /// Its extension point, which is called with the scene.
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
    /// `#[on_play]`: runs when play begins, before any awake. It may take the [`Scene`].
    OnPlay => "play.begin";
    /// `#[on_stop]`: runs when play ends, after every destroy. It may take the [`Scene`].
    OnStop => "play.end";
}
