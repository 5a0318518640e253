//! Plugins in Lua: what they can declare, and what happens when they change, fail or hang.

use crate::studio::*;
use mortise_tests::*;

const CHEST: &str = r#"
local visits = plugin.state("Visits", { count = property.integer(0) })
plugin.component("Chest", { locked = false, coins = property.integer(10), tint = color(1, 0, 0) })
plugin.command("add", function(coins)
  visits.count = visits.count + 1
  scene.spawn("Chest"):add("Chest", { coins = coins })
  assert(coins > 0, "a chest needs coins")
  return visits.count
end)
"#;

fn with_panels() -> Studio {
    Studio::with(Setup::default())
}

#[test]
fn a_reload_migrates_the_scene_the_history_and_the_state() {
    let studio = Studio::new();
    studio.lua_plugin("loot", CHEST).unwrap();
    studio.lua("editor.run('loot.add', 3) f 'Chest':set('Chest', { coins = 7 })");
    assert!(studio.text().contains(r#""loot.Chest": (locked: false, coins: 7, tint: (1.0, 0.0, 0.0, 1.0))"#));

    let renamed = CHEST.replace("coins = property.integer(10)", "gold = property.number(1, { was = 'coins' })");
    studio.lua_plugin("loot", &renamed.replace("{ coins =", "{ gold =")).unwrap();
    assert_eq!(studio.lua("f 'Chest':get('Chest').gold, editor.undo(), f 'Chest':get('Chest').gold"), "7.0\ttrue\t3.0");
    assert_eq!(studio.lua("editor.run('loot.add', 1)"), "2");

    // A new version of the `lua` plugin takes the plugin along.
    studio.editor.editor.plugins.reload("lua").unwrap();
    assert_eq!(studio.lua("editor.run('loot.add', 1)"), "3");
    assert_eq!((studio.plugin("loot").state.as_str(), studio.problems()), ("running", Vec::new()));

    studio.save();
    let text = studio.text();
    let studio = studio.restart(|_| {});
    studio.reopen(SCENE);
    assert_eq!(studio.text(), text, "without the plugin its data is kept");
}

#[test]
fn an_error_is_rolled_back_and_names_its_file_and_line() {
    let studio = Studio::new();
    let id = "a-plugin-whose-name-is-so-long-that-lua-cuts-it-short";
    studio.lua_plugin(id, CHEST).unwrap();
    let error = studio.editor.editor.run::<Value>(&format!("{id}.add"), (0,)).unwrap_err().to_string();
    let file = studio.sandbox.path(id).join("plugin.lua");
    assert!(error.starts_with(&format!("{}:7: a chest needs coins", file.display())), "{error}");
    assert_eq!((studio.outline().as_str(), studio.steps().len()), ("", 0));

    for (mistake, says) in [
        ("x = = 1", "plugin.lua:11: unexpected symbol"),
        ("plugin.panel('P', { dok = 'left' }, print)", r#"plugin.lua:11: there is no option "dok""#),
        ("plugin.inspector('Chets', print)", r#"plugin.lua:11: this plugin declares no component "Chets""#),
        ("plugin.component('B', {}, { requires = 'Chets' })", "plugin.lua:11: this plugin declares no component"),
        ("plugin.component('B', {}, { icon = icons.NOPE })", "plugin.lua:11: there is no icon NOPE"),
        ("plugin.component('B', { n = property.number(1, { show_if = { o = true } }) })", r#"show_if names "o""#),
        ("visits.cuont = 1", r#"plugin.lua:11: there is no field "cuont"; there are count"#),
        ("plugin.component('B', { items = {} })", "items: an empty table does not say"),
        ("plugin.component('B', { n = property.integer(1.5) })", "n: 1.5 cannot be its default"),
        ("plugin.component('B', { c = property.choice({ 'A' }, 'Z') })", "c: Z cannot be its default"),
        ("plugin.component('B', { n = property.recursive(function(n) return { next = n } end) })", "without end"),
        ("plugin.component('Chest', {})", "Chest"),
        ("plugin.requires('nowhere')", "nowhere"),
        ("require 'helper'", "has no helper.lua"),
        ("os.exit(1)", "plugin.lua:11: a plugin cannot end the editor"),
    ] {
        let error = studio.lua_plugin(id, &format!("{CHEST}\n{mistake}")).unwrap_err().to_string();
        assert!(error.contains(says), "{mistake}: {error}");
    }
    assert_eq!(studio.run(&format!("{id}.add"), (1,)), Value::Int(2), "the last good version still runs");
}

#[test]
fn the_top_level_edits_nothing_and_modules_load_as_they_are_saved() {
    let studio = Studio::new();
    studio
        .sandbox
        .write("tidy/parts/names.lua", "\u{feff}#!/usr/bin/lua\r\nreturn function() error('on line two') end\r\n");
    let source = "scene.spawn('Stray') plugin.command('fail', require 'parts.names')
        plugin.command('late', function() plugin.component('Late') end)";
    studio.lua_plugin("tidy", source).unwrap();
    assert_eq!((studio.outline().as_str(), studio.is_modified()), ("", false));
    assert!(studio.lua("failure(editor.run, 'tidy.fail')").contains("tidy/parts/names.lua:2: on line two"));
    assert!(studio.lua("failure(editor.run, 'tidy.late')").contains("declare this while the plugin loads"));
}

#[test]
fn an_endless_listener_is_stopped_and_its_plugin_set_aside_until_it_is_mended() {
    let studio = Studio::new();
    let source = "plugin.listener(function(event)\n while true do pcall(function() end) end\n end)";
    studio.lua_plugin("stuck", source).unwrap();
    studio.spawn("First", None);
    studio.spawn("Second", None);
    let plugin = studio.plugin("stuck");
    assert!(plugin.state == "stopped" && plugin.problem.contains("plugin.lua:2: it ran for more than"), "{plugin:?}");
    studio.lua_plugin("stuck", "").unwrap();
    assert_eq!((studio.plugin("stuck").state.as_str(), studio.outline().as_str()), ("running", "First Second"));
}

#[test]
fn an_inspector_changes_only_what_it_edits_on_every_selected_entity() {
    let studio = with_panels();
    let source = r#"
        plugin.component("Sign", {
          size = 0.1, target = property.entity(), note = property.optional("x"), picture = property.asset("image"),
          wood = property.choice({ "Oak", "Ash" }), tags = property.map(1),
          tree = property.recursive(function(node) return { name = "leaf", children = property.list(node) } end),
        })
        plugin.inspector("Sign", function(ui, sign)
          ui:default_fields(sign, "size", "wood")
          if ui:button("Forget").clicked then sign.target, sign.note = nil, nil end
          if ui:button("Grow").clicked then table.insert(sign.tree.children, { children = { {} } }) end
        end)"#;
    studio.lua_plugin("signs", source).unwrap();
    studio.lua(
        "a, b = scene.spawn('A'), scene.spawn('B') editor.select({ a, b })
        a:add('Sign', { target = b, note = 'hi', picture = 'gone.png', size = 2 }) b:add('Sign', { target = b, note = 'hi' })",
    );
    let (studio, steps) = (studio.windowed(), 4);
    assert!(studio.steps().len() == steps && !studio.sees("Target"));
    studio.menu(&["Wood", "Ash", "Forget", "Grow"]);
    let read = "local sign = {}:get('Sign') return sign.size, sign.wood, sign.target, sign.note, sign.picture, sign.tree.children[1].children[1].name";
    assert_eq!(studio.lua(&read.replace("{}", "a")), "2.0\tAsh\tnil\tnil\tgone.png\tleaf");
    assert_eq!(studio.lua(&read.replace("{}", "b")), "0.1\tAsh\tnil\tnil\t\tleaf");
    assert_eq!(studio.steps().len(), steps + 3);
}

#[test]
fn a_panel_has_widgets_settings_a_canvas_and_drag_and_drop() {
    let studio = with_panels();
    let source = r#"
        local settings = plugin.settings("Board", { title = "Plan" }, { project = true })
        local state, view = plugin.state("Notes", { count = property.integer(1), on = false, kind = "a", got = "" }), {}
        plugin.command("read", function() return { state.count, state.on, state.kind, state.got, view.zoom or 1 } end)
        plugin.panel("Board", { dock = "center" }, function(ui)
          settings.title = ui:text_edit("Heading", settings.title)
          ui:horizontal(function()
            state.on = ui:checkbox("Shown", state.on)
            state.kind = ui:choice("Sort", state.kind, { "a", "b" }, { bare = true, width = 60 })
          end)
          ui:canvas("Cork", view, function(_, background)
            ui:paint_curve({ { 0, 0 }, { 50, 0 }, { 50, 90 }, { 100, 90 } }, "accent", 2)
            ui:place(rect({ 20, 20 }, { 200, 30 }), function() state.count = ui:number("Pins", state.count, { integer = true, bare = true }) end)
            local note = ui:interact("Note", rect({ 20, 80 }, ui:measure_text("Note") + 20)):tooltip("Drag me")
            if note.drag_started then ui:start_drag("note", { text = "hello" }) end
            local dropped = ui:dropped("note", ui:interact("Bin", rect({ 200, 200 }, { 40, 40 })))
            state.got = dropped and dropped.text or ui:dropped("asset", background) or state.got
          end)
        end)"#;
    studio.write("assets/a.png", png([1, 2, 3]));
    studio.refresh();
    studio.lua_plugin("board", source).unwrap();
    let studio = studio.windowed();
    studio.lua(
        "editor.show_panel('board.board') editor.type('Heading', 'Sprint') editor.click('Shown') editor.click('Sort') editor.click('b')
        editor.scroll('Note', -100) editor.type('Pins', '4') editor.hover('Note') assert(editor.sees('Drag me')) editor.drag('Note', 'Bin')",
    );
    assert_eq!(
        studio.lua("local read = editor.run('board.read') assert(table.remove(read) < 0.9) return read"),
        r#"{ 4, true, "b", "hello" }"#
    );
    assert_eq!(studio.lua("editor.drag('a.png', 'Cork') return editor.run('board.read')[4]"), "assets/a.png");
    assert!(studio.file("project.ron").contains("Sprint"));
    assert_eq!(studio.problems(), [""; 0]);
}

#[test]
fn hooks_run_in_play_and_go_on_after_a_reload() {
    let studio = Studio::new();
    let source = "plugin.component('Fuse', { left = 10, starts = 0 }, { multiple = true })
        plugin.on_start('Fuse', function(_, fuse) fuse.starts = fuse.starts + 1 end)
        plugin.on_update('Fuse', function(_, fuse, dt) fuse.left = fuse.left - dt end)";
    studio.lua_plugin("bombs", source).unwrap();
    studio.lua("bomb = scene.spawn('Bomb'):add('Fuse'):add('Fuse', { left = 5 }) editor.play() editor.step(1)");
    studio.lua_plugin("bombs", &source.replace("- dt", "- 2 * dt")).unwrap();
    let after = studio.lua("editor.step(1) return bomb:all('Fuse')");
    assert_eq!(after, "{ { left = 7.0, starts = 1.0 }, { left = 2.0, starts = 1.0 } }");
    assert_eq!(studio.lua("editor.stop() return bomb:get('Fuse', 2).left"), "5.0");
}

#[test]
fn a_projects_plugin_needs_trust_and_then_follows_its_files() {
    let author = Sandbox::default();
    author.mortise(["new", "game"]).ok();
    author.mortise(["plugin", "new", "game/plugins/loot", "--lua"]).ok();
    let editor = Setup::only(&["transform", "lua", "plugins"]).watching().headless();
    editor.editor.projects.open(&author.path("game"), None).unwrap();
    let editor = editor.with_window([1200, 700]);
    assert!(!editor.editor.plugins.list().iter().any(|plugin| plugin.id == "loot"));
    editor.click("Trust");
    editor.menu(&["Create", "Loot Pickup"]);
    assert!(editor.sees("Plugin loot"), "it has a row in the Plugins panel");

    let (file, source) = ("game/plugins/loot/plugin.lua", author.read("game/plugins/loot/plugin.lua"));
    author.write(file, format!("\nend {source}"));
    editor.wait_until(|editor| editor.log().iter().any(|entry| entry.file.ends_with("plugin.lua") && entry.line == 2));
    author.write(file, source.replace("Loot Pickup", "Gold"));
    editor.wait_until(|editor| editor.log().iter().any(|entry| entry.text.starts_with("reloaded loot")));
    editor.menu(&["Create", "Gold"]);

    author.write("game/plugins/second/plugin.lua", "plugin.command('hello', function() end)");
    editor.wait_until(|editor| editor.editor.run::<()>("second.hello", ()).is_ok());
    assert_eq!(editor.outline(), "Pickup Pickup");
}

#[test]
fn a_plugin_is_made_tested_packaged_and_installed_with_no_compiler() {
    let (author, user) = (Sandbox::default(), Sandbox::default());
    let without_rust = |who: &Sandbox, arguments: &[&str]| Outcome::of(who.command(arguments).env("PATH", "")).ok();
    without_rust(&author, &["plugin", "new", "gems", "--lua"]);
    assert!(author.read("gems/.lua/mortise.lua").contains("---@class plugin"));
    assert_eq!(without_rust(&author, &["plugin", "test", "gems"]), "ok     pickup.lua\n1 passed, 0 failed\n");
    author.write("gems/assets/ruby.obj", TRIANGLE);
    let package = author.path(without_rust(&author, &["plugin", "package", "gems"]).trim());
    without_rust(&user, &["plugin", "install", package.to_str().unwrap()]);
    let script = "editor.run('gems.add') print(scene.count(), io.open(editor.asset_file('@gems/ruby.obj')):read())";
    assert_eq!(user.lua(script).ok(), "1\tv 0 0 0\n");

    // An error in the plugin fails its test, even if the test's own script goes on.
    author.write("gems/plugin.lua", "plugin.listener(function() error('no gems today') end)");
    author.write("gems/tests/pickup.lua", "print('spawning') scene.spawn('Gem')");
    let Outcome { status, stdout, stderr } = author.mortise(["plugin", "test", "gems"]);
    let printed = stdout + &stderr;
    assert!(status == Some(1) && printed.contains("no gems today") && printed.contains("spawning"), "{printed}");
}

#[test]
fn the_fence_example_passes_its_tests() {
    let sandbox = Sandbox::default();
    sandbox.mortise(["plugin", "fork", "fence", "fence"]).ok();
    assert_eq!(sandbox.mortise(["plugin", "test", "fence"]).ok(), "ok     drawing.lua\n1 passed, 0 failed\n");
}

const WAVES: &str = r#"
plugin.component("Wave", { count = property.integer(1), from = property.entity() }, { multiple = true })
plugin.importer("Waves", { extensions = { "waves" } }, function(import)
  local gate, spawner = import:entity("Gate"), import:entity("Spawner")
  for field, count in import:text():gmatch("(%a+)=(%d+)") do
    import:add(spawner, "Wave", { [field] = tonumber(count), from = gate })
  end
end)
plugin.inspector("Wave", function(ui, wave, entity, index)
  if ui:button("Halve wave " .. index).clicked then wave.count = wave.count / 2 end
end)
plugin.listener(function(event)
  if event.component == "waves.Wave" and event.kind == "component_changed" then print("changed " .. event.index) end
end)
"#;

#[test]
fn an_importer_an_inspector_and_a_listener_tell_several_components_apart() {
    let studio = with_panels().windowed();
    studio.lua_plugin("waves", WAVES).unwrap();
    let file = studio.sandbox.path("level.waves");
    let import = |text: &str| {
        std::fs::write(&file, text).unwrap();
        studio.editor.editor.run::<Value>("assets.import", (file.to_str().unwrap().to_owned(),))
    };
    let misspelled = import("cuont=1").unwrap_err().to_string();
    assert!(misspelled.contains(r#"plugin.lua:6: Wave: there is no field "cuont""#), "{misspelled}");
    import("count=4 count=6 count=8").unwrap();
    assert_eq!(studio.lua("#f 'Spawner':all('Wave'), f 'Spawner':get('Wave', 3).from == f 'Gate'"), "3\ttrue");

    studio.lua("editor.select(f 'Spawner') editor.click('Halve wave 2')");
    assert_eq!(studio.lua("f 'Spawner':get('Wave', 1).count, f 'Spawner':get('Wave', 2).count"), "4\t3");
    assert!(studio.editor.log().iter().any(|entry| entry.text == "changed 2"));
    studio.lua("editor.click('Halve wave 2')");
    let problems = studio.problems().join("\n");
    assert!(problems.contains("plugin.lua:9: count: it needs a whole number, but has 1.5"), "{problems}");
}
