//! Typefaces: the default one, a project's own, and the system's for the glyphs that those lack.

use cosmic_text::fontdb::{Database, FaceInfo, ID, Language, Source};
use cosmic_text::{Attrs, AttrsOwned, Family, FontSystem};
use mortise_sdk::Assets;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::Font;
use std::collections::HashMap;
use std::sync::Arc;

static DEFAULT: &[u8] = include_bytes!("../../../../assets/fonts/Inter-Regular.otf");

/// A face in the database, and what asks for it and no other.
type Face = (ID, AttrsOwned);

pub struct Fonts {
    pub system: FontSystem,
    default: AttrsOwned,
    /// The font and glyph of the question mark that stands for a letter which no font has. Many fonts draw nothing for one.
    pub missing_letter: (ID, u16),
    /// Each with the generation that it was read from.
    assets: HashMap<AssetRef, (u64, Option<Face>)>,
    has_the_systems: bool,
}

impl Fonts {
    pub fn new() -> Self {
        // One locale everywhere, so that a scene does not look different for each user.
        let mut system = FontSystem::new_with_locale_and_db("en-US".into(), Database::new());
        let (default_id, default) =
            add(&mut system, "(default)", Source::Binary(Arc::new(DEFAULT))).expect("the default font is whole");
        let question_mark =
            system.get_font(default_id, default.weight).map_or(0, |font| font.as_swash().charmap().map('?'));
        Self {
            system,
            default,
            missing_letter: (default_id, question_mark),
            assets: HashMap::new(),
            has_the_systems: false,
        }
    }

    /// What asks for this font; or for the default, if it is none, loading or unreadable.
    pub fn face(&mut self, assets: Assets, reference: &AssetRef) -> AttrsOwned {
        let (generation, face) = self.assets.entry(reference.clone()).or_default();
        if std::mem::replace(generation, assets.generation(reference)) != *generation {
            if let Some((replaced, _)) = face.take() {
                self.system.db_mut().remove_face(replaced);
            }
            if let Ok(Font { file }) = assets.get(reference) {
                *face = add(&mut self.system, &format!("({reference:?})"), Source::Binary(Arc::new(file.0)));
                if face.is_none() {
                    log::warn!("the font {:?} cannot be used: it is not a TTF or OTF file", reference.path);
                }
            }
        }
        face.as_ref().map_or(&self.default, |(_, attributes)| attributes).clone()
    }

    /// Reads the system's fonts, which takes a while, and gives whether they are new.
    pub fn add_the_systems(&mut self) -> bool {
        let new = !std::mem::replace(&mut self.has_the_systems, true);
        if new {
            self.system.db_mut().load_system_fonts();
        }
        new
    }
}

/// Adds a file's first face under a family name of its own, since two files may claim the same one.
fn add(system: &mut FontSystem, name: &str, file: Source) -> Option<Face> {
    let mut found = Database::new();
    found.load_font_source(file);
    let face = found.faces().next()?.clone();
    let attributes =
        Attrs::new().family(Family::Name(name)).weight(face.weight).style(face.style).stretch(face.stretch);
    let families = vec![(name.to_owned(), Language::English_UnitedStates)];
    let id = system.db_mut().push_face_info(FaceInfo { families, ..face });
    if system.get_font(id, attributes.weight).is_none() {
        system.db_mut().remove_face(id);
        return None;
    }
    Some((id, AttrsOwned::new(&attributes)))
}
