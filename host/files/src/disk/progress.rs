//! How far some long work has come, and whether it should stop. Any thread may use it.

use mortise_value::{Result, bail};
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

#[derive(Default)]
pub struct Progress {
    /// The bits of a number from zero to one.
    fraction: AtomicU32,
    cancelled: AtomicBool,
}

impl Progress {
    pub fn set(&self, done: u64, total: u64) {
        self.fraction.store((done as f32 / total.max(1) as f32).min(1.0).to_bits(), Relaxed);
    }

    pub fn fraction(&self) -> f32 {
        f32::from_bits(self.fraction.load(Relaxed))
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// Fails once the work has been cancelled.
    pub fn check(&self) -> Result<()> {
        if self.cancelled.load(Relaxed) { bail!("it was cancelled") } else { Ok(()) }
    }
}
