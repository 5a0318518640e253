//! `mortise play`, `mortise build`, and the games that it makes.

use crate::sound::{Mix, tone};
use crate::studio::{Studio, png};
use mortise_tests::*;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Builds `p` into `out` with no compiler at hand, and gives the program's path.
#[track_caller]
fn build(sandbox: &Sandbox) -> PathBuf {
    let mut command = sandbox.command(["build", "p", "-o", "out"]);
    Outcome::of(command.env("PATH", "").env("CARGO_HOME", "nowhere")).ok().lines().last().unwrap().into()
}

/// A built game on a machine that has nothing else.
fn game(sandbox: &Sandbox, program: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(program);
    command.args(arguments).env_clear().env("HOME", sandbox.path("friend")).current_dir(sandbox.path(""));
    command
}

fn files_in(folder: &Path) -> Vec<String> {
    let inside = |file: PathBuf| file.strip_prefix(folder).unwrap().to_str().unwrap().to_owned();
    let mut files = Vec::from_iter(mortise_files::disk::files_below(folder).into_iter().map(inside));
    files.sort();
    files
}

fn small_game(script: &str) -> Studio {
    let studio = Studio::with(Setup::default());
    studio.write("scripts/main.lua", script);
    studio.refresh();
    studio.lua(
        "scene.spawn('Camera'):add('Camera').position = vec3(0, 0, 4)
        scene.spawn('Box'):add('MeshRenderer'):add('Script', { script = 'scripts/main.lua' }) editor.save()",
    );
    studio
}

/// Walks the demo's player to each coin and to the ring, by keys alone.
pub const DEMO_PLAYER: &str = include_str!("demo_player.lua");

#[test]
fn the_built_demo_is_played_to_its_second_scene_with_the_project_gone() {
    let sandbox = Sandbox::default();
    sandbox.mortise(["new", "p", "--demo"]).ok();
    let program = build(&sandbox);
    for folder in ["p", "home"] {
        std::fs::remove_dir_all(sandbox.path(folder)).unwrap();
    }
    std::fs::rename(sandbox.path("out"), sandbox.path("a gift")).unwrap();
    let program = sandbox.path("a gift").join(program.file_name().unwrap());
    sandbox.write("play.lua", format!("{DEMO_PLAYER} island() print(game.scene(), game.get('coins')) open_gate() print(scene.find('Gate'):get('Gate').open)"));
    let mut command =
        game(&sandbox, &program, &["--script", "play.lua", "--frames", "2", "-o", "last.png", "--size", "160x90"]);
    let outcome = Outcome::of(command.env("MORTISE_AUDIO_OUT", "mix.wav"));
    assert!(
        !outcome.stderr.contains("warning") && !outcome.stderr.replace("error: XDG", "").contains("error"),
        "{outcome:?}"
    );
    assert_eq!(outcome.ok(), "scenes/vault.scene.ron\t5\ntrue\n");
    let mix = Mix::read(&sandbox.path("mix.wav"));
    assert!(mix.peaks(0.0, 0.2) == [0.0; 2] && mix.peaks(0.0, mix.seconds() - 0.1)[0] > 0.1);
    let picture = image::open(sandbox.path("last.png")).unwrap().into_rgb8();
    assert!(picture.pixels().any(|it| it[0] > it[2].saturating_add(50)), "torches light it");

    let plugins = std::fs::read_dir(sandbox.path("a gift/data/plugins")).unwrap();
    let plugins = Vec::from_iter(plugins.map(|entry| entry.unwrap().file_name().into_string().unwrap()));
    assert!(["gate", "pickups", "physics"].iter().all(|id| plugins.contains(&(*id).into())), "{plugins:?}");
    assert!(
        ["hierarchy", "inspector", "viewport", "paint"].iter().all(|id| !plugins.contains(&(*id).into())),
        "{plugins:?}"
    );
    assert!(
        ["rapier3d", "kira", "Open Font License"]
            .iter()
            .all(|name| sandbox.read("a gift/licences/Mortise.txt").to_lowercase().contains(&name.to_lowercase()))
    );
}

