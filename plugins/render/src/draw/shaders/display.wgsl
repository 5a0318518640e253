// How light is shown: exposure, tone mapping and fog.

// Leaves the middle tones as they are, and rolls bright ones off toward white.
fn neutral_curve(color: vec3<f32>) -> vec3<f32> {
    let knee = 0.7;
    let peak = max(color.r, max(color.g, color.b));
    if peak <= knee {
        return color;
    }
    let room = 1.0 - knee;
    let mapped = 1.0 - room * room / (peak - knee + room);
    return mix(vec3<f32>(mapped), color * (mapped / peak), 1.0 / (0.15 * (peak - mapped) + 1.0));
}

// An S-shaped curve for each channel, which keeps middle grey where it is.
fn filmic_curve(color: vec3<f32>) -> vec3<f32> {
    let raised = pow(color, vec3<f32>(1.45));
    return raised / (raised + 0.379);
}

fn tone_map(light: vec3<f32>) -> vec3<f32> {
    let color = clamp(light * frame.exposure, vec3<f32>(0.0), vec3<f32>(1e4));
    if GLOW || CLAMPED {
        return color;
    } else if FILMIC {
        return filmic_curve(color);
    }
    return neutral_curve(color);
}

// A colour as it is seen through this many metres of fog.
fn fogged(color: vec3<f32>, metres: f32) -> vec3<f32> {
    if FOG {
        return mix(frame.fog.rgb, select(saturate(color), color, GLOW), exp(-frame.fog.a * metres));
    }
    return color;
}

// An orthographic eye is no nearer to one thing than another, so there the fog starts at the camera's plane.
fn metres_to(position: vec3<f32>) -> f32 {
    let offset = position - frame.eye;
    return select(length(offset), max(dot(offset, frame.forward), 0.0), frame.orthographic > 0.5);
}

// What is written to the target.
fn encoded(color: vec3<f32>) -> vec3<f32> {
    if GLOW {
        return color;
    }
    return to_srgb(color);
}

// Where a panorama has a direction.
fn panorama_place(direction: vec3<f32>) -> vec2<f32> {
    let around = atan2(direction.x, -direction.z + 1e-9) * 0.15915494 + 0.5 + frame.sky_turns;
    return vec2<f32>(around, acos(clamp(direction.y, -1.0, 1.0)) * 0.31830989);
}

