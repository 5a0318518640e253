//! OBJ and MTL as other tools write them, and as they should not.

use crate::reading::*;
use mortise_tests::{Sandbox, Vec3, vec3};

/// The OBJ that we write for this one.
fn rewritten(obj: &str) -> String {
    let sandbox = Sandbox::default();
    sandbox.write("in.obj", obj);
    convert(&sandbox, "in.obj", "out.obj");
    sandbox.read("out.obj")
}

#[test]
fn concave_polygons_keep_their_area_and_winding() {
    let dart: &[[i32; 2]] = &[[0, 0], [2, 1], [4, 0], [2, 4]];
    let comb = &[[0, 0], [1, 0], [2, 0], [3, 0], [3, 3], [2, 3], [2, 1], [1, 1], [1, 3], [0, 3]];
    let ring = &[[0, 0], [3, 0], [3, 3], [0, 3], [0, 0], [1, 1], [1, 2], [2, 2], [2, 1], [1, 1]];
    for (outline, area) in [(dart, 6.0), (comb, 7.0), (ring, 8.0)] {
        for (right, up) in [(Vec3::X, Vec3::Y), (Vec3::X, Vec3::Z), (vec3(0.6, 0.0, 0.8), Vec3::NEG_Y)] {
            let points = outline.iter().map(|[x, y]| right * *x as f32 + up * *y as f32);
            let mut obj: String = points.map(|at| format!("v {} {} {}\n", at.x, at.y, at.z)).collect();
            let count = outline.len();
            for first in 0..count {
                let corners = (0..count).map(|corner| format!(" {}", (first + corner) % count + 1));
                obj += &format!("f{}\n", corners.collect::<String>());
            }
            let triangles = triangles(&rewritten(&obj));
            assert_eq!(triangles.len(), count * (count - 2));
            for polygon in triangles.chunks(count - 2) {
                let covered: f32 = polygon.iter().map(|one| facing(*one).length()).sum();
                let signed: f32 = polygon.iter().map(|one| facing(*one).dot(right.cross(up))).sum();
                assert!((covered - area).abs() < 1e-3 && (signed - area).abs() < 1e-3, "{covered} {signed} {obj}");
            }
        }
    }
}

#[test]
fn every_spelling_of_a_triangle_is_the_same_triangle() {
    for obj in [
        "\u{feff}v 0 0 0\r\nv 1 0 0\r\nv 0 1 0\r\nf 1 2 3",
        "v 0 0 0\rv 1 0 0\rv 0 1 0\rf 1 2 3\r",
        "# C:\\models\\\nv 0 \\\n 0 0\n\tv\t1e0 +0 .0 1 # right\nv 0 1 0\nf 1 \\\r\n2 3\n",
        "v 9 9 9\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf -3 -2 -1\nv 5 5 5\n",
        "f 1 2 3\nv 0 0 0\nv 1 0 0\nv 0 1 0\n",
        "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0.5\nvn -1.#IND00 nan 0\nf 1/1 2//1 3/1/1\nl 1 2\n",
    ] {
        let written = rewritten(obj);
        assert_eq!(triangles(&written), [[Vec3::ZERO, Vec3::X, Vec3::Y]], "{obj}");
        assert_eq!(vectors(&written, "vn"), [Vec3::Z; 3], "{obj}");
    }
}

#[test]
fn faces_share_normals_only_within_a_smoothing_group() {
    let fold = |first, second| {
        let obj = format!("{TRIANGLE}v 0 0 1\nvt 0 0\nvt 1 1\ns {first}\nf 1/1 2/1 3/1\ns {second}\nf 2/2 1/2 4/2\n");
        let between = |normal: &&Vec3| normal.abs_diff_eq(vec3(0.0, 1.0, 1.0).normalize(), 1e-4);
        vectors(&rewritten(&obj), "vn").iter().filter(between).count()
    };
    assert_eq!([fold("1", "1"), fold("1", "2"), fold("off", "off")], [4, 0, 0]);
}

#[test]
fn vertex_colours_come_back() {
    let written = rewritten("v 0 0 0 255 0 0\nv 1 0 0 0 255 0\nv 0 1 0\nf 1 2 3\n");
    let vertices: Vec<_> = written.lines().filter(|line| line.starts_with("v ")).collect();
    assert_eq!(vertices, ["v 0 0 0 1 0 0", "v 1 0 0 0 1 0", "v 0 1 0 1 1 1"]);
}

