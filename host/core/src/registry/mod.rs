//! Every extension that can be called now. The list is rebuilt from the loaded plugins at each swap, so nothing of an
//! old version can stay behind.

mod extension;

pub use extension::{Extension, Owner};
pub(crate) use extension::{Handler, HostFunction};

use indexmap::IndexMap;
use mortise_value::{Data, Result, failure};
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

#[derive(Default)]
pub struct Registry {
    host: RefCell<Vec<Rc<Extension>>>,
    points: RefCell<HashMap<String, IndexMap<String, Rc<Extension>>>>,
    generation: Cell<u64>,
}

impl Registry {
    fn insert(&self, extension: Rc<Extension>) {
        self.note_change();
        self.points.borrow_mut().entry(extension.point.clone()).or_default().insert(extension.id.clone(), extension);
    }

    pub(crate) fn add_host(&self, point: &str, id: &str, info: &impl Data, function: HostFunction) {
        let extension = Extension::new(point, id, info.to_value(), Handler::Host(function));
        self.host.borrow_mut().push(extension.clone());
        self.insert(extension);
        // The host's own come first, as they do after a reload.
        if let Some(listed) = self.points.borrow_mut().get_mut(point) {
            listed.sort_by_key(|_, extension| !matches!(extension.handler, Handler::Host(_)));
        }
    }

    /// Makes these the plugins' extensions.
    pub(crate) fn rebuild(&self, extensions: Vec<Rc<Extension>>) {
        self.points.take();
        self.host.borrow().iter().cloned().chain(extensions).for_each(|extension| self.insert(extension));
    }

    /// A number that grows whenever a listing may have changed.
    pub fn generation(&self) -> u64 {
        self.generation.get()
    }

    pub(crate) fn note_change(&self) {
        self.generation.set(self.generation.get() + 1);
    }

    /// An extension, even if its plugin is set aside.
    pub fn get(&self, point: &str, id: &str) -> Option<Rc<Extension>> {
        self.points.borrow().get(point)?.get(id).cloned()
    }

    /// The same, with an error if there is none.
    pub fn require(&self, point: &str, id: &str) -> Result<Rc<Extension>> {
        self.get(point, id).ok_or_else(|| failure!("no loaded plugin has the {point} {id:?}"))
    }

    /// The extensions at a point in load order, with those of plugins that are set aside.
    pub fn all_at(&self, point: &str) -> Vec<Rc<Extension>> {
        self.points.borrow().get(point).into_iter().flat_map(IndexMap::values).cloned().collect()
    }

    /// The extensions at a point that can be used, in load order.
    pub fn usable_at(&self, point: &str) -> Vec<Rc<Extension>> {
        self.all_at(point).into_iter().filter(|extension| extension.is_usable()).collect()
    }

    pub fn provides(&self, point: &str, id: &str) -> bool {
        self.get(point, id).is_some_and(|extension| extension.is_usable())
    }
}
