//! Listens to the real mix, which `MORTISE_AUDIO_OUT` writes to a file.

use crate::studio::Studio;
use mortise_tests::*;
use std::f32::consts::TAU;

const RATE: f32 = 48_000.0;

/// Half a second of 440 Hz at half of full scale, like the files in `tests/fixtures/sounds`.
pub fn tone() -> Vec<u8> {
    let samples =
        (0..8000).flat_map(|index| (((index as f32 * 440.0 / 16_000.0 * TAU).sin() * 16_384.0) as i16).to_le_bytes());
    let header = [36 + 16_000, 0, 0, 16, 0x1_0001, 16_000, 32_000, 0x10_0002, 0, 16_000_u32].map(u32::to_le_bytes);
    let header = [
        *b"RIFF", header[0], *b"WAVE", *b"fmt ", header[3], header[4], header[5], header[6], header[7], *b"data",
        header[9],
    ];
    header.into_iter().flatten().chain(samples).collect()
}

/// The left and the right channel.
pub struct Mix([Vec<f32>; 2]);

impl Mix {
    pub fn read(file: &std::path::Path) -> Self {
        let bytes = std::fs::read(file).unwrap();
        let data = bytes.windows(4).position(|it| it == b"data").unwrap() + 8;
        let samples =
            Vec::from_iter(bytes[data..].as_chunks().0.iter().map(|it| f32::from(i16::from_le_bytes(*it)) / 32_767.0));
        Self([0, 1].map(|side| samples.iter().skip(side).step_by(2).copied().collect()))
    }

    pub fn seconds(&self) -> f32 {
        self.0[0].len() as f32 / RATE
    }

    fn part(&self, side: usize, from: f32, to: f32) -> &[f32] {
        &self.0[side][(from * RATE) as usize..(to * RATE) as usize]
    }

    pub fn peaks(&self, from: f32, to: f32) -> [f32; 2] {
        [0, 1].map(|side| self.part(side, from, to).iter().fold(0.0, |most, it| it.abs().max(most)))
    }

    fn hertz(&self, from: f32, to: f32) -> f32 {
        self.part(0, from, to).windows(2).filter(|pair| pair[0] < 0.0 && pair[1] >= 0.0).count() as f32 / (to - from)
    }

    /// One letter for each tenth of a second: `#` where the tone is heard, and `.` where nothing is.
    fn outline(&self) -> String {
        let letter = |tenth: u32| match self.peaks(tenth as f32 / 10.0 + 0.04, tenth as f32 / 10.0 + 0.07)[0] {
            0.0 => '.',
            0.4.. => '#',
            _ => '?',
        };
        (0..(self.seconds() * 10.0).round() as u32).map(letter).collect()
    }
}

fn project() -> Sandbox {
    let sandbox = Sandbox::default();
    sandbox.mortise(["new", "p"]).ok();
    sandbox.write("p/tone.wav", tone());
    sandbox
}

#[track_caller]
fn listen(sandbox: &Sandbox, script: &str) -> Mix {
    let helpers = "function source(fields) return scene.spawn('Source'):add('AudioSource', { clip = 'tone.wav' }):set('AudioSource', fields) end
        function run(tenths) for _ = 1, tenths * 6 do editor.step() end end ";
    sandbox.write("p/test.lua", helpers.to_owned() + script);
    let outcome = Outcome::of(sandbox.command(["run", "p/test.lua"]).env("MORTISE_AUDIO_OUT", "mix.wav"));
    assert!(outcome.status == Some(0) && outcome.stderr.lines().all(|it| it.starts_with("reloaded")), "{outcome:?}");
    Mix::read(&sandbox.path("mix.wav"))
}

#[test]
fn each_format_is_heard_at_its_pitch_and_loudness() {
    let sandbox = project();
    for format in ["ogg", "mp3", "flac"] {
        std::fs::copy(
            checkout().join(format!("tests/fixtures/sounds/tone.{format}")),
            sandbox.path(format!("p/tone.{format}")),
        )
        .unwrap();
    }
    let script = "editor.play() for _, format in ipairs({ 'wav', 'ogg', 'mp3', 'flac' }) do audio.play('tone.' .. format) run(10) end
        source({ pitch = 2, volume = 0.5, looped = true }) run(10)";
    let mix = listen(&sandbox, script);
    assert!((mix.seconds() - 5.0).abs() < 1e-3);
    for (start, hertz, peak) in
        [(0.0, 440.0, 0.5), (1.0, 440.0, 0.5), (2.0, 440.0, 0.5), (3.0, 440.0, 0.5), (4.0, 880.0, 0.25)]
    {
        let (found, [left, right]) = (mix.hertz(start + 0.15, start + 0.45), mix.peaks(start + 0.15, start + 0.45));
        assert!(
            (found - hertz).abs() < 5.0 && (left - peak).abs() < 0.05 && left == right,
            "{start}: {found} Hz, {left}, {right}"
        );
    }
    assert_eq!(mix.peaks(3.7, 4.0), [0.0; 2]);
}

