//! Plays the sources and the one-shot sounds of a playing scene.

use crate::output::{MOST_VOICES, Outlet, is_recording};
use crate::space::Ears;
use crate::voices::{Mix, Mixer, Voice};
use mortise_sdk::audio::{AudioSource, PLAY, RESTART};
use mortise_sdk::exact_name;
use mortise_sdk::play::services::HELD;
use mortise_sdk::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

/// One sound of the game. All but its voice survives a reload, after which it goes on from where it was.
#[derive(Data, Default)]
struct Playing {
    clip: AssetRef,
    /// In seconds.
    position: f64,
    #[field(skip)]
    voice: Option<Voice>,
}

#[derive(Data, Default)]
struct OneShot {
    sound: Playing,
    from: Option<Vec3>,
    volume: f32,
}

#[derive(State, Default)]
struct Game {
    /// By entity, and the number of its component.
    sources: BTreeMap<(Entity, u32), Playing>,
    one_shots: Vec<OneShot>,
    is_held: bool,
    /// The problems that have been logged.
    reported: BTreeSet<String>,
    /// It is opened for the first sound, so a silent game touches no device.
    #[field(skip)]
    mixer: Option<Mixer>,
}

impl Playing {
    /// Gives whether it goes on.
    fn follow(&mut self, mixer: &mut Mixer, mix: Mix) -> Result<bool> {
        let voice = self.voice.take().map_or_else(|| mixer.play(&self.clip, mix, self.position), Ok)?;
        let voice = self.voice.insert(voice);
        voice.set(mix);
        Ok(!voice.has_ended())
    }
}

/// The sources that should be heard, in the hierarchy's order.
fn audible(scene: Scene) -> Vec<(EntityRef, u32, AudioSource)> {
    let mut found = Vec::new();
    for entity in scene.in_order(scene.with::<AudioSource>()).into_iter().filter(|entity| entity.is_active_in_scene()) {
        let own = entity.component_numbers(AudioSource::name()).into_iter().zip(entity.all::<AudioSource>());
        let plays = |(number, source): &(u32, AudioSource)| {
            source.playing && !source.clip.is_empty() && entity.is_enabled(&exact_name(AudioSource::name(), *number))
        };
        found.extend(own.filter(plays).map(|(number, source)| (entity, number, source)));
    }
    found
}

impl Game {
    fn report(&mut self, problems: Vec<Error>) {
        for problem in problems.iter().map(Error::to_string) {
            if self.reported.insert(problem.clone()) {
                Editor::current().log_at(log::Level::Warn, &format!("a sound cannot be played: {problem}"), "", 0);
            }
        }
    }

    fn update(&mut self, editor: &Editor, scene: Scene, seconds: f32, outlet: &mut Outlet) -> Result<()> {
        let audible = audible(scene);
        if self.mixer.is_none() && (!audible.is_empty() || !self.one_shots.is_empty() || is_recording()) {
            self.mixer = Some(Mixer::new(outlet.open(editor.frame()?.is_live)?));
        }
        let Some(mixer) = &mut self.mixer else { return Ok(()) };
        let (ears, mut before, mut problems) = (Ears::of(scene), std::mem::take(&mut self.sources), Vec::new());
        let mut goes_on = |outcome: Result<bool>| outcome.map_err(|error| problems.push(error)).unwrap_or(false);
        let plain =
            |source: &AudioSource| Mix { gain: source.volume, pan: 0.0, pitch: source.pitch, looped: source.looped };
        let heard = audible.into_iter().map(|(entity, number, source)| {
            let mix = if source.spatial {
                ears.hear(plain(&source), entity.world_position(), source.range)
            } else {
                plain(&source)
            };
            (entity, number, source.clip, mix)
        });
        let mut heard = Vec::from_iter(heard);
        if heard.len() > MOST_VOICES {
            heard.sort_by(|a, b| b.3.gain.total_cmp(&a.3.gain));
        }
        for (entity, number, clip, mix) in heard.into_iter().take(MOST_VOICES) {
            let known = before.remove(&(entity.id(), number)).filter(|known| known.clip == clip);
            let mut sound = known.unwrap_or(Playing { clip, ..Playing::default() });
            if goes_on(sound.follow(mixer, mix)) {
                self.sources.insert((entity.id(), number), sound);
            } else {
                entity.set_value(
                    &exact_name(AudioSource::name(), number),
                    &Value::fields([("playing", false.to_value())]),
                )?;
            }
        }
        drop(before);
        self.one_shots.retain_mut(|OneShot { sound, from, volume }| {
            let mix = Mix { gain: *volume, ..Mix::PLAIN };
            goes_on(sound.follow(mixer, from.map_or(mix, |from| ears.hear(mix, from, AudioSource::default().range))))
        });
        if self.is_held && mixer.has_device() {
            self.voices().for_each(|voice| voice.hold(true));
        } else {
            problems.extend(outlet.advance(&mut mixer.manager, seconds).err());
        }
        self.report(problems);
        Ok(())
    }

