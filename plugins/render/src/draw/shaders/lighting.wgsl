// How lights and the sky fall on a metallic-roughness surface.

struct Light {
    position: vec3<f32>,
    range: f32,
    direction: vec3<f32>,
    // The cosine at which its cone begins.
    outer: f32,
    radiance: vec3<f32>,
    // How quickly the cone fades in from there.
    sharpness: f32,
    // Its slot in the atlas of shadows, or -1.
    slot: f32,
    kind: f32,
}

const SUN = 1.0;
const LAMP = 2.0;

struct Lights {
    shadow_from_world: mat4x4<f32>,
    // The width of the sun's texels in metres, or zero if it casts no shadows.
    shadow_texel: f32,
    // The corner of the grid of lamps, and its cells per metre.
    grid: vec4<f32>,
    cells: vec4<f32>,
    // How many tiles lie side by side in the atlas, and how many pixels wide each is.
    atlas: vec4<f32>,
    // The suns, the lamps, and then one of neither kind. There are no counts, because Mesa's software driver compiles a
    // loop over a uniform count again for every draw, and never frees the result.
    all: array<Light, 251>,
}

@group(2) @binding(0) var<uniform> lights: Lights;
@group(2) @binding(1) var shadow_map: texture_depth_2d;
@group(2) @binding(2) var shadow_sampler: sampler_comparison;
@group(2) @binding(3) var shadow_atlas: texture_depth_2d;
@group(2) @binding(4) var lamp_lists: texture_2d<u32>;
@group(2) @binding(5) var blurred_sky: texture_2d<f32>;
@group(2) @binding(6) var sky_sampler: sampler;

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
    let lifted = position + (normal * 2.2 - lights.all[0].direction) * lights.shadow_texel;
    let place = (lights.shadow_from_world * vec4<f32>(lifted, 1.0)).xyz;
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

// How much of a lamp's light reaches a point.
fn lampshine(lamp: Light, position: vec3<f32>, normal: vec3<f32>) -> f32 {
    let straight = position - lamp.position;
    let texel = 2.0 * max(abs(straight.x), max(abs(straight.y), abs(straight.z))) / lights.atlas.y;
    let offset = straight + normal * texel * 1.6;
    let size = abs(offset);
    // Turned so that z goes through the middle of the cube's side.
    var turned = vec4<f32>(offset, 4.0);
    if size.x >= max(size.y, size.z) {
        turned = vec4<f32>(offset.yzx, 0.0);
    } else if size.y >= size.z {
        turned = vec4<f32>(offset.zxy, 2.0);
    }
    let ahead = max(abs(turned.z), 1e-6);
    let tile = lamp.slot * 6.0 + turned.w + select(0.0, 1.0, turned.z < 0.0);
    let row = floor((tile + 0.5) / lights.atlas.x);
    let pixel = 1.0 / lights.atlas.y;
    let inside = clamp(turned.xy / ahead * vec2<f32>(0.5, -0.5) + 0.5, vec2<f32>(pixel), vec2<f32>(1.0 - pixel));
    let uv = (vec2<f32>(tile - row * lights.atlas.x, row) + inside) / lights.atlas.x;
    let reach = vec2<f32>(0.5 * pixel / lights.atlas.x);
    let depth = 1.0 - 0.02 / max(ahead - texel * 0.5, 1e-6);
    let lit = textureSampleCompareLevel(shadow_atlas, shadow_sampler, uv + reach, depth)
        + textureSampleCompareLevel(shadow_atlas, shadow_sampler, uv - reach, depth)
        + textureSampleCompareLevel(shadow_atlas, shadow_sampler, uv + vec2<f32>(reach.x, -reach.y), depth)
        + textureSampleCompareLevel(shadow_atlas, shadow_sampler, uv - vec2<f32>(reach.x, -reach.y), depth);
    return lit / 4.0;
}

// What a matt surface gets from the sky. The slant keeps the shaded sides of a box apart.
fn skylight(normal: vec3<f32>) -> vec3<f32> {
    if PANORAMA {
        return textureSampleLevel(blurred_sky, sky_sampler, panorama_place(normal), 5.0).rgb;
    }
    return mix(GROUND_LIGHT, SKY_LIGHT, dot(normal, vec3<f32>(0.17, 0.46, 0.08)) + 0.5);
}