#[test]
fn a_source_plays_once_or_loops_and_follows_its_switches() {
    let script = "local it = source({}) editor.play() run(7) assert(not it:get('AudioSource').playing)
        it:set('AudioSource', { playing = true, looped = true }) run(8)
        it.active = false run(2) it.active = true run(2) it:destroy() run(2)";
    assert_eq!(listen(&project(), script).outline(), "#####..########..##..");
    let again = "local it = source({}) editor.play() run(3) audio.restart(it) run(7) audio.restart(it) run(6)";
    assert_eq!(listen(&project(), again).outline(), "########..#####.");
}

#[test]
fn stop_ends_every_sound_and_a_reload_goes_on_where_it_was() {
    let script = "local it = source({}) editor.play() audio.play('tone.wav', nil, 0.1) run(1) editor.stop()
        it.active = false editor.play() run(2) it.active = true run(2) editor.run('plugins.reload', 'audio') run(5)";
    assert_eq!(listen(&project(), script).outline(), "#..#####..");
}

#[test]
fn a_sound_in_space_comes_from_its_side_and_fades_with_distance() {
    let script = "local camera = scene.spawn('Camera'):add('Camera') local it = source({ spatial = true, looped = true }) editor.play()
        for _, at in ipairs({ { 2, 0, 0 }, { 0, 0, -3 }, { 0, 0, -12 }, { 0, 0, -60 } }) do it.position = at run(2) end
        it.position = { 2, 0, 0 } camera.rotation = { 0, 180, 0 } run(2)";
    let mix = listen(&project(), script);
    let [right, near, far, beyond, turned] = [0.1, 0.3, 0.5, 0.7, 0.9].map(|start| mix.peaks(start, start + 0.09));
    assert!(right[1] > right[0] * 3.0 && turned[0] > turned[1] * 3.0, "{right:?} {turned:?}");
    assert!((near[0] / far[0] - 4.0).abs() < 0.2 && beyond == [0.0; 2], "{near:?} {far:?} {beyond:?}");
}

#[test]
fn a_broken_sound_is_named_once_and_by_check() {
    let studio = Studio::with(Setup::default());
    studio.write("noise.ogg", "OggS, but not really");
    studio.refresh();
    studio.lua("scene.spawn('Radio'):add('AudioSource', { clip = 'noise.ogg' }) editor.save() editor.play() editor.step() editor.step()");
    let problems = studio.problems();
    assert!(
        !problems.is_empty() && problems.len() <= 2 && problems.iter().all(|it| it.contains("noise.ogg")),
        "{problems:?}"
    );
    assert!(studio.lua("failure(audio.play, 'gone.wav')").contains("gone.wav"));
    assert!(studio.check().contains("noise.ogg"));
}

#[test]
fn the_project_panel_previews_a_sound_and_a_drop_makes_a_source() {
    let studio = Studio::with(Setup::default());
    studio.write("assets/tone.wav", tone());
    studio.refresh();
    let studio = studio.windowed();
    studio.click("tone.wav");
    assert!(studio.sees("0.50 s"), "{:?}", studio.labels());
    studio.lua("editor.drag('tone.wav', 'Scene view') assert(f('tone'):get('AudioSource').clip == 'assets/tone.wav')");
    assert!(studio.undo() && studio.outline().is_empty() && studio.problems().is_empty());
}

#[test]
fn in_a_real_window_the_mix_follows_the_games_clock_and_a_missing_device_is_one_notice() {
    let start = |environment: &[(&str, &str)]| {
        let sandbox = project();
        sandbox.write(
            "p/count.lua",
            "return { update = function() if time.frame == 4 then log.info('playing') end end,
            destroy = function() log.info('ended at ' .. time.elapsed .. ' s') end }",
        );
        let window = RealWindow::open_with(sandbox, &["p"], environment);
        window.lua(
            "scene.spawn('Source'):add('AudioSource', { clip = 'tone.wav', looped = true }):add('Script', { script = 'count.lua' })
            editor.play()",
        );
        eventually(|| window.errors().contains("playing"));
        window
    };
    let window = start(&[("MORTISE_AUDIO_OUT", "mix.wav")]);
    ["F7", "F10", "F8"].into_iter().for_each(|key| window.press(key));
    window.lua("return 0");
    let elapsed: f32 = window.errors().split_once("ended at ").unwrap().1.split(' ').next().unwrap().parse().unwrap();
    let mix = Mix::read(&window.sandbox.path("mix.wav"));
    assert!((mix.seconds() - elapsed).abs() < 1e-3 && mix.peaks(0.0, elapsed * 0.9)[0] > 0.4);

    // With an empty configuration, ALSA knows no device.
    let window = start(&[("ALSA_CONFIG_PATH", "/dev/null")]);
    window.press("F8");
    window.lua("editor.play() editor.step() editor.stop()");
    let errors = window.errors();
    assert!(errors.matches("there is no sound device").count() == 1 && !errors.contains("ALSA"), "{errors}");
}
