//! Events, which describe changes to a scene. Listeners are called with them, and a cache can read them through a
//! [`Changes`] cursor.

use super::Scene;
use crate::framework::runtime::host::{collect, host};
use mortise_plugin_api::Sink;
use mortise_plugin_api::scene::{Change, ChangeKind, ONLY_SELECTION};
use mortise_value::Entity;
use mortise_value::records::LogEntry;
use std::collections::BTreeSet;

/// Something that happened, through an edit, an undo, a redo or a rollback.
///
/// Events come in batches, so the entity that an event names may be gone by the time you read it. Components are given
/// by stored name. If an entity can have several of a type, a number may follow, which [`type_name`](crate::type_name)
/// takes off.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
// A tag of this size aligns the entity, which makes long lists of events much quicker to build.
#[repr(u64)]
pub enum Event {
    /// Anything may have changed, because the scene is new to this reader or its schemas changed.
    Reset,
    /// An entity was created. A [`ComponentAdded`](Self::ComponentAdded) follows for each of its components.
    EntityCreated(Entity),
    /// An entity was deleted. A [`ComponentRemoved`](Self::ComponentRemoved) came before this for each of its
    /// components.
    EntityDeleted(Entity),
    /// An entity's name changed.
    EntityRenamed(Entity),
    /// An entity's parent or its place among its siblings changed.
    EntityMoved(Entity),
    /// An entity's own active flag changed.
    EntityActiveChanged(Entity),
    /// An entity gained a component.
    ComponentAdded(Entity, &'static str),
    /// An entity lost a component.
    ComponentRemoved(Entity, &'static str),
    /// A component's value or enabled flag changed.
    ComponentChanged(Entity, &'static str),
    /// Something other than the selection changed. This is the last event of each such batch.
    SceneChanged,
    /// An entity was selected.
    Selected(Entity),
    /// An entity was deselected.
    Deselected(Entity),
    /// The selection became empty.
    SelectionCleared,
    /// Entities were selected or deselected, and are too many to list. Only a [brief](Changes::brief) cursor gives this.
    SelectionChanged,
    /// Something was logged. Only listeners get this.
    Logged(Box<LogEntry>),
}

impl Event {
    /// Returns the entity and the component's stored name, if a component was added, removed or changed.
    pub fn component(&self) -> Option<(Entity, &'static str)> {
        match *self {
            Self::ComponentAdded(entity, name)
            | Self::ComponentRemoved(entity, name)
            | Self::ComponentChanged(entity, name) => Some((entity, name)),
            _ => None,
        }
    }

    /// Returns the entity that the event is about, if there is one.
    pub fn entity(&self) -> Option<Entity> {
        match *self {
            Self::EntityCreated(entity)
            | Self::EntityDeleted(entity)
            | Self::EntityRenamed(entity)
            | Self::EntityMoved(entity)
            | Self::EntityActiveChanged(entity)
            | Self::Selected(entity)
            | Self::Deselected(entity) => Some(entity),
            _ => self.component().map(|(entity, _)| entity),
        }
    }

    /// Returns whether this is a change to the selection.
    pub fn is_selection(&self) -> bool {
        matches!(self, Self::Selected(_) | Self::Deselected(_) | Self::SelectionCleared | Self::SelectionChanged)
    }

    #[inline]
    fn of(change: Change) -> Option<Self> {
        let (entity, name) = (Entity(change.entity), change.component.as_str());
        Some(match change.kind {
            ChangeKind::RESET => Self::Reset,
            ChangeKind::CREATED => Self::EntityCreated(entity),
            ChangeKind::DELETED => Self::EntityDeleted(entity),
            ChangeKind::RENAMED => Self::EntityRenamed(entity),
            ChangeKind::MOVED => Self::EntityMoved(entity),
            ChangeKind::ACTIVE => Self::EntityActiveChanged(entity),
            ChangeKind::COMPONENT_ADDED => Self::ComponentAdded(entity, name),
            ChangeKind::COMPONENT_REMOVED => Self::ComponentRemoved(entity, name),
            ChangeKind::COMPONENT_CHANGED => Self::ComponentChanged(entity, name),
            ChangeKind::SELECTED => Self::Selected(entity),
            ChangeKind::DESELECTED => Self::Deselected(entity),
            ChangeKind::SELECTION_CLEARED => Self::SelectionCleared,
            _ => return None,
        })
    }
}

/// A cursor into a scene's change log. Keep one beside a cache, so that you update only what has changed.
#[derive(Clone, Debug, Default)]
pub struct Changes {
    pub(in crate::framework) scene: Scene,
    pub(in crate::framework) cursor: u64,
    pub(in crate::framework) is_brief: bool,
}

impl Changes {
    pub(in crate::framework) fn from_cursor(scene: Scene, cursor: u64) -> Self {
        Self { scene, cursor, is_brief: false }
    }

    /// From now on, reports a very large change of the selection as one [`Event::SelectionChanged`], after its first few
    /// events. Then Select All costs you little, even in a vast scene.
    pub fn brief(&mut self) -> &mut Self {
        self.is_brief = true;
        self
    }

    /// Returns the events since the last read. The first read of a scene begins with [`Event::Reset`].
    pub fn read(&mut self, scene: Scene) -> Vec<Event> {
        self.read_with(scene, |_| true)
    }

    /// Skips all unread events, at no cost.
    pub fn skip(&mut self, scene: Scene) {
        self.pass(scene);
    }

    /// Skips all unread events, and returns whether there were any.
    pub fn any(&mut self, scene: Scene) -> bool {
        self.pass(scene).is_some()
    }

    /// Skips all unread events, and returns whether they began with [`Event::Reset`].
    pub fn was_reset(&mut self, scene: Scene) -> bool {
        self.pass(scene) == Some(ChangeKind::RESET)
    }

    /// Moves past everything that has happened, and returns the kind of the first change. A scene that is new to this
    /// cursor begins with a reset.
    fn pass(&mut self, scene: Scene) -> Option<ChangeKind> {
        let mut first = (std::mem::replace(&mut self.scene, scene) != scene).then_some(ChangeKind::RESET);
        let mut take = |changes: &[Change]| first = first.or(changes.first().map(|change| change.kind));
        // A closed scene has no changes.
        let _ = host().scene.changes()(scene.0, &mut self.cursor, Sink::new(&mut take));
        first
    }

    /// Like [`Changes::read`], but reports what systems wrote only for the components that `wanted` accepts. Other
    /// changes are all reported.
    pub fn read_with(&mut self, scene: Scene, wanted: impl Fn(&str) -> bool) -> Vec<Event> {
        if scene != self.scene {
            (self.scene, self.cursor) = (scene, 0);
        }
        let (since, mut events, mut columns) = (self.cursor, Vec::with_capacity(4), Vec::new());
        let (most_picks, mut picks) = (if self.is_brief { 256 } else { usize::MAX }, 0);
        let mut is_listed = |change: &&Change| {
            if self.is_brief && change.kind == ChangeKind::RESET && change.component == ONLY_SELECTION {
                picks = most_picks + 1;
                return false;
            }
            let is_pick = change.kind == ChangeKind::SELECTED || change.kind == ChangeKind::DESELECTED;
            picks += usize::from(is_pick);
            !is_pick || picks <= most_picks
        };
        let mut take = |changes: &[Change]| {
            for change in changes.iter().filter(&mut is_listed) {
                match Event::of(*change) {
                    Some(event) => events.push(event),
                    None if change.kind == ChangeKind::COLUMN_WRITTEN => columns.push(change.component.as_str()),
                    None => {}
                }
            }
        };
        // A closed scene has no changes.
        let _ = host().scene.changes()(scene.0, &mut self.cursor, Sink::new(&mut take));
        if picks > most_picks {
            events.push(Event::SelectionChanged);
        }
        if !columns.is_empty() {
            add_writes(&mut events, (scene, since), columns, &wanted);
        }
        if !events.iter().all(Event::is_selection) {
            events.push(Event::SceneChanged);
        }
        events
    }
}

/// Adds an event for each component that a system has written in these columns since a cursor.
#[inline(never)]
fn add_writes(
    events: &mut Vec<Event>,
    (scene, since): (Scene, u64),
    columns: Vec<&'static str>,
    wanted: &dyn Fn(&str) -> bool,
) {
    for name in BTreeSet::from_iter(columns).into_iter().filter(|name| wanted(name)) {
        let written = collect(|out| host().columns.written()(scene.0, name.into(), since, out)).unwrap_or_default();
        events.extend(written.into_iter().map(|entity| Event::ComponentChanged(Entity(entity), name)));
    }
}
