//! Small pictures of images, materials, models and prefabs, made for the tiles that can be seen.

use crate::files::formats::{self, SCENE_SUFFIX};
use crate::library::{Library, models};
use mortise_sdk::assets::AssetThumbnail;
use mortise_sdk::assets::browsing::PAINT_FILE;
use mortise_sdk::assets::services::THUMBNAIL;
use mortise_sdk::gpu::{Format, Texture};
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::services::IS_READY_TO_DRAW;
use mortise_sdk::spatial::{Image, PosedMeshes};
use mortise_sdk::ui::Flow;
use mortise_sdk::{Packed, SharedValue};
use std::collections::HashMap;

const SIDE: u32 = 128;
/// All are dropped when there are more, and those in view are made again.
const MOST: usize = 600;

struct Thumbnail {
    generation: u64,
    picture: Option<(Texture, Vec2)>,
}

#[derive(State, Default)]
struct Thumbnails {
    #[field(skip)]
    made: HashMap<String, Thumbnail>,
    /// The time of the frame in which the last was made. One in a frame keeps the window smooth.
    #[field(skip)]
    made_at: Option<f64>,
    /// Another thread is making the picture of a large image.
    #[field(skip)]
    is_shrinking: bool,
}

impl Thumbnails {
    /// Whether a picture can be made now without holding up the window.
    fn can_begin(&self, editor: &Editor, asset: &AssetRef, kind: &str) -> bool {
        let meshes = || if kind == "material" { Ok(sphere(asset)) } else { models::meshes(editor, asset) };
        let is_ready = |meshes| IS_READY_TO_DRAW.call_or_log((meshes,)) != Some(false);
        if kind == "image" {
            !self.is_shrinking
        } else {
            meshes().ok().filter(|it| !it.is_empty()).is_none_or(is_ready)
        }
    }

    /// Makes a large image's picture on another thread, and gives the old one to show until then.
    fn shrink_later(&mut self, editor: &Editor, path: String, image: SharedValue) -> Option<(Texture, Vec2)> {
        let old = self.made.remove(&path);
        self.is_shrinking = true;
        editor.spawn_task(
            move |_| shrink(&image.read()?),
            move |editor, small| {
                let mut thumbnails = editor.state::<Self>()?;
                thumbnails.is_shrinking = false;
                thumbnails.made.entry(path).and_modify(|made| made.picture = small.and_then(upload).ok());
                Ok(())
            },
        );
        old?.picture
    }

    /// Paints a file's picture, and gives whether it has one.
    fn paint(&mut self, ui: &mut Ui, asset: &AssetRef, room: Rect) -> bool {
        let (editor, now) = (ui.editor(), ui.input().time);
        let kind = formats::kind(&asset.path).or_else(|| formats::placeable(&asset.path).map(String::from));
        let Some(kind) = kind.filter(|kind| ["", "prefab", "image", "material"].contains(&kind.as_str())) else {
            return false;
        };
        let own = editor.assets().generation(asset);
        // A model or material may look different after any other asset has changed.
        let any_change =
            || editor.assets().store_generation() + editor.state::<Library>().map_or(0, |it| it.change_count);
        let generation = if kind == "image" || own == 0 { own } else { any_change() };
        if generation != self.made.get(&asset.path).map_or(0, |made| made.generation) {
            if self.made_at != Some(now) && self.can_begin(&editor, asset, &kind) {
                self.made_at = Some(now);
                if self.made.len() > MOST {
                    self.made.clear();
                }
                let large =
                    editor.assets().share(asset, "image").ok().filter(|it| it.is_large() && editor.is_interactive());
                let picture = match large {
                    Some(image) => self.shrink_later(&editor, asset.path.clone(), image),
                    None => draw(&editor, asset, &kind).and_then(|image| upload(shrink(&image)?)).ok(),
                };
                self.made.insert(asset.path.clone(), Thumbnail { generation, picture });
            }
            ui.repaint_after(0.0);
        }
        let Some((texture, size)) = self.made.get(&asset.path).and_then(|made| made.picture.as_ref()) else {
            return false;
        };
        ui.paint_texture(texture.handle(), Rect::centered(room.center(), *size * (room.size() / *size).min_element()));
        true
    }
}

