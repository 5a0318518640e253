// Choose this file as a material's shader. Its parameters then appear in the Inspector.

struct Parameters {
    rim: vec4<f32>, // = (0.2, 0.6, 1.0, 1.0)
    sharpness: f32, // = 3, 0.5..10
}

// `standard` is what the material's own fields give.
fn surface(standard: Surface, parameters: Parameters) -> Surface {
    var changed = standard;
    let edge = 1.0 - saturate(dot(standard.normal, standard.toward_eye));
    changed.emissive += parameters.rim.rgb * pow(edge, parameters.sharpness);
    return changed;
}
