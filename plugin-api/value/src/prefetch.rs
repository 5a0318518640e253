//! Asks for memory before it is needed. The processor's own guesses start anew with each page of a
//! column, which is too short for them.

/// How many bytes ahead of its row a loop asks. The host asks for as many at the start of the next page.
pub const AHEAD: usize = 2048;

/// Asks for the cache line at any address.
#[inline(always)]
pub fn line(_address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: it is only a hint, and reads nothing.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address.cast());
    }
}

/// Asks for this many bytes.
pub fn bytes(start: *const u8, count: usize) {
    (0..count).step_by(64).for_each(|offset| line(start.wrapping_add(offset)));
}
