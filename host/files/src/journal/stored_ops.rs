//! The operations of an undo step, in the form in which the journal stores them.

use crate::disk::reversible::Stash;
use mortise_document::file_ops::{Bytes, Digest, FileOp, Version};
use mortise_document::fit::Mode;
use mortise_document::{Layout, Op, Row, Snapshot, Types, intern};
use mortise_value::{Entity, Value, decode, encode};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

type Id = [u8; 16];

#[derive(Serialize, Deserialize)]
pub struct StoredRow {
    component: String,
    enabled: bool,
    derived: bool,
    /// An encoded struct, which has the unclaimed values too.
    fields: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
pub struct StoredEntity {
    /// Its own id, and those of its parent, its owner and the derived entity that it belongs under.
    ids: [Id; 4],
    name: String,
    active: bool,
    rows: Vec<StoredRow>,
}

#[derive(Serialize, Deserialize)]
pub enum StoredOp {
    Insert(Vec<StoredEntity>, Id),
    Delete(Id),
    Rename(Id, String),
    Activate(Id, bool),
    Place([Id; 3]),
    Set(Id, String, Option<StoredRow>),
}

/// The fingerprint of the schema that each type's stored rows follow.
pub type Schemas = BTreeMap<String, String>;

fn store_row(row: &Row, schemas: &mut Schemas) -> StoredRow {
    if let Some(fingerprint) = row.layout.fingerprint.as_ref().filter(|_| !schemas.contains_key(row.layout.name)) {
        schemas.insert(row.layout.name.into(), fingerprint.clone());
    }
    let fields = encode(&Value::Struct(row.fields(false)));
    StoredRow { component: row.layout.name.into(), enabled: row.enabled, derived: row.derived, fields }
}

impl StoredOp {
    pub fn of(op: &Op, schemas: &mut Schemas) -> Self {
        match op {
            Op::Insert { entities, before } => {
                let store = |Snapshot { id, name, parent, active, rows, owner, inside }: &Snapshot| StoredEntity {
                    ids: [id.0, parent.0, owner.0, inside.0],
                    name: name.to_string(),
                    active: *active,
                    rows: rows.iter().map(|row| store_row(row, schemas)).collect(),
                };
                Self::Insert(entities.iter().map(store).collect(), before.0)
            }
            Op::Delete(entity) => Self::Delete(entity.0),
            Op::Rename(entity, name) => Self::Rename(entity.0, name.to_string()),
            Op::Activate(entity, active) => Self::Activate(entity.0, *active),
            Op::Place { entity, parent, before } => Self::Place([entity.0, parent.0, before.0]),
            Op::Set(entity, name, row) => {
                Self::Set(entity.0, (*name).into(), row.as_ref().map(|row| store_row(row, schemas)))
            }
        }
    }
}

/// Turns stored operations back into real ones, for the types that are loaded now.
pub struct Restorer<'a> {
    pub types: &'a Types,
    pub stash: &'a Stash,
    pub unclaimed: BTreeMap<String, Arc<Layout>>,
}

impl Restorer<'_> {
    fn row(&mut self, StoredRow { component, enabled, derived, fields }: StoredRow) -> Option<Row> {
        let Value::Struct(fields) = decode(&fields).ok()? else { return None };
        let layout = match self.types.claiming(&component) {
            Some(layout) => layout,
            None => self.unclaimed.entry(component).or_insert_with_key(|name| Layout::new(name, None)).clone(),
        };
        let mut row = layout.read(fields, Mode::Migrate).ok()?;
        (row.enabled, row.derived) = (enabled, derived);
        Some(row)
    }

    fn entity(&mut self, StoredEntity { ids, name, active, rows }: StoredEntity) -> Option<Snapshot> {
        let [id, parent, owner, inside] = ids.map(Entity);
        let rows = rows.into_iter().map(|row| self.row(row)).collect::<Option<_>>()?;
        Some(Snapshot { id, name: name.into(), parent, active, rows, owner, inside })
    }

    pub fn op(&mut self, stored: StoredOp) -> Option<Op> {
        Some(match stored {
            StoredOp::Insert(entities, before) => {
                let entities = entities.into_iter().map(|entity| self.entity(entity)).collect::<Option<_>>()?;
                Op::Insert { entities, before: Entity(before) }
            }
            StoredOp::Delete(entity) => Op::Delete(Entity(entity)),
            StoredOp::Rename(entity, name) => Op::Rename(Entity(entity), name.into()),
            StoredOp::Activate(entity, active) => Op::Activate(Entity(entity), active),
            StoredOp::Place(ids) => {
                let [entity, parent, before] = ids.map(Entity);
                Op::Place { entity, parent, before }
            }
            StoredOp::Set(entity, name, row) => {
                let name = self.types.claiming(&name).map_or_else(|| intern(&name), |layout| layout.name);
                Op::Set(Entity(entity), name, row.map_or(Some(None), |row| self.row(row).map(Some))?)
            }
        })
    }

    pub fn file_op(&self, stored: StoredFileOp) -> Option<FileOp> {
        let digest = |(length, checksum)| Digest { length, checksum };
        let version = |(bytes, own, mode): StoredVersion| {
            let bytes = match bytes {
                StoredBytes::InMemory(bytes) => Bytes::InMemory(bytes.into()),
                StoredBytes::OnDisk(path) => self.stash.copy(Path::new(&path)).ok()?,
            };
            Some(Some(Version { bytes, digest: digest(own), mode }))
        };
        Some(match stored {
            StoredFileOp::Replace(path, expected, old) => FileOp::Replace {
                path: path.into(),
                expected: expected.map(digest),
                version: old.map_or(Some(None), version)?,
            },
            StoredFileOp::Folder(path, exists) => FileOp::Folder { path: path.into(), exists },
            StoredFileOp::Link(path, target, exists) => {
                FileOp::Link { path: path.into(), target: target.into(), exists }
            }
            StoredFileOp::Move(from, to) => FileOp::Move { from: from.into(), to: to.into() },
        })
    }
}

#[derive(Serialize, Deserialize)]
pub enum StoredBytes {
    InMemory(Vec<u8>),
    OnDisk(OsString),
}

/// The bytes, their length and checksum, and the permissions.
type StoredVersion = (StoredBytes, (u64, u32), u32);

#[derive(Serialize, Deserialize)]
pub enum StoredFileOp {
    Replace(OsString, Option<(u64, u32)>, Option<StoredVersion>),
    Folder(OsString, bool),
    Link(OsString, OsString, bool),
    Move(OsString, OsString),
}

impl StoredFileOp {
    pub fn of(op: &FileOp) -> Self {
        let digest = |digest: Digest| (digest.length, digest.checksum);
        let store = |version: &Version| {
            let bytes = match &version.bytes {
                Bytes::InMemory(bytes) => StoredBytes::InMemory(bytes.to_vec()),
                Bytes::OnDisk(path) => StoredBytes::OnDisk(path.as_os_str().into()),
            };
            (bytes, digest(version.digest), version.mode)
        };
        match op {
            FileOp::Replace { path, expected, version } => {
                Self::Replace(path.into(), expected.map(digest), version.as_ref().map(store))
            }
            FileOp::Folder { path, exists } => Self::Folder(path.into(), *exists),
            FileOp::Link { path, target, exists } => Self::Link(path.into(), target.into(), *exists),
            FileOp::Move { from, to } => Self::Move(from.into(), to.into()),
        }
    }
}
