// Mesh instances: lit, as the sun sees them, as a mask, and as numbers for picking.
// `pipelines.rs` puts the constants TEXTURED, MAPPED, MASKED, MIRRORED and FOR_SUN in front.

struct Material {
    color: vec4<f32>,
    emissive: vec3<f32>,
    cutoff: f32,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    // These two rows place the maps.
    u: vec3<f32>,
    unlit: f32,
    v: vec3<f32>,
    blended: f32,
}

@group(1) @binding(0) var color_map: texture_2d<f32>;
@group(1) @binding(1) var map_sampler: sampler;
@group(1) @binding(2) var<uniform> material: Material;
@group(1) @binding(3) var normal_map: texture_2d<f32>;
@group(1) @binding(4) var metallic_roughness_map: texture_2d<f32>;
@group(1) @binding(5) var occlusion_map: texture_2d<f32>;
@group(1) @binding(6) var emissive_map: texture_2d<f32>;

struct Vertex {
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) uv: vec2<f32>,
    @location(3) tangent: vec4<f32>,
    @location(4) root_of_color: vec4<f32>,
    // The rows of the world matrix.
    @location(5) x: vec4<f32>,
    @location(6) y: vec4<f32>,
    @location(7) z: vec4<f32>,
    @location(8) tint: vec4<f32>,
    @location(9) number: f32,
}

struct Fragment {
    @builtin(position) clip: vec4<f32>,
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) uv: vec2<f32>,
    // Its last part is zero if the mesh has none.
    @location(3) tangent: vec4<f32>,
    @location(4) color: vec4<f32>,
    // The instance's alpha, which holds whatever the material does with its own.
    @location(5) opacity: f32,
    @location(6) number: vec3<f32>,
}

@vertex
fn place(vertex: Vertex) -> Fragment {
    let local = vec4<f32>(vertex.position, 1.0);
    let position = vec4<f32>(dot(vertex.x, local), dot(vertex.y, local), dot(vertex.z, local), 1.0);
    let handedness = select(1.0, -1.0, MIRRORED);
    // Scaled to about one, so that the products below neither vanish nor overflow.
    let longest = max(abs(vertex.x.xyz), max(abs(vertex.y.xyz), abs(vertex.z.xyz)));
    let rows = mat3x3<f32>(vertex.x.xyz, vertex.y.xyz, vertex.z.xyz)
        * (1.0 / max(max(longest.x, longest.y), max(longest.z, 1e-30)));
    // The cofactors carry normals through any scale, even zero.
    let cofactors = mat3x3<f32>(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
    let tangent = vertex.tangent * 2.0 - 1.0;
    let uv = vec3<f32>(vertex.uv, 1.0);
    return Fragment(
        select(frame.clip_from_world * position, frame.shadow_from_world * position, FOR_SUN),
        position.xyz,
        unit(vertex.normal * cofactors, vec3<f32>(0.0)) * handedness,
        vec2<f32>(dot(material.u, uv), dot(material.v, uv)),
        vec4<f32>(unit(tangent.xyz * rows, vec3<f32>(0.0)), round(tangent.w) * handedness),
        vertex.root_of_color * vertex.root_of_color * material.color * vec4<f32>(vertex.tint.rgb, 1.0),
        vertex.tint.a,
        number_bytes(vertex.number),
    );
}

fn base_color(fragment: Fragment) -> vec4<f32> {
    if TEXTURED {
        return fragment.color * textureSample(color_map, map_sampler, fragment.uv);
    }
    return fragment.color;
}

fn is_cut_out(alpha: f32) -> bool {
    return MASKED && alpha < material.cutoff;
}

// Tilts the front's normal by the map. With no tangents, they follow from how the map lies on the triangle.
fn tilt(fragment: Fragment, normal: vec3<f32>) -> vec3<f32> {
    let step = mat2x3<f32>(dpdx(fragment.position), dpdy(fragment.position));
    let across = dpdx(fragment.uv);
    let down = dpdy(fragment.uv);
    let winding = sign(across.x * down.y - across.y * down.x);
    let right = unit(step * vec2<f32>(down.y, -across.y) * winding, vec3<f32>(0.0));
    let up = step * vec2<f32>(down.x, -across.x) * winding;

    let given = abs(fragment.tangent.w) > 0.5;
    let leaning = select(right, fragment.tangent.xyz, given);
    let tangent = unit(leaning - normal * dot(leaning, normal), vec3<f32>(0.0));
    let bitangent = cross(normal, tangent);
    let side = sign(select(dot(bitangent, up), fragment.tangent.w, given));
    let texel = textureSample(normal_map, map_sampler, fragment.uv).xyz * 2.0 - 1.0;
    return unit((tangent * texel.x + bitangent * side * texel.y) * material.normal_scale + normal * texel.z, normal);
}

@fragment
fn shade(fragment: Fragment, @builtin(front_facing) front: bool) -> @location(0) vec4<f32> {
    let base = base_color(fragment);
    let side = select(-1.0, 1.0, front);
    let eye = toward_eye(fragment.position);
    let facet = unit(cross(unit(dpdx(fragment.position), eye), unit(dpdy(fragment.position), eye)), eye);
    let normal = unit(fragment.normal, facet * select(-side, side, dot(facet, eye) > 0.0));
    var point = Point(fragment.position, normal * side, normal * side, base.rgb, material.metallic, material.roughness, 1.0);
    var emissive = material.emissive;
    if MAPPED {
        let factors = textureSample(metallic_roughness_map, map_sampler, fragment.uv);
        point.normal = tilt(fragment, normal) * side;
        point.metallic *= factors.b;
        point.roughness *= factors.g;
        point.occlusion = mix(1.0, textureSample(occlusion_map, map_sampler, fragment.uv).r, material.occlusion_strength);
        emissive *= textureSample(emissive_map, map_sampler, fragment.uv).rgb;
    }
    point.metallic = saturate(point.metallic);
    point.roughness = saturate(point.roughness);
    let color = select(tone_map(illuminate(point) + emissive), base.rgb, material.unlit > 0.5);
    if MASKED {
        if is_cut_out(base.a) {
            discard;
        }
    }
    return vec4<f32>(to_srgb(color), saturate(fragment.opacity * mix(1.0, base.a, material.blended)));
}

@fragment
fn block_sun(fragment: Fragment) {
    if is_cut_out(base_color(fragment).a) {
        discard;
    }
}

@fragment
fn fill(fragment: Fragment) -> @location(0) vec4<f32> {
    if is_cut_out(base_color(fragment).a) {
        discard;
    }
    return vec4<f32>(1.0);
}

@fragment
fn identify(fragment: Fragment) -> @location(0) vec4<f32> {
    if is_cut_out(base_color(fragment).a) {
        discard;
    }
    return number_color(fragment.number);
}
