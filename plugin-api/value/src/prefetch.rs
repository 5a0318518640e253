//! Prefetches memory for loops over columns. The processor's own prefetcher starts again at each page of a column, and
//! a page is too short for it to help.

/// Prefetches the cache line at an address. The address need not be valid.
#[inline(always)]
pub fn line(_address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: it is only a hint, and reads nothing.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address.cast());
    }
}

/// Asks the processor to load `count` bytes from `start` on into its cache. The addresses need not be valid.
#[inline]
pub fn bytes(start: *const u8, count: usize) {
    (0..count).step_by(64).for_each(|offset| line(start.wrapping_add(offset)));
}
