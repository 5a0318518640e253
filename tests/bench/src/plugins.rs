//! Plugins as an author builds them: a system, a migration, and the way from a save to live code.

use crate::lab::{Lab, median, output, time};
use crate::report::{self, Target, seconds};
use mortise_core::Editor;
use mortise_value::{Data, Entity, Result, Value, encode};
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

/// It is outside the project's plugins, so that no other editor builds it.
const CRATE: &str = "../spinner";

pub fn write_source(lab: &Lab, fields: &str, version: usize) -> Result<()> {
    if !lab.path(CRATE).exists() {
        lab.mortise(["plugin", "new", CRATE])?;
    }
    let source = format!(
        "use mortise_sdk::prelude::*;
        #[derive(Component, Default)]
        struct Spinner {{ {fields} }}
        #[system]
        fn spin(time: &Time, spinner: &Spinner, transform: &mut Transform) {{
            transform.rotation.y += spinner.speed * time.delta;
        }}
        #[command]
        fn version() -> usize {{ {version} }}
        #[command(shortcut = \"F9\")]
        fn crash() {{ std::process::abort() }}
        export_plugin!();"
    );
    Ok(std::fs::write(lab.path(CRATE).join("src/lib.rs"), source)?)
}

/// Builds the crate and gives its library.
pub fn build(lab: &Lab, profile: &str) -> Result<PathBuf> {
    output(Command::new("cargo").args(["build", "--lib", "--profile", profile]).current_dir(lab.path(CRATE)))?;
    let name = format!("{}spinner{}", std::env::consts::DLL_PREFIX, std::env::consts::DLL_SUFFIX);
    Ok(lab.path(CRATE).join("target").join(if profile == "dev" { "debug" } else { profile }).join(name))
}

/// Opens the standard scene, and gives each entity a Spinner.
fn spinning(lab: &Lab, editor: &Editor, entities: usize, fields: impl Fn(usize) -> Value) -> Result<()> {
    editor.tabs.open_instead(lab.scene(entities)?.as_ref())?;
    editor.transactions.edit(editor.scenes.active(), |document| {
        let all: Vec<Entity> = document.descendants(Entity::NONE).collect();
        all.into_iter().enumerate().try_for_each(|(number, entity)| document.add(entity, "Spinner", fields(number)))
    })
}

pub fn system(lab: &Lab) -> Result<()> {
    write_source(lab, "speed: f32", 0)?;
    let editor = lab.editor(false)?;
    editor.plugins.load(&build(lab, "release")?)?;
    spinning(lab, &editor, 1_000_000, |_| Value::fields([("speed", Value::F32(90.0))]))?;
    editor.saver.save(editor.scenes.active(), Some(&lab.path("scenes/saved.scene.ron")))?;
    // The two take turns, so that the machine's noise falls on both. Each turn loads the entities anew, because the time
    // also depends on where they lie in memory.
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for _ in 0..9 {
        editor.tabs.close(editor.scenes.active_tab());
        editor.tabs.open_instead(&lab.path("scenes/saved.scene.ron"))?;
        let copy = editor.call(mortise_value::interface::host::BEGIN_COPY, (editor.scenes.active(),))?;
        let arguments = encode(&(copy.0, Value::fields([("delta", Value::F32(0.016))])).to_value());
        ours.push(median((0..41).map(|_| time(|| editor.call_encoded("system", "spinner.spin", &arguments)))));
        theirs.push(Ok(output(&mut Command::new(Lab::built("mortise-bench-baseline")?))?.trim().parse()?));
    }
    let (ours, theirs) = (median(ours.into_iter())?, median(theirs.into_iter())?);
    report::timed("A system over 1,000,000", ours, Some(("bevy_ecs 0.20", theirs)), Target { must: 1.5, aim: 1.0 });
    Ok(())
}

pub fn migration(lab: &Lab) -> Result<()> {
    let library = |fields: &str, name: &str| {
        write_source(lab, fields, 0)?;
        std::fs::copy(build(lab, "release")?, lab.path(name))
            .map(|_| lab.path(name))
            .map_err(mortise_value::Error::from)
    };
    let (first, editor) = (library("speed: f32, phase: f32, label: String", "../first.so")?, lab.editor(false)?);
    let file = lab.path("scenes/saved.scene.ron");
    editor.plugins.load(&first)?;
    spinning(lab, &editor, 100_000, |number| {
        Value::fields([("speed", number.to_value()), ("phase", number.to_value())])
    })?;
    editor.saver.save(editor.scenes.active(), Some(&file))?;
    for (change, fields) in [
        ("added and renamed", "on: bool, #[field(was = \"phase\")] turn: f32, speed: f32, label: String"),
        ("retyped", "speed: f32, phase: f64, label: String"),
        ("removed", "speed: f32, label: String"),
    ] {
        let (second, mut opens) = (library(fields, "../second.so")?, Vec::new());
        let reload = median((0..5).map(|_| {
            editor.tabs.close(editor.scenes.active());
            editor.plugins.load(&first)?;
            opens.push(time(|| editor.tabs.open_instead(&file)));
            time(|| editor.plugins.load(&second))
        }))?;
        let baseline = Some(("opening it", median(opens.into_iter())?));
        report::timed(&format!("Reload, 100,000: a field {change}"), reload, baseline, Target { must: 0.2, aim: 0.05 });
    }
    Ok(())
}

