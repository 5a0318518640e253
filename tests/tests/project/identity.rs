//! Files keep their ids through git and other programs, and take no other file's.

use crate::studio::*;
use mortise_tests::*;

const ROCK: &str = "assets/rock/main.material.ron";

/// A saved scene whose `Rock` has a material of its own.
fn rock(setup: Setup) -> Studio {
    let studio = Studio::with(setup);
    studio.write(ROCK, "(format: 1, roughness: 0.9)");
    studio.lua("paint('Rock', 'assets/rock/main.material.ron') editor.save()");
    studio
}

fn shown(studio: &Studio) -> String {
    studio.lua("material 'Rock'")
}

fn mv(sandbox: &Sandbox, from: &str, to: &str) {
    sandbox.write(&format!("p/{to}"), sandbox.read(&format!("p/{from}")));
    std::fs::remove_file(sandbox.path(format!("p/{from}"))).unwrap();
}

#[test]
fn unrelated_work_merges_with_nothing_configured_also_in_a_project_of_the_first_release() {
    for is_old in [false, true] {
        let studio = Studio::new();
        if is_old {
            let frozen = checkout().join("tests/frozen/1.0/files/project");
            for file in ["assets.ron", "assets/gold.material.ron", "assets/lamp.prefab.ron", "scripts/walker.lua"] {
                studio.write(file, std::fs::read(frozen.join(file)).unwrap());
            }
            studio.write(".gitattributes", "*.ron text eol=lf");
        } else {
            studio.lua("editor.run('assets.create', 'assets', 'gold.material.ron') editor.run('assets.create', 'scripts', 'walker.lua')");
        }
        studio.lua("paint('Cup', 'assets/gold.material.ron')");
        studio.commit();
        assert_eq!(studio.file("assets.ron").contains("hash:"), is_old);
        assert_eq!(studio.text().contains("576ea9d04b10f0fb"), is_old);
        let sides = [
            ("a", "assets/gold.material.ron", "assets/brass.material.ron"),
            ("b", "scripts/walker.lua", "scripts/runner.lua"),
        ];
        for (side, from, to) in sides {
            studio.checkout(&format!("-b {side} main"));
            studio.lua(&format!("editor.run('assets.move', '{from}', '{to}') for i = 1, 9 do editor.run('assets.create', 'assets', '{side}.material.ron') end"));
            studio.write(to, studio.file(to) + "\n");
            studio.git("add -A").ok();
            studio.git("commit -q -m work").ok();
        }
        studio.git_with("core.autocrlf=false", "merge a").ok();
        let studio = studio.hand_over(|_| {});
        studio.refresh();
        assert_eq!(
            (studio.lua("material 'Cup'"), studio.git("status --short").ok()),
            ("assets/brass.material.ron".into(), String::new())
        );
        studio.lua("editor.run('assets.create', 'assets', 'last.material.ron')");
        assert_eq!(studio.file("assets.ron").matches("path:").count(), 21 + usize::from(is_old));
        assert_eq!((studio.check(), studio.problems()), (String::new(), vec![]));
    }
}

#[test]
fn an_open_window_follows_a_checkout_and_changes_nothing() {
    let studio = rock(Setup::default().without(&["viewport"]).watching()).windowed();
    studio.commit();
    studio.git("checkout -q -b other").ok();
    studio.lua("editor.run('assets.move', 'assets/rock/main.material.ron', 'assets/stone.material.ron')");
    studio.lua("editor.asset('assets/stone.material.ron'):set { metallic = 1 }");
    studio.commit();
    for (branch, path) in [("main", ROCK), ("other", "assets/stone.material.ron"), ("main", ROCK)] {
        let reloads =
            |editor: &TestEditor| editor.log().iter().filter(|entry| entry.text.starts_with("reloaded main")).count();
        let before = reloads(&studio);
        studio.git(&format!("checkout -q {branch}")).ok();
        studio.wait_until(|editor| editor.lua("material 'Rock'") == path && reloads(editor) > before);
        studio.save();
        assert_eq!(studio.git("status --short").ok(), "");
    }
}

#[test]
fn a_conflicted_index_is_named_never_written_and_used_again_once_it_is_mended() {
    let studio = rock(headless());
    let good = studio.file("assets.ron");
    let conflicted = good.replace("files: {\n", "files: {\n<<<<<<< HEAD\n=======\n>>>>>>> other\n");
    let studio = studio.restart(|sandbox| drop(sandbox.write("p/assets.ron", &conflicted)));
    studio.lua("editor.run('assets.create', 'assets', 'new.material.ron') paint('New', 'assets/new.material.ron') editor.save()");
    assert!(
        studio
            .lua("failure(editor.run, 'assets.move', 'assets/rock', 'assets/stone')")
            .contains("assets.ron:4:1: this is a merge conflict marker")
    );
    assert!(studio.check().contains("assets.ron:4:1") && studio.problems()[0].contains("assets.ron:4:1"));
    assert_eq!((studio.file("assets.ron"), shown(&studio)), (conflicted, ROCK.into()));
    studio.write("assets.ron", good);
    studio.lua("editor.run('assets.move', 'assets/rock', 'assets/stone')");
    assert_eq!((shown(&studio).as_str(), studio.check().as_str()), ("assets/stone/main.material.ron", ""));
}

