//! Copies the bytes of a call's arguments and results.

/// Appends items to a list, as `extend_from_slice` does.
///
/// It copies 2 KiB at a time. For more, glibc uses an instruction that is several times slower on AMD's Zen 3 when the two
/// places are not aligned alike. The contents of an encoded value seldom are, because they follow a tag and a count.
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
