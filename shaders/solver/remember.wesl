// For each contact that carries a load: keeps it for the next step, as a force, which a new time step leaves valid.
// The sleepers' records come first in the list. With `BALLS` it takes the ball contacts, and otherwise the manifolds.

import package::buffers::atomics::history_heads;
import package::buffers::read::{ball_gaps, ball_impulses, entries, parameters, plan};
import package::buffers::write::{history_links, history_loads};
import package::common::ball_pairs::ball_places;
import package::common::manifolds::{feature_of, manifold_at, manifold_index, manifold_places};
import package::common::maths::{has, is_negative, is_sound_impulse, item, packed};
import package::common::records::HistoryLink;
import package::common::words::from_quad;
import package::common::wrenches::{impulse_at, roll_of, wrench_at};
import package::constants::{FLATTENED, NONE, NO_CONTACT, REPORTED, WORKGROUP};
import package::dialects::portable::Thread;
import package::solver::history_key::head_of;

fn write_load(record: u32, impulse: vec3<f32>) {
    history_loads[record] = packed(select(vec3(0.0), impulse, is_sound_impulse(impulse)) / parameters.substep);
}

fn remember(record: u32, pair: vec2<u32>, feature: u32, has_second: bool, impulse: vec3<f32>) {
    let slots = vec2(entries[pair.x].slot, entries[pair.y].slot);
    let next = atomicExchange(&history_heads[head_of(slots, feature)], record + 1u);
    history_links[record] = HistoryLink(2u * slots.y + u32(has_second), next);
    write_load(record, impulse);
}

// A contact that is reported on is kept with no load too, so that it is still known when it sleeps.
fn is_kept(pair: vec2<u32>, impulse: vec3<f32>) -> bool {
    return any(impulse != vec3(0.0)) || has(entries[pair.x].flags | entries[pair.y].flags, REPORTED);
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    @if(BALLS) let index = item(thread);
    @if(!BALLS) let index = manifold_index(item(thread));
    @if(BALLS) if index < plan.balls.w {
        let pair = ball_places(index);
        let impulse = from_quad(ball_impulses[index]).xyz;
        if pair.x < NO_CONTACT && is_kept(pair, impulse) {
            let record = plan.carried.w + parameters.ball_records * index;
            let rolls = is_negative(ball_gaps[index].friction);
            remember(record, pair, 0u, rolls, impulse);
            if rolls {
                history_links[record + 1u] = HistoryLink(0u, 0u);
                write_load(record + 1u, roll_of(index).xyz);
            }
        }
    }
    @if(!BALLS) if index != NONE {
        let impulse = impulse_at(index);
        let pair = manifold_places(index);
        if is_kept(pair, impulse) {
            let record = plan.carried.w + parameters.ball_records * plan.balls.w + 2u * item(thread);
            let feature = feature_of(index) & ~FLATTENED;
            remember(record, pair, feature, true, impulse);
            history_links[record + 1u] = HistoryLink(pack4x8snorm(vec4(manifold_at(index).normal, 0.0)), feature);
            write_load(record + 1u, wrench_at(index, 0u)[1]);
        }
    }
}
