//! `mortise check` fails on what would show broken and on nothing else, and What Uses This finds every user.

use crate::studio::*;

#[test]
fn an_unreadable_texture_or_an_asset_of_the_wrong_kind_fails_wherever_it_is_used() {
    let studio = Studio::new();
    studio.write("assets/rock.obj", format!("mtllib rock.mtl\nusemtl wood\n{TRIANGLE}"));
    studio.write("assets/rock.mtl", "newmtl wood\nmap_Kd wood.png\n");
    studio.write("assets/unused.material.ron", r#"(format: 1, normal_map: Asset("", "assets/bumps.png"))"#);
    ["wood", "bumps", "sign"].iter().for_each(|name| studio.write(&format!("assets/{name}.png"), png([1, 2, 3])));
    studio.lua(&format!(
        "editor.import({:?}) editor.create_prefab(f 'rock', 'assets/rock.prefab.ron') f 'rock':destroy()",
        studio.path("assets/rock.obj")
    ));
    studio.lua("scene.spawn('Sign'):add('SpriteRenderer', { texture = 'assets/sign.png' }) editor.save()");
    assert_eq!(studio.check(), "");

    ["wood", "bumps", "sign"]
        .iter()
        .for_each(|name| studio.write(&format!("assets/{name}.png"), "version https://git-lfs.github.com/spec/v1"));
    studio.lua("scene.spawn('Odd'):add('MeshRenderer', { mesh = 'assets/rock.prefab.ron', materials = { 'assets/rock.mtl' } }) editor.save()");
    let problems = studio.check();
    for expected in [
        "rock.prefab.ron: assets/rock.obj has a broken reference: ",
        "wood.png: ",
        "\"Sign\" has a broken reference: ",
        "assets/unused.material.ron has a broken reference: ",
        "assets/rock.prefab.ron is no mesh",
        "assets/rock.mtl is no material",
    ] {
        assert!(problems.contains(expected), "{expected}: {problems}");
    }
    assert_eq!(problems.lines().count(), 5, "{problems}");
}

#[test]
fn what_has_no_effect_or_is_still_found_passes_and_the_project_is_left_as_it_was() {
    let studio = Studio::new();
    studio.write("scripts/game.lua", "return {}");
    studio.write("project.ron", "(format: 1, // Ours.\n game_script: \"scripts/game.lua\")");
    studio.lua("lamp() f 'Bulb':add('MeshRenderer', { mesh = 'assets/gone.obj' }) editor.save()");
    studio.lua("editor.run('assets.move', 'scripts/game.lua', 'scripts/rules.lua')");
    assert_eq!(studio.file("project.ron"), "(format: 1, // Ours.\n game_script: \"scripts/rules.lua\")");
    assert_eq!(studio.check().lines().count(), 1);

    // The override's part leaves the prefab, and a field that no plugin has names a missing file.
    studio.reopen("assets/lamp.prefab.ron");
    studio.lua("f 'Bulb':destroy() editor.save()");
    studio.write(
        "assets/lamp.prefab.ron",
        studio.file("assets/lamp.prefab.ron").replace("(kind:", "(cookie: Asset(\"\", \"gone.png\"), kind:"),
    );
    studio.rename("scripts/rules.lua", "rules.lua");
    let before = studio.files();
    assert_eq!(studio.check(), "");
    assert_same_files(&studio.files(), &before, "after a check");
}

#[test]
fn a_scene_by_itself_is_checked_with_its_scripts_and_nested_prefabs() {
    let studio = Studio::new();
    studio.write("scripts/a.lua", "return {}");
    studio.lua("lamp():set_parent(scene.spawn('Room'):add('Script', { script = 'scripts/a.lua' })) editor.create_prefab(f 'Room', 'room.prefab.ron') editor.save()");
    studio.write("scripts/a.lua", "\nif then");
    studio.write("assets/lamp.prefab.ron", "(format: 1, entities: [");
    let problems = studio.sandbox.mortise(["check", "p/scenes/main.scene.ron"]).stdout;
    assert!(
        problems.contains("a.lua:2:") && problems.contains("room.prefab.ron holds an instance that is left empty"),
        "{problems}"
    );
}

#[test]
fn what_uses_this_names_prefabs_closed_scenes_assets_and_the_project() {
    let studio = Studio::new();
    studio.write("assets/red.png", png([255, 0, 0]));
    studio.write("assets/red.material.ron", r#"(format: 1, texture: "assets/red.png")"#);
    studio.write(
        "scenes/mention.scene.ron",
        r#"(format: 1, entities: [(id: "00000000-0000-4000-8000-000000000001", name: "assets/red.material.ron")])"#,
    );
    studio.lua("editor.create_prefab(paint('Crate', 'assets/red.material.ron'), 'assets/crate.prefab.ron') f 'Crate':destroy()");
    studio.lua("lamp() f 'Bulb':add('MeshRenderer', { materials = { 'assets/red.material.ron' } })");
    studio.lua(&format!("editor.save({:?})", studio.path("scenes/closed.scene.ron")));
    studio.reopen(SCENE);
    studio.lua("editor.run('assets.move', 'assets/red.material.ron', 'a.material.ron') editor.run('assets.move', 'a.material.ron', 'b.material.ron')");
    let users = |file: &str| studio.lua(&format!("table.concat(editor.run('assets.users', '{file}'), ' ')"));
    assert_eq!(users("b.material.ron"), "assets/crate.prefab.ron scenes/closed.scene.ron");
    assert_eq!(
        [users("assets/red.png"), users("assets/lamp.prefab.ron"), users(SCENE)],
        ["b.material.ron", "scenes/closed.scene.ron", "project.ron"]
    );
}

#[test]
fn a_module_that_a_game_script_requires_is_a_use_and_is_followed_when_it_moves() {
    let studio = Studio::new();
    let script = r#"-- require("commented")
        local text, long = "require('quoted') \" require 'too'", [==[ require "long" ]] ]==]
        local has_extras = pcall(function() return require("optional") end)
        local tools = require "lib.tools"
        return { start = function(self) self.entity.name = tools.name end }"#;
    studio.write("scripts/hero.lua", script);
    studio.write("scripts/lib/tools.lua", "return require('names')");
    studio.write("scripts/lib/names.lua", "return { name = 'Named' }");
    studio.lua("scene.spawn('Hero'):add('Script', { script = 'scripts/hero.lua' }) editor.save()");
    assert_eq!(studio.lua("table.concat(editor.run('assets.users', 'scripts/lib'), ' ')"), "scripts/hero.lua");

    studio.lua("editor.run('assets.move', 'scripts/lib/names.lua', 'assets/words.lua')");
    assert_eq!(studio.check(), "");
    studio.lua("editor.play() editor.step(0.1) f 'Named' editor.stop() editor.run('assets.trash', 'assets/words.lua')");
    assert!(studio.check().contains("scripts/lib/tools.lua has a broken reference: "), "{}", studio.check());
}
