struct Parameters {
    tint: vec4<f32>, // = (0.2, 1.0, 0.4, 1.0)
}

fn surface(standard: Surface, parameters: Parameters) -> Surface {
    var glowing = standard;
    glowing.emissive = parameters.tint.rgb;
    return glowing;
}
