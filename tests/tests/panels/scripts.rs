//! The `Script` component: its lifecycle, properties, timers, reloading and errors.

use crate::play::{GAME, project, said, save};
use crate::{assert_no_problems, selected};
use mortise_tests::*;

const TELLER: &str = "local T = {}
    for _, hook in ipairs({ 'awake', 'start', 'update', 'destroy' }) do
      T[hook] = function(self) print(hook, self.entity and self.entity.name or 'game') end
    end
    return T";

const COUNTER: &str = "return { properties = { by = 1 },
    update = function(self) self.count = (self.count or 0) + self.by; print(self.count) end }";

#[test]
fn scripts_and_the_game_script_go_through_their_lifecycle_in_hierarchy_order() {
    let editor = project(Setup::only(GAME), &[("tell.lua", &format!("\u{feff}{}", TELLER.replace('\n', "\r\n")))]);
    editor.sandbox.write("p/project.ron", "(format: 1, game_script: \"scripts/tell.lua\")");
    editor.lua("B, A = scripted('B', 'tell.lua'), scripted('A', 'tell.lua'); B:set_parent(A)");
    assert_eq!(said(&editor, "editor.play()"), "awake game, awake A, awake B, start game, start A, start B");
    assert_eq!(said(&editor, "B:set_parent(nil); A:set_parent(B); editor.step(1)"), "update game, update B, update A");
    assert_eq!(said(&editor, "A:set_enabled('Script', false); editor.step(1)"), "update game, update B");
    assert_eq!(said(&editor, "A:destroy(); editor.stop()"), "destroy A, destroy game, destroy B");
    assert_no_problems(&editor);
}

#[test]
fn with_no_window_a_scripts_error_is_only_logged_and_a_moved_game_script_still_runs() {
    let sandbox = Sandbox::default();
    sandbox.mortise(["new", "p"]).ok();
    sandbox.write("p/project.ron", "(format: 1, game_script: \"scripts/game.lua\")");
    sandbox.write("p/scripts/game.lua", "print('loaded') return { update = function() error('oops') end }");
    let script =
        "editor.run('assets.move', 'scripts/game.lua', 'scripts/rules.lua') editor.play() editor.step(1) print('end')";
    sandbox.write("p/play.lua", script);
    let outcome = sandbox.mortise(["run", "p/play.lua"]);
    assert!(outcome.stderr.contains("scripts/rules.lua:1: oops"), "{outcome:?}");
    assert_eq!(outcome.ok(), "loaded\nend\n");
}

#[test]
fn entities_that_a_script_spawns_together_all_awake_before_any_starts() {
    let spawner = "return { update = function(self)
        for _, name in ipairs({ 'X', 'Y' }) do scene.spawn(name):add('Script', { script = 'scripts/tell.lua' }) end
        scene.find('Old'):destroy()
        self.entity:destroy()
        print(self.entity.exists)
      end }";
    let editor = project(Setup::only(GAME), &[("tell.lua", TELLER), ("spawner.lua", spawner)]);
    editor.lua("scripted('Spawner', 'spawner.lua'); scripted('Old', 'tell.lua'); editor.play()");
    assert_eq!(said(&editor, "editor.step(1)"), "destroy Old, false, awake X, awake Y, start X, start Y");
    assert_no_problems(&editor);
}

#[test]
fn a_script_reads_time_and_input_and_other_scripts_and_draws() {
    let reader = "return { update = function(self, dt)
        draw.line({ 0, 0, 0 }, { 1, 1, 1 }); draw.circle({ 0, 0, 0 }, 2, { 1, 0, 0 }, 1)
        assert(select(2, pcall(input.down, 'Sapce')):find('Sapce') and input.press == nil)
        assert(dt == 1 / 60 and time.delta == dt and scene.find(self.entity.id) == scene.with('Script')[2])
        print(time.frame, input.down('space'), input.pressed('Space'), input.pointer(), scene.find('C').script.count)
      end }";
    let editor = project(Setup::only(GAME), &[("reader.lua", reader), ("count.lua", COUNTER)]);
    editor.lua("scripted('C', 'count.lua'); scripted('R', 'reader.lua'); editor.play()");
    let steps = "input.press('Space'); editor.step(); input.move_pointer({ 1, 0.5 }); editor.step()";
    assert_eq!(said(&editor, steps), "1, 1 true true vec2(0, 0) 1, 2, 2 true false vec2(1, 0.5) 2");
    assert_no_problems(&editor);
}

