//! The built-in meshes. Each is centred on its origin and one metre wide.

use mortise_sdk::prelude::*;
use std::f32::consts::{PI, TAU};

pub fn all() -> [(&'static str, Mesh); 8] {
    let slope = vec2(2.0, 1.0).normalize();
    [
        ("builtin:cube", cube()),
        ("builtin:plane", faces(&[Vec3::Y], 0.0)),
        ("builtin:quad", faces(&[Vec3::Z], 0.0)),
        ("builtin:sphere", lathe(&[arc(Vec2::ZERO, 0.5, [0.0, PI], 24)])),
        (
            "builtin:cylinder",
            lathe(&[cap(0.5), vec![(vec2(0.5, 0.5), Vec2::X), (vec2(0.5, -0.5), Vec2::X)], cap(-0.5)]),
        ),
        ("builtin:cone", lathe(&[vec![(vec2(0.0, 0.5), slope), (vec2(0.5, -0.5), slope)], cap(-0.5)])),
        ("builtin:capsule", lathe(&[capsule()])),
        ("builtin:torus", lathe(&[arc(vec2(0.375, 0.0), 0.125, [0.0, TAU], 20)])),
    ]
}

pub fn cube() -> Mesh {
    faces(&[Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z], 0.5)
}

/// One-metre squares that face these ways, each at `distance` from the origin.
fn faces(normals: &[Vec3], distance: f32) -> Mesh {
    let mut mesh = Mesh::default();
    for &normal in normals {
        let up = if normal.y == 0.0 { Vec3::Y } else { Vec3::NEG_Z * normal.y };
        let right = up.cross(normal);
        let corners = [vec2(0.0, 1.0), vec2(1.0, 1.0), vec2(1.0, 0.0), vec2(0.0, 0.0)]
            .map(|uv| mesh.vertex(normal * distance + right * (uv.x - 0.5) + up * (0.5 - uv.y), normal, uv));
        mesh.quad(corners);
    }
    mesh
}

/// A smooth run of an outline, from top to bottom: each point's radius and height, and its normal.
type Profile = Vec<(Vec2, Vec2)>;

/// A direction at an angle from straight up, exact on the axes so that poles close.
fn heading(angle: f32) -> Vec2 {
    Vec2::from(angle.sin_cos()).map(|part| if part.abs() < 1e-6 { 0.0 } else { part })
}

fn arc(center: Vec2, radius: f32, [from, to]: [f32; 2], steps: u8) -> Profile {
    let normals = (0..=steps).map(|step| heading(from + (to - from) * f32::from(step) / f32::from(steps)));
    normals.map(|normal| (center + normal * radius, normal)).collect()
}

fn capsule() -> Profile {
    [arc(vec2(0.0, 0.5), 0.5, [0.0, PI / 2.0], 12), arc(vec2(0.0, -0.5), 0.5, [PI / 2.0, PI], 12)].concat()
}

/// The flat end of a cylinder or cone.
fn cap(height: f32) -> Profile {
    let radii = if height > 0.0 { [0.0, 0.5] } else { [0.5, 0.0] };
    radii.map(|radius| (vec2(radius, height), Vec2::Y * height.signum())).into()
}

/// Spins profiles around the Y axis.
fn lathe(profiles: &[Profile]) -> Mesh {
    const SIDES: u32 = 48;
    let mut mesh = Mesh::default();
    for profile in profiles {
        let first = mesh.positions.0.len() as u32;
        for (ring, (point, normal)) in profile.iter().enumerate() {
            for side in 0..=SIDES {
                let uv = vec2(side as f32 / SIDES as f32, ring as f32 / (profile.len() - 1) as f32);
                let around = heading(uv.x * TAU);
                let spin = |flat: &Vec2| vec3(flat.x * around.x, flat.y, flat.x * around.y);
                mesh.vertex(spin(point), spin(normal), uv);
            }
        }
        for (ring, pair) in (0..).zip(profile.windows(2)) {
            for top in (0..SIDES).map(|side| first + ring * (SIDES + 1) + side) {
                let bottom = top + SIDES + 1;
                // At a pole one of the two triangles would have no area.
                if pair[1].0.x > 0.0 {
                    mesh.triangle([top, bottom, bottom + 1]);
                }
                if pair[0].0.x > 0.0 {
                    mesh.triangle([top, bottom + 1, top + 1]);
                }
            }
        }
    }
    mesh
}

#[on_load]
fn stock_shapes(editor: &mut Editor) -> Result<()> {
    all().iter().try_for_each(|(name, mesh)| editor.assets().put(&AssetRef::new(*name), mesh))
}
