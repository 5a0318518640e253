
// Filters that go over a whole picture: the steps of bloom, and the copy into a camera's target.

@group(2) @binding(0) var so_far: texture_2d<f32>;
@group(2) @binding(1) var so_far_sampler: sampler;

// The mean of four taps around a place, each this many texels away along both axes.
fn around(uv: vec2<f32>, texels: f32) -> vec3<f32> {
    let reach = texels / vec2<f32>(textureDimensions(picture));
    let other = vec2<f32>(reach.x, -reach.y);
    return (texel_at(uv + reach).rgb + texel_at(uv - reach).rgb + texel_at(uv + other).rgb + texel_at(uv - other).rgb) / 4.0;
}

@fragment
fn brightest(screen: Screen) -> @location(0) vec4<f32> {
    let light = around(uv_of(screen), 0.5);
    let peak = max(max(light.r, light.g), max(light.b, 1e-6));
    // The limit keeps a single very bright pixel from flashing over the whole picture.
    return vec4<f32>(light * clamp(peak - frame.bloom_threshold, 0.0, 48.0) / peak, 1.0);
}

@fragment
fn halve(screen: Screen) -> @location(0) vec4<f32> {
    return vec4<f32>(mix(texel_at(uv_of(screen)).rgb, around(uv_of(screen), 1.0), 0.7), 1.0);
}

// Blends a smaller level over a larger one.
@fragment
fn spread(screen: Screen) -> @location(0) vec4<f32> {
    return vec4<f32>(around(uv_of(screen), 0.7), 0.65);
}

@fragment
fn add_glow(screen: Screen) -> @location(0) vec4<f32> {
    let glow = 1.0 - exp(-around(frame.piece.xy + uv_of(screen) * frame.piece.zw, 0.5) * frame.bloom);
    let before = textureSampleLevel(so_far, so_far_sampler, uv_of(screen), 0.0);
    return vec4<f32>(to_srgb(mix(from_srgb(before.rgb), vec3<f32>(1.0), glow)), before.a);
}

@fragment
fn copy_as_light(screen: Screen) -> @location(0) vec4<f32> {
    return vec4<f32>(from_srgb(texel_at(uv_of(screen)).rgb), 1.0);
}
