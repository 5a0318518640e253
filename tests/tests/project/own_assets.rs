//! Plugins' own kinds of asset, their own formats, and the assets that come with them.

use crate::studio::*;
use mortise_tests::*;

#[test]
fn the_dialogue_example_passes_its_tests() {
    for test in ["editing", "using"] {
        let studio = Studio::with(Setup::default().plugin(example("dialogue")));
        let tests = checkout().join("examples/dialogue/tests");
        studio.write(
            "assets/guard.dialogue.ron",
            std::fs::read(tests.join("project/assets/guard.dialogue.ron")).unwrap(),
        );
        studio.refresh();
        let editor = studio.editor.with_window([1600, 1000]);
        editor.run("lua.run", (tests.join(format!("{test}.lua")).to_str().unwrap().to_owned(), Vec::<String>::new()));
        assert_eq!(editor.problems(), [""; 0]);
    }
}

#[test]
fn check_runs_plugins_checks_and_follows_an_assets_references() {
    let (studio, library) = (Studio::new(), example("dialogue"));
    let lines = r#"[(id: 1, text: "Hi", replies: [(to: Some(9))]), (id: 2, text: "Lost")]"#;
    studio.write(
        "assets/a.dialogue.ron",
        format!(r#"(format: 1, portrait: Asset("", "assets/gone.png"), start: 1, lines: {lines})"#),
    );
    let report = studio.sandbox.mortise(["check", "p", "--plugin", library.to_str().unwrap()]);
    for problem in
        ["a.dialogue.ron: line 9 is needed", "a.dialogue.ron: no reply leads to line 2", "assets/gone.png is missing"]
    {
        assert!(report.status == Some(1) && report.stdout.contains(problem), "{report:#?}");
    }
}

#[test]
fn a_lua_asset_type_has_an_inspector_a_thumbnail_and_an_editor() {
    let source = r#"
        plugin.asset_type("spell", { power = property.integer(1), rune = property.asset("image") })
        plugin.asset_inspector("spell", function(ui, spell) if ui:button("Empower").clicked then spell.power = spell.power + 1 end end)
        plugin.asset_thumbnail("spell", function(ui, spell, room) ui:label("Power " .. spell.power) end)
        plugin.on_asset_open("spell", function(_, path) scene.spawn("Opened " .. path) end)
        plugin.on_asset_drop("spell", function(spell, _, landing) return scene.spawn("Cast " .. spell.power, landing.parent) end)"#;
    let studio = Studio::with(Setup::default());
    studio.lua_plugin("magic", source).unwrap();
    studio.write("assets/rune.png", png([9, 9, 9]));
    studio.lua("editor.create_asset('assets/fire.spell.ron', { rune = 'assets/rune.png' }) scene.spawn('Wizard')");
    let studio = studio.windowed();
    studio.menu(&["fire.spell.ron", "Empower"]);
    assert!(studio.sees("Power 2") && studio.file("assets/fire.spell.ron").contains("power: 2"));
    studio.undo();
    assert!(studio.sees("Power 1"));
    studio.lua("editor.double_click('fire.spell.ron') editor.drag('fire.spell.ron', 'Wizard')");
    assert_eq!(studio.outline(), "Wizard(Cast 1) Opened assets/fire.spell.ron");
    studio.lua("editor.run('assets.move', 'assets/rune.png', 'assets/sign.png')");
    assert_eq!(studio.lua("editor.asset('assets/fire.spell.ron'):get().rune"), "assets/sign.png");
    assert_eq!(studio.problems(), [""; 0]);
}

#[test]
fn a_lua_importer_makes_meshes_and_assets_in_a_window_too() {
    let source = r#"
        plugin.importer("Tile", { extensions = "tile" }, function(import)
          local size = assert(tonumber(import:text()), "a tile needs its size")
          local mesh = import:mesh("Top", { positions = { { 0, 0, 0 }, { 0, 0, size }, { size, 0, 0 } }, indices = { 1, 2, 3 } })
          local paint = import:asset("Paint", "material", { color = { 1, 0, 0 } })
          import:add(import:entity("Face", import:entity("Tile")), "MeshRenderer", { mesh = mesh, materials = { paint } })
        end)
        plugin.importer("Words", { extensions = "words", kind = "words" }, function(import) import:asset("", "words", { text = import:text() }) end)"#;
    let studio = Studio::with(headless().watching());
    studio.lua_plugin("tiles", source).unwrap();
    studio.write("assets/floor.tile", "\u{feff}3\r\n");
    studio.write("assets/a.words", "one\r\ntwo");
    studio.run("assets.import_later", (studio.path("assets/floor.tile").to_str().unwrap().to_owned(),));
    assert_eq!(studio.outline(), "floor(Tile(Face))");
    assert_eq!(
        studio.lua("f 'floor':bounds().max, editor.read_asset('assets/a.words', 'words').text"),
        "vec3(3, 0, 3)\tone\ntwo"
    );
    let bad = studio.sandbox.write("bad.tile", "wide").to_str().unwrap().to_owned();
    let error = studio.editor.editor.run::<Value>("assets.import", (bad,)).unwrap_err().to_string();
    assert!(error.contains("bad.tile") && error.contains("plugin.lua:3: a tile needs its size"), "{error}");
}

#[test]
fn two_exporters_of_one_ending_are_both_offered() {
    let studio = Studio::with(Setup::default());
    for id in ["plain", "fancy"] {
        studio
            .lua_plugin(
                id,
                &format!("plugin.exporter('As {id}', {{ extensions = 'txt' }}, function() return '{id}' end)"),
            )
            .unwrap();
    }
    let (studio, file) = (studio.windowed(), "out.txt");
    let path = studio.sandbox.path(file).to_str().unwrap().to_owned();
    studio.run("assets.export_chosen", (path.clone(),));
    assert!(studio.sees("As fancy"));
    studio.click("As plain");
    assert_eq!(studio.sandbox.read(file), "plain");
    studio.run("assets.export", (path, Some("As fancy".to_owned())));
    assert_eq!(studio.sandbox.read(file), "fancy");
}

#[test]
fn a_plugins_files_are_assets_that_stay_with_the_plugin() {
    let studio = Studio::new();
    studio.sandbox.write("props/assets/rock.obj", format!("mtllib rock.mtl\nusemtl Stone\n{TRIANGLE}"));
    studio.sandbox.write("props/assets/rock.mtl", "newmtl Stone\nKd 1 0 0\n");
    studio.lua_plugin("props", "").unwrap();
    studio.lua("scene.spawn('Rock'):add('MeshRenderer', { mesh = '@props/rock.obj' }) editor.save()");
    assert_eq!(studio.lua("f 'Rock':bounds().max"), "vec3(1, 1, 0)");
    assert!(studio.lua("editor.assets('mesh')").contains("@props/rock.obj"));
    assert!(studio.files().keys().all(|file| !file.contains("rock")), "saving copies nothing");
    studio.sandbox.mortise(["check", "p", "--plugin", "props"]).ok();
    assert!(studio.check().contains("@props/rock.obj is missing"));
}
