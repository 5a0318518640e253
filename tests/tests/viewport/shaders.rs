//! Materials with a shader, and the render passes of plugins.

use crate::bench::Bench;
use crate::studio::{Studio, assert_color, brightness, hue, hues};
use mortise_tests::{Fixture, Outcome, Setup, example};

const GLOW: &str = "struct Parameters { tint: vec4<f32> }

fn surface(standard: Surface, parameters: Parameters) -> Surface {
    var glowing = standard;
    glowing.emissive = parameters.tint.rgb;
    return glowing;
}";

fn material(shader: &str, fields: &str) -> String {
    format!(r#"(format: 1, color: (0.0, 0.0, 0.0, 1.0), shader: Asset("", "assets/{shader}.wgsl"), {fields})"#)
}

#[test]
fn a_shader_fills_in_the_surface_from_its_parameters_defaults_and_textures() {
    let studio = Studio::new();
    // It uses some of the renderer's own names.
    let painted = "struct Parameters {
            light: vec3<f32>, // color, = (1, 0, 1)
            count: u32, // = 1
        }
        var unit: texture_2d<f32>; // data
        const frame = 1.0;
        fn shade(uv: vec2<f32>) -> vec3<f32> { return textureSample(unit, material_sampler, uv).rgb * frame; }
        fn surface(standard: Surface, parameters: Parameters) -> Surface {
            var made = standard;
            made.color = vec4<f32>(shade(standard.uv) * parameters.light * f32(parameters.count), 1.0);
            return made;
        }";
    studio.image("grey", [2, 2], |_, _| [128, 128, 128, 255]);
    for (file, text) in [
        ("glow.wgsl", GLOW.replace('\n', "\r\n")),
        ("painted.wgsl", format!("\u{feff}{painted}")),
        ("broken.wgsl", "fn surface(".into()),
        ("green.material.ron", material("glow", r#"parameters: {"tint": (0.0, 1.0, 0.0, 1.0), "gone": 3}"#)),
        ("red.material.ron", material("glow", r#"parameters: {"tint": (1, 0, 0)}"#)),
        ("plain.material.ron", material("painted", "unlit: true")),
        (
            "grey.material.ron",
            material("painted", r#"unlit: true, parameters: {"unit": Asset("", "assets/grey.png")}"#),
        ),
        ("broken.material.ron", material("broken", "")),
    ] {
        studio.sandbox.write(&format!("assets/{file}"), text);
    }
    let script = r#"flat_camera() made_of("broken", "quad", cell(0, 1))
        for column, name in ipairs{"green", "red", "plain", "grey"} do made_of(name, "quad", cell(column - 1, 0)) end"#;
    studio.check("128x128", script, |picture| {
        assert_eq!(hues(picture), "grmm m... .... ....");
        assert_color(picture, 80, 16, [255, 0, 255]);
        assert_color(picture, 112, 16, [188, 0, 188]);
    });
}

#[test]
fn what_a_shader_moves_or_cuts_out_casts_the_shadow_that_shows() {
    let studio = Studio::new();
    let shader = "fn displace(vertex: Vertex) -> vec3<f32> { return vertex.position + vec3<f32>(0.0, 1.0, 0.0); }
        fn surface(standard: Surface) -> Surface { var made = standard; made.color.a = standard.uv.x; return made; }";
    studio.sandbox.write("assets/half.wgsl", shader);
    studio.sandbox.write("assets/half.material.ron", material("half", "alpha: Mask"));
    let script = r#"flat_camera() put("Environment", { ambient = 0 }) put("Light", {}, { rotation = {0, -45, 0} })
        shape("quad", WHITE, { scale = {9, 9, 1} }) made_of("half", "quad", cell(0, 1, 2))"#;
    studio.check("128x128", script, |picture| {
        let is_dark = |(x, y)| brightness(picture, x, y) < 60;
        assert_eq!([(8, 16), (24, 16), (24, 48)].map(is_dark), [false, true, false]);
        assert_eq!([(72, 16), (88, 16), (88, 48)].map(is_dark), [false, true, false]);
    });
}

#[test]
fn a_mistake_in_a_shader_names_its_line() {
    let studio = Studio::new();
    studio.sandbox.write("test.scene.ron", "(format: 1, entities: [])");
    studio.sandbox.write("assets/glow.material.ron", material("glow", r#"parameters: {"tint": true}"#));
    for (from, to, says) in [
        ("tint.rgb", "tnit.rgb", "glow.wgsl:5: invalid field accessor"),
        ("tint.rgb", "tint", "glow.wgsl:5: "),
        ("return glowing;\n}", "return glowing;", "glow.wgsl:6: "),
        ("vec4<f32> }", "vec4<f32>,\n on: bool }", "glow.wgsl:2: a parameter must be"),
        ("vec4<f32> }", "vec4<f32> } // = 3", "glow.wgsl:1: 3 cannot be the default of tint"),
        (
            "standard: Surface, parameters: Parameters",
            "parameters: Parameters, standard: Surface",
            "glow.wgsl:3: surface must take",
        ),
        ("fn surface", "@group(0) @binding(0) var own: sampler;\nfn surface", "glow.wgsl:3: declare a texture as"),
        ("fn surface", "fn displace(v: Vertex) -> vec3<f32> { return dpdx(v.position); }\nfn surface", "glow.wgsl:"),
        ("fn surface", "fn sruface", "glow.wgsl:1: a material's shader needs"),
        ("", "", "its parameter tint is true"),
    ] {
        studio.sandbox.write("assets/glow.wgsl", GLOW.replace(from, to));
        let outcome = Outcome::of(&mut studio.sandbox.command(["check", "."]));
        let printed = format!("{}{}", outcome.stdout, outcome.stderr);
        assert!(outcome.status == Some(1) && printed.contains(says), "{to}: {printed}");
    }
}

/// A window on a new project, whose Scene panel is filled by a wall.
fn facing_a_wall(files: &[(&str, &str)], materials: &str) -> Bench {
    let bench = Bench(Setup::default().window());
    bench.sandbox.write("game/project.ron", r#"(format: 1, name: "Game", start_scene: "a.scene.ron")"#);
    bench.sandbox.write("game/a.scene.ron", "(format: 1, entities: [])");
    files.iter().for_each(|(file, text)| _ = bench.sandbox.write(&format!("game/assets/{file}"), text));
    bench.editor.projects.open(&bench.sandbox.path("game"), None).unwrap();
    bench.lua(&format!(
        "scene.spawn('Wall'):add('MeshRenderer', {{ materials = {{ {materials} }} }}).scale = vec3(3, 3, 3)"
    ));
    bench.settle();
    bench
}

#[test]
fn a_shaders_parameters_are_edited_in_the_inspector_and_a_broken_save_keeps_the_last_good_one() {
    let shader = "struct Parameters { green: f32 } fn surface(s: Surface, p: Parameters) -> Surface {
        var made = s; made.color = vec4<f32>(1.0, p.green, 0.0, 1.0); return made; }";
    let files = [("paint.wgsl", shader), ("paint.material.ron", &material("paint", "unlit: true"))];
    let bench = facing_a_wall(&files, "'assets/paint.material.ron'");
    let shows = |color| bench.count_pixels(color) > 5000;
    assert!(shows([255, 0, 0]));
    bench.lua("editor.click('Project tab') editor.click('assets folder') editor.click('paint.material.ron')");
    bench.lua("editor.scroll('Roughness', -2000) editor.type('Green', '1')");
    assert!(shows([255, 255, 0]));
    assert!(bench.undo());
    bench.settle();
    assert!(shows([255, 0, 0]));

    for (text, color) in
        [(shader.replace("0.0, 1.0)", "1.0, 1.0)"), [255, 0, 255]), (shader.replace("return", "retrun"), [255, 0, 255])]
    {
        bench.sandbox.write("game/assets/paint.wgsl", text);
        bench.run("assets.refresh", ());
        bench.settle();
        assert!(shows(color));
    }
    assert!(matches!(&bench.problems()[..], [only] if only.contains("paint.wgsl:2: ")), "{:?}", bench.problems());
}

const PASSES: &str = r#"
    #[derive(Component, Default)]
    struct Marked {}

    /// What is less than five metres away gets its red and green swapped.
    #[render_pass(with(Marked))]
    fn swap(drawing: &Drawing) -> Result<()> {
        drawing.effect("fn effect(p: Pixel) -> vec4<f32> { return vec4(p.color.grb, f32(p.depth < numbers[0].x)); }", &[Vec4::X * 5.0])
    }

    /// A band across the third row, which nearer things hide.
    #[render_pass(stage = Stage::AfterTransparent, with(Marked))]
    fn band(drawing: &Drawing) -> Result<()> {
        let shader = "@vertex fn place(@builtin(vertex_index) index: u32) -> @builtin(position) vec4<f32> {
                let corner = index % 3u + index / 3u;
                return view.clip_from_world * vec4(f32(corner & 1u) * 4.0 - 2.0, -f32(corner >> 1u), 1.0, 1.0);
            }
            @fragment fn shade() -> @location(0) vec4<f32> { return numbers[0]; }";
        let is_measured = drawing.scene.with::<MeshRenderer>().iter().all(|mesh| mesh.bounds().is_some());
        drawing.triangles(shader, &[vec4(1.0, 0.0, 1.0, f32::from(is_measured))], 6, 1)
    }

    #[render_pass(stage = Stage::Post)]
    fn faulty(drawing: &Drawing) -> Result<()> {
        drawing.effect("fn effect(p: Pixel) -> vec4<f32> { return nothing; }", &[])
    }
"#;

#[test]
fn passes_run_at_their_stages_with_colour_and_depth_also_in_a_cameras_target() {
    let fixture = Fixture::new("passes", PASSES);
    let studio = Studio::new().with_plugin(&fixture);
    studio.material("red", "color: (1.0, 0.0, 0.0, 1.0), unlit: true");
    studio.sandbox.write("assets/feed.target.ron", "(format: 1, size: (64, 64))");
    let scene = r#"camera = flat_camera()
        made_of("red", "quad", cell(0, 0, 0)) made_of("red", "quad", cell(1, 0, 8)) made_of("red", "quad", cell(0, 2, 2))
        put("SpriteRenderer", { color = RED }, cell(1, 1, 9)) made_of("red", "quad", cell(1, 1, 8))"#;
    studio.check("64x64", scene, |picture| assert_eq!(hues(picture), "rr.. .r.. r... ...."));
    let marked = format!("{scene} put('Marked', {{}})");
    studio.check("64x64", &marked, |picture| assert_eq!(hues(picture), "rg.. .r.. rmmm ...."));
    studio.check("2100x2100", &marked, |picture| {
        assert_eq!([(700, 100), (2090, 1300)].map(|(x, y)| hue(picture, x, y)), ['g', 'm'])
    });
    let relayed = r#"camera:set("Camera", { target = "assets/feed.target.ron" }) flat_camera({ position = {50, 9, 10} })
        put("SpriteRenderer", { texture = "assets/feed.target.ron" }, { position = {50, 9, 0}, scale = {4, 4, 1} })"#;
    studio.check("64x64", &format!("{marked} {relayed}"), |picture| assert_eq!(hues(picture), "rg.. .r.. rmmm ...."));
}

#[test]
fn a_faulty_pass_is_set_aside_until_its_plugin_is_mended() {
    let bench = facing_a_wall(&[], "");
    let load = |color: &str| {
        let pass = format!(
            "function(drawing) drawing:effect('fn effect(p: Pixel) -> vec4f {{ return {color}; }}', {{ color(0, 1, 0) }}) end"
        );
        let file = bench.sandbox.write("tint/plugin.lua", format!("plugin.render_pass({{ stage = 'post' }}, {pass})"));
        bench.editor.plugins.load(file.parent().unwrap()).unwrap();
        bench.settle();
    };
    load("nothing");
    bench.lua("scene.find('Wall').position = vec3(0, 1, 0)");
    bench.settle();
    assert!(
        matches!(&bench.problems()[..], [only] if only.contains("tint.render_pass is set aside") && only.contains("`nothing`"))
    );
    load("numbers[0]");
    assert!(bench.count_pixels([0, 255, 0]) > 100_000);
    load("numbers[0].grba");
    assert!(bench.count_pixels([255, 0, 0]) > 100_000);
    bench.run("plugins.enable", (String::from("tint"), false));
    bench.settle();
    assert_eq!(bench.count_pixels([255, 0, 0]), 0);
}

#[test]
fn the_water_example_hides_what_is_deep_and_leaves_what_is_above_it() {
    let studio = Studio::new().with_library(example("water"));
    let script = r#"flat_camera({ position = {0, 10, 0}, rotation = {-90, 0, 0} }) put("Water", { color = GREEN, waves = 0 })
        for x, height in ipairs{ 1, -0.2, -9 } do shape("plane", RED, { position = {x - 2.5, height, -1.5} }) end"#;
    studio.check("64x64", script, |picture| assert_eq!(hues(picture), "rrgg gggg gggg gggg"));
}
