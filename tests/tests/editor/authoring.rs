//! A plugin author's loop, with real crates that cargo builds outside this checkout.

use mortise_tests::*;
use std::path::PathBuf;

fn last_line(output: &str) -> PathBuf {
    output.lines().last().unwrap().into()
}

#[test]
fn a_new_plugin_builds_passes_its_test_and_is_shared_as_a_package() {
    let author = Sandbox::default();
    author.mortise(["plugin", "new", "treasure-chest"]).ok();
    let built = author.mortise(["plugin", "build", "treasure-chest"]);
    assert!(!built.stderr.contains("warning"), "{}", built.stderr);
    let library = last_line(&built.ok());
    // Started from a desktop, the editor may not have cargo on its `PATH`.
    let elsewhere =
        Outcome::of(author.command(["plugin", "build", "treasure-chest"]).env("PATH", "").env("CARGO_HOME", "."));
    assert!(elsewhere.failure().contains("building a plugin needs Rust"));
    assert!(
        author
            .mortise(["plugin", "check", library.to_str().unwrap()])
            .ok()
            .contains("component     treasure-chest.Pickup")
    );
    assert_eq!(author.mortise(["plugin", "test", "treasure-chest"]).ok(), "ok     pickup.lua\n1 passed, 0 failed\n");

    author.write("treasure-chest/tests/wrong.lua", "\neditor.click('Nowhere')");
    assert!(author.mortise(["plugin", "test", "treasure-chest"]).failure().contains("wrong.lua:2"));

    author.write("treasure-chest/assets/icons/chest.txt", "gold");
    let package = author.path(last_line(&author.mortise(["plugin", "package", "treasure-chest"]).ok()));
    let user = Sandbox::default();
    let without_rust = |arguments: &[&str]| Outcome::of(user.command(arguments).env("PATH", ""));
    let whole = std::fs::read(&package).unwrap();
    user.write("cut.mortise-plugin", &whole[..whole.len() / 2]);
    assert!(
        without_rust(&["plugin", "install", "cut.mortise-plugin"]).failure().contains("not a whole plugin package")
    );
    // The same package, with its first file turned into a link.
    let mut linked = whole.clone();
    linked[156..158].copy_from_slice(b"2/");
    linked[148..156].fill(b' ');
    let checksum = format!("{:06o}\0", linked[..512].iter().map(|byte| u32::from(*byte)).sum::<u32>());
    linked[148..155].copy_from_slice(checksum.as_bytes());
    user.write("linked.mortise-plugin", linked);
    assert!(without_rust(&["plugin", "install", "linked.mortise-plugin"]).failure().contains("not a whole plugin"));
    without_rust(&["plugin", "install", package.to_str().unwrap()]).ok();
    assert_eq!(user.read("home/plugins/treasure-chest/assets/icons/chest.txt"), "gold");
    assert_eq!(
        user.lua("editor.run('treasure-chest.add') print(scene.find('Pickup'):get('Pickup').points)").ok(),
        "10\n"
    );
    without_rust(&["plugin", "remove", "treasure-chest"]).ok();
    assert!(!without_rust(&["plugin", "list"]).ok().contains("treasure-chest"));
}

