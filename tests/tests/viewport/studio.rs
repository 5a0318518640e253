//! Makes small scenes, draws them with `mortise render` on Vulkan and on OpenGL, and reads the pixels.

use image::RgbaImage;
use mortise_tests::{Fixture, Outcome, Sandbox};
use std::process::Command;

/// In front of each scene's script. The camera shows 4 by 4 metres around the origin.
const PRELUDE: &str = r#"
    function put(component, fields, transform, parent)
        local entity = scene.spawn(component, parent)
        entity:set("Transform", transform or {})
        entity:add(component, fields)
        return entity
    end
    function shape(mesh, color, transform, parent)
        return put("MeshRenderer", { mesh = "builtin:" .. mesh, color = color }, transform, parent)
    end
    function flat_camera(transform)
        return put("Camera", { projection = "Orthographic", size = 4 }, transform or { position = {0, 0, 10} })
    end
    function made_of(material, mesh, transform)
        local fields = { mesh = "builtin:" .. mesh, materials = { "assets/" .. material .. ".material.ron" } }
        return put("MeshRenderer", fields, transform)
    end
    -- The pose of a one-metre square in a column and row of the picture, from its top left.
    function cell(column, row, z, transform)
        transform = transform or {}
        transform.position = { column - 1.5, 1.5 - row, z or 0 }
        return transform
    end
    RED, GREEN, WHITE = {1, 0, 0, 1}, {0, 1, 0, 1}, {1, 1, 1, 1}
"#;

/// A project whose scenes are drawn on each back end.
pub struct Studio {
    pub sandbox: Sandbox,
    /// Given to every command.
    options: Vec<String>,
}

impl Studio {
    pub fn new() -> Self {
        let sandbox = Sandbox::default();
        sandbox.write("project.ron", r#"(format: 1, name: "Studio", start_scene: "test.scene.ron")"#);
        Self { sandbox, options: vec!["--project".into(), ".".into()] }
    }

    pub fn with_plugin(self, fixture: &Fixture) -> Self {
        self.with_library(fixture.path())
    }

    pub fn with_library(mut self, library: std::path::PathBuf) -> Self {
        self.options.extend(["--plugin".into(), library.display().to_string()]);
        self
    }

    /// Writes `assets/NAME.png`.
    pub fn image(&self, name: &str, [width, height]: [u32; 2], paint: impl Fn(u32, u32) -> [u8; 4]) -> &Self {
        let path = self.sandbox.write(&format!("assets/{name}.png"), "");
        RgbaImage::from_fn(width, height, |x, y| paint(x, y).into()).save(path).unwrap();
        self
    }

    /// Writes `assets/NAME.material.ron`. In its fields, `<name>` is the image of that name.
    pub fn material(&self, name: &str, fields: &str) -> &Self {
        let fields = fields.replace('<', r#"Asset("", "assets/"#).replace('>', r#".png")"#);
        self.sandbox.write(&format!("assets/{name}.material.ron"), format!("(format: 1, {fields})"));
        self
    }

    pub fn mortise(&self, arguments: &[&str]) -> Command {
        self.sandbox.command(arguments.iter().copied().chain(self.options.iter().map(String::as_str)))
    }

    /// Makes `test.scene.ron` by a script, and checks its picture from each back end.
    pub fn check(&self, size: &str, script: &str, expect: impl Fn(&RgbaImage)) {
        self.sandbox.write("make.lua", format!("{PRELUDE}{script}\neditor.save('test.scene.ron')"));
        Outcome::of(&mut self.mortise(&["run", "make.lua"])).ok();
        for backend in ["vulkan", "gl"] {
            println!("on {backend}");
            let mut command = self.mortise(&["render", "test.scene.ron", "-o", "out.png", "--size", size]);
            Outcome::of(command.env("WGPU_BACKEND", backend)).ok();
            expect(&image::open(self.sandbox.path("out.png")).unwrap().into_rgba8());
        }
    }
}

/// [`Studio::check`] for a scene that needs no files.
pub fn check(size: &str, script: &str, expect: impl Fn(&RgbaImage)) {
    Studio::new().check(size, script, expect);
}

#[track_caller]
pub fn assert_color(picture: &RgbaImage, x: u32, y: u32, expected: [u8; 3]) {
    let found = picture.get_pixel(x, y).0;
    assert!((0..3).all(|at| found[at].abs_diff(expected[at]) <= 3), "{found:?} at {x}, {y} is not {expected:?}");
}

/// `r`, `g` or `m` where red, green or magenta is plain to see, and otherwise a dot.
pub fn hue(picture: &RgbaImage, x: u32, y: u32) -> char {
    match picture.get_pixel(x, y).0.map(i32::from) {
        [r, g, b, _] if r > g.max(b) + 40 => 'r',
        [r, g, b, _] if g > r.max(b) + 40 => 'g',
        [r, g, b, _] if r.min(b) > g + 40 => 'm',
        _ => '.',
    }
}

/// The hue in the middle of each of 4 by 4 squares, row by row.
pub fn hues(picture: &RgbaImage) -> String {
    let (width, height) = picture.dimensions();
    let row =
        |y: u32| (0..4).map(|x| hue(picture, width * (2 * x + 1) / 8, height * (2 * y + 1) / 8)).collect::<String>();
    [0, 1, 2, 3].map(row).join(" ")
}

pub fn brightness(picture: &RgbaImage, x: u32, y: u32) -> i32 {
    picture.get_pixel(x, y)[1].into()
}
