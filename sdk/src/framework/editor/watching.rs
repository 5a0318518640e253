//! Tells a plugin when other programs change files. All plugins share the editor's one watcher.

use super::Editor;
use super::files::text;
use crate::framework::extensions::{Callable, host_functions, point};
use crate::{plain_kinds, register_extension};
use mortise_value::Result;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::rc::Rc;

type OnChange = dyn Fn(&mut Editor, Vec<PathBuf>) -> Result<()>;

thread_local!(static WATCHES: RefCell<BTreeMap<u64, Rc<OnChange>>> = RefCell::default());

/// Some watched files and folders. The watch ends when this is dropped, and at a hot reload. Keep it in a
/// `#[field(skip)]` field of your [`State`](trait@crate::State).
#[must_use = "a watch ends when it is dropped"]
pub struct Watch(u64, PhantomData<Editor>);

impl Editor {
    /// Starts a watch, to which you then [add](Watch::add) paths.
    ///
    /// `on_change` is called on the editor's thread with the paths that have changed, once the writing has stopped. A
    /// folder among them means that anything in it may have changed. The editor's own writes are reported too. Its edits
    /// are one undo step.
    ///
    /// Files are watched only while the editor [is interactive](Editor::is_interactive).
    pub fn watch(&self, on_change: impl Fn(&mut Editor, Vec<PathBuf>) -> Result<()> + 'static) -> Result<Watch> {
        let number = host_functions::START_WATCH.call(())?;
        WATCHES.with_borrow_mut(|watches| watches.insert(number, Rc::new(on_change)));
        Ok(Watch(number, PhantomData))
    }
}

impl Watch {
    /// Watches one more path. If it is a folder, everything below it is watched, except hidden files, the `target`
    /// folders of Rust crates and what symbolic links point to. Any other path is watched as a file, which need not
    /// exist yet.
    pub fn add(&self, path: &Path) -> Result<()> {
        host_functions::ADD_TO_WATCH.call((self.0, text(path)))
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        // At the thread's end there is no list and no editor any more, and the watch has ended with them.
        if WATCHES.try_with(|watches| watches.borrow_mut().remove(&self.0)).is_ok() {
            host_functions::STOP_WATCH.call_or_log((self.0,));
        }
    }
}

plain_kinds! {
    Poll at point::POLL;
}

register_extension!(Poll::new("(watches)", ""), |_| {
    for number in WATCHES.with_borrow(|watches| Vec::from_iter(watches.keys().copied())) {
        let changed = Vec::from_iter(host_functions::WATCHED_CHANGES.call((number,))?.into_iter().map(PathBuf::from));
        // An earlier callback may have ended this watch.
        let on_change = WATCHES.with_borrow(|watches| watches.get(&number).cloned()).filter(|_| !changed.is_empty());
        let outcome =
            on_change.map(|on_change| Editor::current().transaction("", || on_change(&mut Editor::current(), changed)));
        outcome.and_then(Result::err).into_iter().for_each(|error| log::error!("{error}"));
    }
    Ok(())
});
