//! Lets a signal handler run on any thread, even one whose stack has overflowed.
//!
//! For that, each thread needs a second stack. Rust gives one only to the threads of the main program, and not to those
//! of a plugin. So on Linux the editor has its own `pthread_create`, which every library then calls.

use std::cell::Cell;
use std::ptr::null_mut;

/// It is enough to walk the crashed stack, and to crash once more while doing that.
const SIGNAL_STACK: usize = 256 << 10;

thread_local! {
    static STACK: SignalStack = SignalStack::install();
    static STARTED_AT: Cell<usize> = const { Cell::new(0) };
}

struct SignalStack(libc::stack_t);

impl SignalStack {
    fn install() -> Self {
        let (access, kind) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANON);
        // SAFETY: this maps new memory, which stays mapped for as long as it is the thread's signal stack.
        unsafe {
            let ss_sp = libc::mmap(null_mut(), SIGNAL_STACK, access, kind, -1, 0);
            let stack = libc::stack_t { ss_sp, ss_flags: 0, ss_size: SIGNAL_STACK };
            if ss_sp != libc::MAP_FAILED {
                libc::sigaltstack(&stack, null_mut());
            }
            Self(stack)
        }
    }
}

impl Drop for SignalStack {
    fn drop(&mut self) {
        // SAFETY: the memory is unmapped only once the system no longer uses it.
        unsafe {
            if libc::sigaltstack(&libc::stack_t { ss_flags: libc::SS_DISABLE, ..self.0 }, null_mut()) == 0 {
                libc::munmap(self.0.ss_sp, SIGNAL_STACK);
            }
        }
    }
}

pub(super) fn give_signal_stack() {
    STACK.with(|_| ());
}

/// A thread of this process. A signal handler may use this type.
#[derive(Clone, Copy, PartialEq)]
pub struct Thread(pub usize);

impl Thread {
    pub fn current() -> Self {
        // SAFETY: it has no preconditions.
        Self(unsafe { libc::pthread_self() } as usize)
    }

    /// The address of the function with which the current thread began, or zero if that is not known.
    pub fn start_address() -> usize {
        STARTED_AT.get()
    }

    /// Makes the thread abort, wherever it is.
    ///
    /// # Safety
    /// The thread must not have ended.
    pub unsafe fn abort(self) {
        // SAFETY: the caller promises that the id is still valid.
        unsafe { libc::pthread_kill(self.0 as libc::pthread_t, libc::SIGABRT) };
    }
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod creating {
    use libc::{c_int, c_void, pthread_attr_t, pthread_t};

    /// Cancelling a thread unwinds through its first function.
    type Start = unsafe extern "C-unwind" fn(*mut c_void) -> *mut c_void;
    type Create = unsafe extern "C" fn(*mut pthread_t, *const pthread_attr_t, Start, *mut c_void) -> c_int;

    unsafe extern "C-unwind" fn begin(packed: *mut c_void) -> *mut c_void {
        // SAFETY: `pthread_create` made this box, and gave it to this thread alone.
        let (start, argument) = *unsafe { Box::from_raw(packed.cast::<(Start, *mut c_void)>()) };
        super::STARTED_AT.set(start as usize);
        super::give_signal_stack();
        // SAFETY: this is the call that the thread's creator asked for.
        unsafe { start(argument) }
    }

    #[unsafe(no_mangle)]
    unsafe extern "C" fn pthread_create(
        thread: *mut pthread_t,
        attributes: *const pthread_attr_t,
        start: Start,
        argument: *mut c_void,
    ) -> c_int {
        let packed = Box::into_raw(Box::new((start, argument)));
        // SAFETY: the next symbol of this name is the C library's, which has this signature. The box is freed here only
        // if no thread was started.
        unsafe {
            let create = libc::dlsym(libc::RTLD_NEXT, c"pthread_create".as_ptr());
            let status = std::mem::transmute::<*mut c_void, Create>(create)(thread, attributes, begin, packed.cast());
            if status != 0 {
                drop(Box::from_raw(packed));
            }
            status
        }
    }
}
