//! What each callback cost in the latest frames, for the Profiler.

use crate::registry::Extension;
use mortise_value::records::{self, CallbackTime};
use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, VecDeque};
use std::rc::{Rc, Weak};
use std::time::Duration;

/// How many frames are kept.
const FRAMES: usize = 120;

thread_local!(static READS: Cell<u64> = const { Cell::new(0) });

/// Notes that a plugin has been told about this many entities.
pub(crate) fn count_reads(entities: usize) {
    READS.set(READS.get() + entities as u64);
}

/// An extension's calls in one frame, and their time apart from the plugins that they called.
type Spent = (u64, Duration);

struct Frame {
    time: Duration,
    reads: u64,
    callbacks: Vec<(Weak<Extension>, Spent)>,
}

#[derive(Default)]
pub struct Profile {
    /// The extensions that have run since the last frame ended.
    called: RefCell<Vec<Weak<Extension>>>,
    frames: RefCell<VecDeque<Frame>>,
}

impl Profile {
    pub(super) fn note(&self, extension: &Extension, time: Duration) {
        let (calls, so_far) = extension.spent.get();
        extension.spent.set((calls + 1, so_far + time));
        if calls == 0 {
            self.called.borrow_mut().push(extension.this.clone());
        }
    }

    pub(crate) fn end_frame(&self, time: Duration) {
        let called = self.called.take().into_iter().filter_map(|extension| extension.upgrade());
        let callbacks = called.map(|extension| (Rc::downgrade(&extension), extension.spent.take())).collect();
        let mut frames = self.frames.borrow_mut();
        if frames.len() == FRAMES {
            frames.pop_front();
        }
        frames.push_back(Frame { time, reads: READS.take(), callbacks });
    }

    /// The latest frame's time.
    pub fn latest(&self) -> Duration {
        self.frames.borrow().back().map_or(Duration::ZERO, |frame| frame.time)
    }

    /// The callbacks of a plugin's earlier versions are left out.
    pub fn summary(&self) -> records::Profile {
        let (frames, mut callbacks) = (self.frames.borrow(), BTreeMap::new());
        for (index, frame) in frames.iter().enumerate() {
            for (extension, (calls, time)) in
                frame.callbacks.iter().filter_map(|(one, spent)| Some((one.upgrade()?, spent)))
            {
                let total = callbacks.entry(Rc::as_ptr(&extension)).or_insert_with(|| CallbackTime {
                    plugin: extension.plugin().into(),
                    point: extension.point.clone(),
                    id: extension.id.clone(),
                    calls: 0,
                    times: mortise_value::Packed(vec![0.0; frames.len()]),
                });
                total.calls += calls;
                total.times.0[index] = time.as_secs_f32();
            }
        }
        records::Profile {
            frames: mortise_value::Packed(frames.iter().map(|frame| frame.time.as_secs_f32()).collect()),
            reads: mortise_value::Packed(frames.iter().map(|frame| frame.reads).collect()),
            callbacks: callbacks.into_values().collect(),
        }
    }
}
