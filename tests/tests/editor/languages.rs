//! Plugins in C, forks of built-in plugins, and crates that depend on each other.

use mortise_tests::*;

/// Has the editor in this process build into the target folder that all tests share.
fn share_target_folder(sandbox: &Sandbox) {
    let target = mortise_value::Quoted(target().join("plugin-crates").to_str().unwrap()).to_string();
    sandbox.write("game/.cargo/config.toml", format!("build.target-dir = {target}"));
}

#[test]
fn a_plugin_in_c_is_tested_reloaded_and_packaged() {
    let author = Sandbox::default();
    author.mortise(["new", "game"]).ok();
    author.mortise(["plugin", "new", "game/plugins/coin", "--c"]).ok();
    let tested = author.mortise(["plugin", "test", "game/plugins/coin"]);
    assert!(!tested.stderr.contains("warning"), "{}", tested.stderr);
    assert_eq!(tested.ok(), "ok     pickup.lua\n1 passed, 0 failed\n");
    let (package, user) =
        (author.path(author.mortise(["plugin", "package", "game/plugins/coin"]).ok().trim()), Sandbox::default());
    user.mortise(["plugin", "install", package.to_str().unwrap()]).ok();
    assert_eq!(user.lua("editor.run('coin.add') print(scene.count())").ok(), "1\n");

    let editor = Setup::only(&["transform"]).watching().headless();
    editor.editor.projects.open(&author.path("game"), None).unwrap();
    let editor = editor.with_window([900, 600]);
    editor.click("Trust");
    editor.wait_until(|editor| editor.sees("Create"));
    editor.menu(&["Create", "Coin Pickup"]);
    let (file, source) = ("game/plugins/coin/plugin.c", author.read("game/plugins/coin/plugin.c"));
    author.write(file, format!("\nint broken = ;\n{source}"));
    editor.wait_until(|editor| editor.log().iter().any(|entry| entry.file.ends_with("plugin.c") && entry.line == 2));
    author.write(file, source.replace("32, false", "64, false"));
    editor.wait_until(|editor| editor.log().iter().any(|entry| entry.text.contains("points retyped")));
    assert_eq!(editor.field::<u64>(editor.entity("Pickup"), "Pickup", "points"), 10);
}

#[test]
fn a_fork_takes_the_built_ins_place_and_follows_its_source() {
    let author = Sandbox::default();
    author.mortise(["new", "game"]).ok();
    assert!(author.mortise(["plugin", "fork", "nothing", "x"]).failure().contains("hierarchy"));
    author.mortise(["plugin", "fork", "hierarchy", "game/plugins/my-tree"]).ok();
    share_target_folder(&author);
    let editor = Setup::only(&["hierarchy"]).watching().headless();
    editor.editor.projects.open(&author.path("game"), None).unwrap();
    let editor = editor.with_window([900, 600]);
    editor.click("Trust");
    editor.wait_until(|editor| editor.plugin("hierarchy").path.contains("plugin-crates"));

    let file = "game/plugins/my-tree/src/panel.rs";
    author.write(file, author.read(file).replace("Search entities", "Find anything"));
    editor.wait_until(|editor| editor.sees("Find anything"));
    assert_eq!(
        editor.problems().iter().filter(|problem| !problem.contains("trust")).count(),
        0,
        "{:?}",
        editor.problems()
    );
}

#[test]
fn plugins_share_a_librarys_component_and_follow_its_source() {
    let author = Sandbox::default();
    author.mortise(["new", "game"]).ok();
    share_target_folder(&author);
    let uses = "use mortise_sdk::prelude::*; export_plugin!();
        #[command] fn count(editor: &mut Editor) -> usize { editor.scene().with::<shared_stats::Stats>().len() * shared_stats::FACTOR }";
    for id in ["arena", "shop"] {
        author.mortise(["plugin", "new", &format!("game/plugins/{id}")]).ok();
        let manifest = format!("game/plugins/{id}/Cargo.toml");
        author.write(
            &manifest,
            author.read(&manifest).replace("[dependencies]", "[dependencies]\nshared_stats = { path = \"../stats\" }"),
        );
        author.write(&format!("game/plugins/{id}/src/lib.rs"), uses);
    }
    let sdk = "[dependencies]\nmortise-sdk = { path = \"../.mortise-sdk/sdk\" }";
    author.write(
        "game/plugins/stats/Cargo.toml",
        format!("[package]\nname = \"shared_stats\"\nedition = \"2024\"\n{sdk}"),
    );
    let library = "use mortise_sdk::prelude::*; pub const FACTOR: usize = 1; #[derive(Component, Default)] pub struct Stats { pub level: u32 }";
    author.write("game/plugins/stats/src/lib.rs", library);

    let editor = Setup::only(&[]).watching().headless();
    editor.editor.projects.open(&author.path("game"), None).unwrap();
    let editor = editor.with_window([900, 600]);
    editor.click("Trust");
    let counts = |editor: &TestEditor| ["arena.count", "shop.count"].map(|id| editor.editor.run::<usize>(id, ()).ok());
    editor.wait_until(|editor| counts(editor) == [Some(0); 2]);
    editor.add(editor.spawn("Hero", None), "Stats", fields!());
    assert_eq!(counts(&editor), [Some(1); 2]);
    author.write("game/plugins/stats/src/lib.rs", library.replace("= 1", "= 7"));
    editor.wait_until(|editor| counts(editor) == [Some(7); 2]);
    assert_eq!(
        editor.problems().iter().filter(|problem| !problem.contains("trust")).count(),
        0,
        "{:?}",
        editor.problems()
    );
}

#[test]
fn a_required_sibling_is_found_and_its_removal_is_warned_of() {
    let author = Sandbox::default();
    author.write("base/plugin.lua", "plugin.version('2.1.0') plugin.command('answer', function() return 42 end)");
    author.write("extra/plugin.lua", "plugin.requires('base', '2')");
    author.write("extra/tests/asks.lua", "assert(editor.run('base.answer') == 42)");
    author.mortise(["plugin", "test", "extra"]).ok();
    for id in ["base", "extra"] {
        author.mortise(["plugin", "install", author.mortise(["plugin", "package", id]).ok().trim()]).ok();
    }
    assert!(author.mortise(["plugin", "remove", "base"]).stderr.contains(r#"the plugin "extra" needs "base""#));
}

#[test]
fn a_build_that_cannot_unwind_is_refused() {
    let author = Sandbox::default();
    author.mortise(["plugin", "new", "reckless"]).ok();
    let mut build = author.command(["plugin", "build", "reckless"]);
    let refusal = Outcome::of(build.env("CARGO_PROFILE_DEV_PANIC", "abort")).failure();
    assert!(refusal.contains(r#"cannot be built with panic = "abort""#), "{refusal}");
}
