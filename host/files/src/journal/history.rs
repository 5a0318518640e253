//! A list of undo steps on disk, so that it outlasts a crash.
//!
//! The file is a run of records. Each says where the list stands, and holds the steps that have been done, undone or
//! redone since the record before. A step's last version counts. Only the editor that wrote the file is sure to read it.

use super::stored_ops::{Restorer, Schemas, StoredFileOp, StoredOp};
use crate::disk::reversible::Stash;
use mortise_document::Types;
use mortise_document::steps::{Extent, Step, Steps, advance_clock, tick};
use mortise_value::Result;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, VecDeque};

/// Once a record is this large, it leaves out the steps that are further from the present. That keeps the writer from
/// falling behind, and a crash then loses only those.
const MAX_RECORD_BYTES: usize = 64 << 20;

/// What the writer was last told of a list.
#[derive(Default)]
pub(super) struct Followed {
    changed_at: u64,
    /// The time of the latest finished step.
    latest: u64,
}

/// What the writer has still to write of a list.
#[derive(Default)]
pub(super) struct Update {
    /// The file is to be emptied first.
    pub starts_over: bool,
    extent: Extent,
    saved_state: u64,
    moved: BTreeMap<usize, Step>,
    open: Option<Step>,
}

#[derive(Serialize, Deserialize)]
struct Record {
    /// That of the scene's record which these steps lead to.
    time: u64,
    /// The start, the present and the end of the list.
    numbers: [usize; 3],
    first_id: u64,
    added_at: u64,
    saved_state: u64,
    schemas: Schemas,
    /// Each is an encoded [`StoredStep`], or is empty if the step was left out.
    moved: Vec<(usize, Vec<u8>)>,
    /// The step of a gesture that was under way.
    open: Option<Vec<u8>>,
}

#[derive(Serialize, Deserialize)]
struct StoredStep {
    id: u64,
    time: u64,
    label: String,
    ops: Vec<StoredOp>,
    files: Vec<StoredFileOp>,
}

impl Followed {
    /// For a list of which nothing needs to be written.
    pub fn at(steps: &Steps) -> Self {
        Self { changed_at: steps.changed_at(), latest: 0 }
    }

    pub fn is_current(&self, steps: &Steps) -> bool {
        self.changed_at == steps.changed_at()
    }

    /// Adds what has changed in a list to an update.
    pub fn hand_over(&mut self, steps: &Steps, starts_over: bool, saved_state: u64, update: &mut Update) {
        if starts_over {
            (self.latest, *update) = (0, Update { starts_over, ..Update::default() });
        }
        for (number, step) in steps.moved_since(self.latest) {
            self.latest = self.latest.max(step.time);
            update.moved.insert(number, step.clone());
        }
        (update.extent, update.saved_state, update.open) = (steps.extent(), saved_state, steps.open_step().cloned());
        self.changed_at = steps.changed_at();
    }
}

impl Update {
    /// The record, with its length and checksum in front.
    pub fn record(self, time: u64) -> Result<Vec<u8>> {
        let (Extent { start, present, end, first_id, added_at }, mut schemas) = (self.extent, Schemas::new());
        let mut store = |Step { id, time, label, ops, files, .. }: Step| {
            let ops = ops.iter().map(|op| StoredOp::of(op, &mut schemas)).collect();
            postcard::to_stdvec(&StoredStep {
                id,
                time,
                label,
                ops,
                files: files.iter().map(StoredFileOp::of).collect(),
            })
        };
        let open = self.open.map(&mut store).transpose()?;
        let (mut nearest_first, mut moved, mut size) = (Vec::from_iter(self.moved), Vec::new(), 0);
        nearest_first.sort_by_key(|(number, _)| number.abs_diff(present) + usize::from(*number >= present));
        for (number, step) in nearest_first {
            let bytes = if size < MAX_RECORD_BYTES { store(step)? } else { Vec::new() };
            size += bytes.len();
            moved.push((number, bytes));
        }
        let (numbers, saved_state) = ([start, present, end], self.saved_state);
        let body =
            postcard::to_stdvec(&Record { time, numbers, first_id, added_at, saved_state, schemas, moved, open })?;
        Ok([&(body.len() as u64).to_le_bytes()[..], &crc32fast::hash(&body).to_le_bytes(), &body].concat())
    }
}

/// Takes the next record off the front, unless it is torn.
fn next_record(bytes: &mut &[u8]) -> Option<Record> {
    let (length, rest) = bytes.split_first_chunk()?;
    let (checksum, rest) = rest.split_first_chunk()?;
    let (body, rest) = rest.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)?;
    *bytes = rest;
    postcard::from_bytes(Some(body).filter(|body| crc32fast::hash(body) == u32::from_le_bytes(*checksum))?).ok()
}

pub struct Restored {
    pub steps: Steps,
    /// The time of the scene's record that the steps lead to.
    pub(super) time: u64,
    pub(super) saved_state: u64,
    /// Those of the types that no plugin claims.
    pub(super) schemas: Schemas,
}

/// The list after the last whole record, as far from the present as its steps can be read.
pub fn read(mut bytes: &[u8], types: &Types, stash: &Stash) -> Option<Restored> {
    let (mut stored, mut schemas, mut last) = (BTreeMap::new(), Schemas::new(), None);
    while let Some(mut record) = next_record(&mut bytes) {
        stored.extend(record.moved.drain(..));
        schemas.append(&mut record.schemas);
        last = Some(record);
    }
    let Record { time, numbers: [start, mut present, mut end], first_id, added_at, saved_state, open, .. } = last?;
    advance_clock(time.max(first_id).max(added_at));
    if let Some(open) = open {
        // The crash has ended the gesture.
        stored.insert(present, open);
        (present, end) = (present.checked_add(1)?, present + 1);
    }
    let mut restorer = Restorer { types, stash, unclaimed: BTreeMap::new() };
    let mut restore = |number: usize| {
        let StoredStep { id, time, label, ops, files } = postcard::from_bytes(&stored.remove(&number)?).ok()?;
        let ops = ops.into_iter().map(|op| restorer.op(op)).collect::<Option<_>>()?;
        Some(Step::new(id, time, label, ops, files.into_iter().map(|op| restorer.file_op(op)).collect::<Option<_>>()?))
    };
    let mut steps = VecDeque::new();
    (start..present).rev().map_while(&mut restore).for_each(|step| steps.push_front(step));
    let first = present - steps.len();
    steps.extend((present..end).map_while(restore));
    schemas.retain(|name, _| restorer.unclaimed.contains_key(name));
    let first_id = if first == start { first_id } else { tick() };
    let steps = Steps::restored(steps, Extent { start: first, present, end, first_id, added_at });
    Some(Restored { steps, time, saved_state, schemas })
}
