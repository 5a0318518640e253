//! Borrowed callbacks: how results and closures cross without owned memory.

use crate::{RSlice, StableAbi};
use std::marker::PhantomData;

/// Receives a result, in zero or more pieces. Each piece is borrowed for that one call.
///
/// It must not unwind. Unless a function says otherwise it must not call the host either.
#[repr(C)]
#[derive(StableAbi)]
pub struct Sink<'a, T> {
    context: *mut (),
    write: unsafe extern "C" fn(*mut (), RSlice<'_, T>),
    borrow: PhantomData<&'a mut ()>,
}

impl<'a, T> Sink<'a, T> {
    /// A sink that hands each piece to `receive`.
    pub fn new<F: FnMut(&[T])>(receive: &'a mut F) -> Self {
        unsafe extern "C" fn write<T, F: FnMut(&[T])>(context: *mut (), items: RSlice<'_, T>) {
            // SAFETY: `context` is the `F` that the sink borrows exclusively for its whole life.
            let receive = unsafe { &mut *context.cast::<F>() };
            receive(items.as_slice());
        }
        Self { context: std::ptr::from_mut(receive).cast(), write: write::<T, F>, borrow: PhantomData }
    }

    /// Hands over one piece.
    pub fn write(&mut self, items: &[T]) {
        // SAFETY: `new` paired this function with this context.
        unsafe { (self.write)(self.context, items.into()) }
    }
}