    fn sounds(&mut self) -> impl Iterator<Item = &mut Playing> {
        self.sources.values_mut().chain(self.one_shots.iter_mut().map(|one_shot| &mut one_shot.sound))
    }

    fn voices(&mut self) -> impl Iterator<Item = &mut Voice> {
        self.sounds().filter_map(|sound| sound.voice.as_mut())
    }
}

/// It runs late, so that what scripts start in an update is heard in that update.
#[on_update(late)]
fn mix(editor: &mut Editor, scene: Scene, time: &Time, game: &mut Game, outlet: &mut Outlet) -> Result<()> {
    game.update(editor, scene, time.delta, outlet)
}

/// Plays a sound once, from a point of the world if one is given.
#[command(PLAY, for_scripts, hidden)]
fn play(editor: &mut Editor, clip: AssetRef, position: Option<Vec3>, volume: Option<f32>) -> Result<()> {
    editor.frame()?;
    let mut game = editor.state::<Game>()?;
    let clip = editor.assets().current(&clip);
    if mortise_sdk::assets::is_file(&clip) {
        editor.assets().file(&clip)?;
    }
    // The oldest gives way.
    let surplus = game.one_shots.len().saturating_sub(MOST_VOICES / 2 - 1);
    game.one_shots.drain(..surplus);
    let volume = volume.filter(|volume| volume.is_finite()).unwrap_or(1.0);
    game.one_shots.push(OneShot { sound: Playing { clip, ..Playing::default() }, from: position, volume });
    Ok(())
}

/// Plays an entity's sources from their start, also those that are playing.
#[command(RESTART, for_scripts, hidden)]
fn restart(editor: &mut Editor, entity: Entity) -> Result<()> {
    let entity = editor.frame()?.scene.entity(entity);
    if !entity.has::<AudioSource>() {
        bail!("{:?} has no AudioSource", entity.name());
    }
    entity.component_numbers(AudioSource::name()).into_iter().try_for_each(|number| {
        editor.state::<Game>()?.sources.remove(&(entity.id(), number));
        entity.set_value(&exact_name(AudioSource::name(), number), &Value::fields([("playing", true.to_value())]))
    })
}

/// A mix that only moves with the game's clock stands still by itself.
#[extension(HELD)]
fn hold(game: &mut Game, is_held: bool) {
    game.is_held = is_held;
    if game.mixer.as_mut().is_some_and(Mixer::has_device) {
        game.voices().for_each(|voice| voice.hold(is_held));
    }
}

/// One-shot sounds ring out in the next scene.
#[on_stop]
fn end(editor: &mut Editor, game: &mut Game) {
    if editor.frame().is_ok_and(|frame| frame.is_changing_scene) {
        game.sources.clear();
    } else {
        *game = Game::default();
    }
}

/// This ends the device's thread, which would otherwise go on beside the next version's.
#[on_unload]
fn hand_over(game: &mut Game) {
    game.sounds()
        .for_each(|sound| sound.position = sound.voice.take().map_or(sound.position, |voice| voice.position()));
    game.mixer = None;
}
