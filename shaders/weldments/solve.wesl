// For each weldment, from its members' sums: its velocity, and after a substep's last iteration where it goes. With `IMPACT`
// it finds what the impulses of the round give it.

import package::buffers::atomics::weldments;
import package::buffers::read::{adjacencies, plan};
import package::common::maths::{compose, conjugate, greatest, quaternion_of, rotate, unrotate};
import package::common::spatial::{half_of, inverse_of, motion_at, whole_of};
import package::common::threads::{Thread, item};
import package::constants::{NONE, WORKGROUP};
import package::effort::pace::{pace, take_substep};
import package::solver::accumulate::ends_substep;
import package::weldments::member::{free_of, inertia_at, moved_by, rotated};
import package::weldments::records::Shift;
import package::weldments::sums::{INERTIA, MASS, MASS_UNIT, MOMENT, REACH_UNIT, sum_of, take_momentum, three_of, unit_of};

// `inertia` and `inverse` need only be each other's inverses, or both zero. The angular momentum is kept, and the turn is that
// of the substep's middle.
fn advance(index: u32, inertia: mat3x3<f32>, inverse: mat3x3<f32>) {
    let before = weldments[index].before;
    let centre = weldments[index].centre;
    let velocity = motion_at(weldments[index].velocity, rotate(before.rotation, centre));
    let spin = unrotate(before.rotation, velocity[1]);
    let momentum = inertia * spin;
    let half = quaternion_of(0.5 * pace.substep * spin);
    let turn = pace.substep * rotate(half, spin + inverse * moved_by(conjugate(half), momentum));
    let rotation = normalize(compose(before.rotation, quaternion_of(turn)));
    let next_spin = rotate(rotation, spin + inverse * moved_by(quaternion_of(-turn), momentum));
    let translation = before.translation + pace.substep * velocity[0] + (moved_by(before.rotation, centre) - moved_by(rotation, centre));
    weldments[index].after = Shift(rotation, translation);
    weldments[index].next_velocity = motion_at(mat2x3(velocity[0], next_spin), -rotate(rotation, centre));
    weldments[index].turn = rotate(before.rotation, turn);
    weldments[index].precession = inverse * cross(momentum, spin);
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = item(thread);
    if index >= plan.weldments.count || !take_substep(adjacencies[weldments[index].root].effort) {
        return;
    }
    let rotation = weldments[index].after.rotation;
    let holder = weldments[index].holder;
    let momentum = take_momentum(index);
    // In the units of its sums.
    var inertia = mat3x3<f32>();
    var inverse = mat3x3<f32>();
    var gain = mat2x3<f32>();
    let mass = sum_of(index, MASS);
    // Once every member is torn off, rounding is all that is left.
    if holder == NONE && mass > 1e-7 {
        let centre = three_of(index, MOMENT) / mass;
        let half = mat2x3(three_of(index, INERTIA), three_of(index, INERTIA + 3u)) - inertia_at(centre) * mass;
        inertia = whole_of(half);
        inverse = inverse_of(inertia, max(1e-6 * greatest(half[0]), 1e-9));
        let reach = unit_of(index, REACH_UNIT);
        let spin = inverse * (momentum[1] - cross(centre, momentum[0]));
        gain = rotated(rotation, mat2x3(momentum[0] / mass - cross(spin, centre), spin / reach));
        weldments[index].centre = centre * reach;
        weldments[index].inverse_mass = 1.0 / (mass * unit_of(index, MASS_UNIT));
        weldments[index].inverse_inertia = half_of(inverse) * (1.0 / (unit_of(index, MASS_UNIT) * reach * reach));
    }
    @if(IMPACT) {
        weldments[index].gain = gain;
        weldments[index].impacts = atomicExchange(&weldments[index].kicks, 0u);
        weldments[index].first_struck = ~atomicExchange(&weldments[index].first_kicked, 0u);
    } @else {
        var velocity = free_of(weldments[index].root) + gain;
        if holder != NONE {
            velocity = motion_at(free_of(holder), -rotate(rotation, weldments[index].centre));
        }
        weldments[index].velocity = velocity;
        weldments[index].before = weldments[index].after;
        if ends_substep() {
            advance(index, inertia, inverse);
        }
    }
}
