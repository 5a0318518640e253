//! Lua scripts, run by the real `mortise` binary. A script's own assertions fail its test.

use mortise_tests::{Fixture, Sandbox, checkout};

/// Gives scripts `refused(text, fn, ...)`, which requires an error that contains the text.
const REFUSED: &str = "local function refused(text, ...) local ok, problem = pcall(...); \
    assert(not ok and problem:find(text, 1, true), problem) end ";

#[track_caller]
fn check(script: &str) {
    assert_eq!(Sandbox::default().lua(&format!("{REFUSED}{script} print('done')")).ok(), "done\n");
}

/// [`check`] with the plugin's library in the global `library`.
#[track_caller]
fn check_with(fixture: &Fixture, script: &str) {
    check(&format!("local library = [[{}]]; editor.load_plugin(library); {script}", fixture.path().display()));
}

#[test]
fn the_examples_in_the_reference_run() {
    let page = std::fs::read_to_string(checkout().join("docs/guide/scripting.md")).unwrap();
    let examples: Vec<_> = page.split("```lua").skip(1).map(|rest| rest.split_once("```").unwrap().0).collect();
    assert!(!examples.is_empty());
    examples.into_iter().for_each(check);
}

#[test]
fn entities_are_made_found_moved_and_destroyed() {
    check(
        r#"
        local base = scene.spawn("Base"):set("Transform", { position = { 100, 200, 0 } })
        local ship = scene.spawn("Ship"):set("Transform", { position = vec3(130, 200, 0) })
        ship:set_parent(base)
        assert(ship.parent == base and ship:get("Transform").position == vec3(30, 0, 0))
        ship:set_parent(nil, false)
        assert(ship.parent == nil and ship:world_position().x == 30)
        ship.name = "Корабль"
        assert(scene.find("Корабль") == ship and scene.find(ship.id) == ship and scene.find("Ship") == nil)
        assert(({ [ship] = true })[scene.roots()[2]])
        ship:look_at({ 40, 0, 0 })
        assert(ship:forward():distance({ 1, 0, 0 }) < 1e-5)
        ship:add("MeshRenderer", { mesh = "builtin:cube" })
        local hit = scene.raycast({ 30, 5, 0 }, { 0, -1, 0 })
        assert(hit.entity == ship and math.abs(hit.distance - 4.5) < 1e-4 and hit.normal.y > 0.99)
        assert(scene.raycast({ 0, 5, 0 }, { 0, 1, 0 }) == nil)
        local copy = ship:duplicate()
        assert(scene.count() == 3 and scene.with("MeshRenderer")[2] == copy)
        copy:remove("MeshRenderer")
        assert(not copy:has("MeshRenderer") and copy:get("MeshRenderer") == nil)
        copy:destroy()
        refused("not in the scene", function() return copy.name end)
        assert(editor.undo() and copy.exists)
        "#,
    );
}

#[test]
fn a_refused_call_names_its_cause_and_changes_nothing() {
    check(
        r#"
        local a = scene.spawn("A")
        local b = scene.spawn("B", a)
        refused("postion", a.set, a, "Transform", { postion = { 1, 2, 3 } })
        refused("3 numbers", a.set, a, "Transform", { scale = { 2, 2, 2 }, position = { 1, 2 } })
        refused("position", a.set, a, "Transform", { position = { y = 1 } })
        refused("finite", a.set, a, "Transform", { position = { 0 / 0, 0, 0 } })
        refused("finite", a.look_at, a, { math.huge, 0, 0 })
        refused("Spot", a.add, a, "Light", { kind = "Laser" })
        refused("function", a.add, a, "Light", { intensity = print })
        refused("Nothing", a.add, a, "Nothing")
        refused("Transform", a.remove, a, "Transform")
        refused("script.lua:", function() a:set_parent(b) end)
        refused("entity", scene.spawn, "C", "A")
        refused("no.such", editor.run, "no.such")
        local loop = {}
        loop.again = loop
        refused("contains itself", a.set, a, "Transform", loop)
        assert(a:get("Transform").scale == vec3(1, 1, 1))
        assert(editor.undo() and editor.undo() and not editor.undo())
        "#,
    );
}

#[test]
fn transactions_nest_and_selecting_and_saving_are_not_steps() {
    check(
        r#"
        local kept = editor.transaction("Outer", function()
          local kept = scene.spawn("Kept")
          refused("inner", editor.transaction, "Inner", function() scene.spawn("Lost"); error("inner") end)
          kept.name = "Renamed"
          return kept
        end)
        editor.select({ kept })
        editor.save("one.scene.ron")
        assert(scene.count() == 1 and editor.selection()[1] == kept)
        editor.run("hierarchy.duplicate")
        assert(editor.undo() and scene.count() == 1 and editor.undo() and scene.count() == 0)
        assert(editor.redo() and kept.name == "Renamed")
        scene.spawn("Unsaved")
        editor.open("one.scene.ron")
        assert(scene.count() == 1 and kept.name == "Renamed" and editor.now() > 1e9)
        "#,
    );
}

