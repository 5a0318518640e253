//! Derives the parts of instances, and knows which instances each scene has.
//!
//! An instance that cannot be built is *inert*: it shows as broken, and nothing changes its overrides.

use crate::expansion::Expanded;
use crate::overrides::REMOVED;
use crate::part_ids::numbering_of;
use crate::source_files::{Key, Sources};
use crate::{BrokenPrefab, Prefab, id_clashes};
use mortise_sdk::prelude::*;
use mortise_sdk::{Changes, FileChanges, PartIds, PartNumbering};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::PathBuf;
use std::rc::Rc;

#[derive(State, Default)]
pub struct Prefabs {
    #[field(skip)]
    pub sources: Sources,
    #[field(skip)]
    pub scenes: BTreeMap<Scene, SceneInstances>,
    #[field(skip)]
    pub file_changes: FileChanges,
}

#[derive(Default)]
pub struct SceneInstances {
    pub changes: Changes,
    /// What its asset paths start from.
    pub root: Option<PathBuf>,
    /// The instance of each part, which a part that was deleted can no longer be asked for.
    pub instances: HashMap<Entity, Entity>,
    /// For each entity that stands in for a part, the instances that lack that part.
    pub displaced: HashMap<Entity, BTreeSet<Entity>>,
    /// The instances that each prefab has had.
    pub users: HashMap<AssetRef, BTreeSet<Entity>>,
    /// A copy of the `Prefab` of each instance that has been edited, so that the next edit need not read all of it.
    pub prefabs: HashMap<Entity, Prefab>,
    pub inert: HashSet<Entity>,
    /// For some prefabs, an instance with no overrides that has not changed since it was derived.
    pub models: HashMap<AssetRef, Entity>,
}

/// An instance whose prefab can be read.
pub struct Instance {
    pub root: EntityRef,
    pub expanded: Rc<Expanded>,
    pub ids: PartIds,
}

impl Prefabs {
    pub fn followed(&mut self, scene: Scene) -> &mut SceneInstances {
        self.scenes.entry(scene).or_default()
    }

    pub fn asset_root(&mut self, editor: Editor, scene: Scene) -> Result<PathBuf> {
        let followed = self.followed(scene);
        if followed.root.is_none() {
            followed.root = Some(editor.asset_root(scene.path().as_deref())?.folder.into());
        }
        Ok(followed.root.clone().unwrap_or_default())
    }

    pub fn key(&mut self, editor: Editor, scene: Scene, source: &AssetRef) -> Result<Key> {
        Ok((self.asset_root(editor, scene)?, source.clone()))
    }

    pub fn source(&mut self, editor: Editor, scene: Scene, source: &AssetRef) -> Result<Rc<Expanded>> {
        let key = self.key(editor, scene, source)?;
        self.sources.get(editor, &key)
    }

    /// An instance's component. Whoever changes this copy must change the component too.
    pub fn prefab(&mut self, root: EntityRef) -> Option<&mut Prefab> {
        let prefabs = &mut self.followed(root.scene()).prefabs;
        // A playing scene's edits are not followed, so a copy could be out of date.
        if !prefabs.contains_key(&root.id()) || root.scene().original().is_some() {
            prefabs.insert(root.id(), root.get()?);
        }
        prefabs.get_mut(&root.id())
    }

    /// Fails for an inert instance, and says why it is.
    pub fn instance(&mut self, editor: Editor, root: EntityRef) -> Result<Instance> {
        let source = self
            .prefab(root)
            .ok_or_else(|| failure!("{:?} is not an instance of a prefab", root.name()))?
            .source
            .clone();
        let expanded = self.source(editor, root.scene(), &source)?;
        if self.followed(root.scene()).inert.contains(&root.id()) {
            bail!("{}", root.get::<BrokenPrefab>().unwrap_or_default().reason);
        }
        Ok(Instance { root, ids: expanded.ids(root.id(), numbering_of(root)), expanded })
    }

    /// Gives an instance the parts that it should have, which is none if it cannot be built.
    pub fn derive(&mut self, editor: Editor, root: EntityRef) -> Result<()> {
        let (id, scene) = (root.id(), root.scene());
        let was_edited = self.followed(scene).prefabs.remove(&id).is_some();
        if !root.exists() || root.owner().is_some() {
            return Ok(());
        }
        let outcome = root.get::<Prefab>().map(|prefab| self.build(editor, root, prefab));
        let reason = match &outcome {
            Some(Ok(expanded)) => expanded.lack.clone(),
            Some(Err(error)) => root.derive(Default::default(), Vec::new()).map(|()| Some(error.to_string()))?,
            None => root.derive(Default::default(), Vec::new()).map(|()| None)?,
        };
        let inert = &mut self.followed(scene).inert;
        if matches!(outcome, Some(Err(_))) {
            inert.insert(id)
        } else {
            inert.remove(&id)
        };
        if was_edited {
            self.prefab(root);
        }
        match reason {
            Some(reason) => root.insert(BrokenPrefab { reason }),
            None if root.has::<BrokenPrefab>() => root.remove::<BrokenPrefab>(),
            None => Ok(()),
        }
    }

