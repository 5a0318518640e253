//! A plugin's preferences, which the host saves for the user or in the project.

use super::Editor;
use crate::framework::runtime::names::qualified;
use mortise_value::{Data, Result};

/// A struct that Preferences shows as a page. It is saved for this user, or with `#[settings(project)]` in the
/// project's `project.ron`.
///
/// Any declared function can borrow it as a parameter, and change it through `&mut`.
pub trait Settings: Data + Default {
    #[doc(hidden)]
    const NAME: &'static str;
}

pub(super) fn read<T: Settings>() -> Result<T> {
    T::from_value(Editor::current().settings_value(&qualified(T::NAME))?)
}

#[allow(missing_docs, reason = "only macros name these")]
pub mod glue {
    use super::{Editor, Result, Settings, qualified};
    use crate::framework::editor::state::glue::Declaration;
    use crate::framework::runtime::call::Call;

    pub type Guard<T> = Box<T>;

    pub fn declaration<T: Settings>() -> Declaration {
        Declaration::of::<T>(false, T::NAME)
    }

    pub fn call<T: Settings>(_: &mut Call) -> Result<()> {
        Ok(())
    }

    pub fn fetch<T: Settings>() -> Result<Guard<T>> {
        super::read().map(Box::new)
    }

    #[allow(clippy::boxed_local, reason = "the macros hand back the guard that `fetch` gave")]
    pub fn finish<T: Settings>(settings: Guard<T>) -> Result<()> {
        Editor::current().set_settings(&qualified(T::NAME), settings.to_value())
    }
}