#[test]
fn timers_fire_in_order_can_be_cancelled_and_end_with_their_script() {
    let script = "return { start = function(self)
        local beat = timer.every(0.25, function() print('beat') end)
        timer.after(0.6, function(self) beat:cancel(); print(self.entity.name, beat.pending) end)
        timer.every(1, function() print('slow') end)
        assert(not pcall(timer.every, 0, print) and not pcall(timer.after, 0 / 0, print))
      end }";
    let editor = project(Setup::only(GAME), &[("t.lua", script)]);
    editor.lua("A = scripted('A', 't.lua'); editor.play()");
    assert_eq!(said(&editor, "editor.step(2)"), "beat, beat, A false, slow, slow");
    assert_eq!(said(&editor, "A:remove('Script'); editor.step(2)"), "");
    assert_no_problems(&editor);
}

#[test]
fn saving_reloads_and_keeps_self_and_a_syntax_error_leaves_the_old_code() {
    let user = "local rule = require('rules.step'); print('loaded')
        return { update = function(self) self.count = rule(self.count or 0); print(self.count) end }";
    let editor =
        project(Setup::only(GAME), &[("a.lua", user), ("rules/step.lua", "return function(n) return n + 1 end")]);
    assert_eq!(
        said(&editor, "A = scripted('A', 'a.lua'); A:duplicate(); editor.play(); editor.step(1)"),
        "loaded, 1, 1"
    );
    save(&editor, "rules/step.lua", "return function(n) return n + 5 end");
    assert_eq!(said(&editor, "editor.step(1)"), "loaded, 6, 6");
    save(&editor, "a.lua", "\nreturn {{");
    assert_eq!(said(&editor, "editor.step(1); editor.step(1)"), "11, 11, 16, 16");
    assert!(matches!(&editor.problems()[..], [one] if one.starts_with("scripts/a.lua:2:")), "{:?}", editor.problems());
    save(&editor, "a.lua", COUNTER);
    assert_eq!(said(&editor, "editor.step(1)"), "17, 17");

    editor.editor.plugins.load(&built_in("lua")).unwrap();
    assert_eq!(said(&editor, "editor.step(1)"), "18, 18", "`self` also outlives the Lua plugin");
}

#[test]
fn an_error_stops_one_script_on_one_entity_and_a_double_click_finds_it() {
    let faulty = "return { update = function(self)\n  if self.entity.name == 'Bad' then self.entity:add('Nothing') end
        print(self.entity.name) end }";
    let editor = project(Setup::only(&[GAME, &["console"]].concat()), &[("f.lua", faulty)]).with_window([1280, 720]);
    editor.lua("scripted('Bad', 'f.lua'); scripted('Good', 'f.lua'); editor.play()");
    assert_eq!(said(&editor, "editor.step(1); editor.step(1)"), "Good, Good");
    let errors: Vec<_> = editor.log().into_iter().filter(|entry| entry.level == 1).collect();
    assert!(errors.len() == 1 && errors[0].text.starts_with("scripts/f.lua:2: "), "{errors:?}");
    assert!(errors[0].file.ends_with("p/scripts/f.lua") && errors[0].line == 2);
    editor.double_click(&editor.labels().into_iter().find(|label| label.contains("f.lua:2: ")).unwrap());
    assert_eq!(selected(&editor), "Bad");

    save(&editor, "f.lua", &faulty.replace("'Nothing'", "'Nothing' and 'Light'").replace("== 'Bad'", "== ''"));
    assert_eq!(said(&editor, "editor.step(1)"), "Bad, Good", "saving starts it again");
}

