//! What a mesh brings besides triangles, and the culling, levels of detail and thumbnails of meshes.

use crate::bench::{Bench, SPATIAL, part};
use crate::studio::{Studio, assert_color, brightness, hues};
use mortise_tests::{Fixture, Setup, Vec3, checkout, fields, vec3};
use mortise_value::AssetRef;

const STOCK: &str = r#"
    use mortise_sdk::Packed;
    use mortise_sdk::spatial::Image;

    fn sheet(cells: u32, height: impl Fn(Vec2) -> f32) -> Mesh {
        let mut mesh = Mesh::default();
        for index in 0..(cells + 1) * (cells + 1) {
            let uv = vec2((index % (cells + 1)) as f32, (index / (cells + 1)) as f32) / cells as f32;
            mesh.vertex(vec3(uv.x - 0.5, 0.5 - uv.y, height(uv)), Vec3::Z, uv);
            if uv.max_element() < 1.0 {
                mesh.quad([index, index + cells + 1, index + cells + 2, index + 1]);
            }
        }
        mesh
    }

    #[on_load]
    fn stock(editor: &mut Editor) -> Result<()> {
        let put = |name: &str, mesh: Mesh| editor.assets().put(&AssetRef::new(name), &mesh);
        let square = sheet(1, |_| 0.0);
        put("test:slots", Mesh { submeshes: vec![12, 0, 12], ..sheet(2, |_| 0.0) })?;
        put("test:painted", Mesh { colors: Packed(vec![vec4(0.2158, 0.0, 1.0, 1.0); 4]), ..square.clone() })?;
        put("test:upward", Mesh { tangents: Packed(vec![vec4(0.0, 1.0, 0.0, 1.0); 4]), ..square.clone() })?;
        put("test:downward", Mesh { tangents: Packed(vec![vec4(0.0, -1.0, 0.0, 1.0); 4]), ..square.clone() })?;
        let (normals, tangents) = (Packed(vec![Vec3::ZERO; 4]), Packed(vec![Vec4::ZERO; 4]));
        put("test:degenerate", Mesh { normals, tangents, uvs: Packed(vec![Vec2::ZERO; 4]), ..square })?;
        put("test:hills", sheet(60, |uv| (uv.x * 9.0).sin() * (uv.y * 9.0).sin() * 0.05))
    }

    /// The thumbnail's middle pixel and its corner.
    #[command("stock.thumbnail")]
    fn thumbnail(editor: &mut Editor) -> Result<Vec<u32>> {
        let ball = MeshRenderer { color: Color::rgb(1.0, 0.0, 0.0), ..MeshRenderer::new("builtin:sphere") };
        let meshes = vec![(ball, Packed(vec![Mat4::from_translation(Vec3::X * 50.0)]))];
        let image: Image = editor.call(mortise_sdk::assets::services::THUMBNAIL, (meshes, 32u32))?;
        let pixel = |index: usize| image.pixels.0[index * 4..][..4].iter().map(|byte| u32::from(*byte));
        Ok(pixel(16 * 32 + 16).chain(pixel(0)).collect())
    }
"#;

#[test]
fn slots_vertex_colours_and_tangents_are_used_and_a_degenerate_mesh_is_still_lit() {
    let stock = Fixture::new("stock", STOCK);
    let studio = Studio::new().with_plugin(&stock);
    studio.material("red", "color: (1.0, 0.0, 0.0, 1.0)").material("green", "color: (0.0, 1.0, 0.0, 1.0)");
    studio.image("lean", [1, 1], |_, _| [218, 128, 218, 255]).material("lean", "normal_map: <lean>");
    studio.material("unlit", "unlit: true").material("white", "metallic: 0.0");
    let script = r#"flat_camera()
        put("Light", { shadows = false }, { rotation = {-60, 0, 0} })
        function stock(mesh, materials, transform)
            for slot, name in ipairs(materials) do materials[slot] = "assets/" .. name .. ".material.ron" end
            put("MeshRenderer", { mesh = "test:" .. mesh, materials = materials }, transform)
        end
        stock("slots", {"red", "white", "green"}, cell(0, 0.5, 0, { scale = {1, 2, 1} }))
        stock("painted", {"unlit"}, cell(1, 0))
        stock("upward", {"lean"}, cell(0, 2)) stock("downward", {"lean"}, cell(1, 2))
        stock("degenerate", {"lean"}, cell(2, 2)) made_of("white", "cube", cell(3, 2, 0, { scale = {1, 1, 0} }))
        made_of("white", "quad", cell(3, 3))"#;
    studio.check("128x128", script, |picture| {
        assert_eq!(hues(picture), "rm.. g... .... ....");
        assert_color(picture, 48, 16, [128, 0, 255]);
        assert!(brightness(picture, 16, 80) > brightness(picture, 48, 80) + 70);
        for x in [80, 112] {
            assert!((brightness(picture, x, 80) - brightness(picture, 112, 112)).abs() < 3);
        }
    });
}

