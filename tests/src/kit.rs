//! A small modular kit, made of boxes.

use crate::Sandbox;

/// An OBJ file with one box for each name, from one corner to the other.
pub fn boxes(parts: &[(&str, [f32; 3], [f32; 3])]) -> String {
    let mut text = String::new();
    for (name, min, max) in parts {
        text += &format!("o {name}\n");
        for corner in 0..8 {
            let [x, y, z] = [0, 1, 2].map(|axis| if corner >> axis & 1 == 0 { min[axis] } else { max[axis] });
            text += &format!("v {x} {y} {z}\n");
        }
        for face in [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]] {
            text += &format!("f {}\n", face.map(|corner: i32| (corner - 8).to_string()).join(" "));
        }
    }
    text
}

/// Writes pieces for a grid of 2 m into a folder. The slab has its origin at a corner, and the fence runs along Z.
pub fn write_kit(sandbox: &Sandbox, folder: &str) {
    let door = [("Left", [-1.0, 0.0, -0.1], [-0.5, 2.0, 0.1]), ("Right", [0.5, 0.0, -0.1], [1.0, 2.0, 0.1])];
    for (name, parts) in [
        ("floor", &[("Tile", [-1.0, -0.1, -1.0], [1.0, 0.0, 1.0])][..]),
        ("slab", &[("Slab", [0.0, -0.1, 0.0], [4.0, 0.0, 2.0])]),
        ("wall", &[("Bricks", [-1.0, 0.0, -0.1], [1.0, 2.0, 0.1])]),
        ("fence", &[("Planks", [-0.05, 0.0, -1.0], [0.05, 1.2, 1.0])]),
        ("door", &door),
        ("crate", &[("Body", [-0.3, 0.0, -0.3], [0.3, 0.5, 0.3]), ("Lid", [-0.3, 0.5, -0.3], [0.3, 0.6, 0.3])]),
    ] {
        sandbox.write(&format!("{folder}/{name}.obj"), boxes(parts));
    }
}
