//! Native behaviour in a playing scene: lifecycle hooks, timers, the order of systems, and reloads.

use crate::assert_no_problems;
use crate::play::{GAME, said};
use mortise_tests::*;

const UNIT: &str = r#"
    #[derive(Component, Default)] struct Unit { updates: u32, breeds: bool, dies: bool, fails: bool }
    #[derive(State, Default)] struct Tally { gone: u32 }
    #[on_play] fn begin() { log::info!("play") }
    #[on_stop] fn end(tally: &Tally) { log::info!("stop {}", tally.gone) }
    #[on_awake] fn awake(entity: EntityRef, unit: &Unit) -> Result<()> {
        log::info!("awake {}", entity.name());
        if unit.breeds { entity.spawn_child("Child")?.add(Unit::default())?; }
        Ok(())
    }
    #[on_start(with(Unit))] fn start(entity: EntityRef) { log::info!("start {}", entity.name()) }
    #[on_update] fn update(entity: EntityRef, unit: &mut Unit, input: &GameInput, _: &mut Tally) -> Result<()> {
        unit.updates += if input.is_down("Space") { 100 } else { 1 };
        if unit.fails { entity.set_name("Half done")?; bail!("it broke") }
        if unit.dies { entity.destroy() } else { Ok(()) }
    }
    #[on_destroy] fn destroy(entity: EntityRef, unit: &Unit, tally: &mut Tally) {
        tally.gone += 1;
        log::info!("destroy {} {}", entity.name(), unit.updates)
    }
    #[command] fn set_timers(editor: &mut Editor, owner: Entity) -> Result<()> {
        let cancelled = editor.after(0.2, |_| Ok(log::info!("cancelled")))?;
        editor.after(0.1, move |_| Ok(cancelled.cancel()))?;
        editor.after(1.0, |_| Ok(log::info!("once")))?;
        editor.every(0.4, |_| Ok(log::info!("scene")))?;
        editor.scene().entity(owner).every(0.3, |owner| Ok(log::info!("{}", owner.name()))).map(drop)
    }"#;

fn editor(fixture: &Fixture) -> TestEditor {
    Setup::only(GAME).plugin(fixture.path()).headless()
}

#[test]
fn every_awake_runs_before_any_start_and_destroy_still_sees_its_entity() {
    let fixture = Fixture::new("units", UNIT);
    let editor = editor(&fixture);
    editor.lua("A, B = scene.spawn('A'):add('Unit', { breeds = true }), scene.spawn('B'):add('Unit')");
    editor.lua("Off = scene.spawn('Off'):add('Unit'); Off:set_enabled('Unit', false)");
    assert_eq!(said(&editor, "editor.play()"), "play, awake A, awake B, awake Child, start A, start Child, start B");
    let together = "C = scene.spawn('C'):add('Unit'); Off:set_enabled('Unit', true); editor.step(1)";
    assert_eq!(said(&editor, together), "awake Off, awake C, start Off, start C");
    assert_eq!(
        said(&editor, "C.active = false; A:set('Unit', { dies = true }); editor.step(1)"),
        "destroy A 2, destroy Child 1"
    );
    assert_eq!(said(&editor, "Off:remove('Unit'); input.press('Space'); editor.step(1)"), "destroy Off 2");
    assert_eq!(said(&editor, "editor.stop()"), "destroy B 102, destroy C 1, stop 5");
    assert_no_problems(&editor);
}

#[test]
fn a_failing_hook_is_rolled_back_logged_once_and_stops_only_its_entity() {
    let fixture = Fixture::new("units", UNIT);
    let editor = editor(&fixture);
    editor.lua("scene.spawn('A'):add('Unit', { fails = true }); B = scene.spawn('B'):add('Unit')");
    assert_eq!(editor.lua("editor.play(); editor.step(1); editor.step(1) return B:get('Unit').updates"), "2");
    assert_eq!(editor.problems(), ["units.update: it broke"]);
    assert!(editor.log().iter().any(|entry| entry.level == 1 && entry.entity == Some(editor.entity("A"))));
}

#[test]
fn timers_run_on_play_time_and_go_with_their_entity_their_plugin_and_the_game() {
    let fixture = Fixture::new("units", UNIT);
    let editor = editor(&fixture);
    editor.lua("A = scene.spawn('A'); assert(not pcall(editor.run, 'units.set_timers', A)); editor.play()");
    let set = "editor.run('units.set_timers', A)";
    assert_eq!(said(&editor, &format!("{set} for _ = 1, 10 do editor.step(0.1) end")), "A, scene, A, scene, A, once");
    assert_eq!(said(&editor, "A:destroy(); editor.step(0.7)"), "scene, scene");
    editor.editor.plugins.load(&fixture.path()).unwrap();
    assert_eq!(said(&editor, "editor.step(5)"), "");
    assert_eq!(said(&editor, &format!("{set} editor.stop(); editor.play(); editor.step(5)")), "stop 0, play");
}

