//! Copies the bytes of a call's arguments and results.

/// Appends items to a list, as `extend_from_slice` does.
///
/// It copies 2 KiB at a time. For a longer copy, glibc uses an instruction that is slow on AMD's Zen 3 if the source and the
/// destination are aligned differently. That is usual here, because the bytes in an encoded value follow a tag and a count.
#[inline]
pub fn append<T: Clone>(list: &mut Vec<T>, items: &[T]) {
    list.reserve(items.len());
    items.chunks(2048_usize.div_ceil(size_of::<T>().max(1))).for_each(|chunk| list.extend_from_slice(chunk));
}

/// Copies items into a new list, in the way that [`append`] does.
pub(crate) fn copied<T: Clone>(items: &[T]) -> Vec<T> {
    let mut list = Vec::new();
    append(&mut list, items);
    list
}
