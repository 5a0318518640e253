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

fn toward_eye(position: vec3<f32>) -> vec3<f32> {
    return select(normalize(frame.eye - position), -frame.forward, frame.orthographic > 0.5);
}

