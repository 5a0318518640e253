// Mesh instances: lit, as a light sees them, as distances, as a mask, and as numbers for picking.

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
@group(1) @binding(2) var<uniform> material: Material;
@group(1) @binding(3) var normal_map: texture_2d<f32>;
@group(1) @binding(4) var metallic_roughness_map: texture_2d<f32>;
@group(1) @binding(5) var occlusion_map: texture_2d<f32>;
@group(1) @binding(6) var emissive_map: texture_2d<f32>;
// Three rows of each joint's matrix.
@group(3) @binding(0) var<uniform> joint_rows: array<vec4<f32>, 768>;

struct Attributes {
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
fn place(vertex: Attributes) -> Fragment {
    return placed(vertex);
}

@vertex
fn place_skinned(vertex: Attributes, @location(10) joints: vec4<f32>, @location(11) weights: vec4<f32>) -> Fragment {
    let first = vec4<u32>(joints * 255.0 + 0.5) * 3u;
    var bent = vertex;
    bent.x = blended_row(first, weights);
    bent.y = blended_row(first + 1u, weights);
    bent.z = blended_row(first + 2u, weights);
    return placed(bent);
}

fn blended_row(rows: vec4<u32>, weights: vec4<f32>) -> vec4<f32> {
    return mat4x4<f32>(joint_rows[rows.x], joint_rows[rows.y], joint_rows[rows.z], joint_rows[rows.w]) * weights;
}

fn placed(vertex: Attributes) -> Fragment {
    let local = vec4<f32>(vertex.position, 1.0);
    let unmoved = vec3<f32>(dot(vertex.x, local), dot(vertex.y, local), dot(vertex.z, local));
    let handedness = select(1.0, -1.0, MIRRORED);
    // Scaled to about one, so that the products below neither vanish nor overflow.
    let longest = max(abs(vertex.x.xyz), max(abs(vertex.y.xyz), abs(vertex.z.xyz)));
    let rows = mat3x3<f32>(vertex.x.xyz, vertex.y.xyz, vertex.z.xyz)
        * (1.0 / max(max(longest.x, longest.y), max(longest.z, 1e-30)));
    // The cofactors carry normals through any scale, even zero.
    let cofactors = mat3x3<f32>(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
    let tangent = vertex.tangent * 2.0 - 1.0;
    let uv = vec2<f32>(dot(material.u, vec3<f32>(vertex.uv, 1.0)), dot(material.v, vec3<f32>(vertex.uv, 1.0)));
    let normal = unit(vertex.normal * cofactors, vec3<f32>(0.0)) * handedness;
    let position = moved_vertex(Vertex(unmoved, normal, uv, vec3<f32>(vertex.x.w, vertex.y.w, vertex.z.w), frame.time));
    return Fragment(
        lens() * vec4<f32>(position, 1.0),
        position,
        normal,
        uv,
        vec4<f32>(unit(tangent.xyz * rows, vec3<f32>(0.0)), round(tangent.w) * handedness),
        vertex.root_of_color * vertex.root_of_color * material.color * vec4<f32>(vertex.tint.rgb, 1.0),
        vertex.tint.a,
        number_bytes(vertex.number),
    );
}

fn base_color(fragment: Fragment) -> vec4<f32> {
    if TEXTURED {
        return fragment.color * textureSample(color_map, material_sampler, fragment.uv);
    }
    return fragment.color;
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
    let texel = textureSample(normal_map, material_sampler, fragment.uv).xyz * 2.0 - 1.0;
    return unit((tangent * texel.x + bitangent * side * texel.y) * material.normal_scale + normal * texel.z, normal);
}

// The normal of the front, before any map. A mesh with no normals has its triangle's own.
fn front_normal(fragment: Fragment, side: f32) -> vec3<f32> {
    let eye = way_to_eye(fragment.position);
    let facet = unit(cross(unit(dpdx(fragment.position), eye), unit(dpdy(fragment.position), eye)), eye);
    return unit(fragment.normal, facet * select(-side, side, dot(facet, eye) > 0.0));
}

// What the material and its shader make of a fragment. `side` is 1 for the front and -1 for the back.
fn surface_of(fragment: Fragment, normal: vec3<f32>, side: f32) -> Surface {
    var made = Surface(
        base_color(fragment), material.emissive, material.metallic, material.roughness, normal * side, 1.0,
        fragment.position, fragment.uv, way_to_eye(fragment.position), frame.time,
    );
    if MAPPED {
        let factors = textureSample(metallic_roughness_map, material_sampler, fragment.uv);
        made.normal = tilt(fragment, normal) * side;
        made.metallic *= factors.b;
        made.roughness *= factors.g;
        made.occlusion = mix(1.0, textureSample(occlusion_map, material_sampler, fragment.uv).r, material.occlusion_strength);
        made.emissive *= textureSample(emissive_map, material_sampler, fragment.uv).rgb;
    }
    return changed_surface(made);
}

fn cut_out(fragment: Fragment, front: bool) {
    if MASKED {
        let side = select(-1.0, 1.0, front);
        if surface_of(fragment, front_normal(fragment, side), side).color.a < material.cutoff {
            discard;
        }
    }
}

@fragment
fn shade(fragment: Fragment, @builtin(front_facing) front: bool) -> @location(0) vec4<f32> {
    let side = select(-1.0, 1.0, front);
    let normal = front_normal(fragment, side);
    let made = surface_of(fragment, normal, side);
    let point = Point(
        fragment.position, made.normal, normal * side, made.color.rgb, saturate(made.metallic), saturate(made.roughness),
        made.occlusion,
    );
    let color = select(tone_map(illuminate(point) + made.emissive), made.color.rgb, material.unlit > 0.5);
    if MASKED {
        if made.color.a < material.cutoff {
            discard;
        }
    }
    let alpha = saturate(fragment.opacity * mix(1.0, made.color.a, material.blended));
    return vec4<f32>(encoded(fogged(color, metres_to(fragment.position))), alpha);
}

@fragment
fn block_light(fragment: Fragment, @builtin(front_facing) front: bool) {
    cut_out(fragment, front);
}

// The lowest bit is set, so that no distance is taken for the zero that means none.
@fragment
fn measure(fragment: Fragment, @builtin(front_facing) front: bool) -> @location(0) vec4<u32> {
    cut_out(fragment, front);
    return vec4<u32>(bitcast<u32>(dot(fragment.position - frame.eye, frame.forward)) | 1u);
}

@fragment
fn fill(fragment: Fragment, @builtin(front_facing) front: bool) -> @location(0) vec4<f32> {
    cut_out(fragment, front);
    return vec4<f32>(1.0);
}

@fragment
fn identify(fragment: Fragment, @builtin(front_facing) front: bool) -> @location(0) vec4<f32> {
    cut_out(fragment, front);
    return number_color(fragment.number);
}
