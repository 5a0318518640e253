//! How large work is kept from holding up a frame: it is spread over frames, or done on another thread.

use mortise_sdk::Walk;
use mortise_sdk::prelude::*;
use std::cell::Cell;
use std::ops::Range;
use std::sync::mpsc::{Receiver, TryRecvError, channel};

/// How far to catch up with a scene.
#[derive(Clone, Copy, PartialEq)]
pub enum Pace {
    /// All the way, as an answer or a saved picture needs.
    AtOnce,
    /// By one frame's share.
    Gradual,
    /// Only if little is left to do.
    Idle,
}

/// The entities that a render scene has yet to read.
#[derive(Default)]
pub struct Backlog {
    ids: Vec<Entity>,
    read: usize,
    /// This finds the meshes of a vast scene that has just been opened.
    pub walk: Option<Walk>,
    /// After Stop, the events that name what the game had changed. Their order does not matter.
    pub reverted: Vec<Event>,
}

impl Backlog {
    /// So many entities are read in a frame.
    pub const SHARE: usize = 6144;

    pub fn is_done(&self) -> bool {
        self.left() == 0 && self.walk.is_none() && self.reverted.is_empty()
    }

    pub fn left(&self) -> usize {
        self.ids.len() - self.read
    }

    pub fn add(&mut self, ids: Vec<Entity>) {
        if self.left() == 0 { (self.ids, self.read) = (ids, 0) } else { self.ids.extend(ids) }
    }

    /// Takes those of the `reverted` events that are due at this pace.
    pub fn take_reverted(&mut self, pace: Pace) -> Vec<Event> {
        let most = match pace {
            Pace::AtOnce => usize::MAX,
            Pace::Idle if self.reverted.len() > Self::SHARE => 0,
            Pace::Gradual | Pace::Idle => Self::SHARE.saturating_sub(self.left()),
        };
        self.reverted.split_off(self.reverted.len().saturating_sub(most))
    }

    /// Takes the entities that are due at this pace.
    pub fn take(&mut self, scene: Scene, pace: Pace) -> Vec<Entity> {
        let most = match pace {
            Pace::AtOnce => usize::MAX,
            Pace::Idle if self.left() > Self::SHARE || self.walk.is_some() => return Vec::new(),
            Pace::Gradual | Pace::Idle => Self::SHARE,
        };
        let mut due = if self.read == 0 && self.ids.len() <= most {
            std::mem::take(&mut self.ids)
        } else {
            self.ids[self.read..][..most.min(self.left())].to_vec()
        };
        self.read = (self.read + due.len()).min(self.ids.len());
        if let Some(walk) = self.walk.as_mut().filter(|_| due.len() < most) {
            let count = if pace == Pace::AtOnce { scene.count() + 1 } else { walk.share(most - due.len()) };
            due.extend(walk.next(scene, count, MeshRenderer::name()));
        }
        self.walk.take_if(|walk| walk.is_done());
        due
    }
}

/// Work on another thread, whose result can also be waited for.
pub struct Pending<T>(Receiver<Option<T>>);

impl<T: Send + 'static> Pending<T> {
    pub fn start(work: impl FnOnce() -> Option<T> + Send + 'static) -> Self {
        let (sender, receiver) = channel();
        // Sending fails only if the result is no longer wanted.
        Editor::current().spawn_task(move |_| _ = sender.send(work()), |_, ()| Ok(()));
        Self(receiver)
    }

    /// Gives `None` while the work is running, and `Some(None)` if it has failed.
    pub fn outcome(&self, wait: bool) -> Option<Option<T>> {
        match self.0.try_recv() {
            Err(TryRecvError::Empty) => wait.then(|| self.0.recv().ok().flatten()),
            ended => Some(ended.ok().flatten()),
        }
    }
}

/// How many more bytes of new meshes, instances and textures may go to the graphics adapter for this picture.
pub struct Allowance {
    bytes: Cell<usize>,
    is_behind: Cell<bool>,
}

impl Allowance {
    pub fn at(pace: Pace) -> Self {
        Self { bytes: Cell::new(if pace == Pace::AtOnce { usize::MAX } else { 6 << 20 }), is_behind: Cell::new(false) }
    }

    pub fn is_limited(&self) -> bool {
        self.bytes.get() < usize::MAX / 2
    }

    /// Gives the first of these items, each of this size, that may be sent now.
    pub fn take(&self, items: Range<usize>, size: usize) -> Range<usize> {
        let count = items.len().min(self.bytes.get() / size);
        self.bytes.set(self.bytes.get() - count * size);
        if count < items.len() {
            self.fall_behind();
        }
        items.start..items.start + count
    }

    /// Notes that the picture lacks something, and must be drawn again.
    pub fn fall_behind(&self) {
        self.is_behind.set(true);
    }

    pub fn is_behind(&self) -> bool {
        self.is_behind.get()
    }
}
