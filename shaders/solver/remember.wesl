// For each contact that carries a load: keeps it for the next step, as a force, which a new time step leaves valid.
// The sleepers' records come first in the list.

import package::buffers::atomics::history_heads;
import package::buffers::read::{ball_impulses, ball_pairs, entries, manifolds, parameters, plan, wrenches};
import package::buffers::write::{history_links, history_loads};
import package::common::maths::{has, is_finite, is_negative, item, packed, unpacked};
import package::common::records::HistoryLink;
import package::constants::{FLATTENED, NO_CONTACT, REPORTED, WORKGROUP};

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
        let pair = vec2(manifolds[manifold].first, manifolds[manifold].second);
        if is_kept(pair, impulse) {
            let record = plan.carried.w + parameters.ball_records * plan.balls.w + 2u * manifold;
            remember(record, pair, true, impulse);
            history_links[record + 1u] = HistoryLink(pack4x8snorm(vec4(manifolds[manifold].normal, 0.0)), manifolds[manifold].feature & ~FLATTENED);
            write_load(record + 1u, wrenches[3u * manifold + 1u].xyz);
        }
    }
}
