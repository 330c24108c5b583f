// Solves an articulation's couplings exactly. Their rates are linear in their impulses, so the articulation is solved once with none
// and once with a probe on each, which gives the matrix. The solve after those has the true impulses.

import package::buffers::read::{joint_rows, links};
import package::constants::NONE;
import package::joints::coupling::{coupled_push, gear_of, probed_rate, set_coupled_push};
import package::joints::joint::{is_axial, link_in};
import package::tuning::{COUPLING_PLAY, MOST_COUPLINGS, MOST_LEADERS};

// A probe, over the articulation's mass. What it does then drowns the rounding of all else.
const PROBE_SPEED = 1e3;

var<private> followers: array<u32, MOST_COUPLINGS>;
var<private> gear_count: u32;
var<private> whole_mass: f32;
// 0 for the solve with no impulses, then each coupling's number from 1.
var<private> probe: u32;
// By probe: what each coupling's rate lacks, and then the columns of K.
var<private> answers: array<array<f32, MOST_COUPLINGS>, MOST_COUPLINGS + 1u>;

fn is_probing() -> bool {
    return gear_count > 0u && probe <= gear_count;
}

// With `keeps` at zero, it also takes away what the coupling's joints had.
fn push_gear(number: u32, impulse: f32, keeps: f32) {
    let follower = followers[number];
    let gear = gear_of(follower);
    set_coupled_push(follower, keeps * coupled_push(follower) + impulse);
    for (var leader = 0u; leader < MOST_LEADERS; leader++) {
        set_coupled_push(gear.leaders[leader], keeps * coupled_push(gear.leaders[leader]) - gear.ratios[leader] * impulse);
    }
}

fn clear_gears() {
    for (var number = 0u; number < gear_count; number++) {
        push_gear(number, 0.0, 0.0);
    }
}

// `end` is that of the links which close loops.
fn list_gears(span: vec2<u32>, end: u32) {
    for (var link = span.x; link < end; link++) {
        whole_mass += select(0.0, links[link].mass, link < span.y);
        let joint = links[link].joint;
        if joint != NONE && joint_rows[joint].first != NONE && is_axial(joint_rows[joint].kind) && gear_count < MOST_COUPLINGS {
            let gear = gear_of(joint);
            let at = gear.leaders;
            let leading = vec4(link_in(joint_rows[at.x].traits), link_in(joint_rows[at.y].traits), link_in(joint_rows[at.z].traits), link_in(joint_rows[at.w].traits));
            followers[gear_count] = joint;
            gear_count += u32(any(gear.ratios != vec4(0.0)) && all((leading >= vec4(span.x)) & (leading < vec4(end))));
        }
    }
}

// Before each solve.
fn set_probe() {
    if is_probing() {
        clear_gears();
        push_gear(max(probe, 1u) - 1u, select(0.0, PROBE_SPEED * whole_mass, probe > 0u), 1.0);
    }
}

// Gauss's elimination. The play bounds the impulse between joints that are all held.
fn find_impulses() {
    for (var pivot = 0u; pivot < gear_count; pivot++) {
        answers[pivot + 1u][pivot] = max(answers[pivot + 1u][pivot], 0.0) * (1.0 + COUPLING_PLAY) + COUPLING_PLAY / whole_mass;
    }
    for (var pivot = 0u; pivot < gear_count; pivot++) {
        let diagonal = max(answers[pivot + 1u][pivot], COUPLING_PLAY / whole_mass);
        answers[pivot + 1u][pivot] = diagonal;
        for (var row = 0u; row < gear_count; row++) {
            let factor = select(answers[pivot + 1u][row] / diagonal, 0.0, row == pivot);
            answers[0][row] -= factor * answers[0][pivot];
            for (var column = pivot + 2u; column <= gear_count; column++) {
                answers[column][row] -= factor * answers[column][pivot];
            }
        }
    }
    clear_gears();
    for (var number = 0u; number < gear_count; number++) {
        push_gear(number, answers[0][number] / answers[number + 1u][number], 1.0);
    }
}

// After each solve. True if that was a probe.
fn take_probe() -> bool {
    if !is_probing() {
        probe = 0u;
        return false;
    }
    for (var number = 0u; number < gear_count; number++) {
        let gear = gear_of(followers[number]);
        let leading = vec4(probed_rate(gear.leaders.x), probed_rate(gear.leaders.y), probed_rate(gear.leaders.z), probed_rate(gear.leaders.w));
        let lacking = gear.rate - probed_rate(followers[number]) + dot(gear.ratios, leading);
        answers[probe][number] = select((answers[0][number] - lacking) / (PROBE_SPEED * whole_mass), lacking, probe == 0u);
    }
    probe++;
    if !is_probing() {
        find_impulses();
    }
    return true;
}
