// For each contact: enters it in the links of each body that it can move.

var<uniform> plan: Plan;
var<storage, read> ball_pairs: array<BallPair>;
var<storage, read> frames: array<Frame>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let index = item(thread);
    var pair = vec2(NONE);
    var link = 4u * index;
    if index < plan.balls.w {
        pair = ball_pairs[index].places;
    } else if index < plan.contacts.w {
        let manifold = index - plan.balls.w;
        pair = vec2(frames[manifold].first, frames[manifold].second);
        link = 4u * manifold + LINK_MANIFOLD;
    }
    if pair.x >= NO_CONTACT {
        return;
    }
    enter(pair.x, link, pair.y);
    enter(pair.y, link + LINK_SECOND, pair.x);
}
