// For each contact of the present instant: counts it if it touches, and notes the deepest overlap.

var<uniform> plan: Plan;
var<storage, read> ball_pairs: array<BallPair>;
var<storage, read> ball_geometry: array<BallGeometry>;
var<storage, read> frames: array<Frame>;
var<storage, read> points: array<Points>;
var<storage, read> entries: array<Entry>;
var<storage, read> bodies: array<Body>;
var<storage, read_write> counters: Counters;

fn size_at(place: u32) -> f32 {
    return bodies[entries[place].slot].size;
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let index = item(thread);
    var pair = vec2(NONE);
    var gap = 0.0;
    if index < plan.balls.w {
        pair = ball_pairs[index].places;
        gap = ball_geometry[index].separation;
    } else if index < plan.contacts.w {
        let manifold = index - plan.balls.w;
        pair = vec2(frames[manifold].first, frames[manifold].second);
        gap = min(least(points[manifold].separation.xyz), points[manifold].separation.w);
    }
    if pair.x >= NO_CONTACT || gap >= TOUCHING * min(size_at(pair.x), size_at(pair.y)) {
        return;
    }
    atomicAdd(&counters.touching, 1u);
    if gap < 0.0 && atomicLoad(&counters.deepest_overlap) < bitcast<u32>(-gap) {
        atomicMax(&counters.deepest_overlap, bitcast<u32>(-gap));
    }
}
