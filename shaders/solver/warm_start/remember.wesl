// For each contact that carries a load: keeps it for the next step, as a force, which a new time step leaves valid.
// The sleepers' records come first in the list. With `BALLS` it takes the ball contacts, and otherwise the manifolds.

import package::buffers::atomics::history_heads;
import package::buffers::read::{ball_impulses, plan, proxies};
import package::buffers::write::history;
import package::common::ball_pairs::{ball_bodies, ball_pair_at};
import package::common::contacts::contact_index;
import package::common::feature::lasting_feature;
import package::common::manifolds::{feature_of, manifold_at, manifold_bodies, traits_at};
import package::common::maths::{has, is_sound_impulse};
import package::common::threads::{Thread, item};
import package::common::wrenches::{impulse_at, roll_of, wrench_at};
import package::constants::{NONE, REPORTED, RESISTS_ROLLING, WORKGROUP};
import package::effort::pace::{effort_of_contact, pace, take_pace};
import package::solver::warm_start::history_format::{ball_records, first_record, head_of, second_record};

fn as_force(impulse: vec3<f32>) -> vec3<f32> {
    return select(vec3(0.0), impulse, is_sound_impulse(impulse)) / pace.substep;
}

fn remember(record: u32, pair: vec2<u32>, feature: u32, has_torque: bool, impulse: vec3<f32>) {
    let slots = vec2(proxies[pair.x].slot, proxies[pair.y].slot);
    let next = atomicExchange(&history_heads[head_of(slots, feature)], record + 1u);
    history[record] = first_record(slots.y, has_torque, next, as_force(impulse));
}

// A contact that is reported on is kept with no load too, so that it is still known when it sleeps.
fn is_kept(pair: vec2<u32>, impulse: vec3<f32>) -> bool {
    return any(impulse != vec3(0.0)) || has(proxies[pair.x].aabb.flags | proxies[pair.y].aabb.flags, REPORTED);
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = contact_index(item(thread));
    @if(BALLS) if index != NONE {
        let pair = ball_bodies(index);
        let traits = ball_pair_at(index).traits;
        let impulse = ball_impulses[index].impulse;
        if is_kept(pair, impulse) {
            take_pace(effort_of_contact(traits, pair));
            let record = plan.carried.count + ball_records() * index;
            let rolls = has(traits, RESISTS_ROLLING);
            remember(record, pair, 0u, rolls, impulse);
            if rolls {
                history[record + 1u] = second_record(vec3(0.0), 0u, as_force(roll_of(index).torque));
            }
        }
    }
    @if(!BALLS) if index != NONE {
        let impulse = impulse_at(index);
        let pair = manifold_bodies(index);
        if is_kept(pair, impulse) {
            let record = plan.carried.count + ball_records() * plan.balls.count + 2u * item(thread);
            take_pace(effort_of_contact(traits_at(index), pair));
            let feature = lasting_feature(feature_of(index));
            remember(record, pair, feature, true, impulse);
            history[record + 1u] = second_record(manifold_at(index).normal, feature, as_force(wrench_at(index, 0u)[1]));
        }
    }
}