#[service(PAINT_FILE)]
pub fn paint_file(ui: &mut Ui, path: String, room: Rect) -> Result<()> {
    let library = ui.editor().state::<Library>()?;
    // The file may have been moved earlier in this frame.
    if !library.listing.files.contains_key(&path) {
        return Ok(());
    }
    let asset = library.reference(&path, "");
    drop(library);
    let is_painted = match formats::handlers(AssetThumbnail::POINT, &path).first() {
        Some(handler) => {
            let paint = |_: &mut Ui| AssetThumbnail::POINT.call_or_log(handler, (asset.clone(), room));
            is_loaded(&ui.editor(), &asset) && ui.place(room, Flow::DOWN, paint).is_some()
        }
        None => ui.editor().state::<Thumbnails>()?.paint(ui, &asset, room),
    };
    if !is_painted {
        let own = formats::asset_type(&path).map(|kind| kind.info.icon).filter(|icon| !icon.is_empty());
        let icon = Text::new(own.as_deref().unwrap_or_else(|| icon(&path)));
        ui.paint_text(room, Vec2::splat(0.5), icon.size(room.height() * 0.7).color(Role::WeakText));
    }
    Ok(())
}

/// Whether an asset is in the store. Asking is what starts it loading.
pub fn is_loaded(editor: &Editor, asset: &AssetRef) -> bool {
    editor.assets().generation(asset) != 0 && !editor.assets().is_missing(asset)
}

fn icon(path: &str) -> &'static str {
    match formats::kind(path).as_deref() {
        _ if path.ends_with(SCENE_SUFFIX) => icons::ACCOUNT_TREE,
        _ if path.ends_with(".lua") => icons::CODE,
        _ if formats::placeable(path).is_some() => icons::STACKS,
        Some("") => icons::DEPLOYED_CODE,
        Some("image") => icons::IMAGE,
        Some("font") => icons::TEXT_FIELDS,
        Some(_) => icons::PALETTE,
        None => icons::DESCRIPTION,
    }
}

fn sphere(material: &AssetRef) -> PosedMeshes {
    let renderer = MeshRenderer { materials: vec![material.clone()], ..MeshRenderer::new("builtin:sphere") };
    vec![(renderer, Packed(vec![Mat4::IDENTITY]))]
}

fn draw(editor: &Editor, asset: &AssetRef, kind: &str) -> Result<Image> {
    let meshes = match kind {
        "image" => return editor.assets().get(asset),
        "material" => sphere(asset),
        _ => models::shape(&mut Editor::current(), asset.clone())?.unwrap_or_default().meshes,
    };
    if meshes.is_empty() { bail!("it has no meshes") } else { THUMBNAIL.call((meshes, SIDE)) }
}

/// Shrinks an image by averaging a few pixels for each, with alpha multiplied in as the UI wants it.
fn shrink(image: &Image) -> Result<Image> {
    let step = image.width.max(image.height).div_ceil(SIDE).max(1);
    let [width, height] = [image.width, image.height].map(|side| side.div_ceil(step));
    let mut pixels = Vec::new();
    for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x * step, y * step))) {
        let mut sum = [0; 4];
        for (right, down) in [(0, 0), (step / 2, 0), (0, step / 2), (step / 2, step / 2)] {
            let at = 4
                * ((y + down).min(image.height - 1) as usize * image.width as usize
                    + (x + right).min(image.width - 1) as usize);
            let &[r, g, b, a] = image.pixels.0.get(at..at + 4).unwrap_or_default() else {
                bail!("the image is cut short")
            };
            sum.iter_mut().zip([r, g, b, 255]).for_each(|(sum, channel)| *sum += u32::from(channel) * u32::from(a));
        }
        pixels.extend(sum.map(|sum| (sum / (4 * 255)) as u8));
    }
    Ok(Image { orientation: image.orientation, ..Image::new(width, height, pixels) }.upright())
}

fn upload(Image { width, height, pixels, .. }: Image) -> Result<(Texture, Vec2)> {
    let texture = Texture::target([width, height], Format::RGBA8, 1)?;
    texture.write(0, [0, 0, width, height], &pixels.0).map(|()| (texture, vec2(width as f32, height as f32)))
}