#[test]
fn any_plugins_component_is_scriptable() {
    let source = r#"
        #[derive(Component, Default)]
        struct Route {
            speed: f32, big: u64, stops: Vec<Vec3>, tint: Color, target: Option<Entity>, gaps: Vec<Option<i8>>,
            tolls: std::collections::BTreeMap<i32, String>, mode: Mode, limits: Limits, extra: Value,
        }
        #[derive(Data, Default)] enum Mode { #[default] Walk, Drive(f32), Fly { height: f32 } }
        #[derive(Data, Default)] struct Limits { low: f32, high: f32 }
        #[command] fn scaled(points: Vec<Vec3>, by: Option<f32>) -> Vec<Vec3> {
            points.into_iter().map(|point| point * by.unwrap_or(2.0)).collect()
        }"#;
    check_with(
        &Fixture::new("routes", source),
        r#"
        local a = scene.spawn("A")
        a:add("Route", {
          speed = 0.1, big = math.maxinteger, stops = { { 1, 2, 3 }, { x = 4, y = 5, z = 6 } }, tint = { 1, 0, 0 }, target = a,
          gaps = { 1, none, 3 }, tolls = { "one", [7] = "seven" }, mode = { Drive = 2 }, limits = { high = 9 },
          extra = { name = "x", at = vec3(1, 2, 3), list = { 1, 2 } },
        })
        local route = a:get("routes.Route")
        assert(route.speed == 0.1 and route.big == math.maxinteger and route.stops[2] == vec3(4, 5, 6))
        assert(route.tint == color(1, 0, 0) and route.target == a and route.gaps[2] == none and route.tolls[7] == "seven")
        assert(route.mode.Drive == 2 and route.extra.at.z == 3 and route.extra.list[2] == 2)
        a:set("Route", route)
        assert(editor.undo() and not a:has("Route"), "what was read is written back unchanged")
        editor.redo()
        a:set("Route", { limits = { low = 1 }, target = none, stops = {}, tolls = {}, mode = "Fly" })
        editor.load_plugin(library)
        route = a:get("Route")
        assert(route.limits.high == 9 and route.target == nil and #route.stops == 0 and route.mode.Fly.height == 0)
        assert(editor.run("routes.scaled", { { 1, 2, 3 } })[1] == vec3(2, 4, 6))
        "#,
    );
}

#[test]
fn vectors_have_arithmetic() {
    check(
        r#"
        local v = vec3(1, 2, 3)
        assert(v + v == 2 * v and v - { 1, 2, 3 } == vec3() and -v / 2 == vec3(-0.5, -1, -1.5) and v ~= vec2(1, 2))
        assert(vec3(3, 4, 0):length() == 5 and v:dot(v) == 14 and vec3():normalized() == vec3())
        v[2] = 7
        assert(v.y == 7 and v[3] == 3 and #v == 3 and tostring(v) == "vec3(1, 7, 3)")
        refused("script.lua:", function() return v + "text" end)
        refused("script.lua:", function() local _ = vec3("a") end)
        "#,
    );
}

#[test]
fn a_script_gets_arguments_and_modules_and_can_run_another() {
    let sandbox = Sandbox::default();
    sandbox.write("tools/names.lua", "return 'Door'");
    sandbox.write("inner.lua", "scene.spawn(...)");
    let script = "\u{feff}editor.run('lua.run', 'inner.lua', { (require('names')) })\r\n\
                  print(arg[1], arg[2], editor.run('lua.eval', 'scene.roots()[1].name'))\r\n";
    sandbox.write("tools/main.lua", script);
    assert_eq!(sandbox.mortise(["run", "tools/main.lua", "один", "2"]).ok(), "один\t2\tDoor\n");
}

#[test]
fn an_error_gives_file_line_and_traceback() {
    let sandbox = Sandbox::default();
    let path = format!("{}/build.lua", "a long folder name ".repeat(4).trim());
    for (failing, cause) in [("scene.spawn('A'):add('Nothing')", "Nothing"), ("error('by hand')", "by hand")] {
        sandbox.write(&path, format!("local function build()\n  {failing}\nend\neditor.transaction('Build', build)\n"));
        let report = sandbox.mortise(["run", &path]).failure();
        let (first, traceback) = report.split_once("stack traceback:").expect(&report);
        assert!(first.contains(&format!("{path}:2:")) && first.contains(cause), "{report}");
        assert!(traceback.contains(&format!("{path}:4:")), "{report}");
    }
    assert!(sandbox.lua("\nlocal = 3").failure().contains("script.lua:2:"));
    assert!(sandbox.mortise(["run", "absent.lua"]).failure().contains("absent.lua"));
}

#[test]
fn a_script_clicks_and_types_in_an_off_screen_editor() {
    let sandbox = Sandbox::default();
    let script = r#"
        local door = scene.spawn("Door")
        assert(not editor.sees("Position X"))
        editor.click("Door")
        editor.type("Position X", "4")
        editor.press("Ctrl+D")
        print(scene.count(), door:world_position())"#;
    sandbox.write("drive.lua", script);
    sandbox.mortise(["new", "project"]).ok();
    let printed = sandbox.mortise(["screenshot", "project", "-o", "shot.png", "--script", "drive.lua"]).ok();
    assert!(printed.starts_with("2\tvec3(4, 0, 0)\n"), "{printed}");
    assert!(sandbox.mortise(["run", "drive.lua"]).failure().contains("window"));
}
