//! How the editor's calls reach a declared function: the kind of the function, its parameters and its result.

use mortise_plugin_api::{RSlice, Sink, Status};
use mortise_value::interface::{Point, Signature};
use mortise_value::{Data, Result, Value, failure};
use std::any::{Any, TypeId, type_name};
use std::ops::DerefMut;

/// The wrapper that an attribute generates around a declared function. It fetches each parameter from the [`Call`].
pub type Wrapper = fn(&mut Call) -> Result<()>;

/// The function through which the host calls an extension. It gets the extension's index and its encoded arguments.
pub type Entry = extern "C" fn(usize, RSlice<'_, u8>, Sink<'_, u8>) -> Status;

/// One call to an extension. It carries the arguments in, what the [`Kind`] lends to its function, and the result out.
#[derive(Default)]
pub struct Call {
    arguments: Vec<Value>,
    /// At most one value of each type, with the id of that type.
    lent: Vec<(TypeId, Box<dyn Any>)>,
    pub(in crate::framework) reply: Option<Value>,
}

impl Call {
    pub(super) fn with(arguments: Value) -> Self {
        let arguments = match arguments {
            Value::List(items) | Value::Tuple(items) => items,
            Value::None => Vec::new(),
            single => vec![single],
        };
        Self { arguments, ..Self::default() }
    }

    /// Runs `work` with a call that has no arguments. If that call stays empty, none of the code that drops one is run.
    #[inline(always)]
    pub(in crate::framework) fn without_arguments<T>(work: impl FnOnce(&mut Self) -> T) -> T {
        let mut call = Self::default();
        let outcome = work(&mut call);
        if call.arguments.capacity() == 0 && call.lent.capacity() == 0 && call.reply.is_none() {
            std::mem::forget(call);
        }
        outcome
    }

    /// Takes the arguments out of the call, as the extension point declares them.
    pub fn arguments<I, A: Data, R>(&mut self, _point: &Point<I, A, R>) -> Result<A> {
        A::from_value(Value::Tuple(std::mem::take(&mut self.arguments)))
    }

    /// Takes all the arguments out of the call, for a command or a service whose parameters are known only at run time.
    pub fn take_arguments(&mut self) -> Vec<Value> {
        std::mem::take(&mut self.arguments)
    }

    /// Takes one argument out of the call. One that the caller left out reads as [`Value::None`].
    pub(in crate::framework) fn argument<T: Data>(&mut self, position: usize) -> Result<T> {
        T::from_value(self.arguments.get_mut(position).map(std::mem::take).unwrap_or_default())
    }

    /// Sets the result, as the extension point declares it.
    pub fn reply<I, A, R: Data>(&mut self, _point: &Point<I, A, R>, result: &R) {
        self.reply = Some(result.to_value());
    }

    /// Makes a value available to the function's parameters, in place of any other of its type.
    pub fn lend<T: 'static>(&mut self, value: T) {
        match self.place_of::<T>().and_then(|place| self.lent[place].1.downcast_mut()) {
            Some(old) => *old = value,
            None => self.lent.push((TypeId::of::<T>(), Box::new(value))),
        }
    }

    /// Returns the lent value of a type.
    pub fn lent<T: 'static>(&self) -> Result<&T> {
        self.lent_if_any().ok_or_else(not_lent::<T>)
    }

    /// Returns the lent value of a type, or `None` if there is none.
    pub fn lent_if_any<T: 'static>(&self) -> Option<&T> {
        self.lent[self.place_of::<T>()?].1.downcast_ref()
    }

    /// Takes the lent value of a type out of the call.
    pub fn take_lent<T: 'static>(&mut self) -> Result<Box<T>> {
        self.place_of::<T>().and_then(|place| self.lent.swap_remove(place).1.downcast().ok()).ok_or_else(not_lent::<T>)
    }

    fn place_of<T: 'static>(&self) -> Option<usize> {
        self.lent.iter().position(|(id, _)| *id == TypeId::of::<T>())
    }
}

fn not_lent<T>() -> mortise_value::Error {
    failure!("the function must take its {} once, as &mut", type_name::<T>())
}

/// What the editor is told about an extension.
#[derive(Clone)]
pub struct Description {
    pub(super) point: &'static str,
    pub(super) id: String,
    pub(super) info: Value,
    pub(in crate::framework) signature: Signature,
}

impl Description {
    /// Describes an extension at a point. Its id must be unique there, so make it with [`qualified`](crate::kinds::qualified).
    pub fn new<I: Data, A: Data, R: Data>(point: &Point<I, A, R>, id: &str, info: &I) -> Self {
        // An extension that says nothing of itself still has a struct, so that its point can gain fields.
        let info = Some(info.to_value()).filter(|info| *info != Value::None).unwrap_or_else(|| Value::fields([]));
        Self { point: point.name(), id: id.into(), info, signature: Signature::of_point::<A, R>(point) }
    }
}

/// A kind of extension, such as a panel or a tool. One value of the type describes one declared function.
///
/// The type also needs a function `new(function_name: &str, doc_comment: &str) -> Self`. Each option of the attribute
/// calls the builder method of the same name.
pub trait Kind: Send + Sync {
    /// Returns the extension's point, id and description. An error keeps the plugin from loading.
    fn describe(&self) -> Result<Description>;

    /// Answers one call. It lends the arguments, and calls the function any number of times.
    fn run(&self, call: &mut Call, function: Wrapper) -> Result<()> {
        function(call)
    }

    /// Returns the function that the host calls, if this kind has its own. The usual one decodes the arguments and calls
    /// [`Kind::run`].
    #[doc(hidden)]
    fn own_entry(&self) -> Option<Entry> {
        None
    }
}

impl Kind for Description {
    fn describe(&self) -> Result<Description> {
        Ok(self.clone())
    }
}

/// A type that a function of kind `K` can borrow.
#[diagnostic::on_unimplemented(
    message = "a `{K}` function cannot borrow `{Self}`",
    label = "not available here",
    note = "`mortise_sdk::declare` lists what each kind of function can take"
)]
pub trait Param<K> {
    /// Holds the value while the function runs.
    type Guard: DerefMut<Target = Self>;
    /// Tells the declaration, when the plugin loads, that the function has this parameter.
    fn describe(_declaration: &mut K) {}
    /// Gets the value for one call.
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
    /// Tells the declaration, when the plugin loads, that the function has a parameter of this name.
    fn describe(_declaration: &mut K, _name: &str) {}
    /// Gets the value for one call. `position` counts only the parameters that are taken by value.
    fn fetch(call: &mut Call, position: usize, name: &str) -> Result<Self>;
}

/// A type that a function of kind `K` can return.
#[diagnostic::on_unimplemented(message = "a `{K}` function cannot return `{Self}`", label = "nothing would use this")]
pub trait Output<K> {
    /// Tells the declaration, when the plugin loads, that the function returns this type.
    fn describe(_declaration: &mut K) {}
    /// Does whatever the kind does with the function's result.
    fn deliver(self, call: &mut Call) -> Result<()>;
}
