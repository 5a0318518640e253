//! The manual's code, compiled and run as it stands there.

use mortise_tests::*;

/// Every block of this language on a page, joined.
fn code(page: &str, language: &str) -> String {
    let text = std::fs::read_to_string(checkout().join(page)).unwrap();
    text.split("```").filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}

fn plugin(id: &str, source: &str) -> std::path::PathBuf {
    Fixture::compile(id, &format!("#![forbid(unsafe_code)] #![deny(warnings)] {source}")).unwrap()
}

#[test]
fn the_tutorial_works_to_its_end() {
    let source = code("docs/plugins/tutorial.md", "rust");
    let editor = Setup::default().plugin(plugin("beacon", &source)).window();
    let script = editor.sandbox.write("test.lua", code("docs/plugins/tutorial.md", "lua"));
    editor.run("lua.run", (script.to_str().unwrap().to_owned(), Vec::<String>::new()));

    editor.press("Ctrl+B");
    editor.click("Twice as far");
    let renamed = source.replace("reach", "radius").replace("#[field(", "#[field(was = \"reach\", ");
    editor.editor.plugins.load(&plugin("beacon", &renamed)).unwrap();
    assert_eq!(editor.field::<f32>(editor.entity("Beacon"), "Beacon", "radius"), 4.0);
    editor.click("Beacons tab");
    assert!(editor.sees("Find a beacon") && editor.problems().is_empty());
}

#[test]
fn the_readmes_plugin_heals() {
    let editor = Setup::only(&["inspector"]).plugin(plugin("health", &code("README.md", "rust"))).window();
    let hero = editor.spawn("Hero", None);
    editor.add(hero, "Health", fields!());
    editor.select(&[hero]);
    editor.click("Heal");
    assert_eq!(editor.field::<f32>(hero, "Health", "points"), 100.0);
}

#[test]
fn the_plugin_pages_example_balances_lights() {
    let editor =
        Setup::only(&["render"]).plugin(plugin("exposure", &code("docs/plugins/overview.md", "rust"))).headless();
    let lights = [1, 5].map(|intensity| {
        let light = editor.spawn("Light", None);
        editor.add(light, "Light", fields!(intensity: intensity));
        light
    });
    editor.run("exposure.balance", ());
    editor.wait_until(|editor| lights.map(|light| editor.field::<f32>(light, "Light", "intensity")) == [3.0; 2]);
}

#[test]
fn the_component_pages_example_loads() {
    let editor = Setup::default().plugin(plugin("doors", &code("docs/plugins/components.md", "rust"))).headless();
    let door = editor.spawn("Door", None);
    editor.add(door, "Door", fields!(angle: 90));
    assert_eq!(editor.field::<f32>(door, "Door", "angle"), 90.0);
}

#[test]
fn the_file_pages_example_writes_a_file_that_undo_removes() {
    let (sandbox, library) = (Sandbox::default(), plugin("roster", &code("docs/plugins/files.md", "rust")));
    let script = "scene.spawn('Hero') editor.run('roster.write')
        assert(io.open('p/roster.txt'):read('a') == 'Hero\\n')
        editor.undo()
        assert(not io.open('p/roster.txt'))";
    sandbox.mortise(["new", "p"]).ok();
    sandbox.write("p/write.lua", script);
    sandbox.mortise(["run", "p/write.lua", "--plugin", library.to_str().unwrap()]).ok();
}

#[test]
fn the_example_scene_file_is_as_the_editor_writes_it() {
    let scene = code("docs/guide/files.md", "ron").split_inclusive("\n)\n").last().unwrap().to_owned();
    let editor = Setup::only(&[]).headless();
    editor.editor.tabs.open(&editor.sandbox.write("a.scene.ron", &scene)).unwrap();
    assert_eq!(editor.text(), scene);
}

#[test]
fn the_asset_pages_example_imports_exports_and_has_a_type() {
    let (sandbox, library) = (Sandbox::default(), plugin("points", &code("docs/plugins/assets.md", "rust")));
    let mortise = |arguments: &[&str]| sandbox.mortise([arguments, &["--plugin", library.to_str().unwrap()]].concat());
    sandbox.write("in.xyz", "1 2 3\n4 5 6.5\n");
    mortise(&["convert", "in.xyz", "out.xyz"]).ok();
    assert_eq!(sandbox.read("out.xyz"), sandbox.read("in.xyz"));
    sandbox.write("bad.xyz", "1 2 3\n4");
    assert!(mortise(&["info", "bad.xyz"]).failure().contains("bad.xyz:2: a point needs three numbers"));

    mortise(&["new", "p"]).ok();
    sandbox.write("p/make.lua", "editor.run('assets.create', 'assets', 'chest.loot.ron')");
    mortise(&["run", "p/make.lua"]).ok();
    let chest = sandbox.read("p/assets/chest.loot.ron");
    assert!(chest.starts_with("(\n    format: 1,\n    schema: ") && chest.ends_with(",\n    gold: 0,\n)\n"), "{chest}");
}

