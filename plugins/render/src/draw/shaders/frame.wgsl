// The uniforms that every shader shares, as `uniforms.rs` writes them. `pipelines.rs` puts constants in front, which
// say what the scene and the surface need.

struct Frame {
    clip_from_world: mat4x4<f32>,
    direction_from_clip: mat4x4<f32>,
    eye: vec3<f32>,
    focus: f32,
    forward: vec3<f32>,
    orthographic: f32,
    time: f32,
    sky_turns: f32,
    pixels_per_point: f32,
    // How far off the grid is, which sets its spacing and its reach.
    grid_distance: f32,
    ambient: f32,
    exposure: f32,
    bloom: f32,
    bloom_threshold: f32,
    // Its linear colour, and its density.
    fog: vec4<f32>,
    // The scale and offset for points from the middle of the picture.
    clip_from_screen: vec4<f32>,
    // The corner and size of the piece that is being drawn, as parts of the whole picture.
    piece: vec4<f32>,
    // Its last number is how far the grid is raised.
    grid_across: vec4<f32>,
    grid_along: vec4<f32>,
    // These colours are sRGB, and reach the screen as they are.
    sky: vec4<f32>,
    ground: vec4<f32>,
    // If this is opaque, it is shown in place of the sky.
    background: vec4<f32>,
    outline: vec4<f32>,
    grid: vec4<f32>,
    across_axis: vec4<f32>,
    along_axis: vec4<f32>,
}

@group(0) @binding(0) var<uniform> frame: Frame;

// A vector at unit length, or the stand-in if it has none.
fn unit(vector: vec3<f32>, stand_in: vec3<f32>) -> vec3<f32> {
    let squared = dot(vector, vector);
    return select(stand_in, vector * inverseSqrt(max(squared, 1e-30)), squared > 1e-30);
}

fn way_to_eye(position: vec3<f32>) -> vec3<f32> {
    return select(unit(frame.eye - position, -frame.forward), -frame.forward, frame.orthographic > 0.5);
}

fn to_srgb(light: vec3<f32>) -> vec3<f32> {
    let color = saturate(light);
    return select(1.055 * pow(color, vec3<f32>(1.0 / 2.4)) - 0.055, color * 12.92, color <= vec3<f32>(0.0031308));
}

fn from_srgb(color: vec3<f32>) -> vec3<f32> {
    return select(pow((color + 0.055) / 1.055, vec3<f32>(2.4)), color / 12.92, color <= vec3<f32>(0.04045));
}

// The bytes of a number for picking, which are small enough to survive interpolation.
fn number_bytes(number: f32) -> vec3<f32> {
    return vec3<f32>((vec3<u32>(u32(number)) >> vec3<u32>(0u, 8u, 16u)) & vec3<u32>(255u));
}

fn number_color(bytes: vec3<f32>) -> vec4<f32> {
    return vec4<f32>(round(bytes) / 255.0, 1.0);
}

