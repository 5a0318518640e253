//! Lists and calls the extensions that plugins have registered.
//!
//! An *extension* is anything that a plugin adds to the editor, and its *point* says what kind of thing it is. A service
//! or a point that is declared with [`services!`](crate::services) or [`extension_points!`](crate::extension_points) is
//! called through [`Callable`] or [`Extensible`], and the compiler checks the types:
//!
//! ```
//! use mortise_sdk::prelude::*;
//!
//! services! {
//!     /// Returns the wind at a place.
//!     pub const WIND: fn(at: Vec3) -> Vec3 = "weather.wind/1";
//! }
//!
//! #[service(WIND)]
//! fn wind(at: Vec3) -> Vec3 {
//!     Vec3::X * at.y
//! }
//!
//! fn wind_or_calm(at: Vec3) -> Result<Vec3> {
//!     Ok(WIND.call_if_provided((at,))?.unwrap_or(Vec3::ZERO))
//! }
//! # fn main() {}
//! ```
//!
//! The plain functions here are for names that are known only at run time.

use crate::framework::runtime::host::{host, receive, send};
use mortise_value::records::Extension;
use mortise_value::{Data, Error, Result};
use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::collections::HashMap;
use std::marker::PhantomData;
use std::rc::Rc;

pub use mortise_value::OrNone;
pub use mortise_value::interface::{Function, Point, host as host_functions, point, requests};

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

/// Lists the extensions at a point, in load order. The list is cached, so you can call this in every frame. An
/// extension whose description is not a `T` is left out, with an error in the log.
pub fn list<T: Data>(point: &'static str) -> Rc<Vec<Listed<T>>> {
    type Cache = HashMap<(&'static str, TypeId), (u64, Rc<dyn Any>)>;
    thread_local!(static CACHE: RefCell<Cache> = RefCell::default());
    let (key, now) = ((point, TypeId::of::<T>()), generation());
    let cached =
        CACHE.with_borrow(|cache| cache.get(&key).filter(|(then, _)| *then == now).map(|(_, list)| list.clone()));
    cached.and_then(|list| list.downcast().ok()).unwrap_or_else(|| {
        let found: Vec<Extension> = receive(|out| host().registry.list()(point.into(), out)).unwrap_or_default();
        let typed = |Extension { id, plugin, info }| {
            let info =
                T::from_value(info).map_err(|error| log_once(&id, error.within(format_args!("the {point} {id:?}"))));
            Some(Listed { id, plugin, info: info.ok()? })
        };
        let list = Rc::new(found.into_iter().filter_map(typed).collect::<Vec<_>>());
        CACHE.with_borrow_mut(|cache| cache.insert(key, (now, list.clone())));
        list
    })
}

/// Calls an extension with a tuple of arguments, and returns its result. If the extension fails or panics, its edits
/// are rolled back.
pub fn call<R: Data>(point: &str, id: &str, arguments: impl Data) -> Result<R> {
    call_encoded(point, id, &send(&arguments))
}

fn call_encoded<R: Data>(point: &str, id: &str, arguments: &[u8]) -> Result<R> {
    receive(|out| host().registry.call()(point.into(), id.into(), arguments.into(), out))
}

/// Returns whether an extension can be called now.
pub fn provides(point: &str, id: &str) -> bool {
    host().registry.provides()(point.into(), id.into())
}

/// Returns a number that changes whenever an extension is added or removed, or a shortcut is rebound.
pub fn generation() -> u64 {
    host().registry.generation()()
}

/// Logs a failure of an extension, unless it is the same as the last one. A call may fail in every frame.
fn log_once(id: &str, error: Error) {
    thread_local!(static LATEST: RefCell<HashMap<String, Error>> = RefCell::default());
    if LATEST.with_borrow_mut(|latest| latest.insert(id.into(), error.clone())).as_ref() != Some(&error) {
        log::error!("{error}");
    }
}

fn or_log<R>(point: &str, id: &str, outcome: Result<R>) -> Option<R> {
    match outcome {
        Ok(result) => return Some(result),
        Err(error) if provides(point, id) => log_once(id, error),
        // There is no such extension, or it has just panicked, which the editor has logged.
        Err(_) => {}
    }
    None
}

/// Calls a declared service or command. Pass the arguments as a tuple, or `()` for none.
pub trait Callable<A, R> {
    /// Calls it. Fails if no running plugin provides it, or if the provider fails.
    fn call(&self, arguments: A) -> Result<R>;

    /// Returns whether a running plugin provides it.
    fn is_provided(&self) -> bool;

    /// Calls it, or returns `None` if no running plugin provides it. Fails if the provider fails.
    fn call_if_provided(&self, arguments: A) -> Result<Option<R>> {
        self.is_provided().then(|| self.call(arguments)).transpose()
    }

    /// Like [`call_if_provided`](Self::call_if_provided), for code that cannot return an error. If the provider fails,
    /// this logs the error and returns `None`. An error that repeats is logged once.
    fn call_or_log(&self, arguments: A) -> Option<R>;

    /// Encodes a call, to be made later. Any thread can do this, which spares the editor's thread for large arguments.
    fn prepare(&self, arguments: &A) -> PreparedCall<R>;
}

impl<A: Data, R: Data> Callable<A, R> for Function<A, R> {
    fn call(&self, arguments: A) -> Result<R> {
        call(self.point(), self, arguments)
    }

    fn is_provided(&self) -> bool {
        provides(self.point(), self)
    }

    fn call_or_log(&self, arguments: A) -> Option<R> {
        or_log(self.point(), self, self.call(arguments).map_err(|error| error.within(self)))
    }

    fn prepare(&self, arguments: &A) -> PreparedCall<R> {
        PreparedCall { point: self.point(), name: self.into(), arguments: send(arguments), result: PhantomData }
    }
}

/// A call whose arguments are already encoded. [`Callable::prepare`] makes one.
pub struct PreparedCall<R> {
    point: &'static str,
    name: String,
    arguments: Vec<u8>,
    result: PhantomData<fn() -> R>,
}

impl<R: Data> PreparedCall<R> {
    /// Makes the call. This must be on the editor's thread.
    pub fn call(self) -> Result<R> {
        call_encoded(self.point, &self.name, &self.arguments)
    }
}

/// Lists and calls the extensions at a declared point.
pub trait Extensible<I, A, R> {
    /// Lists the extensions, in load order. The list is cached, so you can call this in every frame.
    fn list(&self) -> Rc<Vec<Listed<I>>>;

    /// Calls the extension with this id. If it fails or panics, its edits are rolled back.
    fn call(&self, id: &str, arguments: A) -> Result<R>;

    /// Like [`call`](Self::call), for when one extension's failure should not stop the others. If it fails, this logs
    /// the error and returns `None`. An error that repeats is logged once.
    fn call_or_log(&self, id: &str, arguments: A) -> Option<R>;

    /// Returns whether the extension with this id can be called now.
    fn has(&self, id: &str) -> bool;
}

impl<I: Data, A: Data, R: Data> Extensible<I, A, R> for Point<I, A, R> {
    fn list(&self) -> Rc<Vec<Listed<I>>> {
        list(self.name())
    }

    fn call(&self, id: &str, arguments: A) -> Result<R> {
        call(self, id, arguments)
    }

    fn call_or_log(&self, id: &str, arguments: A) -> Option<R> {
        let outcome = self.call(id, arguments).map_err(|error| error.within(format_args!("the {self} {id} failed")));
        or_log(self, id, outcome)
    }

    fn has(&self, id: &str) -> bool {
        provides(self, id)
    }
}
