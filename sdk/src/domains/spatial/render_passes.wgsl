// What the shaders of a render pass can read. A `place` is in the pixels of the whole picture, from its top left corner.

struct View {
    // For the result of a vertex shader.
    clip_from_world: mat4x4<f32>,
    eye: vec3<f32>,
    // Seconds since Play began.
    time: f32,
    forward: vec3<f32>,
    // 1 or 0.
    orthographic: f32,
    right: vec3<f32>,
    near: f32,
    up: vec3<f32>,
    far: f32,
    // The whole picture, in pixels.
    size: vec2<f32>,
    // A large picture is drawn in pieces. This is the place of the present piece.
    corner: vec2<f32>,
    // How much one pixel covers, at one metre from a perspective camera.
    metres_per_pixel: f32,
}

struct Pixel {
    place: vec2<f32>,
    // The place, from 0 to 1.
    uv: vec2<f32>,
    // What has been drawn there so far, in sRGB.
    color: vec4<f32>,
    // How far in front of the camera the nearest solid mesh is, or `view.far`.
    depth: f32,
    // That point in the world.
    position: vec3<f32>,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var color_so_far: texture_2d<f32>;
@group(0) @binding(2) var color_sampler: sampler;
@group(0) @binding(3) var depth_so_far: texture_2d<u32>;

fn color_at(place: vec2<f32>) -> vec4<f32> {
    let uv = (place - view.corner) / vec2<f32>(textureDimensions(color_so_far));
    return textureSampleLevel(color_so_far, color_sampler, uv, 0.0);
}

fn depth_at(place: vec2<f32>) -> f32 {
    let last = vec2<i32>(textureDimensions(depth_so_far)) - 1;
    let bits = textureLoad(depth_so_far, clamp(vec2<i32>(place - view.corner), vec2<i32>(0), last), 0).r;
    return select(bitcast<f32>(bits), view.far, bits == 0u);
}

// The point in the world that is seen at a place, this far in front of the camera.
fn position_at(place: vec2<f32>, depth: f32) -> vec3<f32> {
    let aside = (place - view.size / 2.0) * view.metres_per_pixel * select(depth, 1.0, view.orthographic > 0.5);
    return view.eye + view.forward * depth + view.right * aside.x - view.up * aside.y;
}

// Pass this the `xy` of a fragment's `@builtin(position)`.
fn pixel_at(fragment: vec2<f32>) -> Pixel {
    let place = fragment + view.corner;
    let depth = depth_at(place);
    return Pixel(place, place / view.size, color_at(place), depth, position_at(place, depth));
}
