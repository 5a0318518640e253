//! Finding and calling what other plugins have registered: how a replacement Inspector reaches
//! inspectors, or a palette lists commands.

use crate::records::Extension;
use crate::runtime::host::{host, receive, send};
use crate::{Data, Result};
use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

pub use crate::records::point;

/// An extension, with its point's record.
#[derive(Clone, Debug)]
pub struct Listed<T> {
    /// Unique at its point.
    pub id: String,
    /// The plugin that registered it; empty for the host.
    pub plugin: String,
    /// What it says of itself.
    pub info: T,
}

/// The extensions at a point, in load order. It is cached, so it can be called in every frame.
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

/// Calls an extension with a tuple of arguments. If it fails or panics, its edits are rolled back.
pub fn call<R: Data>(point: &str, id: &str, arguments: impl Data) -> Result<R> {
    receive(|out| host().registry.call()(point.into(), id.into(), send(&arguments)[..].into(), out))
}

/// Whether an extension can be called now.
pub fn provides(point: &str, id: &str) -> bool {
    host().registry.provides()(point.into(), id.into())
}

/// A number that changes whenever any extension comes or goes, or a shortcut is rebound.
pub fn generation() -> u64 {
    host().registry.generation()()
}
