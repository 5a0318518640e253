//! When each row of a page was last written, in a play copy. A time is a cursor of the change log.

use super::pages::{Mask, PAGE};

#[derive(Clone, Default)]
pub(super) struct WriteTimes {
    /// The rows that a system wrote last, and when. Systems mostly write the same rows again, so those need no time each.
    swept: (Mask, u64),
    /// Each row's time, apart from that sweep. It is empty until a row has one.
    rows: Vec<u64>,
    /// The latest of those times.
    latest: u64,
}

impl WriteTimes {
    #[inline]
    pub fn note_row(&mut self, row: usize, time: u64) {
        if self.rows.is_empty() {
            self.rows = vec![0; PAGE];
        }
        self.rows[row] = self.rows[row].max(time);
        self.latest = self.latest.max(time);
    }

    pub fn note_sweep(&mut self, rows: Mask, time: u64) {
        let (earlier_rows, earlier_time) = std::mem::replace(&mut self.swept, (rows, time));
        earlier_rows.without(rows).rows().for_each(|row| self.note_row(row, earlier_time));
    }

    /// The rows that were written at this time or later.
    pub fn since(&self, time: u64) -> Mask {
        let mut mask = if time == 0 { Mask::FULL } else { Mask::default() };
        if self.swept.1 >= time {
            mask = mask.or(self.swept.0);
        }
        if self.latest >= time {
            mask = mask.or(Mask::of(&self.rows, |own| own >= time));
        }
        mask
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_mark_but_zero_counts() {
        let marks = std::array::from_fn(|row| if row % 7 < 3 { 0 } else { (row * 37) as u8 });
        assert!(Mask::of_marks(&marks) == Mask::of(&marks, |mark| mark != 0));
    }

    #[test]
    fn a_row_keeps_its_time_when_a_later_sweep_leaves_it_out() {
        let only = |rows: &[usize]| Mask::of(&Vec::from_iter(0..PAGE), |row| rows.contains(&row));
        let mut times = WriteTimes::default();
        times.note_sweep(only(&[1, 2, 700]), 3);
        times.note_row(2, 4);
        times.note_sweep(only(&[700, 900]), 5);
        let since = |time| Vec::from_iter(times.since(time).rows());
        assert_eq!([3, 4, 5, 6].map(since), [&[1, 2, 700, 900][..], &[2, 700, 900], &[700, 900], &[]]);
    }
}
