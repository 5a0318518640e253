//! A plugin's preferences, which the host saves for the user or in the project.

use crate::component::qualified;
use crate::{Data, Editor, Result};

/// A struct that Preferences shows as a page. It is saved for this user, or with `#[settings(project)]` in the
/// project's `project.ron`.
///
/// Any declared function can borrow it as a parameter, and change it through `&mut`.
pub trait Settings: Data + Default {
    #[doc(hidden)]
    const NAME: &'static str;
}

pub fn read<T: Settings>() -> Result<T> {
    T::from_value(Editor::new().settings_value(&qualified(T::NAME))?)
}

#[allow(missing_docs, reason = "only macros name these")]
pub mod glue {
    use super::{Editor, Result, Settings, qualified};
    use crate::declare::parameters::Call;
    use crate::records::point;
    use crate::state::glue::Kept;

    pub type Guard<T> = Box<T>;

    pub fn declaration<T: Settings>() -> Kept {
        Kept::of::<T>(point::SETTINGS, T::NAME)
    }

    pub fn call<T: Settings>(_: &mut Call) -> Result<()> {
        Ok(())
    }

    pub fn fetch<T: Settings>() -> Result<Guard<T>> {
        super::read().map(Box::new)
    }

    #[allow(clippy::boxed_local, reason = "the macros hand back the guard that `fetch` gave")]
    pub fn finish<T: Settings>(settings: Guard<T>) -> Result<()> {
        Editor::new().set_settings(&qualified(T::NAME), settings.to_value())
    }
}
