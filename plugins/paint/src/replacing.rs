//! Makes an entity show another model or prefab. It keeps its id, so references to it hold.

use crate::brush::Brush;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::models::{LINK, SPAWN};
use mortise_sdk::spatial::{SpriteRenderer, Whole};

/// The file that an asset is in.
fn file(asset: &AssetRef) -> &str {
    asset.path.split('#').next().unwrap_or_default()
}

fn title(asset: &AssetRef) -> &str {
    file(asset).rsplit('/').next().and_then(|name| name.split('.').next()).unwrap_or_default()
}

/// Takes away what an entity that is not an instance shows now. What the user has added to it stays.
fn clear(entity: EntityRef, shown: &AssetRef) -> Result<()> {
    if entity.has::<Whole>() && !entity.has::<MeshRenderer>() {
        let is_own_mesh = |part: &EntityRef| part.get::<MeshRenderer>().is_some_and(|it| file(&it.mesh) == file(shown));
        let holds_own_mesh = |child: &EntityRef| is_own_mesh(child) || child.descendants().iter().any(is_own_mesh);
        return entity.children().into_iter().filter(holds_own_mesh).try_for_each(EntityRef::destroy);
    }
    if entity.has::<MeshRenderer>() { entity.remove::<MeshRenderer>() } else { entity.remove::<SpriteRenderer>() }
}

/// Without a pose in the world, the entity stays where it is.
pub fn replace(entity: EntityRef, asset: &AssetRef, pose: Option<Mat4>) -> Result<Entity> {
    let (old, scene) = (entity.shown_asset(), entity.scene());
    if let Some(owner) = entity.owner() {
        bail!("{:?} is a part of {:?}: select all of that, or unpack it", entity.name(), owner.name());
    }
    if let Some(shown) = old.as_ref().filter(|_| entity.linked_asset().is_none()) {
        clear(entity, shown)?;
    }
    if LINK.is_provided() {
        LINK.call((entity.id(), asset.clone()))?;
    } else if entity.linked_asset().is_some() || entity.has_named("Prefab") {
        bail!("{:?} is an instance, which cannot be replaced while the prefab plugin is off", entity.name());
    } else {
        let copy = scene.entity(SPAWN.call((asset.clone(), Some(entity.id())))?);
        copy.children().into_iter().try_for_each(|part| part.place(Some(entity.id()), None, false))?;
        copy.destroy().and_then(|()| entity.insert(Whole {}))?;
    }
    if old.is_some_and(|old| entity.name() == title(&old)) {
        entity.set_name(title(asset))?;
    }
    pose.map_or(Ok(()), |pose| entity.set_world_matrix(pose)).map(|()| entity.id())
}

/// Replaces the selected entities with the palette's model or prefab, and keeps their poses.
#[command("paint.replace_selection", title = "Replace with Paint Piece", icon = icons::SWAP_HORIZ, menu = "Edit/Arrange", order = 640)]
pub fn replace_selection(editor: &mut Editor, asset: Option<AssetRef>) -> Result<()> {
    let chosen = || editor.state::<Brush>().ok()?.assets.last().map(AssetRef::new);
    let Some(asset) = asset.or_else(chosen).map(|asset| editor.assets().current(&asset)) else {
        bail!("choose a model or a prefab in the Paint panel first");
    };
    let selected = editor.scene().selected_roots();
    if selected.is_empty() {
        bail!("select what is to be replaced");
    }
    selected.into_iter().try_for_each(|entity| replace(entity, &asset, None).map(drop))
}
