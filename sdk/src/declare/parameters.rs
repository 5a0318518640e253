//! The traits through which a declared function gets its parameters and returns its result.

use crate::{Data, Editor, Entity, EntityRef, Event, Result, Scene, Value};
use std::ops::DerefMut;

/// The wrapper that a macro generates around a declared function.
pub type Function = fn(&mut Call) -> Result<()>;

/// One call from the host.
pub struct Call {
    arguments: Vec<Value>,
    /// The entity that an inspector, system or hook is working on.
    pub(crate) subject: EntityRef,
    pub(crate) event: Option<Event>,
    /// What the [`Kind`] lends to its function, and takes back afterward.
    pub(crate) lent: Option<Box<dyn std::any::Any>>,
    /// The edits that a system has queued, to be made after its loop.
    pub(crate) deferred: Vec<Box<super::systems::Deferred>>,
    pub(crate) reply: Value,
}

impl Call {
    pub(crate) fn new(arguments: Value) -> Self {
        let arguments = match arguments {
            Value::List(items) | Value::Tuple(items) => items,
            Value::None => Vec::new(),
            single => vec![single],
        };
        Self {
            arguments,
            subject: Scene::default().entity(Entity::NONE),
            event: None,
            lent: None,
            deferred: Vec::new(),
            reply: Value::None,
        }
    }

    /// Takes an argument out of the call. One that the caller left out reads as [`Value::None`].
    pub(crate) fn take<T: Data>(&mut self, position: usize) -> Result<T> {
        T::from_value(self.arguments.get_mut(position).map(std::mem::take).unwrap_or_default())
    }

    /// Reads an argument and leaves it for other parameters.
    pub(crate) fn peek<T: Data>(&self, position: usize) -> Result<T> {
        T::from_value(self.arguments.get(position).cloned().unwrap_or_default())
    }

    pub(crate) fn take_lent<T: 'static>(&mut self) -> Result<Box<T>> {
        let lent = self.lent.take().and_then(|lent| lent.downcast().ok());
        lent.ok_or_else(|| crate::failure!("the function must take its {} once, as &mut", std::any::type_name::<T>()))
    }

    /// Sets `subject` from the first two arguments, which are a scene and an entity.
    pub(crate) fn take_subject(&mut self) -> Result<()> {
        self.subject = self.take::<Scene>(0)?.entity(self.take(1)?);
        Ok(())
    }
}

/// A declared extension. It gives the host its extension point, its id and its description.
pub trait Kind: Send + Sync {
    fn point(&self) -> &'static str;
    fn id(&self) -> String;
    fn info(&self) -> Result<Value> {
        Ok(Value::fields([]))
    }
    /// Answers one call from the host, by calling the function any number of times.
    fn run(&self, call: &mut Call, function: Function) -> Result<()> {
        function(call)
    }
}

/// A type that a function of kind `K` can borrow.
#[diagnostic::on_unimplemented(
    message = "a `{K}` function cannot borrow `{Self}`",
    label = "not available here",
    note = "`mortise_sdk::declare` lists what each kind of function can take"
)]
pub trait Param<K> {
    type Guard: DerefMut<Target = Self>;
    fn describe(_declaration: &mut K) {}
    fn fetch(call: &mut Call) -> Result<Self::Guard>;
    /// Runs after the function has succeeded, if it borrowed mutably.
    fn finish(_guard: Self::Guard, _call: &mut Call) -> Result<()> {
        Ok(())
    }
}

/// A type that a function of kind `K` can take by value.
#[diagnostic::on_unimplemented(
    message = "a `{K}` function cannot take `{Self}` by value",
    label = "not available here",
    note = "`mortise_sdk::declare` lists what each kind of function can take"
)]
pub trait Argument<K>: Sized {
    fn describe(_declaration: &mut K, _name: &str) {}
    fn fetch(call: &mut Call, position: usize, name: &str) -> Result<Self>;
}

/// A type that a function of kind `K` can return.
#[diagnostic::on_unimplemented(message = "a `{K}` function cannot return `{Self}`", label = "nothing would use this")]
pub trait Output<K> {
    fn describe(_declaration: &mut K) {}
    fn deliver(self, call: &mut Call) -> Result<()>;
}

impl<K> Param<K> for Editor {
    type Guard = Box<Self>;
    fn fetch(_: &mut Call) -> Result<Box<Self>> {
        Ok(Box::new(Editor::new()))
    }
}

/// Marks the kinds whose function works on one entity, which it can take as an [`EntityRef`].
pub trait HasSubject {}

impl<K: HasSubject> Argument<K> for EntityRef {
    fn fetch(call: &mut Call, _: usize, _: &str) -> Result<Self> {
        Ok(call.subject)
    }
}
