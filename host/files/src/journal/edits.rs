//! The records that follow a journal's checkpoint. Each takes the scene to the end of a transaction.
//!
//! A record is a line with the checksum of the rest, a [`Head`] as a line of JSON, and the touched
//! entities as a scene spells them. A zero byte ends it, and ends the checkpoint: no text has one.

use crate::format::scene_writer;
use mortise_document::{Document, Snapshot};
use mortise_plugin_api::scene::{Change, ChangeKind};
use mortise_value::{Entity, Result};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// An entity, and its new parent and previous sibling, or `None` if it was deleted.
pub type Move<Id> = (Id, Option<[Id; 2]>);

#[derive(Serialize, Deserialize)]
pub struct Head {
    pub schemas: BTreeMap<String, String>,
    /// In the order in which they happened.
    pub moves: Vec<Move<String>>,
    /// When the scene was like this, by the history's clock. The first release did not write it.
    #[serde(default)]
    pub time: u64,
}

/// What some transactions changed.
#[derive(Default)]
pub struct Edits {
    moves: Vec<Move<Entity>>,
    /// An entity's last one counts.
    entities: Vec<Snapshot>,
    schemas: BTreeMap<&'static str, String>,
}

impl Edits {
    pub fn len(&self) -> usize {
        self.moves.len() + self.entities.len()
    }

    pub fn add(&mut self, document: &Document, changes: &[Change]) {
        let (mut touched, mut placed) = (FxHashSet::default(), FxHashSet::default());
        for change in changes.iter().filter(|change| Entity(change.entity) != Entity::NONE) {
            touched.insert(Entity(change.entity));
            if change.kind == ChangeKind::CREATED || change.kind == ChangeKind::MOVED {
                placed.insert(Entity(change.entity));
            }
        }
        for id in touched {
            if !document.exists(id) {
                self.moves.push((id, None));
                continue;
            }
            // Neighbours that both moved go from left to right, so each follows one that is in place.
            let first = Some(id).filter(|id| placed.contains(id) && !placed.contains(&document.previous(*id)));
            let run = std::iter::successors(first, |id| Some(document.next(*id)).filter(|next| placed.contains(next)));
            let snapshot = document.snapshot(id);
            self.moves.extend(run.map(|id| (id, Some([snapshot.parent, document.previous(id)]))));
            for layout in snapshot.rows.iter().map(|row| &row.layout) {
                let known = self.schemas.get(layout.name).map(String::as_str);
                let fingerprint = document.fingerprint(layout).filter(|now| known != Some(now));
                self.schemas.extend(fingerprint.map(|fingerprint| (layout.name, fingerprint.into())));
            }
            self.entities.push(snapshot);
        }
    }

    pub fn record(self, time: u64) -> Result<String> {
        let spell = |(id, place): Move<Entity>| (id.to_string(), place.map(|place| place.map(|id| id.to_string())));
        let schemas = self.schemas.into_iter().map(|(name, fingerprint)| (name.into(), fingerprint)).collect();
        let mut text =
            serde_json::to_string(&Head { schemas, moves: self.moves.into_iter().map(spell).collect(), time })?;
        text.push('\n');
        let mut seen = FxHashSet::default();
        for entity in self.entities.iter().rev().filter(|entity| seen.insert(entity.id)) {
            scene_writer::entity(&mut text, entity);
        }
        Ok(format!("{}\n{text}\0", checksum(&text)))
    }
}

fn checksum(text: &str) -> String {
    format!("{:08x}", crc32fast::hash(text.as_bytes()))
}

/// A record's head and entities, unless it is torn.
pub fn split(record: &[u8]) -> Option<(&str, &str)> {
    let (sum, text) = std::str::from_utf8(record.strip_suffix(b"\0")?).ok()?.split_once('\n')?;
    text.split_once('\n').filter(|_| sum == checksum(text))
}
