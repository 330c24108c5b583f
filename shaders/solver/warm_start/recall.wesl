// For each manifold, or with `BALLS` for each ball contact: starts from what it carried in the last step.

import package::buffers::read::{ball_gaps, history};
import package::buffers::write::ball_impulses;
import package::common::ball_pairs::ball_pair_at;
import package::common::contacts::contact_index;
import package::common::feature::lasting_feature;
import package::common::manifolds::{feature_of, manifold_at, points_of, separations_of, touching_points};
import package::common::maths::{basis_of, has};
import package::common::set_manifolds::{set_friction, set_pushes};
import package::common::threads::{Thread, item};
import package::common::wrenches::number_of_manifold;
import package::constants::{INACTIVE, NONE, WORKGROUP};
import package::effort::pace::{effort_of_contact, pace, take_pace};
import package::solver::cohesion::{hold_of, holds_of};
import package::solver::contacts::wrench::write_wrench;
import package::solver::graph::inactive::activate;
import package::solver::records::BallImpulse;
import package::solver::warm_start::history::{find_record, recorded_impulse};
import package::solver::warm_start::history_format::has_second;
import package::solver::warm_start::spread::{off_the_gaps, spread};
import package::tuning::NO_POINT;

@if(BALLS) fn recall(index: u32) {
    let pair = ball_pair_at(index);
    take_pace(effort_of_contact(pair.traits, pair.sorted_indices));
    var impulse = vec3(0.0);
    let record = find_record(pair.sorted_indices, 0u);
    if record != NONE {
        let recorded = recorded_impulse(record);
        let push = dot(recorded, pair.normal);
        let hold = hold_of(index);
        impulse = select(impulse, recorded, (push > 0.0 || hold > 0.0) && ball_gaps[index].separation < NO_POINT);
        @if(COHESIVE) {
            impulse += pair.normal * select(0.0, max(-hold - push, 0.0), hold > 0.0);
        }
        if has(pair.traits, INACTIVE) && any(impulse != vec3(0.0)) {
            activate(pair.sorted_indices);
        }
    }
    ball_impulses[index] = BallImpulse(impulse, pace.recovery * min(ball_gaps[index].separation, 0.0));
}

// The force and the torque are shared among its new points.
@if(!BALLS) fn recall(index: u32) {
    let manifold = manifold_at(index);
    take_pace(effort_of_contact(manifold.traits, vec2(manifold.first, manifold.second)));
    let at = points_of(index);
    var normal = vec4(0.0);
    var friction = vec3(0.0);
    let record = find_record(vec2(manifold.first, manifold.second), lasting_feature(feature_of(index)));
    if record != NONE && has_second(history[record]) {
        let basis = basis_of(manifold.normal);
        let push = recorded_impulse(record) * basis;
        let gaps = separations_of(index);
        let in_use = gaps < vec4(NO_POINT);
        let hold = hold_of(number_of_manifold(index));
        let pressed = max(push.z + hold, 1e-6 * hold);
        if pressed > 1e-30 && push.z != 0.0 && in_use.x {
            let twist = recorded_impulse(record + 1u) * basis - cross(manifold.first_arm, push);
            // Load on a point that hovers would have to be taken off again in every step, and a heap would creep.
            let touches = touching_points(manifold.traits);
            let shares = spread(at.u, at.v, touches, vec2(-twist.y, twist.x) / pressed);
            normal = pressed * off_the_gaps(shares, at.u, at.v, gaps) - holds_of(hold, manifold.traits);
            friction = vec3(push.xy, select(0.0, twist.z, in_use.y));
            if has(manifold.traits, INACTIVE) {
                activate(vec2(manifold.first, manifold.second));
            }
        }
    }
    set_pushes(index, normal);
    set_friction(index, friction);
    write_wrench(index, manifold, at, normal, friction);
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = contact_index(item(thread));
    if index != NONE {
        recall(index);
    }
}
