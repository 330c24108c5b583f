// For each manifold, or with `BALLS` for each ball contact, after the substeps: notes how far its load presses its bodies
// together. A load *lasts* if the bodies are hardly closing or parting.

import package::articulations::drives::{are_kin, drives_of};
import package::buffers::atomics::adjacencies;
import package::buffers::read::{ball_impulses, motions, parameters, solver_bodies};
import package::common::ball_pairs::ball_pair_at;
import package::common::contacts::contact_index;
import package::common::manifolds::{biases_at, manifold_at, manifold_bodies, points_of, traits_at};
import package::common::maths::{greatest_of_four, has, least_of_four};
import package::common::threads::{Thread, item};
import package::constants::{ARTICULATED, EXERTED, NONE, WORKGROUP};
import package::effort::pace::{effort_of_contact, pace, progress_of, take_pace};
import package::narrowphase::records::Manifold;
import package::solver::contacts::effective_mass::{ball_gap_of, explained_depths, gaps_of, present_rates};
import package::tuning::{LEVERAGE, OVERLAP_AIM, SPRING_DEPTH};

// Whether the overlap that asked for this bias, when the last substep began, could make a difference to what its body asks for.
fn is_of_note(bias: f32, traits: u32, size: f32) -> bool {
    let least = OVERLAP_AIM * parameters.overlap_limit * select(0.9, 0.4 * OVERLAP_AIM, has(traits, EXERTED));
    return -bias > pace.recovery * size * min(2.0 * least, 0.9 * SPRING_DEPTH);
}

fn share_of_width(pair: vec2<u32>, length: f32) -> u32 {
    return bitcast<u32>(max(0.5 * length / solver_bodies[pair.x].velocity.size, 0.0)) & 0x7fffffffu;
}

fn note_overlap(pair: vec2<u32>, normal: vec3<f32>, depth: f32, explained: f32, settled: f32) {
    let rate = dot(normal, solver_bodies[pair.x].velocity.linear - solver_bodies[pair.y].velocity.linear);
    if explained > 0.0 {
        atomicMax(&adjacencies[pair.x].strain.depth, share_of_width(pair, depth));
        atomicMax(&adjacencies[pair.x].strain.explained, share_of_width(pair, explained));
    }
    if abs(rate) < pace.recovery * explained {
        atomicMax(&adjacencies[pair.x].strain.lasting, share_of_width(pair, min(settled, 2.0 * explained)));
    }
}

// A motor gives its whole force as soon as it meets something, so that has to be foreseen. And what it drives may have
// to fit closely.
fn foresee(manifold: Manifold, depth: f32, explained: f32, thrust: f32) {
    let first = solver_bodies[manifold.first];
    let second = solver_bodies[manifold.second];
    let rates = present_rates(manifold, first.velocity, second.velocity);
    let travel = length(vec3(rates.normal.x, rates.friction.xy)) * parameters.time_step;
    let pressed = thrust * pace.substep * (first.mass.inverse_mass + second.mass.inverse_mass) * pace.compliance / pace.recovery;
    let shortening = pace.substep * f32(parameters.substeps) / parameters.time_step;
    if depth + 2.0 * travel > 0.0 {
        let pair = vec2(manifold.first, manifold.second);
        let foreseen = max(LEVERAGE * min(pressed, travel * shortening * shortening), min(pressed, explained) / (OVERLAP_AIM * OVERLAP_AIM));
        atomicMax(&adjacencies[pair.x].strain.foreseen, share_of_width(pair, foreseen));
    }
}

@if(BALLS) fn measure(index: u32) {
    let contact = ball_pair_at(index);
    let pair = contact.sorted_indices;
    take_pace(effort_of_contact(contact.traits, pair));
    let kept = ball_impulses[index];
    if kept.bias < 0.0 && is_of_note(kept.bias, contact.traits, solver_bodies[pair.x].velocity.size) {
        let k = solver_bodies[pair.x].velocity.split_inverse_mass + solver_bodies[pair.y].velocity.split_inverse_mass;
        let depth = -ball_gap_of(index, pair, contact.normal);
        let settled = pace.compliance * k * dot(kept.impulse, contact.normal) / pace.recovery;
        note_overlap(pair, contact.normal, depth, min(depth, settled), settled);
    }
}

@if(!BALLS) fn measure(index: u32) {
    let pair = manifold_bodies(index);
    let traits = traits_at(index);
    take_pace(effort_of_contact(traits, pair));
    var thrust = 0.0;
    if has(traits, ARTICULATED) {
        let drives = array(drives_of(pair.x), drives_of(pair.y));
        thrust = max(drives[0].thrust, drives[1].thrust);
        // No effort parts two links that nothing but their joints holds inside each other.
        if drives[0].is_slack != 0u && are_kin(pair) {
            return;
        }
    }
    if thrust == 0.0 && !is_of_note(least_of_four(biases_at(index)), traits, solver_bodies[pair.x].velocity.size) {
        return;
    }
    let manifold = manifold_at(index);
    let at = points_of(index);
    let depths = -gaps_of(index, manifold, at, motions[pair.x].progress, progress_of(pair.y));
    let settled = explained_depths(index, manifold);
    let explained = greatest_of_four(min(depths, settled));
    note_overlap(pair, manifold.normal, greatest_of_four(depths), explained, greatest_of_four(settled));
    if thrust > 0.0 {
        foresee(manifold, greatest_of_four(depths), explained, thrust);
    }
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = contact_index(item(thread));
    if index != NONE {
        measure(index);
    }
}
