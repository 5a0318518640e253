// What a material's shader works with. Colours are in linear light, and positions and directions in the world.

struct Surface {
    color: vec4<f32>,
    emissive: vec3<f32>,
    metallic: f32,
    roughness: f32,
    normal: vec3<f32>,
    occlusion: f32,
    position: vec3<f32>,
    uv: vec2<f32>,
    toward_eye: vec3<f32>,
    time: f32,
}

struct Vertex {
    position: vec3<f32>,
    normal: vec3<f32>,
    uv: vec2<f32>,
    // Where the mesh's own origin is.
    origin: vec3<f32>,
    time: f32,
}

@group(1) @binding(1) var material_sampler: sampler;