pub fn reload(lab: &Lab) -> Result<()> {
    const EDITS: usize = 9;
    write_source(lab, "speed: f32", 0)?;
    report::alone("A plugin's cold build", &seconds(time(|| build(lab, "dev"))?));
    let bare = median(
        (1..=EDITS).map(|version| write_source(lab, "speed: f32", version).and_then(|()| time(|| build(lab, "dev")))),
    )?;
    let editor = lab.editor(true)?;
    editor.builds.develop(&lab.path(CRATE), false)?;
    let wait_for = |command: &str, version: usize| {
        while editor.run(command, ()) != Ok(version) {
            std::thread::sleep(Duration::from_millis(1));
            editor.poll();
        }
    };
    let live = |version: usize| write_source(lab, "speed: f32", version).map(|()| wait_for("spinner.version", version));
    live(100)?;
    let ours = median((1..=EDITS).map(|version| time(|| live(version))))?;
    let (figure, baseline) =
        ("From a save to live code (the ratio is seconds more)", format!("{}, cargo build", seconds(bare)));
    report::judged(figure, &seconds(ours), &baseline, ours - bare, Target { must: 0.15, aim: 0.02 });

    let write_lua = |version: usize| {
        std::fs::create_dir_all(lab.path("../counter"))?;
        let source = format!("plugin.command('counter.version', {{}}, function() return {version} end)");
        Ok(std::fs::write(lab.path("../counter/plugin.lua"), source)?)
    };
    write_lua(0).and_then(|()| editor.builds.develop(&lab.path("../counter"), false))?;
    let live_lua = |version: usize| write_lua(version).map(|()| wait_for("counter.version", version));
    live_lua(100)?;
    let lua = median((1..=EDITS).map(|version| time(|| live_lua(version))))?;
    report::timed("The same for a Lua plugin", lua, Some(("a Rust plugin", ours)), Target { must: 0.3, aim: 0.05 });
    Ok(())
}

/// Copies of one library that differ only in their ids.
pub fn many(lab: &Lab) -> Result<()> {
    write_source(lab, "speed: f32", 0)?;
    let source = lab.path(CRATE).join("src/lib.rs");
    let listening = "#[listener] fn listen(_: &Event) {} export_plugin!(id = \"copy_000\")";
    std::fs::write(&source, std::fs::read_to_string(&source)?.replace("export_plugin!()", listening))?;
    let bytes = std::fs::read(build(lab, "release")?)?;
    let places = Vec::from_iter((0..bytes.len()).filter(|at| bytes[*at..].starts_with(b"copy_000")));
    let with_copies = |count: usize| -> Result<_> {
        let (editor, mut loading) = (lab.editor(false)?, 0.0);
        for number in 1..=count {
            let (mut copy, file) = (bytes.clone(), lab.path(&format!("../copy_{count}_{number}.so")));
            places.iter().for_each(|at| copy[*at..][..8].copy_from_slice(format!("copy_{number:03}").as_bytes()));
            std::fs::write(&file, copy)?;
            loading += time(|| editor.plugins.load(&file))?;
        }
        Ok((editor, loading))
    };
    let ((few, loading_few), (all, loading_all)) = (with_copies(10)?, with_copies(100)?);
    let target = || Target { must: 15.0, aim: 10.0 };
    report::timed("100 plugins: load", loading_all, Some(("a tenth", loading_few)), target());
    let edit = |editor: &Editor| {
        let spawn = || editor.transactions.edit(editor.scenes.active(), |scene| scene.spawn("Entity", Entity::NONE));
        median((0..101).map(|_| time(spawn)))
    };
    // The two take turns, so that the machine's noise falls on both.
    let (tenths, wholes): (Vec<_>, Vec<_>) = (0..9).map(|_| (edit(&few), edit(&all))).unzip();
    let tenth = Some(("a tenth", median(tenths.into_iter())?));
    report::timed("100 plugins: one edit, heard by each", median(wholes.into_iter())?, tenth, target());
    Ok(())
}
