// numbers[0] is the water's colour. numbers[1] has its height, its clarity and the strength of its waves.

// The slope of a few crossing waves.
fn slope(at: vec2<f32>) -> vec2<f32> {
    var sum = vec2<f32>(0.0);
    var heading = vec2<f32>(1.3, 0.4);
    for (var wave = 0; wave < 6; wave++) {
        sum += normalize(heading) * cos(dot(at + sum * 0.3, heading) + view.time * sqrt(length(heading)));
        heading = vec2<f32>(heading.y - heading.x * 0.9, -heading.x - heading.y * 0.9);
    }
    return sum / 6.0;
}

fn effect(pixel: Pixel) -> vec4<f32> {
    let level = numbers[1].x;
    let start = position_at(pixel.place, view.near);
    // The water lies between the camera and what the pixel shows only if those are on different sides of it.
    let above = vec2<f32>(start.y, pixel.position.y) - level;
    if above.x * above.y >= 0.0 {
        return vec4<f32>(0.0);
    }
    let surface = mix(start, pixel.position, above.x / (above.x - above.y));
    let through = distance(surface, pixel.position);
    let tilt = slope(surface.xz) * numbers[1].z / (1.0 + distance(start, surface) * 0.03);

    // The waves shift what is seen through them, unless that would show something in front of the water.
    let shifted = pixel.place + tilt * min(through, 1.0) * view.size.y * 0.04;
    let is_behind = depth_at(shifted) > dot(surface - view.eye, view.forward);
    let bottom = color_at(select(pixel.place, shifted, is_behind)).rgb;
    var color = mix(numbers[0].rgb, bottom, 0.8 * exp(-through / numbers[1].y));

    let facing = abs(dot(normalize(vec3<f32>(tilt.x, 1.0, tilt.y)), normalize(start - surface)));
    color = mix(color, vec3<f32>(0.62, 0.74, 0.86), 0.04 + 0.8 * pow(1.0 - facing, 4.0));
    let foam = 1.0 - smoothstep(0.0, 0.12, abs(above.y) + tilt.x * 0.15);
    return vec4<f32>(mix(color, vec3<f32>(1.0), foam * 0.6), 1.0);
}