// What a surface mirrors. With no panorama, that is a bright horizon over dark ground, which roughness blurs.
fn reflection(direction: vec3<f32>, roughness: f32) -> vec3<f32> {
    if PANORAMA {
        let level = min(roughness * 11.0, 5.0 * pow(max(roughness, 1e-6), 0.4));
        return textureSampleLevel(blurred_sky, sky_sampler, panorama_place(direction), level).rgb;
    }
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

// What all lights need to know of a point.
struct Response {
    eye: vec3<f32>,
    normal: vec3<f32>,
    facing: f32,
    matt: vec3<f32>,
    head_on: vec3<f32>,
    width: f32,
}

// The part of the light from one direction that leaves toward the eye. Intensities include the factor of pi.
fn reflected(at: Response, toward: vec3<f32>) -> vec3<f32> {
    let lit = saturate(dot(at.normal, toward));
    let halfway = unit(toward + at.eye, at.normal);
    let aligned = saturate(dot(at.normal, halfway));
    let peak = at.width / max(aligned * aligned * (at.width * at.width - 1.0) + 1.0, 1e-6);
    let unshadowed = 0.5 / mix(2.0 * lit * at.facing, lit + at.facing, at.width);
    let slant = 1.0 - saturate(dot(at.eye, halfway));
    let fresnel = mix(at.head_on, vec3<f32>(1.0), slant * slant * slant * slant * slant);
    return (at.matt * (1.0 - fresnel) + fresnel * peak * peak * unshadowed) * lit;
}

// It fades with distance and toward its cone's edge as glTF describes.
fn lamplight(lamp: Light, point: Point, at: Response) -> vec3<f32> {
    let offset = lamp.position - point.position;
    let squared = max(dot(offset, offset), 1e-4);
    let toward = offset * inverseSqrt(squared);
    let part = squared / (lamp.range * lamp.range);
    let cone = saturate((dot(-toward, lamp.direction) - lamp.outer) * lamp.sharpness);
    var strength = saturate(1.0 - part * part) / squared * cone * cone;
    if LAMP_SHADOWS {
        if lamp.slot >= 0.0 && strength > 0.0 {
            strength *= lampshine(lamp, point.position, point.smooth_normal);
        }
    }
    return reflected(at, toward) * lamp.radiance * strength;
}

// A number from the texture that `cells.rs` describes.
fn listed(index: u32) -> u32 {
    return textureLoad(lamp_lists, vec2<u32>(index & 1023u, index >> 10u), 0).r;
}

// The light that leaves a point toward the eye.
fn illuminate(point: Point) -> vec3<f32> {
    let eye = way_to_eye(point.position);
    let facing = clamp(dot(point.normal, eye), 1e-3, 1.0);
    let matt = point.color * (1.0 - point.metallic);
    let head_on = mix(vec3<f32>(0.04), point.color, point.metallic);
    let at = Response(eye, point.normal, facing, matt, head_on, max(point.roughness * point.roughness, 0.004));
    let mirrored = reflection(reflect(-eye, point.normal), point.roughness);
    var color = matt * skylight(point.normal) + mirrored * reflectance(head_on, point.roughness, facing);
    color *= point.occlusion * frame.ambient;

    // Outside the loop, since a software adapter runs both sides of a branch for every light.
    let first_strength = select(1.0, sunshine(point.position, point.smooth_normal), lights.shadow_texel > 0.0);
    var index = 0;
    for (; lights.all[index].kind == SUN; index++) {
        color += reflected(at, -lights.all[index].direction) * lights.all[index].radiance * select(1.0, first_strength, index == 0);
    }
    if CELLS {
        let cell = clamp(floor((point.position - lights.grid.xyz) * lights.grid.w), vec3<f32>(0.0), lights.cells.xyz - 1.0);
        let list = listed(u32((cell.z * lights.cells.y + cell.y) * lights.cells.x + cell.x));
        for (var entry = 0u; entry < (list & 255u); entry++) {
            color += lamplight(lights.all[listed((list >> 8u) + entry)], point, at);
        }
    } else if LAMPS {
        for (; lights.all[index].kind == LAMP; index++) {
            color += lamplight(lights.all[index], point, at);
        }
    }
    return color;
}

