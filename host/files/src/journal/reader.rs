//! Replays a journal. That needs no plugin.

use super::edits::{self, Head};
use crate::format::scene_reader;
use mortise_document::{Contents, Document, Snapshot, Types};
use mortise_value::{Entity, Result, bail, failure};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// When a journal's scene was as its last whole record has it, by the history's clock. It is zero if that is not known.
pub(super) fn time(bytes: &[u8]) -> u64 {
    let last = bytes.split_inclusive(|byte| *byte == 0).skip(1).map_while(edits::split).last();
    last.and_then(|(head, _)| serde_json::from_str::<Head>(head).ok()).map_or(0, |head| head.time)
}

/// The scene after the last whole record. Its components are unclaimed unless they are of these types.
pub fn replay(origin: &str, bytes: &[u8], types: Arc<Types>) -> Result<Document> {
    let mut records = bytes.split_inclusive(|byte| *byte == 0);
    let checkpoint = records.next().and_then(|first| std::str::from_utf8(first.strip_suffix(b"\0")?).ok());
    let checkpoint = checkpoint.ok_or_else(|| failure!("{origin}: this journal has no whole checkpoint"))?;
    let Contents { entities, mut schemas, comments } = scene_reader::read(origin, checkpoint, &types)?;
    let mut tree = Tree::default();
    for entity in entities.iter().rev() {
        tree.place(entity.id, entity.parent, Entity::NONE)?;
    }
    let by_id = |entity: Snapshot| (entity.id, entity);
    let mut entities: FxHashMap<Entity, Snapshot> = entities.into_iter().map(by_id).collect();

    for ((head, touched), number) in records.map_while(edits::split).zip(1..) {
        let mut apply = || -> Result<()> {
            let head: Head = serde_json::from_str(head)?;
            let touched = scene_reader::entities("its entities", touched, head.schemas, &types)?;
            schemas.extend(touched.schemas);
            entities.extend(touched.entities.into_iter().map(by_id));
            head.moves.into_iter().try_for_each(|(id, place)| match place {
                Some([parent, previous]) => tree.place(id.parse()?, parent.parse()?, previous.parse()?),
                None => Ok(id.parse().map(|id| tree.unlink(id))?),
            })
        };
        apply().map_err(|error| error.within(format_args!("{origin}: record {number} is damaged")))?;
    }

    let (mut ordered, mut waiting) = (Vec::new(), Vec::from_iter(tree.links(Entity::NONE).first.some()));
    while let Some(id) = waiting.pop() {
        let Links { parent, next, first, .. } = *tree.links(id);
        let entity = entities.remove(&id).ok_or_else(|| failure!("{origin}: this journal lacks the entity {id}"))?;
        ordered.push(Snapshot { parent: parent.unwrap_or_default(), ..entity });
        waiting.extend([next, first].into_iter().filter_map(Entity::some));
    }
    let mut document = Document::new(types);
    let is_whole = document.load(Contents { entities: ordered, schemas, comments });
    if is_whole { Ok(document) } else { bail!("{origin}: this journal's hierarchy is too deep") }
}

#[derive(Clone, Copy, Default)]
struct Links {
    /// `None` while it is in no list.
    parent: Option<Entity>,
    previous: Entity,
    next: Entity,
    first: Entity,
}

/// Lists of siblings. In the middle of a transaction's moves they need not form a tree.
#[derive(Default)]
struct Tree(FxHashMap<Entity, Links>);

impl Tree {
    fn links(&mut self, id: Entity) -> &mut Links {
        self.0.entry(id).or_default()
    }

    /// The link to whatever follows `previous`.
    fn after(&mut self, parent: Entity, previous: Entity) -> &mut Entity {
        if previous == Entity::NONE { &mut self.links(parent).first } else { &mut self.links(previous).next }
    }

    fn unlink(&mut self, id: Entity) {
        let Links { previous, next, .. } = *self.links(id);
        if let Some(parent) = self.links(id).parent.take() {
            *self.after(parent, previous) = next;
            self.links(next).previous = previous;
        }
    }

    fn place(&mut self, id: Entity, parent: Entity, previous: Entity) -> Result<()> {
        self.unlink(id);
        if id == Entity::NONE || (previous != Entity::NONE && self.links(previous).parent != Some(parent)) {
            bail!("the entity {id} cannot follow {previous}");
        }
        let next = std::mem::replace(self.after(parent, previous), id);
        self.links(next).previous = id;
        let links = self.links(id);
        (links.parent, links.previous, links.next) = (Some(parent), previous, next);
        Ok(())
    }
}