#[test]
fn an_object_is_an_entity_with_a_slot_for_each_material() {
    let sandbox = Sandbox::default();
    sandbox
        .write("m.mtl", "newmtl Material #1\nKd 1 0 0\nd 0.5\nnewmtl Material #2\nKd 0.2\nPm 1\nPr 0.25\nKe 4 2 0\n");
    let faces = "usemtl Material #1\nf 1 2 3\ng side\nusemtl Material #2\nf 1 2 3\nusemtl Material #1\nf 1 2 3\n";
    sandbox.write("in.obj", format!("mtllib m.mtl\n{TRIANGLE}o Left door\n{faces}o Empty\no Right\nf 1 2 3\n"));
    let gltf = as_gltf(&sandbox, "in.obj");
    let meshes = gltf["meshes"].as_array().unwrap().iter();
    let slots = meshes.map(|mesh| (mesh["name"].as_str().unwrap(), mesh["primitives"].as_array().unwrap().len()));
    assert_eq!(slots.collect::<Vec<_>>(), [("Left door", 2), ("Right", 1)]);
    let (glass, metal) = (&gltf["materials"][0], &gltf["materials"][1]);
    assert_near(&glass["pbrMetallicRoughness"]["baseColorFactor"], &[1.0, 0.0, 0.0, 0.5]);
    assert_eq!(glass["alphaMode"], "BLEND");
    assert_near(&metal["pbrMetallicRoughness"]["baseColorFactor"], &[0.2, 0.2, 0.2, 1.0]);
    assert_near(&metal["pbrMetallicRoughness"]["roughnessFactor"], &[0.25]);
    assert_near(&metal["emissiveFactor"], &[1.0, 0.5, 0.0]);
}

#[test]
fn maps_are_found_under_odd_names_and_keep_their_options() {
    let sandbox = Sandbox::default();
    sandbox.write("Looks/Карты/old wood.PNG", png([200, 100, 0]));
    sandbox.write("Looks/1 normal.png", png([128, 128, 255]));
    let library = "newmtl a\nmap_Kd -s 2 4 -clamp on -o 0.5 0 0 карты\\Old Wood.png\nmap_bump -bm 0.5 1 normal.png\n";
    sandbox.write("Looks/my lib.mtl", library);
    sandbox.write("模型 1.OBJ", format!("mtllib looks\\My Lib.mtl\n{TRIANGLE}vt 1 1\nusemtl a\nf 1/1 2/1 3/1\n"));
    let warnings = convert(&sandbox, "模型 1.OBJ", "out.obj");
    assert!(warnings.lines().count() == 1 && warnings.contains("maps have different options"), "{warnings}");
    assert_eq!(vectors(&sandbox.read("out.obj"), "vt")[0], vec3(2.5, 4.0, 0.0));
    let library = sandbox.read("out.mtl");
    let map = |start| library.lines().find_map(|line| line.strip_prefix(start)).unwrap();
    assert_eq!(color_of(&sandbox, map("map_Kd -clamp on ")), [200, 100, 0]);
    assert_eq!(color_of(&sandbox, map("map_Bump -clamp on -bm 0.5 ")), [128, 128, 255]);
}

#[test]
fn what_is_missing_or_left_out_is_said_once_and_the_geometry_loads() {
    let sandbox = Sandbox::default();
    sandbox.write("grey.png", png([90, 90, 90]));
    sandbox.write("m.mtl", "newmtl a\nKd red\nmap_Kd gone.png\nbump grey.png\n");
    sandbox.write("a.obj", format!("mtllib m.mtl\n{TRIANGLE}usemtl a\nf 1 2 3\nusemtl b\nf 1 2 3\nl 1 2\np 1\n"));
    sandbox.write("b.obj", format!("mtllib gone.mtl\n{TRIANGLE}usemtl a\nf 1 2 3\nf 1 2 3\n"));
    let causes = ["gone.png is missing", "\"b\" is missing", "m.mtl: line 2", "heights", "points and lines"];
    for (file, causes) in [("a.obj", &causes[..]), ("b.obj", &["gone.mtl is missing"])] {
        let (info, warnings) = info(&sandbox, file);
        assert_eq!(info["triangles"], 2);
        assert!(causes.iter().all(|cause| warnings.matches(cause).count() == 1), "{warnings}");
    }
}

