//! What happens in a scene, for listeners and for caches that ask when they need to.

use crate::records::LogEntry;
use crate::runtime::host::{collect, host};
use crate::{Entity, Scene};
use mortise_plugin_api::Sink;
use mortise_plugin_api::scene::{Change, ChangeKind};
use std::collections::BTreeSet;

/// Something that happened, by an edit or by undo, redo or a rollback.
///
/// Events come in batches, so an entity that one names may be gone by the time it is read.
/// Components are given by stored name.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// Anything may have changed: the scene is new to this reader, or its schemas changed.
    Reset,
    /// An entity appeared. Each of its components follows as added.
    EntityCreated(Entity),
    /// An entity went. Each of its components came before as removed.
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
    /// Ends each batch in which more than the selection changed.
    SceneChanged,
    /// An entity joined the selection.
    Selected(Entity),
    /// An entity left the selection.
    Deselected(Entity),
    /// The selection became empty.
    SelectionCleared,
    /// Something was logged. Only listeners get this.
    Logged(Box<LogEntry>),
}

impl Event {
    /// The entity and component, if a component was added, removed or changed.
    pub fn component(&self) -> Option<(Entity, &'static str)> {
        match *self {
            Self::ComponentAdded(entity, name)
            | Self::ComponentRemoved(entity, name)
            | Self::ComponentChanged(entity, name) => Some((entity, name)),
            _ => None,
        }
    }

    /// The entity that it is about, if there is one.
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

    /// Whether the selection changed.
    pub fn is_selection(&self) -> bool {
        matches!(self, Self::Selected(_) | Self::Deselected(_) | Self::SelectionCleared)
    }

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

/// A cursor into a scene's changes, so that a cache does work only for what changed.
#[derive(Clone, Debug, Default)]
pub struct Changes {
    pub(crate) scene: Scene,
    pub(crate) cursor: u64,
}

impl Changes {
    pub(crate) fn from_cursor(scene: Scene, cursor: u64) -> Self {
        Self { scene, cursor }
    }

    /// What happened since the last read. The first read of a scene begins with [`Event::Reset`].
    pub fn read(&mut self, scene: Scene) -> Vec<Event> {
        self.read_with(scene, |_| true)
    }

    /// Passes over what has happened, at no cost.
    pub fn skip(&mut self, scene: Scene) {
        self.scene = scene;
        let _ = host().scene.changes()(scene.0, &mut self.cursor, Sink::new(&mut |_| {}));
    }

    /// Passes over what has happened, and gives whether anything has.
    pub fn any(&mut self, scene: Scene) -> bool {
        let before = (self.scene, self.cursor);
        self.skip(scene);
        before != (self.scene, self.cursor)
    }

    /// Passes over what has happened, and gives whether it began with [`Event::Reset`].
    pub fn was_reset(&mut self, scene: Scene) -> bool {
        let (is_new, mut first) = (std::mem::replace(&mut self.scene, scene) != scene, None);
        let mut take = |changes: &[Change]| first = first.or(changes.first().map(|change| change.kind));
        let _ = host().scene.changes()(scene.0, &mut self.cursor, Sink::new(&mut take));
        is_new || first == Some(ChangeKind::RESET)
    }

    /// [`Changes::read`], with what systems wrote only to the components that are `wanted`.
    pub fn read_with(&mut self, scene: Scene, wanted: impl Fn(&str) -> bool) -> Vec<Event> {
        if scene != self.scene {
            *self = Self { scene, cursor: 0 };
        }
        let (since, mut events, mut columns) = (self.cursor, Vec::new(), BTreeSet::new());
        let mut take = |changes: &[Change]| {
            events.extend(changes.iter().copied().filter_map(Event::of));
            let written = changes.iter().filter(|change| change.kind == ChangeKind::COLUMN_WRITTEN);
            columns.extend(written.map(|change| change.component.as_str()));
        };
        // A closed scene has no changes.
        let _ = host().scene.changes()(scene.0, &mut self.cursor, Sink::new(&mut take));
        for name in columns.into_iter().filter(|name| wanted(name)) {
            let written = collect(|out| host().columns.written()(scene.0, name.into(), since, out)).unwrap_or_default();
            events.extend(written.into_iter().map(|entity| Event::ComponentChanged(Entity(entity), name)));
        }
        if !events.iter().all(Event::is_selection) {
            events.push(Event::SceneChanged);
        }
        events
    }
}
