//! The `mortise` binary, on scenes and projects.

use mortise_tests::*;

const TWO_CUBES: &str = r#"
local a = scene.spawn("A")
a:add("MeshRenderer", { mesh = "builtin:cube" })
a:set("Transform", { position = { 1, 2, 3 }, scale = { 2, 2, 2 } })
scene.spawn("B", a):add("MeshRenderer", { mesh = "builtin:cube" })
editor.save("cubes.scene.ron")"#;

#[test]
fn new_makes_a_project_and_never_overwrites_one() {
    let sandbox = Sandbox::default();
    assert_eq!(sandbox.mortise(["new", "my \"game\""]).ok(), "");
    for part in ["project.ron", "scenes/main.scene.ron", "assets", "scripts", "plugins"] {
        assert!(sandbox.path("my \"game\"").join(part).exists(), "{part}");
    }
    assert_eq!(
        sandbox.mortise(["info", "my \"game\"", "--json"]).ok(),
        "{\"entities\":0,\"triangles\":0,\"bounds\":null,\"components\":{}}\n"
    );
    assert!(sandbox.mortise(["new", "my \"game\"", "--demo"]).failure().contains("is not empty"));
}

#[test]
fn info_and_convert_need_no_adapter() {
    let sandbox = Sandbox::default();
    let blind = |arguments: &[&str]| Outcome::of(sandbox.command(arguments).env("WGPU_BACKEND", "metal"));
    sandbox.lua(TWO_CUBES).ok();
    let expected = r#"{"entities":2,"triangles":24,"bounds":{"min":[0.0,1.0,2.0],"max":[2.0,3.0,4.0]},"components":{"MeshRenderer":2,"Transform":2}}"#;
    assert_eq!(blind(&["info", "cubes.scene.ron", "--json"]).ok().trim(), expected);
    blind(&["convert", "cubes.scene.ron", "out/copy.scene.ron", "--without", "render"]).ok();
    assert_eq!(sandbox.read("out/copy.scene.ron"), sandbox.read("cubes.scene.ron"));
    for command in ["render", "screenshot"] {
        assert!(
            blind(&[command, "cubes.scene.ron", "-o", "a.png"])
                .failure()
                .contains("no graphics adapter was found: install")
        );
    }
}

#[test]
fn render_and_screenshot_write_pictures_of_the_size_asked_for() {
    let sandbox = Sandbox::default();
    sandbox.lua(TWO_CUBES).ok();
    sandbox.mortise(["render", "cubes.scene.ron", "-o", "cubes.png", "--size", "200x100"]).ok();
    sandbox.mortise(["screenshot", "-o", "editor.png", "--size", "900x500"]).ok();
    for (name, size) in [("cubes.png", (200, 100)), ("editor.png", (900, 500))] {
        let picture = image::open(sandbox.path(name)).unwrap().into_rgba8();
        assert_eq!(picture.dimensions(), size);
        assert_ne!(picture.get_pixel(size.0 / 2, size.1 / 2), picture.get_pixel(1, size.1 / 2));
    }
}

#[test]
fn failures_exit_with_one_and_wrong_usage_with_two() {
    let sandbox = Sandbox::default();
    sandbox.write("bad.scene.ron", "(format: 1,\n entities: [oops");
    assert!(
        sandbox.mortise(["convert", "bad.scene.ron", "out.scene.ron"]).failure().starts_with("error: bad.scene.ron:2:")
    );
    assert!(!sandbox.path("out.scene.ron").exists());
    assert!(sandbox.mortise(["info", "gone.scene.ron"]).failure().contains("gone.scene.ron: No such file"));
    assert!(sandbox.mortise([""; 0]).failure().contains("there is no display"));
    assert!(
        Outcome::of(sandbox.command([""; 0]).env("DISPLAY", ":7731"))
            .failure()
            .contains("the window could not be opened")
    );
    for usage in [
        &["info"][..],
        &["render", "a.scene.ron", "-o", "a.png", "--size", "0x9"],
        &["plugin", "frobnicate"],
        &["--nonsense"],
    ] {
        assert_eq!(sandbox.mortise(usage).status, Some(2), "{usage:?}");
    }
}

#[test]
fn plugin_list_follows_plugin_and_without_and_only_a_named_bad_library_stops_it() {
    let sandbox = Sandbox::default();
    sandbox.write("home/plugins/bad/bad.so", "text");
    assert!(sandbox.mortise(["plugin", "list", "--plugin", "home/plugins/bad/bad.so"]).failure().contains("refused"));
    let table = example("table");
    let listed = sandbox.mortise([
        "plugin",
        "list",
        "--json",
        "--without",
        "lua",
        "--without",
        "hierarchy",
        "--plugin",
        table.to_str().unwrap(),
    ]);
    assert!(listed.stderr.contains("bad.so was not loaded: it is not a library"));
    let plugins: Vec<serde_json::Value> = serde_json::from_str(&listed.ok()).unwrap();
    assert_eq!(plugins.len(), Setup::built_ins().len() - 1);
    assert_eq!(plugins.iter().find(|plugin| plugin["id"] == "hierarchy").unwrap()["path"], table.to_str().unwrap());
}

#[test]
fn a_wrong_assignment_to_an_entity_names_the_scripts_line() {
    for (assignment, cause) in
        [("e.name = nil", "nil"), ("e.active = 'false'", "true or false"), ("e.parent = e", "use set_parent")]
    {
        let error = Sandbox::default().lua(&format!("local e = scene.spawn('E')\n{assignment}")).failure();
        assert!(error.starts_with("error: script.lua:2: ") && error.contains(cause), "{error}");
    }
}
