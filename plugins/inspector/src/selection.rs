//! What the Inspector shows of the selection. It is read again only where the scene has changed,
//! and only from the few entities that stand for the rest.

use mortise_sdk::prelude::*;
use mortise_sdk::records::{ComponentInfo, Unclaimed};
use mortise_sdk::{Changes, extensions, short_name, title_case, type_name};
use std::cell::RefCell;
use std::collections::HashSet;

/// The value of the entity that was selected last, and whether any other's differs.
#[derive(Default)]
pub struct Shared<T> {
    pub value: T,
    pub mixed: bool,
}

impl<T: Default + PartialEq> Shared<T> {
    fn among(entities: &[EntityRef], read: impl Fn(EntityRef) -> T) -> Self {
        let Some((&last, others)) = entities.split_last() else { return Self::default() };
        let value = read(last);
        Self { mixed: others.iter().any(|&other| read(other) != value), value }
    }
}

/// A component that every selected entity has.
pub struct Section {
    pub name: String,
    /// Such as `Mesh Renderer`, or `Script 2` for the second of its type.
    pub title: String,
    /// Its type, unless no loaded plugin knows it.
    pub info: Option<ComponentInfo>,
    pub enabled: Shared<bool>,
    /// Changes whenever the component's values may have, so that its fields are read again.
    pub revision: u64,
    pub unclaimed: Vec<Unclaimed>,
}

#[derive(Default)]
pub struct Selection {
    /// A vast selection is compared over several frames, and nothing else here holds until that is done.
    pub is_comparing: bool,
    /// The entities that show how the selected ones differ.
    samples: Vec<EntityRef>,
    pub name: Shared<String>,
    pub active: Shared<bool>,
    pub sections: Vec<Section>,
    /// Some component is left out because not every selected entity has it.
    pub partial: bool,
    changes: Changes,
    generation: u64,
    /// The latest revision of any section.
    revision: u64,
}

impl Selection {
    pub fn refresh(&mut self, editor: Editor) {
        let (scene, generation) = (editor.scene(), extensions::generation());
        let mut everything = std::mem::replace(&mut self.generation, generation) != generation;
        let (mut header, mut changed) = (false, HashSet::new());
        let selected = |id| scene.entity(id).is_selected();
        // Reading a section again costs less than asking which entities a system has written.
        let swept = RefCell::new(HashSet::new());
        let events = self.changes.brief().read_with(scene, |name| {
            swept.borrow_mut().insert(name.to_owned());
            false
        });
        let swept = swept.into_inner();
        changed.extend(swept.iter().map(String::as_str));
        let is_new = !events.is_empty() && events.iter().all(Event::is_selection);
        // Any edit starts the comparison again, so it might never end.
        let may_wait = (is_new || (self.is_comparing && events.is_empty())) && swept.is_empty();
        everything |= self.is_comparing;
        self.is_comparing = may_wait && editor.is_interactive() && !scene.compare_selection();
        if self.is_comparing {
            return;
        }
        for event in events {
            match event {
                Event::ComponentChanged(id, name) if !changed.contains(name) && selected(id) => {
                    _ = changed.insert(name)
                }
                Event::ComponentAdded(id, _) | Event::ComponentRemoved(id, _) => {
                    everything = everything || selected(id)
                }
                Event::EntityRenamed(id) | Event::EntityActiveChanged(id) => header = header || selected(id),
                Event::Reset | Event::EntityDeleted(_) => everything = true,
                event => everything |= event.is_selection(),
            }
        }
        if everything || header || !changed.is_empty() {
            self.samples = scene.selection_samples().into_iter().map(|id| scene.entity(id)).collect();
        }
        if everything {
            self.list_sections(editor);
        }
        if everything || header {
            self.name = Shared::among(&self.samples, EntityRef::name);
            self.active = Shared::among(&self.samples, EntityRef::is_active);
        }
        for section in self.sections.iter_mut().filter(|section| everything || changed.contains(&*section.name)) {
            self.revision += 1;
            section.read(&self.samples, self.revision);
        }
    }

    /// The entity that was selected last.
    pub fn last(&self) -> Option<EntityRef> {
        self.samples.last().copied()
    }

    fn list_sections(&mut self, editor: Editor) {
        let types = editor.component_types();
        let info = |name: &str| {
            let known = types.iter().find(|known| known.id == type_name(name))?;
            Some(&known.info).filter(|info| info.multiple || known.id == name)
        };
        let shown = |entity: &EntityRef| {
            let names = entity.components().into_iter().map(|attached| attached.name);
            names.filter(|name| info(name).is_none_or(|info| !info.hidden)).collect::<Vec<_>>()
        };
        let mut common = self.samples.last().map(shown).unwrap_or_default();
        self.partial = false;
        for names in self.samples.iter().rev().skip(1).map(shown) {
            self.partial |= names != common;
            common.retain(|name| names.contains(name));
        }
        common.sort_by_key(|name| info(name).map_or(i32::MAX, |info| info.order));
        let section = |(index, name): (usize, &String)| {
            let earlier = common[..index].iter().filter(|other| type_name(other) == type_name(name)).count();
            let title = match (info(name), title_case(short_name(name))) {
                (None, _) => name.clone(),
                (_, title) if earlier == 0 => title,
                (_, title) => format!("{title} {}", earlier + 1),
            };
            let (enabled, revision, unclaimed) = Default::default();
            Section { info: info(name).cloned(), name: name.clone(), title, enabled, revision, unclaimed }
        };
        self.sections = common.iter().enumerate().map(section).collect();
    }
}

impl Section {
    fn read(&mut self, entities: &[EntityRef], revision: u64) {
        let Some(last) = entities.last() else { return };
        self.enabled = Shared::among(entities, |entity| entity.is_enabled(&self.name));
        self.revision = revision;
        self.unclaimed = unclaimed(*last, &self.name);
    }
}

/// The values in an entity's component that no field claims.
pub fn unclaimed(entity: EntityRef, component: &str) -> Vec<Unclaimed> {
    let attached = entity.components().into_iter().find(|attached| attached.name == component);
    attached.map(|attached| attached.unclaimed).unwrap_or_default()
}