#[test]
fn what_is_out_of_sight_is_not_drawn() {
    let bench = Bench::open();
    bench.look(vec3(0.0, 0.0, 8.0), Vec3::ZERO);
    for position in [Vec3::ZERO, Vec3::X, Vec3::X * 90.0, Vec3::Z * 20.0, Vec3::Y * -60.0] {
        bench.cube(position);
    }
    bench.shape("cube", None, fields!(position: Vec3::X * 90.0, scale: vec3(180.0, 1.0, 1.0)));
    bench.show_statistics();
    assert_eq!([bench.figure("Meshes"), bench.figure("Draw calls")], [3, 1]);
}

#[test]
fn far_meshes_lose_triangles_and_the_inspector_counts_them() {
    let stock = Fixture::new("stock", STOCK);
    let bench = Bench(Setup::only(&[SPATIAL, &["inspector"]].concat()).plugin(stock.path()).window());
    let hills = bench.spawn("Hills", None);
    bench.add(hills, "MeshRenderer", fields!(mesh: AssetRef::new("test:hills")));
    bench.select(&[hills]);
    bench.show_statistics();
    bench.wait_until(|editor| editor.sees("LODs") && !editor.sees("Simplifying…"));
    assert!(bench.sees("3721") && bench.sees("7200"));
    let [near, far] = [0.5, 60.0].map(|distance| {
        bench.look(Vec3::Z * distance, Vec3::ZERO);
        bench.figure("Triangles")
    });
    assert!(near == 7200 && (1..1000).contains(&far), "{near} and {far}");
    assert_eq!(part::<u64>(&bench.run("geometry.measure", ()), "triangles"), 7200);
}

#[test]
fn a_thumbnail_frames_its_meshes_on_a_clear_background() {
    let stock = Fixture::new("stock", STOCK);
    let editor = Setup::only(&["render"]).plugin(stock.path()).headless();
    let bytes: Vec<u32> = editor.editor.run("stock.thumbnail", ()).unwrap();
    assert!(bytes[0] > 150 && bytes[1] < 90 && bytes[3] == 255 && bytes[7] == 0, "{bytes:?}");
}

#[test]
fn undoing_an_import_warns_of_no_missing_file() {
    let bench = Bench::with_kit(&["images"]);
    let model = "mtllib sign.mtl\nusemtl paint\nvt 0 0\nv 0 0 0\nv 0 0 4\nv 4 0 0\nf 1/1 2/1 3/1\n";
    bench.sandbox.write("sign.obj", model);
    bench.sandbox.write("sign.mtl", "newmtl paint\nmap_Kd red.png\n");
    image::RgbImage::from_pixel(4, 4, image::Rgb([255, 0, 0])).save(bench.sandbox.path("red.png")).unwrap();
    std::fs::copy(checkout().join("assets/fonts/Inter-SemiBold.otf"), bench.sandbox.path("bold.otf")).unwrap();
    let is_listed = |file: &str| bench.lua("table.concat(editor.assets(), ' ')").contains(file);
    for file in ["sign.obj", "red.png", "bold.otf"] {
        bench.lua(&format!("editor.import({:?})", bench.sandbox.path(file)));
        bench.look(vec3(1.0, 6.0, 3.0), Vec3::X);
        assert!(is_listed(file) && !bench.outline().is_empty(), "{file}");
        bench.undo();
        bench.look(vec3(2.0, 6.0, 3.0), Vec3::X);
        assert!(!is_listed(file), "{file}");
        assert_eq!(bench.problems(), [""; 0], "{file}");
    }
}