#[test]
fn a_reload_goes_on_with_new_code_and_the_running_values() {
    let fixture = Fixture::new("units", UNIT);
    let editor = editor(&fixture);
    editor.lua("A = scene.spawn('A'):add('Unit'); editor.play(); editor.step(1)");
    fixture.rebuild(&UNIT.replace("else { 1 }", "else { 10 }").replace("fails: bool", "fails: bool, new: f32"));
    for library in [fixture.path(), built_in("play")] {
        editor.editor.plugins.load(&library).unwrap();
        assert_eq!(said(&editor, "editor.step(1)"), "", "nothing awakes again");
    }
    assert_eq!(editor.lua("A:get('Unit').updates, time.elapsed"), "21\t3.0");
    assert_eq!(editor.lua("editor.stop() return A:get('Unit').updates"), "0");
}

#[test]
fn systems_run_in_their_order_and_a_cycle_or_a_panic_is_reported_once() {
    let source = r#"
        #[derive(Component, Default)] struct Trail { text: String }
        #[system(after = "order.c")] fn a(trail: &mut Trail) { trail.text += "a" }
        #[system] fn b(trail: &mut Trail) { trail.text += "b" }
        #[system(after = "absent.system")] fn c(trail: &mut Trail) { trail.text += "c" }
        #[system(before = "order.a")] fn d(trail: &mut Trail, time: &Time) { assert!(time.delta < 5.0); trail.text += "d" }"#;
    let fixture = Fixture::new("order", source);
    let editor = editor(&fixture);
    assert_eq!(
        editor.lua("A = scene.spawn('A'):add('Trail'); editor.play(); editor.step(1) return A:get('Trail').text"),
        "bcda"
    );
    fixture.rebuild(&source.replace("absent.system", "order.a"));
    editor.editor.plugins.load(&fixture.path()).unwrap();
    assert_eq!(editor.lua("editor.step(1); editor.step(1) return A:get('Trail').text"), "bcdabdacbdac");
    assert!(matches!(&editor.problems()[..], [cycle] if cycle.contains("order.a, order.c wait for each other")));
    editor.lua("editor.step(9); editor.step(9); editor.stop()");
    assert!(editor.problems().len() == 2 && editor.plugin("order").state == "stopped");
}

#[test]
fn the_play_pages_plugin_works() {
    let page = std::fs::read_to_string(checkout().join("docs/plugins/play.md")).unwrap();
    let block = |language: &str| page.split_once(&format!("```{language}\n")).unwrap().1.split_once("```").unwrap().0;
    let library = Fixture::compile("bombs", &format!("#![forbid(unsafe_code)] #![deny(warnings)] {}", block("rust")));
    let editor = Setup::default().plugin(library.unwrap()).headless();
    editor.lua(block("lua"));
    assert_no_problems(&editor);
}

#[test]
fn an_event_that_is_announced_for_later_reaches_the_reloaded_code() {
    let source = r#"#[derive(Component, Default)] struct Bomb { fuse: f64 }
        #[on_start] fn light(entity: EntityRef, bomb: &Bomb) -> Result<()> { entity.announce_after(bomb.fuse, "burnt") }
        #[on_event("burnt")] fn burst(entity: EntityRef) { log::info!("old {}", entity.name()) }"#;
    let fixture = Fixture::new("bombs", source);
    let editor = editor(&fixture);
    editor.lua("for name, fuse in pairs({ A = 1, B = 3, C = 2, D = 2, E = 9 }) do scene.spawn(name):add('Bomb', { fuse = fuse }) end");
    assert_eq!(said(&editor, "editor.play() for _ = 1, 10 do editor.step(0.1) end scene.find('D'):destroy()"), "old A");
    fixture.rebuild(&source.replace("old", "new"));
    for library in [fixture.path(), built_in("play")] {
        editor.editor.plugins.load(&library).unwrap();
    }
    assert_eq!(said(&editor, "editor.step(2)"), "new C, new B");
    assert_eq!(said(&editor, "editor.stop() editor.play() editor.step(0.5) editor.step(0.5)"), "new A");
}
