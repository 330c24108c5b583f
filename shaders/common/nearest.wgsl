// A point or a moving ball against a shape, in the shape's axes.

struct Solid {
    half_extents: vec3<f32>,
    flags: u32,
}

// The outward normal of the surface nearest to a point, and the signed distance from it.
fn nearest(solid: Solid, point: vec3<f32>) -> vec4<f32> {
    if has(solid.flags, PLANE) {
        return vec4(0.0, 1.0, 0.0, point.y);
    }
    // A ball is a box of no size with a rounded skin.
    let skin = select(0.0, solid.half_extents.x, has(solid.flags, SPHERE));
    let beyond = abs(point) - (solid.half_extents - skin);
    let outside = max(beyond, vec3(0.0));
    let distance = length(outside);
    if distance > 1e-15 {
        return vec4(sides(point) * outside / distance, distance - skin);
    }
    return vec4(sides(point) * greatest_axis(beyond), greatest(beyond) - skin);
}

struct Meeting {
    // As `nearest` gives it for the ball's centre at that time.
    surface: vec4<f32>,
    time: f32,
}

// The share of `path` after which a ball meets the shape, or, if it never does, at which the nearest surface's plane
// clears the whole path.
fn meeting(solid: Solid, start: vec3<f32>, path: vec3<f32>, radius: f32) -> Meeting {
    var found = Meeting(vec4(0.0), 0.0);
    var low = 0.0;
    var high = 1.0;
    for (var attempt = 0u; ; attempt++) {
        let time = found.time;
        found.surface = nearest(solid, start + time * path);
        let gap = found.surface.w - radius;
        let rate = dot(found.surface.xyz, path);
        let clears = gap - time * rate >= 0.0 && gap + (1.0 - time) * rate >= 0.0;
        if clears || gap <= 1e-4 * radius || attempt == SEARCH_STEPS {
            break;
        }
        low = select(low, time, rate < 0.0);
        high = select(time, high, rate < 0.0);
        // Distance along a line is convex, so Newton's step never passes the first meeting.
        found.time = select(0.5 * (low + high), time - gap / min(rate, -1e-30), gap < -rate * (high - time));
    }
    return found;
}