#[test]
fn the_demo_is_won_in_the_editor_and_played_again_from_its_menu() {
    let editor = Setup::default().headless();
    editor.open_demo();
    let script =
        editor.sandbox.write("win.lua", format!("{DEMO_PLAYER} editor.play() island() open_gate() treasure()"));
    editor.run("lua.run", (script.to_str().unwrap().to_owned(), Vec::<String>::new()));
    let text = editor
        .lua("scene.find('Heading'):get('Text').text, game.load('best') == game.get('seconds'), game.get('coins')");
    assert!(text.starts_with("You found the treasure in ") && text.ends_with("\ttrue\t7"), "{text}");
    editor.lua("input.move_pointer({ 0.5, 0.48 }) input.press('MouseLeft') editor.step() input.release('MouseLeft') editor.step()");
    assert_eq!(editor.lua("game.scene(), game.get('coins'), #scene.with('Pickup')"), "scenes/main.scene.ron\tnil\t5");
    editor.lua("editor.stop()");
    assert_eq!((editor.text(), editor.problems()), (editor.sandbox.read("demo/scenes/main.scene.ron"), vec![]));
}

#[test]
fn a_game_holds_what_it_can_reach_and_shows_what_the_editor_shows() {
    let studio = small_game(
        r#"local levels = require("lib.levels")
        return { start = function(self)
          self.entity:set("MeshRenderer", { materials = { 'assets/red.material.ron' } })
          audio.play("sounds/step" .. 2 .. ".wav") print(levels.next)
        end }"#,
    );
    studio.write("scripts/lib/levels.lua", "return { next = [[scenes/it's next.scene.ron]] }");
    studio.write("assets/red.material.ron", r#"(format: 1, texture: Asset("", "assets/red.png"))"#);
    for name in ["assets/red.png", "assets/unused.png", "assets/sprite.png"] {
        studio.write(name, png([200, 0, 0]));
    }
    for name in ["sounds/step1.wav", "sounds/step2.wav", "sounds/unused.wav"] {
        studio.write(name, tone());
    }
    studio.write("LICENSE.txt", "Mine");
    studio.refresh();
    studio.lua(
        "editor.create_prefab(scene.spawn('Sign'):add('SpriteRenderer', { texture = 'assets/sprite.png' }), 'assets/sign.prefab.ron')
        f('Box'):destroy() editor.save(editor.project() .. \"/scenes/it's next.scene.ron\") editor.save(editor.project() .. '/scenes/unused.scene.ron')",
    );
    let (sandbox, program) = (&*studio.sandbox, build(&studio.sandbox));
    let expected = "assets.ron assets/red.material.ron assets/red.png assets/sign.prefab.ron assets/sprite.png project.ron \
        scenes/it's next.scene.ron scenes/main.scene.ron scripts/lib/levels.lua scripts/main.lua sounds/step1.wav sounds/step2.wav";
    assert_eq!(files_in(&sandbox.path("out/data/project")).join(" "), expected);
    assert_eq!(sandbox.read("out/licences/game/LICENSE.txt"), "Mine");

    let before = files_in(&sandbox.path("out"));
    let printed =
        Outcome::of(&mut game(sandbox, &program, &["--frames", "3", "-o", "built.png", "--size", "96x64"])).ok();
    assert_eq!((printed.as_str(), files_in(&sandbox.path("out"))), ("scenes/it's next.scene.ron\n", before));
    assert_eq!(sandbox.mortise(["play", "p", "--frames", "3", "-o", "played.png", "--size", "96x64"]).ok(), printed);
    studio.reopen(crate::studio::SCENE);
    studio.lua("f('Box'):set('MeshRenderer', { materials = { 'assets/red.material.ron' } }) editor.save()");
    sandbox.mortise(["render", "p/scenes/main.scene.ron", "-o", "edited.png", "--size", "96x64"]).ok();
    let [built, played, edited] =
        ["built.png", "played.png", "edited.png"].map(|name| image::open(sandbox.path(name)).unwrap().into_rgb8());
    assert!(built == played && built == edited && built[(48, 32)][0] > built[(48, 32)][1].saturating_add(50));
}

#[test]
fn a_project_with_problems_is_refused_with_the_reasons() {
    let studio = small_game("return {}");
    studio.write("scripts/main.lua", "\nif then");
    studio.write("plugins/broken/plugin.lua", "error('no')");
    let errors = studio.sandbox.mortise(["build", "p", "-o", "out"]).failure();
    assert!(errors.contains("scripts/main.lua:2") && errors.contains("broken"), "{errors}");
    assert!(!studio.sandbox.path("out").exists());
}

#[test]
fn a_build_replaces_only_what_a_build_has_made() {
    let studio = small_game("local _ = 'old.wav' return {}");
    let sandbox = &*studio.sandbox;
    sandbox.write("papers/thesis.txt", "years of work");
    for folder in ["papers", "papers/thesis.txt", "p", "."] {
        assert!(
            sandbox.mortise(["build", "p", "-o", folder]).failure().contains("is not a game that Mortise has built")
        );
    }
    assert_eq!(files_in(&sandbox.path("papers")), ["thesis.txt"]);

    studio.write("old.wav", tone());
    build(sandbox);
    assert!(sandbox.path("out/data/project/old.wav").exists());
    sandbox.write("out/README.txt", "mine");
    studio.write("scripts/main.lua", "return {}");
    build(sandbox);
    assert!(!sandbox.path("out/data/project/old.wav").exists() && sandbox.read("out/README.txt") == "mine");
}

#[test]
fn a_projects_c_plugin_is_compiled_into_its_game() {
    let studio = small_game("return {}");
    let sandbox = &*studio.sandbox;
    sandbox.mortise(["plugin", "new", "p/plugins/native", "--c"]).ok();
    let program = PathBuf::from(sandbox.mortise(["build", "p", "-o", "out"]).ok().trim());
    std::fs::remove_dir_all(sandbox.path("p")).unwrap();
    sandbox.write("try.lua", "print(scene.find('Box'):add('native.Pickup'):has('native.Pickup'))");
    assert_eq!(Outcome::of(&mut game(sandbox, &program, &["--frames", "1", "--script", "try.lua"])).ok(), "true\n");
}

#[test]
fn the_menu_builds_a_game_whose_window_takes_keys_and_the_mouse() {
    let studio = small_game(
        "local turned = 0
        return { start = function() input.capture_mouse(true) end, update = function()
          turned = turned + input.pointer_delta().x
          if input.pressed('jump') then print('jump') end
          if turned > 2 then print('turned') game.quit() end
        end }",
    );
    let sandbox = Sandbox::default();
    mortise_files::game_folder::copy_folder(&studio.path(""), &sandbox.path("p"), |_| true).unwrap();
    let window = RealWindow::open(sandbox, &["p"]);
    window.lua("scene.spawn('Unsaved')");
    window.press("ctrl+shift+b");
    eventually(|| window.errors().contains("the game is built"));
    assert!(window.sandbox.read("p/build/data/project/scenes/main.scene.ron").contains("Unsaved"));

    let (display, printed) = (Display::start(), std::fs::File::create(window.sandbox.path("printed")).unwrap());
    let mut command = game(&window.sandbox, &window.sandbox.path("p/build/p"), &["--size", "320x200"]);
    let mut running = Running(command.env("DISPLAY", &display.name).stdout(printed).spawn().unwrap());
    eventually(|| {
        display.focus("^p$");
        display.xdotool(&["key", "space"]);
        window.sandbox.read("printed").contains("jump")
    });
    // The pointer goes on for more than the window's width.
    eventually(|| {
        display.xdotool(&["mousemove_relative", "60", "0"]);
        running.0.try_wait().unwrap().is_some()
    });
    assert!(running.0.wait().unwrap().success() && window.sandbox.read("printed").contains("turned"));
}

#[test]
fn files_whose_paths_a_script_puts_together_go_into_the_game_and_a_missing_one_is_warned_of() {
    let studio = small_game(
        r#"local FOLDER = "props"
        return { hear = function(self, place, name, number)
          audio.play(number and "deep/one.wav" or place .. "/" .. name .. ".wav") -- Not "assets/unused.obj".
          self.entity:set("SpriteRenderer", { texture = ("%s/face_%02d.png"):format(place, number) })
          scene.instantiate(FOLDER .. "/" .. name)
          audio.play("assets/cheer.wav")
        end }"#,
    );
    ["deep/down/hit.wav", "deep/one.wav"].into_iter().for_each(|file| studio.write(file, tone()));
    studio.write("props/notes.txt", "private");
    studio.write("faces/face_01.png", png([1, 2, 3]));
    ["props/crate.obj", "assets/unused.obj"].into_iter().for_each(|file| studio.write(file, crate::studio::TRIANGLE));
    let warning = "scripts/main.lua:6: this names assets/cheer.wav, but the project has no such file";
    for command in [&["check", "p"][..], &["build", "p", "-o", "out"]] {
        let outcome = studio.sandbox.mortise(command);
        assert_eq!((outcome.status, outcome.stderr.matches(warning).count()), (Some(0), 1), "{outcome:?}");
    }
    let expected = "assets.ron deep/down/hit.wav deep/one.wav faces/face_01.png project.ron props/crate.obj scenes/main.scene.ron scripts/main.lua";
    assert_eq!(files_in(&studio.sandbox.path("out/data/project")).join(" "), expected);
}
