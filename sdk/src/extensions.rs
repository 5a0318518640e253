//! Lists and calls the extensions that plugins have registered.
//!
//! An *extension* is anything that a plugin adds to the editor, and its *point* says what kind of thing it is. For
//! example, a replacement Inspector uses this module to find custom inspectors, and a palette uses it to list commands.

use crate::records::Extension;
use crate::runtime::host::{host, receive, send};
use crate::{Data, Result};
use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

pub use crate::records::point;

/// A registered extension, with its description.
#[derive(Clone, Debug)]
pub struct Listed<T> {
    /// Its id, which is unique at its extension point.
    pub id: String,
    /// The plugin that registered it. This is empty if the host did.
    pub plugin: String,
    /// Its description. The extension point decides which record this is.
    pub info: T,
}

/// Lists the extensions at a point, in load order. The list is cached, so you can call this in every frame.
pub fn list<T: Data>(point: &'static str) -> Rc<Vec<Listed<T>>> {
    type Cache = HashMap<(&'static str, TypeId), (u64, Rc<dyn Any>)>;
    thread_local!(static CACHE: RefCell<Cache> = RefCell::default());
    let (key, now) = ((point, TypeId::of::<T>()), generation());
    let cached =
        CACHE.with_borrow(|cache| cache.get(&key).filter(|(then, _)| *then == now).map(|(_, list)| list.clone()));
    cached.and_then(|list| list.downcast().ok()).unwrap_or_else(|| {
        let found: Vec<Extension> = receive(|out| host().registry.list()(point.into(), out)).unwrap_or_default();
        let typed = |Extension { id, plugin, info }| Some(Listed { id, plugin, info: T::from_value(info).ok()? });
        let list = Rc::new(found.into_iter().filter_map(typed).collect::<Vec<_>>());
        CACHE.with_borrow_mut(|cache| cache.insert(key, (now, list.clone())));
        list
    })
}

/// Calls an extension with a tuple of arguments, and returns its result. If the extension fails or panics, its edits
/// are rolled back.
pub fn call<R: Data>(point: &str, id: &str, arguments: impl Data) -> Result<R> {
    receive(|out| host().registry.call()(point.into(), id.into(), send(&arguments)[..].into(), out))
}

/// Returns whether an extension can be called now.
pub fn provides(point: &str, id: &str) -> bool {
    host().registry.provides()(point.into(), id.into())
}

/// Returns a number that changes whenever an extension is added or removed, or a shortcut is rebound.
pub fn generation() -> u64 {
    host().registry.generation()()
}
