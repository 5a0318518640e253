// What a picture has besides meshes: the sky, the endless grid, and the selection's outline.

@group(1) @binding(0) var picture: texture_2d<f32>;
@group(1) @binding(1) var picture_sampler: sampler;

// How far the grid reaches, in multiples of its distance.
const GRID_REACH = 24.0;

struct Screen {
    @builtin(position) clip: vec4<f32>,
    @location(0) place: vec2<f32>,
}

// One triangle over the whole target, behind everything.
@vertex
fn cover(@builtin(vertex_index) index: u32) -> Screen {
    let place = vec2<f32>(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
    return Screen(vec4<f32>(place, 0.0, 1.0), place);
}

// The same triangle at a depth of 1, which in a shadow map is the farthest.
@vertex
fn cover_far(@builtin(vertex_index) index: u32) -> @builtin(position) vec4<f32> {
    return vec4<f32>(vec2<f32>(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0, 1.0, 1.0);
}

fn uv_of(screen: Screen) -> vec2<f32> {
    return screen.place * vec2<f32>(0.5, -0.5) + 0.5;
}

fn texel_at(uv: vec2<f32>) -> vec4<f32> {
    return textureSampleLevel(picture, picture_sampler, uv, 0.0);
}

fn direction_of(screen: Screen) -> vec3<f32> {
    return normalize((frame.direction_from_clip * vec4<f32>(screen.place, 1.0, 1.0)).xyz);
}

// Fog lies low, so it hides the horizon more than the sky above.
fn backdrop(color: vec3<f32>, direction: vec3<f32>) -> vec4<f32> {
    let sky = fogged(color, 20.0 / max(direction.y, 1e-3));
    return vec4<f32>(encoded(select(sky, from_srgb(frame.background.rgb), frame.background.a > 0.5)), 1.0);
}

@fragment
fn sky(screen: Screen) -> @location(0) vec4<f32> {
    let direction = direction_of(screen);
    let haze = mix(frame.sky.rgb, vec3<f32>(1.0), 0.16);
    let above = mix(frame.sky.rgb, haze, exp(-abs(direction.y) * 5.0));
    let below = mix(frame.ground.rgb, haze, exp(-abs(direction.y) * 14.0));
    let plain = mix(frame.ground.rgb, frame.sky.rgb, 0.35);
    let color = select(select(below, above, direction.y > 0.0), plain, frame.orthographic > 0.5);
    if FOG || GLOW {
        return backdrop(from_srgb(color), direction);
    }
    return vec4<f32>(mix(color, frame.background.rgb, frame.background.a), 1.0);
}

@fragment
fn panorama(screen: Screen) -> @location(0) vec4<f32> {
    let direction = direction_of(screen);
    return backdrop(tone_map(texel_at(panorama_place(direction)).rgb), direction);
}

struct Floor {
    @builtin(position) clip: vec4<f32>,
    @location(0) place: vec2<f32>,
    // From the middle of the grid, where its reach is one.
    @location(1) spread: vec2<f32>,
}

@vertex
fn lay_grid(@builtin(vertex_index) index: u32) -> Floor {
    let corner = index % 3u + index / 3u;
    let spread = vec2<f32>(f32(corner & 1u), f32(corner >> 1u)) * 2.0 - 1.0;
    let middle = frame.eye + frame.forward * frame.focus * frame.orthographic;
    let across = frame.grid_across.xyz;
    let along = frame.grid_along.xyz;
    let place = vec2<f32>(dot(middle, across), dot(middle, along)) + spread * frame.grid_distance * GRID_REACH;
    var clip = frame.clip_from_world * vec4<f32>(across * place.x + along * place.y + vec3<f32>(0.0, frame.grid_across.w, 0.0), 1.0);
    // A little farther than it is, so that a floor in its plane hides it cleanly.
    clip.z -= select(clip.z * 0.003, 1e-5, frame.orthographic > 0.5);
    return Floor(clip, place, spread);
}

// The coverage of lines at this spacing, which fade before they crowd into a blur.
fn lines(place: vec2<f32>, pixel: vec2<f32>, spacing: f32) -> f32 {
    let distance = abs(fract(place / spacing + 0.5) - 0.5) * spacing / pixel;
    let coverage = saturate(1.0 - distance) * smoothstep(vec2<f32>(2.0), vec2<f32>(12.0), spacing / pixel);
    return max(coverage.x, coverage.y);
}

@fragment
fn grid(floor_point: Floor) -> @location(0) vec4<f32> {
    let place = floor_point.place;
    let pixel = max(sqrt(dpdx(place) * dpdx(place) + dpdy(place) * dpdy(place)) * frame.pixels_per_point, vec2<f32>(1e-9));
    // Each tenfold step away, the finest lines fade out and the others take their place.
    let level = log2(frame.grid_distance * 0.3) / log2(10.0);
    let spacing = pow(10.0, floor(level));
    let fresh = 1.0 - smoothstep(0.5, 1.0, fract(level));
    let fine = lines(place, pixel, spacing) * 0.45 * fresh;
    let medium = lines(place, pixel, spacing * 10.0) * mix(0.45, 1.0, fresh);
    let coarse = lines(place, pixel, spacing * 100.0);
    var color = vec4<f32>(frame.grid.rgb, frame.grid.a * max(fine, max(medium, coarse)));
    let axis = saturate(1.3 - abs(place) / pixel);
    color = mix(color, vec4<f32>(frame.across_axis.rgb, 0.85), axis.y);
    color = mix(color, vec4<f32>(frame.along_axis.rgb, 0.85), axis.x);
    let fade = 1.0 - smoothstep(0.05, 1.0, length(floor_point.spread));
    return vec4<f32>(color.rgb, color.a * fade * fade);
}

@fragment
fn outline(screen: Screen) -> @location(0) vec4<f32> {
    let uv = uv_of(screen);
    let reach = 2.0 * frame.pixels_per_point / vec2<f32>(textureDimensions(picture));
    var near = 0.0;
    var heading = vec2<f32>(1.0, 0.0);
    for (var tap = 0; tap < 8; tap++) {
        near = max(near, texel_at(uv + heading * reach).r);
        heading = vec2<f32>(heading.x - heading.y, heading.x + heading.y) * 0.70710678;
    }
    let inside = texel_at(uv).r;
    return vec4<f32>(frame.outline.rgb, frame.outline.a * saturate(near - inside));
}