    fn build(&mut self, editor: Editor, root: EntityRef, prefab: Prefab) -> Result<Rc<Expanded>> {
        let (id, scene, is_playing) = (root.id(), root.scene(), root.scene().original().is_some());
        if !is_playing {
            self.followed(scene).users.entry(prefab.source.clone()).or_default().insert(id);
        }
        let expanded = self.source(editor, scene, &prefab.source)?;
        let (ids, followed) = (expanded.ids(id, numbering_of(root)), self.followed(scene));
        if !is_playing {
            followed.instances.extend(expanded.entities.iter().map(|source| (ids.in_instance(source.id), id)));
        }
        // A playing scene's edits are not followed, so none of its instances can be a model.
        let is_plain = prefab.overrides.is_empty() && ids.numbering == PartNumbering::default() && !is_playing;
        let outcome = match followed.models.get(&prefab.source).filter(|_| is_plain) {
            Some(model) => root.derive_like(expanded.part(editor, ids, expanded.root()), *model),
            None => {
                let (own, parts) = expanded.instance(editor, ids, &prefab.overrides);
                root.derive(own, parts).map(|()| followed.models.extend(is_plain.then(|| (prefab.source.clone(), id))))
            }
        };
        let instance = Instance { root, expanded: expanded.clone(), ids };
        // One instance that cannot be shown must not undo the edit that led here.
        outcome.or_else(|_| id_clashes::derive_around(editor, self, &instance, prefab)).map(|()| expanded).inspect_err(
            |error| {
                root.log(log::Level::Error, &format!("the instance {:?} cannot be built: {error}", root.name()));
            },
        )
    }

    /// Derives some of an instance's parts again, by their ids in the prefab. They stay where they are.
    pub fn derive_parts(
        &mut self,
        editor: Editor,
        Instance { root, expanded, ids }: &Instance,
        sources: &BTreeSet<Entity>,
    ) -> Result<()> {
        for source in sources.iter().filter_map(|source| expanded.get(*source)) {
            let mut part = expanded.part(editor, *ids, source);
            let changes = self.prefab(*root).and_then(|prefab| prefab.overrides.get(&source.id.to_string()));
            let is_own = part.id == root.id() || root.scene().entity(part.id).owner() == Some(*root);
            if is_own && changes.is_none_or(|changes| !changes.contains_key(REMOVED)) {
                changes.into_iter().for_each(|changes| crate::overrides::apply_all(editor, &mut part, changes));
                root.derive_one(part)?;
            }
        }
        Ok(())
    }

    /// Passes over this plugin's own changes.
    pub fn settle(&mut self, scene: Scene) {
        self.followed(scene).changes.skip(scene);
    }

    pub fn derive_all(&mut self, editor: Editor, scene: Scene) -> Result<()> {
        let followed = self.followed(scene);
        (followed.models, followed.prefabs, followed.users) = Default::default();
        scene.with::<Prefab>().into_iter().try_for_each(|root| self.derive(editor, root))?;
        self.settle(scene);
        Ok(())
    }

    /// The scenes that are being edited. A playing one goes on as it is.
    pub fn edited_scenes(&mut self) -> Vec<Scene> {
        self.scenes.retain(|scene, _| scene.is_open());
        self.scenes.keys().copied().filter(|scene| scene.original().is_none()).collect()
    }

    /// Has the instances of these prefabs follow their files, in every scene.
    pub fn derive_users(&mut self, editor: Editor, stale: &BTreeSet<Key>) -> Result<()> {
        for scene in if stale.is_empty() { Vec::new() } else { self.edited_scenes() } {
            let followed = self.followed(scene);
            let own = stale.iter().filter(|(root, _)| followed.root.as_ref() == Some(root));
            let roots: BTreeSet<Entity> =
                own.filter_map(|(_, source)| followed.users.remove(source)).flatten().collect();
            if !roots.is_empty() {
                followed.models.clear();
                roots.into_iter().try_for_each(|root| self.derive(editor, scene.entity(root)))?;
                self.settle(scene);
            }
        }
        Ok(())
    }
}
