//! Sinks: borrowed callbacks that carry results and closures across the interface, so that no owned memory has to
//! cross.

use crate::{RSlice, StableAbi};
use std::marker::PhantomData;

/// A callback that receives a result, in zero or more pieces. Each piece is valid only during the call that delivers
/// it.
///
/// A sink must not unwind. It must not call the host either, unless the function that takes it says that it may.
#[repr(C)]
#[derive(StableAbi)]
pub struct Sink<'a, T> {
    context: *mut (),
    write: unsafe extern "C" fn(*mut (), RSlice<'_, T>),
    borrow: PhantomData<&'a mut ()>,
}

impl<'a, T> Sink<'a, T> {
    /// Creates a sink that passes each piece to `receive`.
    pub fn new<F: FnMut(&[T])>(receive: &'a mut F) -> Self {
        unsafe extern "C" fn write<T, F: FnMut(&[T])>(context: *mut (), items: RSlice<'_, T>) {
            // SAFETY: `context` is the `F` that the sink borrows exclusively for its whole life.
            let receive = unsafe { &mut *context.cast::<F>() };
            receive(items.as_slice());
        }
        Self { context: std::ptr::from_mut(receive).cast(), write: write::<T, F>, borrow: PhantomData }
    }

    /// Delivers one piece to the receiver.
    pub fn write(&mut self, items: &[T]) {
        // SAFETY: `new` paired this function with this context.
        unsafe { (self.write)(self.context, items.into()) }
    }
}
