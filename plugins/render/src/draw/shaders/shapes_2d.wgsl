// Sprites, circles and glyphs, as `quads.rs` writes them: shown, as a mask, and as numbers for picking.

@group(1) @binding(0) var picture: texture_2d<f32>;
@group(1) @binding(1) var picture_sampler: sampler;

const TEXTURED = 1.0;
const CIRCLE = 2.0;
const GLYPH = 3.0;
const SHEET = 4.0;

struct Quad {
    @location(0) corner: vec4<f32>,
    @location(1) across: vec4<f32>,
    @location(2) up: vec4<f32>,
    @location(3) uvs: vec4<f32>,
    @location(4) color: vec4<f32>,
    @location(5) own: vec4<f32>,
}

struct Fragment {
    @builtin(position) clip: vec4<f32>,
    @location(0) uv: vec2<f32>,
    @location(1) color: vec4<f32>,
    // A circle's thickness and fade, or the texels in a glyph's unit of distance, or the corner and size of a sheet's part.
    @location(2) own: vec4<f32>,
    @location(3) shape: f32,
    @location(4) number: vec3<f32>,
    // The least and greatest `uv` of the quad.
    @location(5) limits: vec4<f32>,
    // The way from the eye, or zero on the screen.
    @location(6) from_eye: vec3<f32>,
}

@vertex
fn place(@builtin(vertex_index) index: u32, quad: Quad) -> Fragment {
    let corner = index % 3u + index / 3u;
    let part = vec2<f32>(f32(corner & 1u), f32(corner >> 1u));
    let position = quad.corner.xyz + quad.across.xyz * part.x + quad.up.xyz * part.y;
    let on_screen = vec4<f32>(position.xy * frame.clip_from_screen.xy + frame.clip_from_screen.zw, 0.99999, 1.0);
    return Fragment(
        select(frame.clip_from_world * vec4<f32>(position, 1.0), on_screen, quad.corner.w > 0.5),
        mix(quad.uvs.xy, quad.uvs.zw, part),
        quad.color,
        quad.own,
        quad.across.w,
        number_bytes(quad.up.w),
        vec4<f32>(min(quad.uvs.xy, quad.uvs.zw), max(quad.uvs.xy, quad.uvs.zw)),
        (position - frame.eye) * (1.0 - quad.corner.w),
    );
}

// Four taps over the pixel, so that thin strokes of small type do not flicker.
fn ink(fragment: Fragment, across: vec2<f32>, down: vec2<f32>) -> f32 {
    let texels = sqrt((dot(across, across) + dot(down, down)) / 2.0) * f32(textureDimensions(picture).x);
    let sharpness = max(fragment.own.x / max(texels * 0.7, 1e-4), 1.0);
    var offset = vec2<f32>(0.125, 0.3);
    var sum = 0.0;
    for (var tap = 0; tap < 4; tap++) {
        let uv = fragment.uv + across * offset.x + down * offset.y;
        sum += saturate((textureSampleLevel(picture, picture_sampler, uv, 0.0).r - 0.5) * sharpness + 0.5);
        offset = vec2<f32>(-offset.y, offset.x);
    }
    return sum / 4.0;
}

// It stays half a texel inside the part, so that the frames beside it do not bleed in.
fn part_of_sheet(fragment: Fragment, across: vec2<f32>, down: vec2<f32>) -> vec4<f32> {
    let size = fragment.own.zw;
    let margin = min(0.5 / vec2<f32>(textureDimensions(picture)), size / 2.0);
    let tile = fract(clamp(fragment.uv, fragment.limits.xy + 1e-4, fragment.limits.zw - 1e-4));
    let uv = fragment.own.xy + clamp(tile * size, margin, size - margin);
    return textureSampleGrad(picture, picture_sampler, uv, across * size, down * size);
}

// What its colour is multiplied by.
fn pattern(fragment: Fragment) -> vec4<f32> {
    let texel = textureSample(picture, picture_sampler, fragment.uv);
    let across = dpdx(fragment.uv);
    let down = dpdy(fragment.uv);
    let inward = 1.0 - length(fragment.uv);
    let pixel = max(length(vec2<f32>(dpdx(inward), dpdy(inward))), 1e-6);
    let shape = round(fragment.shape);
    if shape == TEXTURED {
        return texel;
    }
    if SHEETS {
        if shape == SHEET {
            return part_of_sheet(fragment, across, down);
        }
    }
    var coverage = 1.0;
    if shape == CIRCLE {
        let fade = max(fragment.own.y, pixel * 1.5);
        coverage = smoothstep(0.0, fade, inward) * (1.0 - smoothstep(0.0, fade, inward - fragment.own.x));
    } else if shape == GLYPH {
        coverage = ink(fragment, across, down);
    }
    return vec4<f32>(1.0, 1.0, 1.0, coverage);
}

@fragment
fn shade(fragment: Fragment) -> @location(0) vec4<f32> {
    let color = saturate(fragment.color * pattern(fragment));
    return vec4<f32>(to_srgb(fogged(color.rgb, metres_to(frame.eye + fragment.from_eye))), color.a);
}

@fragment
fn solid(fragment: Fragment) -> @location(0) vec4<f32> {
    if fragment.color.a * pattern(fragment).a < 0.995 {
        discard;
    }
    return vec4<f32>(0.0);
}

@fragment
fn fill(fragment: Fragment) -> @location(0) vec4<f32> {
    return vec4<f32>(1.0, 1.0, 1.0, saturate(pattern(fragment).a * 2.0));
}

@fragment
fn identify(fragment: Fragment) -> @location(0) vec4<f32> {
    if pattern(fragment).a < 0.1 {
        discard;
    }
    return number_color(fragment.number);
}
