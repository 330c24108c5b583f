// What the two gathers share: reading one link's impulse, and giving a body the sum. With `IMPACT` they sum the
// impulses of an impact round, with `NUDGE` the pushes against deep overlaps, and otherwise the lasting contacts'.

import package::buffers::read::{ball_impulses, ball_kicks, iteration, parameters};
import package::buffers::write::{ranges, solver_bodies};
import package::common::ball_pairs::ball_normal;
import package::common::maths::{has, inverse_inertia_of, limited, unpacked};
import package::common::records::{Motion, Velocity};
import package::common::words::from_quad;
import package::common::wrenches::{roll_of, wrench_at};
import package::constants::{LINK_MANIFOLD, LINK_SECOND};
import package::solver::mass::mass_at;
import package::solver::motion::motion_of;
import package::solver::progress::progress_of;
import package::solver::set_body::{is_swept_body, set_swept_velocity, speed_up};
import package::solver::set_motion::set_motion;
import package::solver::set_progress::{set_progress, set_translation};
import package::tuning::{NUDGE_LIMIT, SWEEPS};

// Whether only the bodies with a tally have anything to sum.
@if(IMPACT || NUDGE) const TALLIED = true;
@else const TALLIED = false;
@if(SQUEEZE || WARM) const BEGINS_SUBSTEP = true;
@else const BEGINS_SUBSTEP = false;

fn ball_impulse_of(contact: u32) -> vec3<f32> {
    @if(IMPACT || NUDGE) return unpacked(ball_kicks[contact]);
    @else return from_quad(ball_impulses[contact]).xyz;
}

// The linear and the angular impulse that a link gives to its body.
fn impulse_of(link: u32, size: f32) -> mat2x3<f32> {
    let contact = link / 4u;
    let direction = select(1.0, -1.0, has(link, LINK_SECOND));
    var linear = vec3(0.0);
    var angular = vec3(0.0);
    if has(link, LINK_MANIFOLD) {
        // Joints follow the manifolds. They have no impacts and no nudges.
        let is_joint = contact >= parameters.manifold_capacity;
        if TALLIED && is_joint {
            return mat2x3<f32>();
        }
        let wrench = wrench_at(contact, link & LINK_SECOND);
        linear = wrench[0];
        angular = wrench[1];
    } else {
        linear = ball_impulse_of(contact);
        // Both the arm and the impulse change sign from one ball to the other.
        angular = size * cross(linear, ball_normal(contact));
        if !TALLIED && parameters.ball_records == 2u {
            angular += direction * roll_of(contact).xyz;
        }
    }
    return mat2x3(direction * linear, angular);
}

// Whether a body's sum is left for its mechanism, which will say what it does to all of its bodies.
fn is_left_for_mechanism(place: u32) -> bool {
    @if(NUDGE) return false;
    @else return parameters.joints != 0u && ranges[place].brace == 0.0;
}

fn apply(place: u32, size: f32, total: mat2x3<f32>) {
    let mass = mass_at(place);
    let linear = total[0] * mass.inverse_mass;
    let angular = inverse_inertia_of(mass) * total[1];
    @if(NUDGE) {
        ranges[place].tally = 0u;
        set_translation(place, limited(linear, NUDGE_LIMIT * size));
    } @elif(IMPACT) {
        ranges[place].tally = 0u;
        speed_up(place, linear, angular);
    } @else {
        end_sweep(place, size, linear, angular);
    }
}

// `linear` and `angular` are what the lasting contacts add to the body's velocities.
fn end_sweep(place: u32, size: f32, linear: vec3<f32>, angular: vec3<f32>) {
    let motion = motion_of(place);
    var free_linear = motion.free_linear;
    var free_angular = motion.free_angular;
    if iteration.sweep == SWEEPS - 1u {
        // The substep ends. The next one begins here too, warm started by the same sums.
        var progress = progress_of(place);
        progress.translation += parameters.substep * (free_linear + linear);
        progress.turn += parameters.substep * (free_angular + angular);
        set_progress(place, progress);
        if iteration.index + 1u < SWEEPS * parameters.substeps {
            let fall = parameters.gravity * (motion.gravity_scale * parameters.substep);
            free_linear = (free_linear + linear) * progress.linear_decay + fall;
            free_angular = (free_angular + angular) * progress.angular_decay;
            set_motion(place, Motion(free_linear, motion.gravity_scale, free_angular, motion.material));
        }
    }
    let velocity = Velocity(free_linear + linear, solver_bodies[place].velocity.shared_inverse_mass, free_angular + angular, size);
    if is_swept_body(place, velocity.shared_inverse_mass) {
        set_swept_velocity(place, velocity);
    }
    // Where joints are swept, a gather comes before a substep too.
    if BEGINS_SUBSTEP || iteration.sweep == SWEEPS - 1u || (iteration.sweep == 0u && parameters.joints != 0u) {
        solver_bodies[place].velocity.linear = velocity.linear;
        solver_bodies[place].velocity.angular = velocity.angular;
    }
}
