//! Lets the journal and the report be written even if the crash happened inside the system's allocator.
//!
//! Freeing memory twice is a common crash, and it leaves that allocator locked for good.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering};

/// The system gives these bytes only as they are used.
const RESERVE: usize = 1 << 30;

/// The address of the first unused byte of the reserve, and of its end. Both are zero until there is a crash.
static NEXT: AtomicUsize = AtomicUsize::new(0);
static END: AtomicUsize = AtomicUsize::new(0);

/// The system's allocator until there is a crash. From then on it hands out fresh memory, and frees none.
pub struct Allocator;

/// A signal handler may call it.
pub(super) fn switch_to_reserve() {
    if let Ok(reserve) = memmap2::MmapMut::map_anon(RESERVE) {
        let start = std::mem::ManuallyDrop::new(reserve).as_mut_ptr().expose_provenance();
        NEXT.store(start, Ordering::SeqCst);
        END.store(start + RESERVE, Ordering::SeqCst);
    }
}

fn has_crashed() -> bool {
    END.load(Ordering::Acquire) != 0
}

/// The memory is zeroed, since it has never been used.
#[cold]
fn from_reserve(layout: Layout) -> Option<*mut u8> {
    let start = |next: usize| next.next_multiple_of(layout.align());
    let advance = |next| start(next).checked_add(layout.size()).filter(|end| *end <= END.load(Ordering::SeqCst));
    let next = NEXT.fetch_update(Ordering::SeqCst, Ordering::SeqCst, advance).ok()?;
    Some(std::ptr::with_exposed_provenance_mut(start(next)))
}

// SAFETY: each block comes from the system, or is a part of the reserve that no other block has. The system is given
// back only its own blocks, since no block of the reserve exists before a crash, and none at all is freed after it.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller makes the same promises.
        has_crashed().then(|| from_reserve(layout)).flatten().unwrap_or_else(|| unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller makes the same promises.
        has_crashed().then(|| from_reserve(layout)).flatten().unwrap_or_else(|| unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if !has_crashed() {
            // SAFETY: the caller makes the same promises.
            unsafe { System.dealloc(block, layout) };
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller promises that the block has this layout, and that the new size is valid with its alignment.
        unsafe {
            if !has_crashed() {
                return System.realloc(block, layout, size);
            }
            let new = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            if !new.is_null() {
                new.copy_from_nonoverlapping(block, layout.size().min(size));
            }
            new
        }
    }
}
