// The uniforms that every shader shares, as `frame.rs` writes them.

struct Light {
    position: vec3<f32>,
    // Zero for a sun.
    range: f32,
    direction: vec3<f32>,
    // The cosines between which its cone fades in.
    outer: f32,
    radiance: vec3<f32>,
    inner: f32,
}

struct Frame {
    clip_from_world: mat4x4<f32>,
    direction_from_clip: mat4x4<f32>,
    shadow_from_world: mat4x4<f32>,
    eye: vec3<f32>,
    focus: f32,
    forward: vec3<f32>,
    orthographic: f32,
    light_count: f32,
    // In metres; zero if there are no shadows.
    shadow_texel: f32,
    pixels_per_point: f32,
    // How far off the grid is, which sets its spacing and its reach.
    grid_distance: f32,
    // The scale and offset for points from the middle of the picture.
    clip_from_screen: vec4<f32>,
    grid_across: vec4<f32>,
    grid_along: vec4<f32>,
    // These colours are sRGB, and reach the screen as they are.
    sky: vec4<f32>,
    ground: vec4<f32>,
    outline: vec4<f32>,
    grid: vec4<f32>,
    across_axis: vec4<f32>,
    along_axis: vec4<f32>,
    lights: array<Light, 32>,
}

@group(0) @binding(0) var<uniform> frame: Frame;

// A vector at unit length, or the stand-in if it has none.
fn unit(vector: vec3<f32>, stand_in: vec3<f32>) -> vec3<f32> {
    let squared = dot(vector, vector);
    return select(stand_in, vector * inverseSqrt(max(squared, 1e-30)), squared > 1e-30);
}

fn toward_eye(position: vec3<f32>) -> vec3<f32> {
    return select(unit(frame.eye - position, -frame.forward), -frame.forward, frame.orthographic > 0.5);
}

fn to_srgb(light: vec3<f32>) -> vec3<f32> {
    let color = saturate(light);
    return select(1.055 * pow(color, vec3<f32>(1.0 / 2.4)) - 0.055, color * 12.92, color <= vec3<f32>(0.0031308));
}

// The bytes of a number for picking, which are small enough to survive interpolation.
fn number_bytes(number: f32) -> vec3<f32> {
    return vec3<f32>((vec3<u32>(u32(number)) >> vec3<u32>(0u, 8u, 16u)) & vec3<u32>(255u));
}

fn number_color(bytes: vec3<f32>) -> vec4<f32> {
    return vec4<f32>(round(bytes) / 255.0, 1.0);
}