#[test]
fn a_file_that_comes_later_takes_no_id_here_or_in_another_clone() {
    let studio = rock(headless());
    studio.rename(ROCK, "../away");
    studio.refresh();
    let studio =
        studio.hand_over(|sandbox| drop(sandbox.write("p/assets/tree/main.material.ron", sandbox.read("away"))));
    studio.refresh();
    assert_eq!(shown(&studio), ROCK);
    studio.rename("../away", ROCK);
    assert_eq!(studio.check(), "");

    // One that the editor makes is known to be new, even if it looks just the same.
    studio.lua("paint('Wall', editor.run('assets.create', 'assets', 'Wall.material.ron'))");
    std::fs::remove_file(studio.path("assets/Wall.material.ron")).unwrap();
    studio.lua("editor.run('assets.create', 'assets', 'Water.material.ron') editor.run('assets.refresh')");
    assert_eq!(studio.lua("material 'Wall'"), "assets/Wall.material.ron");
}

#[test]
fn a_guess_is_announced_and_given_up_when_the_original_returns() {
    let studio = rock(headless());
    studio.rename(ROCK, "../away");
    studio.write("assets/tree/main.material.ron", "(format: 1, unlit: true)");
    studio.refresh();
    studio.save();
    assert_eq!(shown(&studio), "assets/tree/main.material.ron");
    assert!(studio.problems()[0].contains("assets/tree/main.material.ron is taken for it"));
    let studio = studio.hand_over(|sandbox| drop(sandbox.write(&format!("p/{ROCK}"), sandbox.read("away"))));
    assert_eq!(shown(&studio), ROCK);
    studio.lua("paint('Tree', 'assets/tree/main.material.ron') editor.save()");
    assert_eq!(studio.lua("material 'Tree', material 'Rock'"), format!("assets/tree/main.material.ron\t{ROCK}"));
}

#[test]
fn a_move_while_the_editor_is_closed_is_known_by_the_cache_or_by_the_id() {
    let studio = rock(headless()).hand_over(|sandbox| mv(sandbox, ROCK, "a.material.ron"));
    assert_eq!(shown(&studio), "a.material.ron");
    studio.lua("editor.asset('a.material.ron'):set { metallic = 1 }");
    let studio = studio.restart(|sandbox| mv(sandbox, "a.material.ron", "b.material.ron"));
    assert_eq!((shown(&studio).as_str(), studio.problems()), ("b.material.ron", vec![]));
}

#[test]
fn saved_paths_and_messages_are_current_after_a_move() {
    let studio = rock(headless());
    studio.lua("editor.run('assets.move', 'assets/rock', 'assets/stone') editor.create_prefab(f 'Rock':duplicate(), 'a.prefab.ron')");
    std::fs::remove_dir_all(studio.path("assets/stone")).unwrap();
    assert!(
        studio
            .check()
            .contains("main.scene.ron: \"Rock\" has a broken reference: assets/stone/main.material.ron is missing")
    );
    studio.save();
    assert!(
        [SCENE, "a.prefab.ron"]
            .iter()
            .all(|file| studio.file(file).contains("assets/stone/") && !studio.file(file).contains("assets/rock"))
    );
    assert!(!studio.is_modified());
}

#[test]
#[cfg(unix)]
fn a_linked_folder_is_part_of_the_project() {
    let studio = Studio::new();
    studio.sandbox.write("library/rock.obj", TRIANGLE);
    for (target, link) in [("../../library", "assets/kit"), ("..", "assets/loop"), ("../p", "../library/back")] {
        std::os::unix::fs::symlink(target, studio.path(link)).unwrap();
    }
    studio.lua(&format!(
        "editor.import({:?}) editor.create_prefab(f 'rock', 'assets/kit/rock.prefab.ron')",
        studio.path("assets/kit/rock.obj")
    ));
    studio.lua("editor.run('assets.move', 'assets/kit/rock.obj', 'assets/kit/stone.obj') editor.save()");
    assert_eq!(
        studio.file("assets.ron").matches("path: \"assets/kit/").count(),
        studio.file("assets.ron").matches("path:").count()
    );
    assert_eq!((studio.file("assets.ron").matches("path:").count(), studio.check()), (2, String::new()));
    studio.lua("editor.run('assets.trash', 'assets/kit') editor.undo()");
    assert!(studio.path("assets/kit").is_symlink() && studio.sandbox.path("library/stone.obj").exists());

    studio.reopen("assets/kit/rock.prefab.ron");
    assert_eq!(studio.lua("scene.with('MeshRenderer')[1]:get('MeshRenderer').mesh"), "assets/kit/stone.obj#Mesh");
    studio.write("assets/kit/broken.scene.ron", "(format: 1, entities: [");
    assert!(studio.check().contains("assets/kit/broken.scene.ron:1:"));
}

