// For each contact, after the bodies have moved: ties its bodies into an island.

var<storage, read> entries: array<Entry>;
var<storage, read> ball_pairs: array<BallPair>;
var<storage, read> frames: array<Frame>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let index = item(thread);
    var pair = vec2(NONE);
    if index < plan.balls.w {
        pair = ball_pairs[index].places;
    } else if index < plan.contacts.w {
        let manifold = index - plan.balls.w;
        pair = vec2(frames[manifold].first, frames[manifold].second);
    }
    if pair.x < NO_CONTACT {
        tie(vec2(entries[pair.x].slot, entries[pair.y].slot), entries[pair.y].bounds.flags);
    }
}