#[test]
fn the_prefab_pages_example_runs() {
    Sandbox::default().lua(&code("docs/guide/prefabs.md", "lua")).ok();
}

#[test]
fn the_physics_pages_example_runs() {
    Sandbox::default().lua(&code("docs/guide/physics.md", "lua")).ok();
}

#[test]
fn the_first_game_is_made_from_the_menus_built_and_won() {
    let editor = Setup::default().headless();
    editor.editor.projects.create(&editor.sandbox.path("kick"), false).unwrap();
    for script in code("docs/guide/first-game.md", "lua").split("-- scripts/").skip(1) {
        let (name, source) = script.split_once('\n').unwrap();
        editor.sandbox.write(&format!("kick/scripts/{name}"), source);
    }
    let sound = std::fs::read(checkout().join("assets/demo/assets/sounds/coin.wav")).unwrap();
    editor.sandbox.write("kick/assets/cheer.wav", sound);
    editor.editor.projects.open(&editor.sandbox.path("kick"), None).unwrap();
    let editor = editor.with_window([1280, 800]);
    let steps: [(&[&str], &str); 6] = [
        (&["Camera"], "it:set('Transform', { position = { 0, 8, 10 }, rotation = { -40, 0, 0 } })"),
        (&["Cube"], "it:add('Collider'):set('Transform', { position = { 0, -0.5, 0 }, scale = { 12, 1, 12 } })"),
        (&["Sphere"], "it.name = 'Ball' it:add('Collider'):add('RigidBody').position = { 0, 3, 0 }"),
        (&["Capsule"], "it:add('Character'):add('Script', { script = 'scripts/player.lua' }).position = { 0, 1.1, 4 }"),
        (
            &["Cube"],
            "it:add('Collider', { trigger = true }):add('Script', { script = 'scripts/goal.lua' }).position = { 0, 0.5, -5 }",
        ),
        (&["Screen", "Screen Text"], "it.name = 'Score' editor.save()"),
    ];
    for (item, then) in steps {
        editor.menu(&[&["Create"], item].concat());
        editor.lua(&format!("local it = editor.selection()[1] {then}"));
    }
    let program = editor.sandbox.mortise(["build", "kick", "-o", "out"]).ok();
    let kick = "input.press('W') local before = scene.find('Score'):get('Text').text
        for _ = 1, 300 do if scene.find('Score'):get('Text').text == before then editor.step() editor.progress() end end
        print(scene.find('Score'):get('Text').text)";
    let mut game = std::process::Command::new(program.trim());
    game.args(["--frames", "0", "--script"])
        .arg(editor.sandbox.write("kick.lua", kick))
        .env("MORTISE_HOME", editor.sandbox.path("friend"));
    assert_eq!([(); 2].map(|()| Outcome::of(&mut game).ok()), ["Goals: 1\n", "Goals: 2\n"]);
}