#[test]
fn a_bad_statement_is_an_error_with_its_line() {
    for (statement, cause) in [
        ("f 1 2 4", "line 4: vertex index 4 is out of range"),
        ("f 1 2 -4", "line 4: vertex index -4 is out of range"),
        ("f 0 1 2", "counted from 1"),
        ("f 1 2 99999999999999999999999", "out of range"),
        ("vt 0 0\nf 1/2 2/2 3/2", "texture coordinate index 2"),
        ("vn 0 0 1\nf 1//2 2//2 3//2", "normal index 2"),
        ("f 1 2 x", "\"x\" is not a vertex index"),
        ("f 1 2", "needs 3 corners"),
        ("v 1 2", "needs 3 numbers"),
        ("v 1,5 2 3", "\"1,5\""),
        ("v nan 0 1e99", "not finite"),
    ] {
        refused("bad.obj", format!("{TRIANGLE}{statement}\n"), cause);
    }
    refused("bad.obj", png([0; 3]), "corrupt");
    refused("bad.obj", "<html>Not found</html>", "not an OBJ file");
}

#[test]
fn a_side_file_of_a_vast_number_of_folders_is_only_missing() {
    let sandbox = Sandbox::default();
    sandbox.write("in.obj", format!("mtllib {}m.mtl\n{TRIANGLE}f 1 2 3\n", "a/".repeat(100_000)));
    let (info, warnings) = info(&sandbox, "in.obj");
    assert!(info["triangles"] == 1 && warnings.contains("m.mtl is missing"));
}

#[test]
fn the_specifications_rarer_statements_are_understood() {
    let sandbox = Sandbox::default();
    sandbox.write("in.obj", format!("mtllib m.mtl\nlod 50\nbevel off\nmg 1 0.5\nusemtl red\n{TRIANGLE}f 1 2 3\n"));
    sandbox.write("m.mtl", "newmtl red\nKd xyz 0.4124 0.2126 0.0193\nd -halo 0.25\nmap_aat on\n");
    assert_eq!(info(&sandbox, "in.obj").1, "");
    let surface = &as_gltf(&sandbox, "in.obj")["materials"][0]["pbrMetallicRoughness"];
    assert_near(&surface["baseColorFactor"], &[1.0, 0.0, 0.0, 0.25]);
    sandbox.write("m.mtl", "newmtl red\nKd spectral ruby.rfl\n");
    assert!(info(&sandbox, "in.obj").1.contains("line 2: colours that are spectral curves are left out"));
}

#[test]
fn names_in_a_code_page_stay_different() {
    let sandbox = Sandbox::default();
    sandbox.write("m.mtl", b"newmtl \xca\xf0\nKd 1 0 0\nnewmtl \xd1\xf2\nKd 0 0 1\n");
    let faces = b"usemtl \xca\xf0\nf 1 2 3\nusemtl \xd1\xf2\nf 1 2 3\n";
    sandbox.write("in.obj", [b"mtllib m.mtl\n", TRIANGLE.as_bytes(), faces].concat());
    let materials = &as_gltf(&sandbox, "in.obj")["materials"];
    assert_near(&materials[0]["pbrMetallicRoughness"]["baseColorFactor"], &[1.0, 0.0, 0.0, 1.0]);
    assert_near(&materials[1]["pbrMetallicRoughness"]["baseColorFactor"], &[0.0, 0.0, 1.0, 1.0]);
}

#[test]
fn faces_may_name_normals_or_coordinates_that_were_stripped() {
    for face in ["1//1 2//1 3//1", "1/1 2/2 3/3", "-3/-3/-1 -2/-2/-1 -1/-1/-1"] {
        let sandbox = Sandbox::default();
        sandbox.write("in.obj", format!("{TRIANGLE}f {face}\n"));
        assert!(convert(&sandbox, "in.obj", "out.obj").contains("but it has none"));
        assert_eq!(vectors(&sandbox.read("out.obj"), "vn"), [mortise_tests::Vec3::Z; 3]);
    }
}

#[test]
fn a_grey_bump_map_is_left_out_even_as_a_tga() {
    for (color, is_kept) in [([90; 3], false), ([128, 128, 255], true)] {
        let sandbox = Sandbox::default();
        sandbox.write("b.tga", picture(color, image::ImageFormat::Tga));
        sandbox.write("m.mtl", "newmtl a\nbump b.tga\n");
        sandbox.write("in.obj", format!("mtllib m.mtl\n{TRIANGLE}usemtl a\nf 1 2 3\n"));
        assert_eq!(as_gltf(&sandbox, "in.obj")["materials"][0]["normalTexture"].is_object(), is_kept);
    }
}
