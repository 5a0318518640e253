//! A plugin's own state. The state lives in the plugin while the plugin runs. At a hot reload, the host migrates it by
//! its schema and passes it to the new version.

use mortise_value::Data;
use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::{Deref, DerefMut};

/// A struct of which the plugin has exactly one, for data such as a panel's filter text.
///
/// It survives a hot reload. With `#[state(recovered)]` it also survives a crash, and with `#[state(persistent)]` both a
/// crash and a restart. It is not part of the scene or its undo history.
///
/// Any declared function can borrow it as a parameter. A field that is marked `#[field(skip)]` can have any type, and
/// is reset to its default by a reload. Use such fields for caches.
pub trait State: Data + Default {
    #[doc(hidden)]
    const NAME: &'static str;
}

thread_local! {
    /// Each state struct that has been used. Its entry is `None` while it is borrowed.
    static STATES: RefCell<HashMap<TypeId, Option<Box<dyn Any>>>> = RefCell::default();
}

/// An exclusive borrow of a [`State`](trait@State), which ends when this is dropped.
pub struct StateGuard<T: State>(Option<Box<T>>);

impl<T: State> Deref for StateGuard<T> {
    type Target = T;
    fn deref(&self) -> &T {
        self.0.as_ref().expect("held until dropped")
    }
}

impl<T: State> DerefMut for StateGuard<T> {
    fn deref_mut(&mut self) -> &mut T {
        self.0.as_mut().expect("held until dropped")
    }
}

impl<T: State> Drop for StateGuard<T> {
    fn drop(&mut self) {
        let state = self.0.take().map(|state| state as Box<dyn Any>);
        // At the thread's end there is nowhere to put it back, and no need.
        let _ = STATES.try_with(|states| states.borrow_mut().insert(TypeId::of::<T>(), state));
    }
}

#[allow(missing_docs, reason = "only macros name these")]
pub mod glue {
    use super::{STATES, State, TypeId};
    use crate::builder_methods;
    use crate::framework::editor::Editor;
    use crate::framework::runtime::call::{Call, Description, Kind};
    use crate::framework::runtime::names::{qualified, title_case};
    use crate::framework::schema::fields_of;
    use mortise_value::records::{KeptInfo, point};
    use mortise_value::{Data, Result, bail};

    pub use super::StateGuard as Guard;

    /// The declaration of state or of settings.
    pub struct Declaration {
        is_state: bool,
        id: String,
        info: KeptInfo,
    }

    impl Declaration {
        pub(in crate::framework) fn of<T: Data>(is_state: bool, name: &str) -> Self {
            let info = KeptInfo { title: title_case(name), ty: fields_of::<T>(), ..KeptInfo::default() };
            Self { is_state, id: qualified(name), info }
        }

        builder_methods! {
            persistent() => |this| (this.info.persistent, this.info.recovered) = (true, true);
            recovered() => |this| this.info.recovered = true;
            project() => |this| this.info.project = true;
            title(title: &str) => |this| this.info.title = title.into();
        }
    }

    impl Kind for Declaration {
        fn describe(&self) -> Result<Description> {
            let Self { is_state, id, info } = self;
            Ok(if *is_state {
                Description::new(point::STATE, id, info)
            } else {
                Description::new(point::SETTINGS, id, info)
            })
        }
    }

    pub fn declaration<T: State>() -> Declaration {
        Declaration::of::<T>(true, T::NAME)
    }

    /// Hands the state over to the host, if it has been used. Unless the host only peeks, the next use fetches it
    /// from the host again.
    pub fn call<T: State>(call: &mut Call) -> Result<()> {
        if STATES.with_borrow(|states| states.contains_key(&TypeId::of::<T>())) {
            call.reply(point::STATE, &fetch::<T>()?.to_value());
            if call.arguments(point::STATE)? != (Some(true),) {
                drop(STATES.with_borrow_mut(|states| states.remove(&TypeId::of::<T>())));
            }
        }
        Ok(())
    }

    pub fn fetch<T: State>() -> Result<Guard<T>> {
        let state = match STATES.with_borrow_mut(|states| states.insert(TypeId::of::<T>(), None)) {
            Some(Some(state)) => state.downcast().expect("filed under its own type"),
            Some(None) => bail!("{} is already borrowed by the function that led here; try Editor::run_later", T::NAME),
            None => Box::new(
                Editor::current().initial_state(&qualified(T::NAME)).and_then(T::from_value).unwrap_or_default(),
            ),
        };
        Ok(Guard(Some(state)))
    }

    pub fn finish<T: State>(_guard: Guard<T>) -> Result<()> {
        Ok(())
    }
}
