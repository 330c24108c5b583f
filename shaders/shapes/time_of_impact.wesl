// The time of impact: when a moving ball, or another convex shape, meets a shape.

import package::shapes::nearest::nearest;
import package::shapes::solid::Solid;
import package::tuning::SEARCH_STEPS;

struct PairKind {
    // As `nearest` gives it for the ball's centre at that time.
    surface: vec4<f32>,
    time: f32,
}

// The search for the share of a path after which two convex shapes meet, or, if they never do, at which the plane
// between their nearest points clears the whole path.
struct Search {
    time: f32,
    low: f32,
    high: f32,
}

// `gap` and `rate` are those at the search's present time.
fn is_found(search: Search, gap: f32, rate: f32, size: f32) -> bool {
    return (gap - search.time * rate >= 0.0 && gap + (1.0 - search.time) * rate >= 0.0) || gap <= 1e-4 * size;
}

fn narrowed(search: Search, gap: f32, rate: f32) -> Search {
    let low = select(search.low, search.time, rate < 0.0);
    let high = select(search.time, search.high, rate < 0.0);
    // Distance along a line is convex, so Newton's step never passes the first meeting.
    return Search(select(0.5 * (low + high), search.time - gap / min(rate, -1e-30), gap < -rate * (high - search.time)), low, high);
}

fn meeting(solid: Solid, start: vec3<f32>, path: vec3<f32>, radius: f32) -> PairKind {
    var search = Search(0.0, 0.0, 1.0);
    var surface: vec4<f32>;
    for (var attempt = 0u; ; attempt++) {
        surface = nearest(solid, start + search.time * path);
        if is_found(search, surface.w - radius, dot(surface.xyz, path), radius) || attempt == SEARCH_STEPS {
            break;
        }
        search = narrowed(search, surface.w - radius, dot(surface.xyz, path));
    }
    return PairKind(surface, search.time);
}
