//! Finds the references that the editor would show as broken, for `mortise check`.

use crate::files::formats;
use crate::library::Library;
use mortise_sdk::assets::AssetCheck;
use mortise_sdk::extensions::requests::{CHECK_ASSET_INDEX, CHECK_PROJECT_ASSETS, CHECK_SCENE_ASSETS, USED_FILES};
use mortise_sdk::prelude::*;
use mortise_sdk::{Type, assets};
use std::collections::{BTreeSet, HashMap};

/// What earlier scenes of this check have found out.
#[derive(State, Default)]
struct Checked {
    /// For each picture and font, the stamp of its file and why it cannot be read.
    #[field(skip)]
    leaves: HashMap<String, (Option<mortise_sdk::FileStamp>, Option<String>)>,
    /// The files that some scene uses.
    #[field(skip)]
    used: BTreeSet<String>,
}

/// One walk through references, and through those of the assets that they lead to.
struct Walk<'a> {
    editor: Editor,
    checked: &'a mut Checked,
    /// What is wrong with each reference that has been followed for a kind of asset.
    causes: HashMap<(AssetRef, String), Option<String>>,
    /// The files whose side files have been looked for.
    files: BTreeSet<String>,
    /// What is wrong inside the assets.
    problems: BTreeSet<String>,
}

impl<'a> Walk<'a> {
    fn new(editor: Editor, checked: &'a mut Checked) -> Self {
        Self { editor, checked, causes: HashMap::new(), files: BTreeSet::new(), problems: BTreeSet::new() }
    }

    /// Why a reference gives no asset of the kind that is `wanted`.
    fn cause(&mut self, asset: &AssetRef, wanted: &str) -> Result<Option<String>> {
        let key = (asset.clone(), wanted.to_owned());
        if let Some(known) = self.causes.get(&key) {
            return Ok(known.clone());
        }
        // Assets may refer to each other in a circle.
        self.causes.insert(key.clone(), None);
        let cause = match self.kinds(asset)? {
            Err(cause) => Some(cause),
            Ok(kinds) if wanted.is_empty() || kinds.iter().any(|kind| kind == wanted) => {
                let asked = kinds.iter().filter(|kind| wanted.is_empty() || *kind == wanted);
                asked.into_iter().try_for_each(|kind| self.look_inside(asset, kind)).map(|()| None)?
            }
            Ok(_) if formats::stands_for(&asset.path, wanted) => None,
            // No plugin reads files for some kinds, such as scripts. Any file that is there will do for those.
            Ok(_) if !formats::is_stored_kind(wanted) => None,
            Ok(_) => Some(format!(
                "{} is no {wanted} that a loaded plugin can read",
                self.editor.assets().current(asset).path
            )),
        };
        self.causes.insert(key, cause.clone());
        Ok(cause)
    }

    /// The kinds of asset that a reference gives, or why it gives none.
    fn kinds(&mut self, asset: &AssetRef) -> Result<Result<Vec<String>, String>> {
        let (editor, store) = (self.editor, self.editor.assets());
        let missing = || Err(format!("{} is missing", store.current(asset).path));
        if !assets::is_file(asset) {
            let has = |kind: &String| store.get_value::<Value>(asset, kind).is_ok();
            return Ok(if store.is_missing(asset) {
                missing()
            } else {
                Ok(formats::stored_kinds().filter(has).collect())
            });
        }
        let mut library = Library::of(&editor)?;
        let (file, part) = library.resolve(asset);
        let (source, kind) = (library.locate(&file), formats::kind(&file));
        self.checked.used.insert(file.clone());
        if !source.is_file() || (!part.is_empty() && kind.as_ref().is_none_or(|kind| !kind.is_empty())) {
            drop(library);
            return Ok(missing());
        }
        let Some(kind) = kind else { return Ok(Ok(formats::placeable(&file).map(String::from).into_iter().collect())) };
        // A picture or a font is read once, and not kept.
        if formats::is_leaf(&file) {
            let stamp = mortise_sdk::FileStamp::of(&source);
            if self.checked.leaves.get(&file).is_none_or(|(then, _)| *then != stamp) {
                let failure = library.read(&editor, &source).err().map(|error| error.to_string());
                self.checked.leaves.insert(file.clone(), (stamp, failure));
            }
            return Ok(self.checked.leaves[&file].1.clone().map_or(Ok(vec![kind]), Err));
        }
        library.request(&editor, asset, true)?;
        let (loaded, key) = (&library.loaded[&file], library.resolve(asset).1);
        if let Some(failure) = &loaded.failure {
            return Ok(Err(failure.clone()));
        }
        let mut modules = Vec::new();
        if self.files.insert(file.clone()) {
            // A script's side files are scripts, which have side files of their own.
            let is_alike = |side: &&String| **side != file && formats::kind(side).is_some_and(|own| own == kind);
            let present = loaded.stamps.iter().filter(|(_, stamp)| stamp.is_some()).map(|(side, _)| side);
            modules.extend(present.filter(is_alike).map(|side| library.reference(side, "")));
            let lacking = loaded.stamps.iter().filter(|(_, stamp)| stamp.is_none());
            self.problems.extend(lacking.map(|(side, _)| format!("{file} has a broken reference: {side} is missing")));
        }
        let mut kinds: Vec<String> = loaded.parts.with_key(&key).iter().map(|part| part.kind.clone()).collect();
        // A model with no mesh can still have instances.
        kinds.extend((kinds.is_empty() && key.is_empty() && !loaded.entities.is_empty()).then(|| "prefab".into()));
        drop(library);
        modules.iter().try_for_each(|module| self.cause(module, "").map(drop))?;
        Ok(if kinds.is_empty() { missing() } else { Ok(kinds) })
    }