#[test]
fn a_file_that_cannot_be_loaded_is_reported_once_and_starts_when_it_is_mended() {
    let scripts = [
        ("broken.lua", "return {"),
        ("loop.lua", "require('loop')"),
        ("odd.lua", "return { properties = { f = print } }"),
    ];
    let editor = project(Setup::only(GAME), &scripts);
    editor.lua(
        "for _, file in ipairs({ 'broken', 'broken', 'loop', 'odd', 'absent' }) do scripted('A', file .. '.lua') end",
    );
    editor.lua("scene.spawn('Empty'):add('Script'); editor.play(); editor.step(1); editor.step(1)");
    let (problems, causes) =
        (editor.problems(), ["broken.lua:1:", "requires itself", "property f", "absent.lua is missing"]);
    assert!(
        problems.len() == 4 && problems.iter().zip(causes).all(|(text, cause)| text.contains(cause)),
        "{problems:#?}"
    );
    save(&editor, "broken.lua", TELLER);
    assert_eq!(said(&editor, "editor.step(1)"), "awake A, awake A, start A, start A, update A, update A");
}

#[test]
fn a_script_that_forgets_to_return_its_table_is_warned_of_once() {
    let editor = project(Setup::only(GAME), &[("a.lua", "local A = {} function A:update() end")]);
    editor.lua("scripted('A', 'a.lua'):duplicate(); editor.play(); editor.step(1)");
    assert!(matches!(&editor.problems()[..], [one] if one.starts_with("scripts/a.lua returns no table")));
}

#[test]
fn a_script_instantiates_a_prefab_whose_own_scripts_then_run() {
    let spawner = "return { start = function() print(scene.instantiate('assets/gem.prefab.ron').name) end }";
    let editor = project(Setup::default(), &[("tell.lua", TELLER), ("spawner.lua", spawner)]);
    editor.lua("Gem = scripted('Gem', 'tell.lua'); editor.create_prefab(Gem, 'assets/gem.prefab.ron'); Gem:destroy()");
    assert_eq!(said(&editor, "scripted('S', 'spawner.lua'); editor.play()"), "Gem, awake Gem, start Gem");
    assert_no_problems(&editor);
}

#[test]
fn properties_show_in_the_inspector_are_stored_for_each_entity_and_reach_self() {
    let script = "scene.spawn('Side effect')
      return {
        properties = { speed = 2, loud = false, tint = color(1, 0, 0), at = vec3(), goal = property.entity(),
          lives = property.integer(3, { min = 0 }) },
        update = function(self) print(self.speed, self.lives, self.tint.r, self.at.y, self.goal) end }";
    let setup = Setup::only(&[GAME, &["inspector"]].concat());
    let editor = project(setup, &[("p.lua", script)]).with_window([1280, 900]);
    editor.lua("A, B = scripted('A', 'p.lua'), scripted('B', 'p.lua'); editor.select(A)");
    // With no file, nothing is there to refuse a value of the wrong type.
    editor.lua("B:set('Script', { script = '', lives = 'many' }):set('Script', { script = 'scripts/p.lua' })");
    editor.lua("B:set('Script', { at = { 1, 2, 3 } }):set('Script', { goal = A })");
    let steps = editor.steps().len();
    editor.type_into("Speed", "2.5");
    assert!(editor.sees("Loud") && editor.outline() == "A B" && editor.steps().len() == steps + 1);
    assert!(editor.text().contains("properties: {\"speed\": 2.5}"));

    editor.lua("editor.save(); editor.run('assets.move', 'scripts/p.lua', 'scripts/q.lua')");
    editor.run("document.open", (editor.sandbox.path("p/scenes/main.scene.ron").to_str().unwrap().to_owned(),));
    let first = said(&editor, "editor.select(A); editor.play(); editor.step(1)");
    assert_eq!(first, "2.5 3 1.0 0.0 nil, 2 3 1.0 2.0 Entity(\"A\")");
    editor.type_into("Lives", "7");
    assert!(said(&editor, "editor.step(1)").starts_with("2.5 7 "));
    assert_no_problems(&editor);
}

