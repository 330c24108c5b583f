// For each contact that carries a load: keeps it for the next step, as a force, which a new time step leaves valid.
// The sleepers' records come first in the list.

var<uniform> plan: Plan;
var<storage, read> ball_pairs: array<BallPair>;
var<storage, read> ball_impulses: array<Packed>;
var<storage, read> frames: array<Frame>;
var<storage, read> wrenches: array<vec4<f32>>;
var<storage, read> entries: array<Entry>;
var<storage, read_write> history_heads: array<atomic<u32>>;
var<storage, read_write> history_links: array<HistoryLink>;
var<storage, read_write> history_loads: array<Packed>;

fn write_load(record: u32, impulse: vec3<f32>) {
    let load = select(vec3(0.0), impulse / parameters.substep, is_finite(impulse / parameters.substep));
    history_loads[record] = packed(load);
}

fn remember(record: u32, pair: vec2<u32>, has_second: bool, impulse: vec3<f32>) {
    let next = atomicExchange(&history_heads[entries[pair.x].slot], record + 1u);
    history_links[record] = HistoryLink(2u * entries[pair.y].slot + u32(has_second), next);
    write_load(record, impulse);
}

// A contact that is reported on is kept with no load too, so that it is still known when it sleeps.
fn is_kept(pair: vec2<u32>, impulse: vec3<f32>) -> bool {
    return any(impulse != vec3(0.0)) || has(entries[pair.x].bounds.flags | entries[pair.y].bounds.flags, REPORTED);
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let index = item(thread);
    if index < plan.balls.w {
        let pair = ball_pairs[index].places;
        let impulse = unpacked(ball_impulses[index]);
        if pair.x < NO_CONTACT && is_kept(pair, impulse) {
            let record = plan.carried.w + parameters.ball_records * index;
            let rolls = is_negative(ball_pairs[index].friction);
            remember(record, pair, rolls, impulse);
            if rolls {
                history_links[record + 1u] = HistoryLink(0u, 0u);
                write_load(record + 1u, wrenches[parameters.rolls + index].xyz);
            }
        }
    } else if index < plan.contacts.w {
        let manifold = index - plan.balls.w;
        let impulse = wrenches[3u * manifold].xyz;
        let pair = vec2(frames[manifold].first, frames[manifold].second);
        if is_kept(pair, impulse) {
            let record = plan.carried.w + parameters.ball_records * plan.balls.w + 2u * manifold;
            remember(record, pair, true, impulse);
            history_links[record + 1u] = HistoryLink(pack4x8snorm(vec4(frames[manifold].normal, 0.0)), frames[manifold].feature & ~FLATTENED);
            write_load(record + 1u, wrenches[3u * manifold + 1u].xyz);
        }
    }
}