#[test]
fn the_service_pages_examples_call_each_other() {
    let library = plugin("weather", &code("docs/plugins/services.md", "rust"));
    let editor = Setup::only(&["transform"]).plugin(library).headless();
    let kite = editor.spawn("Kite", None);
    editor.set(kite, "Transform", fields!(position: vec3(0.0, 3.0, 0.0)));
    editor.select(&[kite]);
    editor.run("weather.blow", ());
    assert_eq!(editor.field::<Vec3>(kite, "Transform", "position"), vec3(3.0, 3.0, 0.0));
    assert_eq!(editor.run("weather.broken_rules", ("Red Kite".to_owned(),)).to_string(), r#"["No spaces"]"#);
}

#[test]
fn the_lua_plugin_pages_examples_work_together() {
    let sandbox = Sandbox::default();
    sandbox.mortise(["new", "p"]).ok();
    sandbox.write(
        "p/plugins/loot/plugin.lua",
        code("docs/plugins/lua.md", "lua") + &code("docs/plugins/lua-drawing.md", "lua"),
    );
    sandbox.write("p/plugins/loot/tests/manual.lua", code("docs/plugins/testing.md", "lua"));
    sandbox.write("p/plugins/loot/tests/project/assets/a.loot.ron", "(format: 1, gold: 8)");
    let script = "local chest = editor.run('loot.add')
        editor.click('Inspector tab') editor.click('Double')
        assert(chest.name == 'Chest 1' and chest:get('Chest').gold == 20)
        editor.click('Loot tab') assert(editor.sees('1 chests'))
        editor.click('assets folder') editor.drag('a.loot.ron', 'Scene view') assert(scene.find('Chest 2'):get('Chest').gold == 8)
        editor.click('Marker') editor.click(editor.on_screen({ 1, 0, 1 }))
        assert(scene.find('Marker').position:distance({ 1, 0, 1 }) < 0.01)";
    sandbox.write("p/plugins/loot/tests/chests.lua", script);
    sandbox.mortise(["plugin", "test", "p/plugins/loot"]).ok();

    sandbox.write("in.chests", "Left=0\r\nRight=3\r\n");
    sandbox.mortise(["convert", "in.chests", "p/scenes/main.scene.ron", "--project", "p"]).ok();
    sandbox.mortise(["convert", "p/scenes/main.scene.ron", "out.chests"]).ok();
    assert!(sandbox.read("out.chests").ends_with("=3\n"));
    sandbox.write("p/assets/debt.loot.ron", "(format: 1, gold: -1)");
    let report = sandbox.mortise(["check", "p"]).stdout;
    assert!(report.contains(" is empty") && report.contains("debt.loot.ron: its gold is negative"), "{report}");
}

#[test]
fn the_canvas_pages_notes_follow_the_pointer_at_any_zoom() {
    let editor = Setup::only(&["lua"]).plugin(plugin("board", &code("docs/plugins/canvas.md", "rust"))).window();
    editor.lua("editor.scroll('Cause note', -200)");
    let (before, by) = (editor.rect("Effect note").center(), egui::vec2(120.0, 60.0));
    editor.drag(before, before + by);
    assert!(editor.rect("Effect note").center().distance(before + by) < 1.0);
}

#[test]
fn the_c_pages_example_lifts_an_entity() {
    let sandbox = Sandbox::default();
    sandbox.mortise(["plugin", "new", "crane", "--c"]).ok();
    sandbox.write("crane/plugin.c", code("docs/plugins/c.md", "c"));
    let script = "local box = scene.spawn('Box') editor.run('crane.lift', box, 2.5) assert(box.position.y == 2.5)
        assert(select(2, pcall(editor.run, 'crane.lift', box, -1)):find('must not be negative'))";
    sandbox.write("crane/tests/pickup.lua", script);
    sandbox.mortise(["plugin", "test", "crane"]).ok();
}

#[test]
fn the_pages_on_shaders_and_passes_draw() {
    let sandbox = Sandbox::default();
    sandbox.write("p/project.ron", r#"(format: 1, name: "Glow", start_scene: "a.scene.ron")"#);
    sandbox.write("p/assets/glow.wgsl", code("docs/guide/shaders.md", "wgsl"));
    sandbox.write("p/assets/glow.material.ron", code("docs/guide/shaders.md", "ron"));
    image::RgbaImage::from_pixel(1, 1, [255; 4].into()).save(sandbox.path("p/assets/runes.png")).unwrap();
    let script = "scene.spawn('Rune'):add('MeshRenderer', { materials = { 'assets/glow.material.ron' } }):add('Gloom', { reach = 40 })
        scene.spawn('Eye'):add('Camera').position = vec3(0, 0, 3) editor.save('p/a.scene.ron')";
    sandbox.write("make.lua", code("docs/guide/light.md", "lua") + script);
    let gloom = plugin("gloom", &code("docs/plugins/render-passes.md", "rust"));
    let options = ["--project", "p", "--plugin", gloom.to_str().unwrap()];
    sandbox.mortise([&["run", "make.lua"][..], &options].concat()).ok();
    sandbox.mortise([&["render", "p/a.scene.ron", "-o", "a.png", "--size", "64x64"][..], &options].concat()).ok();
    let picture = image::open(sandbox.path("a.png")).unwrap().into_rgba8();
    let [red, green, ..] = picture.get_pixel(32, 32).0;
    assert!(green > 200 && red < 100 && picture.get_pixel(2, 2).0 == [0, 0, 0, 255], "{red}, {green}");
}
