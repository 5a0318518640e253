// Mesh instances: lit, as the sun sees them, as a mask, and as numbers for picking.

@group(1) @binding(0) var shadow_map: texture_depth_2d;
@group(1) @binding(1) var shadow_sampler: sampler_comparison;
@group(2) @binding(0) var<uniform> surface_color: vec4<f32>;
@group(2) @binding(1) var surface_texture: texture_2d<f32>;
@group(2) @binding(2) var surface_sampler: sampler;

const SKY_LIGHT = vec3<f32>(0.25, 0.28, 0.35);
const GROUND_LIGHT = vec3<f32>(0.12, 0.11, 0.10);

struct Vertex {
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) uv: vec2<f32>,
    // The rows of the world matrix.
    @location(3) x: vec4<f32>,
    @location(4) y: vec4<f32>,
    @location(5) z: vec4<f32>,
    @location(6) color: vec4<f32>,
    @location(7) number: f32,
}

struct Fragment {
    @builtin(position) clip: vec4<f32>,
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) uv: vec2<f32>,
    @location(3) color: vec4<f32>,
    // The bytes of its number, which are small enough to survive interpolation.
    @location(4) number: vec3<f32>,
}

fn world_position(vertex: Vertex) -> vec4<f32> {
    let local = vec4<f32>(vertex.position, 1.0);
    return vec4<f32>(dot(vertex.x, local), dot(vertex.y, local), dot(vertex.z, local), 1.0);
}

@vertex
fn place(vertex: Vertex) -> Fragment {
    let position = world_position(vertex);
    // The cofactors carry normals through any scale, even zero, and turn them with the winding in a mirror.
    let cofactors = mat3x3<f32>(
        cross(vertex.y.xyz, vertex.z.xyz),
        cross(vertex.z.xyz, vertex.x.xyz),
        cross(vertex.x.xyz, vertex.y.xyz),
    );
    let normal = vertex.normal * cofactors;
    let bytes = (vec3<u32>(u32(vertex.number)) >> vec3<u32>(0u, 8u, 16u)) & vec3<u32>(255u);
    return Fragment(
        frame.clip_from_world * position,
        position.xyz,
        normal / max(length(normal), 1e-20),
        vertex.uv,
        vertex.color,
        vec3<f32>(bytes),
    );
}

@vertex
fn place_for_sun(vertex: Vertex) -> @builtin(position) vec4<f32> {
    return frame.shadow_from_world * world_position(vertex);
}

// How much of the first light reaches a point.
fn sunshine(position: vec3<f32>, normal: vec3<f32>) -> f32 {
    let lifted = position + (normal * 2.2 - frame.lights[0].direction) * frame.shadow_texel;
    let place = (frame.shadow_from_world * vec4<f32>(lifted, 1.0)).xyz;
    let uv = place.xy * vec2<f32>(0.5, -0.5) + 0.5;
    let texel = 1.0 / vec2<f32>(textureDimensions(shadow_map));
    let depth = min(place.z, 1.0);
    let reach = texel * 0.75;
    let lit = textureSampleCompareLevel(shadow_map, shadow_sampler, uv + reach, depth)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, uv - reach, depth)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, uv + vec2<f32>(reach.x, -reach.y), depth)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, uv - vec2<f32>(reach.x, -reach.y), depth);
    return mix(lit / 4.0, 1.0, smoothstep(0.9, 1.0, max(abs(place.x), abs(place.y))));
}

// Leaves the middle tones as they are, and rolls bright ones off toward white.
fn tone_map(color: vec3<f32>) -> vec3<f32> {
    let knee = 0.7;
    let peak = max(color.r, max(color.g, color.b));
    if peak <= knee {
        return color;
    }
    let room = 1.0 - knee;
    let mapped = 1.0 - room * room / (peak - knee + room);
    return mix(vec3<f32>(mapped), color * (mapped / peak), 1.0 / (0.15 * (peak - mapped) + 1.0));
}

fn to_srgb(color: vec3<f32>) -> vec3<f32> {
    return select(1.055 * pow(color, vec3<f32>(1.0 / 2.4)) - 0.055, color * 12.92, color <= vec3<f32>(0.0031308));
}

@fragment
fn shade(fragment: Fragment, @builtin(front_facing) front: bool) -> @location(0) vec4<f32> {
    let base = fragment.color * surface_color * textureSample(surface_texture, surface_sampler, fragment.uv);
    let normal = normalize(fragment.normal) * select(-1.0, 1.0, front);
    let eye = toward_eye(fragment.position);
    // The slant keeps the shaded sides of a box apart.
    var color = base.rgb * mix(GROUND_LIGHT, SKY_LIGHT, dot(normal, vec3<f32>(0.17, 0.46, 0.08)) + 0.5);
    // Outside the loop, since a software adapter runs both sides of a branch for every light.
    let first_strength = select(1.0, sunshine(fragment.position, normal), frame.shadow_texel > 0.0);
    for (var index = 0; index < i32(frame.light_count); index++) {
        let light = frame.lights[index];
        var toward = -light.direction;
        var strength = select(1.0, first_strength, index == 0);
        if light.range > 0.0 {
            let offset = light.position - fragment.position;
            let squared = max(dot(offset, offset), 1e-8);
            let part = squared / (light.range * light.range);
            let window = saturate(1.0 - part * part);
            toward = offset * inverseSqrt(squared);
            strength = window * window * 2.0 / (1.0 + squared);
            strength *= smoothstep(light.outer, light.inner, dot(-toward, light.direction));
        }
        let halfway = (toward + eye) / max(length(toward + eye), 1e-6);
        let gloss = 0.14 * pow(max(dot(normal, halfway), 1e-6), 48.0);
        color += (base.rgb + gloss) * light.radiance * strength * saturate(dot(normal, toward));
    }
    return vec4<f32>(to_srgb(tone_map(max(color, vec3<f32>(0.0)))), base.a);
}

@fragment
fn fill(fragment: Fragment) -> @location(0) vec4<f32> {
    return vec4<f32>(1.0);
}

@fragment
fn identify(fragment: Fragment) -> @location(0) vec4<f32> {
    return vec4<f32>(round(fragment.number) / 255.0, 1.0);
}