#[test]
fn a_property_typed_for_several_entities_leaves_their_others_alone() {
    let script = "return { properties = { speed = 1, size = 1 } }";
    let editor = project(Setup::only(&[GAME, &["inspector"]].concat()), &[("p.lua", script)]).with_window([1280, 900]);
    editor.lua("A, B = scripted('A', 'p.lua'):set('Script', { size = 9 }), scripted('B', 'p.lua')");
    let both = "A:get('Script').properties, B:get('Script').properties";
    editor.lua("editor.select({ A, B })");
    editor.type_into("Speed", "2");
    assert_eq!(editor.lua(both), "{ size = 9.0, speed = 2.0 }\t{ speed = 2.0 }");
    editor.lua("editor.select({ B, A })");
    editor.type_into("Size", "3");
    assert_eq!(editor.lua(both), "{ size = 3.0, speed = 2.0 }\t{ size = 3.0, speed = 2.0 }");
}

#[test]
fn new_script_makes_one_that_runs() {
    let editor = project(Setup::only(GAME), &[]).with_window([1280, 720]);
    editor.menu(&["scripts folder", "Create asset", "New Script"]);
    editor.type_into("New name", "turn");
    assert_eq!(said(&editor, "A = scripted('A', 'turn.lua'); editor.play(); editor.step(1)"), "A has started");
    assert_eq!(editor.lua("A:get('Transform').rotation.y"), "90.0");
}

#[test]
fn annotations_are_written_with_a_project_and_follow_the_loaded_schemas() {
    let sandbox = Sandbox::default();
    sandbox.mortise(["new", "p"]).ok();
    let annotations = || sandbox.read("p/.lua/mortise.lua");
    assert!(annotations().contains("---@field position vec3 #") && annotations().contains("function director.shake("));
    assert!(sandbox.read("p/.luarc.json").contains(".lua") && !annotations().contains("health.Health"));
    // Whatever a script can call is described.
    sandbox.write(
        "p/t.lua",
        "local text = io.open('p/.lua/mortise.lua'):read('a'); assert(load(text))
         for _, api in ipairs({ scene, editor, input, draw, log }) do
           for name in pairs(api) do assert(text:find('@field ' .. name .. ' '), name) end
         end",
    );
    sandbox.mortise(["run", "p/t.lua", "--plugin", example("health").to_str().unwrap()]).ok();
    assert!(annotations().contains("\"health.Health\""));
}

#[test]
fn the_guides_game_runs() {
    let page = std::fs::read_to_string(checkout().join("docs/guide/game-scripts.md")).unwrap();
    let editor = project(Setup::default(), &[]);
    let (mut files, mut runs) = (0, 0);
    for example in page.split("```lua\n").skip(1).map(|rest| rest.split_once("```").unwrap().0) {
        match example.lines().next().unwrap().strip_prefix("-- scripts/") {
            Some(name) => (save(&editor, name, example), files += 1),
            None => (drop(editor.lua(example)), runs += 1),
        };
    }
    assert!(files > 0 && runs > 0);
    assert_no_problems(&editor);
}

#[test]
fn a_game_script_reads_as_it_does_by_hand() {
    let sandbox = mortise_tests::Sandbox::default();
    sandbox.mortise(["new", "p"]).ok();
    let script = "#!/usr/bin/env lua
        local proxy = setmetatable({}, { __metatable = 'locked', __pairs = function() return next, { a = 1 } end })
        return { properties = { target = property.entity() }, start = function(self) for key in pairs(proxy) do print(key, self.target) end end }";
    sandbox.write("p/scripts/a.lua", script);
    let play = "local box = scene.spawn('Box') box:add('Script', { script = 'scripts/a.lua', target = box })
        box:set('Script', { target = none }) editor.play() editor.step(1)";
    sandbox.write("p/play.lua", play);
    assert_eq!(sandbox.mortise(["run", "p/play.lua"]).ok(), "a\tnil\n");
}
