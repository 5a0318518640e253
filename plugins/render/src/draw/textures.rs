//! Images on the graphics adapter, with their mip levels. Surfaces that use one image share it.

use super::mip_levels::{self, Encoding, Upload};
use crate::scene::{Allowance, Pace, Pending};
use mortise_sdk::gpu::{Format, Texture};
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::{Image, Target};
use mortise_sdk::{Asset, Assets};
use std::collections::{HashMap, HashSet};
use std::rc::{Rc, Weak};

pub struct Map {
    pub texture: Texture,
    /// The size of its image, even if the texture had to be made smaller.
    pub size: [u32; 2],
    /// A camera draws into it.
    pub is_target: bool,
}

pub enum Found {
    Ready(Rc<Map>),
    /// Nothing was named, or it is still loading.
    Nothing,
    /// It is large, and on its way to the adapter.
    Later,
    Missing,
}

/// An asset's key and generation.
type Key = (String, u64, Encoding);

enum Loading {
    Halving(Pending<Result<Vec<Image>>>),
    Sending(Upload),
}

pub struct Textures {
    assets: Assets,
    known: HashMap<Key, Weak<Map>>,
    /// The large images that are on their way, each with the picture that last asked for it.
    loading: HashMap<Key, (Loading, u64)>,
    unusable: HashSet<Key>,
    /// Counts pictures.
    clock: u64,
    pub white: Rc<Map>,
    /// The placeholder.
    pub checks: Rc<Map>,
}

impl Textures {
    pub fn new(assets: Assets) -> Result<Self> {
        let check = |x, y| if (x + y) % 2 == 0 { Color::rgb(1.0, 0.0, 1.0) } else { Color::rgb(0.35, 0.0, 0.35) };
        Ok(Self {
            assets,
            known: HashMap::new(),
            loading: HashMap::new(),
            unusable: HashSet::new(),
            clock: 0,
            white: Rc::new(upload_at_once(Image::from_fn(1, 1, |_, _| Color::WHITE), Encoding::Color)?),
            checks: Rc::new(upload_at_once(Image::from_fn(4, 4, check), Encoding::Color)?),
        })
    }

    pub fn get(&mut self, reference: &AssetRef, encoding: Encoding, allowance: &Allowance) -> Found {
        let generation = self.assets.generation(reference);
        if generation == 0 {
            return if self.assets.is_missing(reference) { Found::Missing } else { Found::Nothing };
        }
        let target = reference
            .path
            .to_lowercase()
            .ends_with(".ron")
            .then(|| self.assets.get::<Target>(reference).ok())
            .flatten();
        // A camera and a material may name one target in different ways, and must get the same texture.
        let key = match target.map(|target| (self.assets.current(reference), target.size)) {
            Some((file, (width, height))) => {
                (file.key().to_owned(), u64::from(width) << 32 | u64::from(height), Encoding::Color)
            }
            None => (reference.key().to_owned(), generation, encoding),
        };
        if let Some(texture) = self.known.get(&key).and_then(Weak::upgrade) {
            return Found::Ready(texture);
        }
        if self.unusable.contains(&key) {
            return Found::Missing;
        }
        let made = match (target, self.assets.share(reference, Image::KIND)) {
            (Some(target), _) => blank_target(target),
            (None, Err(_)) => return Found::Missing,
            (None, Ok(image)) if image.is_large() => {
                // Each takes several times its image's memory, so only a few are begun at once.
                if !self.loading.contains_key(&key) && (self.loading.len() < 2 || !allowance.is_limited()) {
                    let work = move || Some(image.read().and_then(|image| mip_levels::levels(image, encoding)));
                    self.loading.insert(key.clone(), (Loading::Halving(Pending::start(work)), 0));
                }
                let Some((loading, _)) = self.loading.remove(&key) else { return Found::Later };
                match loading.go_on(encoding, allowance) {
                    Ok(Ok(map)) => Ok(map),
                    Ok(Err(loading)) => {
                        self.loading.insert(key, (loading, self.clock));
                        return Found::Later;
                    }
                    Err(error) => Err(error),
                }
            }
            (None, Ok(image)) => image.read().and_then(|image| upload_at_once(image, encoding)),
        };
        let warn = |error| log::warn!("the texture {:?} cannot be used: {error}", reference.path);
        let Ok(texture) = made.map(Rc::new).map_err(warn) else {
            self.unusable.insert(key);
            return Found::Missing;
        };
        self.known.retain(|_, texture| texture.strong_count() > 0);
        self.known.insert(key, Rc::downgrade(&texture));
        Found::Ready(texture)
    }

    /// Gives up the images that several pictures in a row have not asked for.
    pub fn begin_picture(&mut self) {
        const PATIENCE: u64 = 50;
        self.clock += 1;
        self.loading.retain(|_, (_, asked)| self.clock - *asked < PATIENCE);
    }
}

fn blank_target(Target { size: (width, height) }: Target) -> Result<Map> {
    const LONGEST_SIDE: u32 = 4096;
    if width.min(height) == 0 || width.max(height) > LONGEST_SIDE {
        bail!("it is {width} by {height} pixels, and a target's sides must be from 1 to {LONGEST_SIDE}");
    }
    Ok(Map {
        texture: Texture::target([width, height], Format::RGBA8_SRGB, 1)?,
        size: [width, height],
        is_target: true,
    })
}

impl From<Upload> for Map {
    fn from(Upload { texture, size, .. }: Upload) -> Self {
        Self { texture, size, is_target: false }
    }
}

fn upload_at_once(image: Image, encoding: Encoding) -> Result<Map> {
    let mut upload = Upload::new(mip_levels::levels(image, encoding)?, encoding)?;
    upload.send(&Allowance::at(Pace::AtOnce)).map(|_| upload.into())
}

impl Loading {
    /// Goes on as far as is allowed, and gives the texture once it is whole.
    fn go_on(self, encoding: Encoding, allowance: &Allowance) -> Result<std::result::Result<Map, Self>> {
        let mut upload = match self {
            Self::Halving(pending) => match pending.outcome(!allowance.is_limited()) {
                Some(levels) => Upload::new(levels.ok_or_else(|| failure!("it could not be read"))??, encoding)?,
                None => return Ok(Err(Self::Halving(pending))),
            },
            Self::Sending(upload) => upload,
        };
        Ok(if upload.send(allowance)? { Ok(upload.into()) } else { Err(Self::Sending(upload)) })
    }
}
