// How lights and the sky fall on a metallic-roughness surface, and how that light is shown.

@group(2) @binding(0) var shadow_map: texture_depth_2d;
@group(2) @binding(1) var shadow_sampler: sampler_comparison;

const SKY_LIGHT = vec3<f32>(0.25, 0.28, 0.35);
const GROUND_LIGHT = vec3<f32>(0.12, 0.11, 0.10);

struct Point {
    position: vec3<f32>,
    normal: vec3<f32>,
    // Before any normal map.
    smooth_normal: vec3<f32>,
    color: vec3<f32>,
    metallic: f32,
    roughness: f32,
    occlusion: f32,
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

// What a matt surface gets from the sky. The slant keeps the shaded sides of a box apart.
fn skylight(normal: vec3<f32>) -> vec3<f32> {
    return mix(GROUND_LIGHT, SKY_LIGHT, dot(normal, vec3<f32>(0.17, 0.46, 0.08)) + 0.5);
}

// What a surface mirrors: a bright horizon over dark ground, which roughness blurs.
fn reflection(direction: vec3<f32>, roughness: f32) -> vec3<f32> {
    let blur = 0.02 + roughness * roughness * 1.6;
    let above = mix(vec3<f32>(0.8, 0.82, 0.86), vec3<f32>(0.3, 0.42, 0.66), sqrt(saturate(direction.y)));
    let below = mix(GROUND_LIGHT * 2.0, GROUND_LIGHT, saturate(-direction.y));
    let sharp = mix(below, above, smoothstep(-blur, blur, direction.y));
    return mix(sharp, skylight(direction) * 1.3, roughness * roughness);
}

// How much of its surroundings a surface mirrors, by Karis's fit to the integral of GGX.
fn reflectance(head_on: vec3<f32>, roughness: f32, facing: f32) -> vec3<f32> {
    let fit = roughness * vec4<f32>(-1.0, -0.0275, -0.572, 0.022) + vec4<f32>(1.0, 0.0425, 1.04, -0.04);
    let grazing = min(fit.x * fit.x, exp2(-9.28 * facing)) * fit.x + fit.y;
    return max(head_on * (fit.z - 1.04 * grazing) + fit.w + 1.04 * grazing, vec3<f32>(0.0));
}

// The light that leaves a point toward the eye. Intensities include the factor of pi.
fn illuminate(point: Point) -> vec3<f32> {
    let eye = toward_eye(point.position);
    let facing = clamp(dot(point.normal, eye), 1e-3, 1.0);
    let matt = point.color * (1.0 - point.metallic);
    let head_on = mix(vec3<f32>(0.04), point.color, point.metallic);
    let mirrored = reflection(reflect(-eye, point.normal), point.roughness);
    var color = matt * skylight(point.normal) + mirrored * reflectance(head_on, point.roughness, facing);
    color *= point.occlusion;

    let width = max(point.roughness * point.roughness, 0.004);
    // Outside the loop, since a software adapter runs both sides of a branch for every light.
    let first_strength = select(1.0, sunshine(point.position, point.smooth_normal), frame.shadow_texel > 0.0);
    for (var index = 0; index < i32(frame.light_count); index++) {
        let light = frame.lights[index];
        var toward = -light.direction;
        var strength = select(1.0, first_strength, index == 0);
        if light.range > 0.0 {
            let offset = light.position - point.position;
            let squared = max(dot(offset, offset), 1e-8);
            let part = squared / (light.range * light.range);
            let window = saturate(1.0 - part * part);
            toward = offset * inverseSqrt(squared);
            strength = window * window * 2.0 / (1.0 + squared);
            strength *= smoothstep(light.outer, light.inner, dot(-toward, light.direction));
        }
        let lit = saturate(dot(point.normal, toward));
        let halfway = unit(toward + eye, point.normal);
        let aligned = saturate(dot(point.normal, halfway));
        let peak = width / max(aligned * aligned * (width * width - 1.0) + 1.0, 1e-6);
        let unshadowed = 0.5 / mix(2.0 * lit * facing, lit + facing, width);
        let slant = 1.0 - saturate(dot(eye, halfway));
        let fresnel = mix(head_on, vec3<f32>(1.0), slant * slant * slant * slant * slant);
        color += (matt * (1.0 - fresnel) + fresnel * peak * peak * unshadowed) * light.radiance * strength * lit;
    }
    return color;
}

// Leaves the middle tones as they are, and rolls bright ones off toward white.
fn tone_map(light: vec3<f32>) -> vec3<f32> {
    let color = clamp(light, vec3<f32>(0.0), vec3<f32>(1e6));
    let knee = 0.7;
    let peak = max(color.r, max(color.g, color.b));
    if peak <= knee {
        return color;
    }
    let room = 1.0 - knee;
    let mapped = 1.0 - room * room / (peak - knee + room);
    return mix(vec3<f32>(mapped), color * (mapped / peak), 1.0 / (0.15 * (peak - mapped) + 1.0));
}

