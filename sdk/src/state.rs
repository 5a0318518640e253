//! A plugin's own state. The state lives in the plugin while the plugin runs. At a hot reload, the host migrates it by
//! its schema and passes it to the new version.

use crate::Data;
use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::{Deref, DerefMut};

/// A struct of which the plugin has exactly one, for data such as a panel's filter text.
///
/// It survives a hot reload. With `#[state(persistent)]` it also survives a restart. It is not part of the scene or its
/// undo history.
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
    use crate::component::qualified;
    use crate::declare::parameters::{Call, Kind};
    use crate::records::{KeptInfo, point};
    use crate::runtime::host::{host, receive};
    use crate::{Data, Result, Value, bail, title_case};

    pub use super::StateGuard as Guard;

    /// The declaration of state or of settings.
    pub struct Kept(&'static str, String, KeptInfo);

    impl Kept {
        pub(crate) fn of<T: Data>(point: &'static str, name: &str) -> Self {
            let ty = crate::declare::schema::fields_of::<T>();
            Self(point, qualified(name), KeptInfo { title: title_case(name), ty, ..KeptInfo::default() })
        }

        crate::declare::options! {
            persistent() => |this| this.2.persistent = true;
            project() => |this| this.2.project = true;
            title(title: &str) => |this| this.2.title = title.into();
        }
    }

    impl Kind for Kept {
        fn point(&self) -> &'static str {
            self.0
        }
        fn id(&self) -> String {
            self.1.clone()
        }
        fn info(&self) -> Result<Value> {
            Ok(self.2.to_value())
        }
    }

    pub fn declaration<T: State>() -> Kept {
        Kept::of::<T>(point::STATE, T::NAME)
    }

    /// Hands the state over to the host, if it has been used. The next use fetches it from the host again.
    pub fn call<T: State>(call: &mut Call) -> Result<()> {
        if STATES.with_borrow(|states| states.contains_key(&TypeId::of::<T>())) {
            call.reply = fetch::<T>()?.to_value();
            drop(STATES.with_borrow_mut(|states| states.remove(&TypeId::of::<T>())));
        }
        Ok(())
    }

    pub fn fetch<T: State>() -> Result<Guard<T>> {
        let state = match STATES.with_borrow_mut(|states| states.insert(TypeId::of::<T>(), None)) {
            Some(Some(state)) => state.downcast().expect("filed under its own type"),
            Some(None) => bail!("{} is already borrowed by the function that led here; try Editor::run_later", T::NAME),
            None => {
                let id = qualified(T::NAME);
                Box::new(
                    receive(|out| host().registry.kept()(point::STATE.into(), id.as_str().into(), out))
                        .unwrap_or_default(),
                )
            }
        };
        Ok(Guard(Some(state)))
    }

    pub fn finish<T: State>(_guard: Guard<T>) -> Result<()> {
        Ok(())
    }
}