#[test]
fn files_that_began_alike_on_two_branches_stay_two_assets() {
    let blank = "editor.run('assets.create', 'assets', 'New.material.ron')";
    for make in [blank, "editor.run('assets.refresh')"] {
        let studio = Studio::new();
        studio.commit();
        for name in ["Wood", "Steel"] {
            studio.checkout(&format!("-b {name} main"));
            if make != blank {
                studio.write("assets/New.material.ron", "(format: 1)");
            }
            studio.lua(&format!(
                "{make} editor.run('assets.move', 'assets/New.material.ron', 'assets/{name}.material.ron')
                paint('{name}', 'assets/{name}.material.ron') editor.save({:?})",
                studio.path(&format!("scenes/{name}.scene.ron"))
            ));
            studio.commit();
        }
        studio.git("merge Wood").ok();
        let studio = studio.hand_over(|_| {});
        for name in ["Wood", "Steel", "Wood"] {
            studio.reopen(&format!("scenes/{name}.scene.ron"));
            assert_eq!(studio.lua(&format!("material '{name}'")), format!("assets/{name}.material.ron"), "{make}");
            studio.save();
        }
    }
}

#[test]
fn a_path_follows_its_file_through_every_name_that_this_has_had() {
    let studio = Studio::new();
    studio.write("assets/a.png", png([1, 2, 3]));
    studio.lua("editor.run('assets.move', 'assets/a.png', 'assets/b.png')");
    studio.write("assets/m.material.ron", r#"(format: 1, texture: Asset("", "assets/b.png"))"#);
    studio.lua("editor.run('assets.move', 'assets/b.png', 'assets/c.png')");
    let studio = studio.hand_over(|_| {});
    assert_eq!(studio.lua("editor.asset('assets/m.material.ron'):get().texture"), "assets/c.png");
}

#[test]
fn files_that_each_took_the_next_ones_path_keep_their_ids() {
    let studio = Studio::new();
    studio.write("assets/a/m.material.ron", "(format: 1, roughness: 0.25)");
    studio.write("assets/b/m.material.ron", "(format: 1, roughness: 0.75)");
    studio.lua("paint('A', 'assets/a/m.material.ron') paint('B', 'assets/b/m.material.ron') editor.save()");
    for moves in [[("b", "c"), ("a", "b")], [("b", "a"), ("c", "b")]] {
        moves.iter().for_each(|(from, to)| studio.rename(&format!("assets/{from}"), &format!("assets/{to}")));
        studio.refresh();
        let roughness = "editor.asset(material 'A'):get().roughness, editor.asset(material 'B'):get().roughness";
        assert_eq!(studio.lua(roughness), "0.25\t0.75", "{moves:?}");
    }
}

#[test]
fn a_trashed_file_keeps_its_references_while_another_has_its_path() {
    let studio = Studio::new();
    ["a", "b"].iter().for_each(|name| studio.write(&format!("assets/{name}.material.ron"), "(format: 1)"));
    studio.lua(
        "paint('B', 'assets/b.material.ron') editor.save() editor.run('assets.trash', 'assets/b.material.ron')
        editor.run('assets.move', 'assets/a.material.ron', 'assets/b.material.ron') editor.save()",
    );
    studio.reopen(SCENE);
    assert!(studio.undo() && studio.undo());
    assert_eq!(studio.lua("material 'B'"), "assets/b.material.ron");
}

#[test]
fn names_may_have_dots_and_the_projects_own_files_stay_where_they_are() {
    let studio = Studio::new();
    let create = |name: &str| studio.lua(&format!("editor.run('assets.create', 'assets', '{name}')"));
    let made = ["v1.2", "Level 1.5.scene.ron", "v1.2.material.ron", "v1.2.material.ron"].map(create);
    assert_eq!(
        made,
        ["assets/v1.2", "assets/Level 1.5.scene.ron", "assets/v1.2.material.ron", "assets/v1.2 2.material.ron"]
    );
    for arguments in ["trash', 'project.ron'", "move', 'assets.ron', 'a.ron'", "move', 'assets/v1.2', 'plugins/v1.2'"] {
        assert!(studio.lua(&format!("failure(editor.run, 'assets.{arguments})")).contains("is not a place for assets"));
    }
}

#[test]
fn once_a_scene_is_saved_with_a_guess_only_the_original_takes_its_id_back() {
    for (returning, expected) in
        [("(format: 1)", "assets/a.material.ron"), ("(format: 1, metallic: 1)", "assets/old/a.material.ron")]
    {
        let studio = Studio::new();
        studio.write("assets/a.material.ron", "(format: 1)");
        studio.lua("paint('A', 'assets/a.material.ron') editor.save()");
        studio.rename("assets/a.material.ron", "assets/old/a.material.ron");
        studio.write("assets/old/a.material.ron", "(format: 1, roughness: 0.125)");
        studio.save();
        studio.write("assets/a.material.ron", returning);
        studio.refresh();
        assert_eq!(studio.lua("material 'A'"), expected);
    }
}