    /// Runs plugins' checks on an asset, and follows the references in a material or another typed asset.
    fn look_inside(&mut self, asset: &AssetRef, kind: &str) -> Result<()> {
        let present = self.editor.assets().current(asset);
        self.problems
            .extend(problems_found_by_plugins(&present).iter().map(|problem| format!("{}: {problem}", present.path)));
        let Some(ty) = formats::type_of_kind(kind).filter(|_| assets::is_file(asset)) else { return Ok(()) };
        let (value, mut inner) = (self.editor.assets().get_value::<Value>(asset, kind)?, Vec::new());
        Type::Struct(ty).visit_references(&value, "", &mut |target, kind| {
            if let Value::Asset(target) = target {
                inner.push((AssetRef::clone(target), kind.to_owned()));
            }
        });
        let file = Library::of(&self.editor)?.resolve(asset).0;
        for (target, kind) in inner {
            let cause = self.cause(&target, &kind)?;
            self.problems.extend(cause.map(|cause| format!("{file} has a broken reference: {cause}")));
        }
        Ok(())
    }
}

/// What the checks for an asset's kind say of it. A check that fails is a problem too.
pub fn problems_found_by_plugins(asset: &AssetRef) -> Vec<String> {
    let run = |id: String| {
        AssetCheck::POINT
            .call(&id, (asset.clone(),))
            .unwrap_or_else(|error| vec![format!("the check {id} failed: {error}")])
    };
    formats::handlers(AssetCheck::POINT, &asset.path).into_iter().flat_map(run).collect()
}

/// The materials that an entity's mesh is really drawn with.
fn slot_materials(
    editor: &Editor,
    renderer: &MeshRenderer,
    meshes: &mut HashMap<AssetRef, Option<Mesh>>,
) -> Option<BTreeSet<AssetRef>> {
    let outline = || {
        let mesh: Mesh = editor.assets().get_now(&renderer.mesh).ok()?;
        let submeshes = mesh.slots().iter().map(|slot| slot.len() as u32).collect();
        Some(Mesh { submeshes, slot_origins: mesh.slot_origins, ..Mesh::default() })
    };
    let mesh = meshes.entry(renderer.mesh.clone()).or_insert_with(outline).as_ref()?;
    let drawn = mesh.submeshes.iter().enumerate().filter(|(_, indices)| **indices > 0);
    Some(drawn.filter_map(|(slot, _)| mesh.slot_material(slot, &renderer.materials).cloned()).collect())
}

/// Each broken asset reference of the scene, and of the files that it uses.
#[command(CHECK_SCENE_ASSETS, hidden)]
fn check(editor: &mut Editor, checked: &mut Checked) -> Result<Vec<String>> {
    let (scene, mut walk) = (editor.scene(), Walk::new(*editor, checked));
    let (mut meshes, mut reported) = (HashMap::new(), BTreeSet::new());
    for (user, asset, kind) in scene.asset_uses()? {
        let (user, Some(cause)) = (scene.entity(user), walk.cause(&asset, &kind)?) else { continue };
        // A slot that a new export has emptied draws nothing, so it does not matter that its material has gone too.
        let is_part = !Library::of(editor)?.resolve(&asset).1.is_empty();
        let renderer = user.get::<MeshRenderer>().filter(|renderer| is_part && renderer.materials.contains(&asset));
        let drawn = renderer.and_then(|renderer| slot_materials(editor, &renderer, &mut meshes));
        if drawn.is_none_or(|drawn| drawn.contains(&asset)) && reported.insert(cause.clone()) {
            walk.problems.insert(format!("{:?} has a broken reference: {cause}", user.name()));
        }
    }
    Ok(walk.problems.into_iter().collect())
}

/// Why the project's index cannot be read, if it cannot.
#[command(CHECK_ASSET_INDEX, hidden)]
fn check_index(editor: &mut Editor) -> Result<Vec<String>> {
    Ok(Library::of(editor)?.index.problem().cloned().into_iter().collect())
}

/// The problems of the index, of the game script, and of the typed assets that none of the scenes checked so far uses.
#[command(CHECK_PROJECT_ASSETS, hidden)]
fn check_project(editor: &mut Editor, checked: &mut Checked) -> Result<Vec<String>> {
    let library = Library::of(editor)?;
    let unused = library
        .listing
        .files
        .keys()
        .filter(|file| formats::asset_type(file).is_some() || !formats::handlers(AssetCheck::POINT, file).is_empty())
        .filter(|file| !checked.used.contains(*file));
    let unused: Vec<AssetRef> = unused.map(|file| library.reference(file, "")).collect();
    let game_script = library.named_by_project(editor)?.game_script;
    drop(library);
    let mut walk = Walk::new(*editor, checked);
    // The host says if the game script itself is missing.
    if !game_script.is_empty() {
        walk.cause(&AssetRef::new(game_script), "")?;
    }
    let library = Library::of(editor)?;
    walk.checked.used.iter().try_for_each(|file| library.warn_of_missing_files(file))?;
    drop(library);
    for asset in unused {
        let cause = walk.cause(&asset, "")?;
        walk.problems.extend(cause);
    }
    Ok(check_index(editor)?.into_iter().chain(walk.problems).collect())
}

/// The full paths of the files that the scenes checked so far use.
#[command(USED_FILES, hidden)]
fn used_files(editor: &mut Editor, checked: &Checked) -> Result<Vec<String>> {
    let library = Library::of(editor)?;
    Ok(checked.used.iter().map(|file| library.locate(file).to_string_lossy().into_owned()).collect())
}