#[test]
fn a_projects_plugin_is_built_and_follows_its_source_once_trusted() {
    let author = Sandbox::default();
    author.mortise(["new", "game"]).ok();
    author.mortise(["plugin", "new", "game/plugins/loot"]).ok();
    assert!(author.path("game/plugins/.mortise-sdk/sdk/Cargo.toml").exists());
    let target = mortise_value::Quoted(target().join("plugin-crates").to_str().unwrap()).to_string();
    author.write("game/.cargo/config.toml", format!("build.target-dir = {target}"));

    let stranger = Sandbox::default();
    let list = |more: &[&str]| {
        stranger.mortise([&["plugin", "list", "--project", author.path("game").to_str().unwrap()], more].concat())
    };
    assert!(list(&[]).stderr.contains("(loot) are not loaded until you trust it") && !list(&[]).ok().contains("loot"));
    assert!(list(&["--trust"]).ok().contains("loot"));

    let editor = Setup::only(&["transform"]).watching().headless();
    editor.editor.projects.open(&author.path("game"), None).unwrap();
    let editor = editor.with_window([900, 600]);
    editor.click("Trust");
    editor.wait_until(|editor| editor.sees("Create"));
    editor.menu(&["Create", "Loot Pickup"]);

    let (file, source) = ("game/plugins/loot/src/lib.rs", author.read("game/plugins/loot/src/lib.rs"));
    author.write(file, source.replace("points: 10 }", "points: oops }"));
    editor.wait_until(|editor| editor.problems().iter().any(|problem| problem.contains("did not build")));
    let error = editor.log().into_iter().find(|entry| entry.text.contains("cannot find value `oops`")).unwrap();
    assert_eq!(PathBuf::from(error.file), author.path(file).canonicalize().unwrap());
    assert!(source.lines().nth(error.line as usize - 1).unwrap().contains("points: 10 }"));
    editor.run("loot.add", ());

    // The whole folder is replaced, as by `git switch`, and the mistake shows inside one of the SDK's macros.
    std::fs::remove_dir_all(author.path("game/plugins/loot/src")).unwrap();
    author.write(file, format!("fn wrong() -> u32 {{ bail!(\"no\") }}\n{}", source.replace("//!", "//")));
    let mismatch = |editor: &TestEditor| editor.log().into_iter().find(|entry| entry.text.contains("mismatched types"));
    editor.wait_until(|editor| mismatch(editor).is_some());
    assert!(mismatch(&editor).unwrap().text.starts_with("src/lib.rs:1:"));

    // Saved by renaming, as many editors do.
    let fixed = author.write(
        "game/plugins/loot/new",
        source.replace("Loot Pickup", "Gold").replace("    points: u32,", "    points: u64,"),
    );
    std::fs::rename(fixed, author.path(file)).unwrap();
    editor
        .wait_until(|editor| editor.log().iter().any(|entry| entry.text.contains("2 x loot.Pickup (points retyped)")));
    editor.menu(&["Create", "Gold"]);
    assert_eq!((editor.outline().as_str(), editor.steps().len()), ("Pickup Pickup Pickup", 3));

    // In another project, an installed plugin of that id has its place again.
    let installed =
        editor.sandbox.write("home/plugins/loot/libloot.so", std::fs::read(Fixture::new("loot", "").path()).unwrap());
    author.mortise(["new", "other"]).ok();
    editor.editor.projects.open(&author.path("other"), None).unwrap();
    assert!(editor.editor.plugins.list().iter().any(|plugin| installed.to_str() == Some(&plugin.path)));
}

#[test]
fn a_plugin_built_by_the_oldest_supported_compiler_loads() {
    let Some(toolchain) = std::env::var_os("MORTISE_OLD_RUST").map(|folder| PathBuf::from(folder).join("bin")) else {
        // Written past the test harness's capture, so that the skip is seen.
        return std::io::Write::write_all(
            &mut std::io::stderr(),
            b"skipped: set MORTISE_OLD_RUST to a Rust 1.88 toolchain\n",
        )
        .unwrap();
    };
    let sandbox = Sandbox::default();
    sandbox.mortise(["plugin", "new", "vintage"]).ok();
    let path =
        std::env::join_paths([toolchain].into_iter().chain(std::env::split_paths(&std::env::var_os("PATH").unwrap())))
            .unwrap();
    let old = |command| {
        Outcome::of(sandbox.command(["plugin", command, "vintage"]).env("PATH", &path).env_remove("RUSTC")).ok()
    };
    let library = std::fs::read(last_line(&old("build"))).unwrap();
    assert!(library.windows(18).any(|bytes| bytes == b"rustc version 1.88"));
    assert!(old("test").ends_with("1 passed, 0 failed\n"));
}
