//! Ways to see what an import or export holds.

use mortise_tests::{Outcome, Sandbox, Setup, Vec3};
use serde_json::Value;

pub const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

/// Runs a command without the plugins that are only panels, since loading them takes most of a run.
fn run(sandbox: &Sandbox, arguments: &[&str]) -> Outcome {
    let needed = ["animation", "assets", "gltf", "hazel", "images", "obj", "render", "transform"];
    let others = Setup::built_ins().into_iter().filter(|id| !needed.contains(&id.as_str()));
    Outcome::of(sandbox.command(arguments).args(others.flat_map(|id| ["--without".into(), id])))
}

/// What `mortise info` says of a file, and its warnings.
#[track_caller]
pub fn info(sandbox: &Sandbox, file: &str) -> (Value, String) {
    let outcome = run(sandbox, &["info", file, "--json"]);
    let warnings = outcome.stderr.clone();
    (serde_json::from_str(&outcome.ok()).unwrap(), warnings)
}

/// Converts a file, and gives the warnings.
#[track_caller]
pub fn convert(sandbox: &Sandbox, from: &str, to: &str) -> String {
    let outcome = run(sandbox, &["convert", from, to]);
    let warnings = outcome.stderr.clone();
    outcome.ok();
    warnings
}

/// The JSON of a file's export as glTF.
#[track_caller]
pub fn as_gltf(sandbox: &Sandbox, file: &str) -> Value {
    convert(sandbox, file, "out.gltf");
    serde_json::from_str(&sandbox.read("out.gltf")).unwrap()
}

/// Checks that importing these contents fails with an error that has the file's name and `cause`.
#[track_caller]
pub fn refused(name: &str, contents: impl AsRef<[u8]>, cause: &str) {
    let sandbox = Sandbox::default();
    sandbox.write(name, contents);
    let error = run(&sandbox, &["info", name]).failure();
    assert!(error.contains(name) && error.contains(cause) && !error.contains("panic"), "wanted {cause:?}: {error}");
}

/// A number, or the numbers of a list.
pub fn numbers(value: &Value) -> Vec<f64> {
    value.as_array().map_or_else(|| Vec::from_iter(value.as_f64()), |items| items.iter().flat_map(numbers).collect())
}

#[track_caller]
pub fn assert_near(value: &Value, wanted: &[f64]) {
    let found = numbers(value);
    let near = found.len() == wanted.len() && found.iter().zip(wanted).all(|(a, b)| (a - b).abs() < 1e-3);
    assert!(near, "{value} is not {wanted:?}");
}

/// The first three numbers of each of an OBJ file's statements with this keyword.
pub fn vectors(obj: &str, keyword: &str) -> Vec<Vec3> {
    let statements = obj.lines().filter_map(|line| line.strip_prefix(keyword)?.strip_prefix(' '));
    let vector = |rest: &str| {
        let mut numbers = rest.split(' ').map(|word| word.parse().unwrap());
        Vec3::from_array([(); 3].map(|()| numbers.next().unwrap_or(0.0)))
    };
    statements.map(vector).collect()
}

/// The corners of each triangle of an OBJ file that we wrote.
pub fn triangles(obj: &str) -> Vec<[Vec3; 3]> {
    let positions = vectors(obj, "v");
    let corner = |word: &str| positions[word.split('/').next().unwrap().parse::<usize>().unwrap() - 1];
    let faces = obj.lines().filter_map(|line| line.strip_prefix("f "));
    faces.map(|face| face.split(' ').map(corner).collect::<Vec<_>>().try_into().unwrap()).collect()
}

/// A triangle's normal, as long as its area.
pub fn facing([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a) / 2.0
}

/// A small picture of one colour.
pub fn picture(color: [u8; 3], format: image::ImageFormat) -> Vec<u8> {
    let mut file = std::io::Cursor::new(Vec::new());
    image::RgbImage::from_pixel(4, 2, color.into()).write_to(&mut file, format).unwrap();
    file.into_inner()
}

pub fn png(color: [u8; 3]) -> Vec<u8> {
    picture(color, image::ImageFormat::Png)
}

/// The colour of a picture's first pixel.
#[track_caller]
pub fn color_of(sandbox: &Sandbox, file: &str) -> [u8; 3] {
    image::open(sandbox.path(file)).unwrap().into_rgb8()[(0, 0)].0
}
