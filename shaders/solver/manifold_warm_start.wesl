// For each manifold: starts from the force and torque that it carried in the last step, shared among its new points.

import package::buffers::read::history;
import package::common::feature::lasting_feature;
import package::common::manifolds::{
    Friction, feature_of, friction_of, manifold_at, manifold_index, points_of, separations_of, touching_points,
};
import package::common::maths::{basis_of, has, sum};
import package::common::set_manifolds::{set_friction, set_pushes};
import package::common::threads::{Thread, item};
import package::common::wrenches::number_of_manifold;
import package::constants::{DISTANT, NONE, WORKGROUP};
import package::solver::cohesion::{hold_of, holds_of};
import package::solver::distant::engage;
import package::solver::history::{find_record, recorded_impulse};
import package::solver::history_format::{has_second, normal_in};
import package::solver::wrench::write_wrench;
import package::tuning::{NO_POINT, SAME_NORMAL, SPREAD_SLACK};

// The most even shares, none negative, that put the centre of pressure at `goal` or as near as the points allow.
fn spread(u: vec4<f32>, v: vec4<f32>, in_use: vec4<bool>, goal: vec2<f32>) -> vec4<f32> {
    let scale = 1.0 / max(sum(abs(u) + abs(v)), 1e-20);
    var shares = vec4<f32>(in_use);
    for (var attempt = 0u; attempt < 3u; attempt++) {
        let used = vec4<f32>(shares > vec4(0.0));
        let even = used / sum(used);
        let mean = vec2(dot(even, u), dot(even, v));
        let x = used * (u - mean.x) * scale;
        let y = used * (v - mean.y) * scale;
        let scatter = vec2(dot(x, x), dot(y, y));
        let diagonal = scatter + (SPREAD_SLACK * (scatter.x + scatter.y) + 1e-12);
        let shear = dot(x, y);
        let shift = clamp((goal - mean) * scale, vec2(-1e3), vec2(1e3));
        let gradient = (diagonal.yx * shift - shear * shift.yx) / (diagonal.x * diagonal.y - shear * shear);
        let tilted = max(even + gradient.x * x + gradient.y * y, vec4(0.0));
        // They add up to 1 or more, unless the goal lies so far off a line of points that rounding swamps them.
        shares = select(even, tilted, sum(tilted) > 0.5);
        if all(vec4<f32>(shares > vec4(0.0)) == used) {
            break;
        }
    }
    return shares / sum(shares);
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = manifold_index(item(thread));
    if index == NONE {
        return;
    }
    let manifold = manifold_at(index);
    let at = points_of(index);
    var normal = vec4(0.0);
    var friction = vec3(0.0);
    let record = find_record(vec2(manifold.first, manifold.second), lasting_feature(feature_of(index)));
    if record != NONE && has_second(history[record]) {
        let basis = basis_of(manifold.normal);
        let push = recorded_impulse(record) * basis;
        let old_normal = normal_in(history[record + 1u]);
        let in_use = separations_of(index) < vec4(NO_POINT);
        let hold = hold_of(number_of_manifold(index));
        let pressed = max(push.z + hold, 1e-6 * hold);
        if pressed > 1e-30 && push.z != 0.0 && in_use.x && dot(old_normal, manifold.normal) >= SAME_NORMAL {
            let twist = recorded_impulse(record + 1u) * basis - cross(manifold.first_arm, push);
            // Load on a point that hovers would have to be taken off again in every step, and a heap would creep.
            let touches = touching_points(manifold.traits);
            normal = pressed * spread(at.u, at.v, touches, vec2(-twist.y, twist.x) / pressed) - holds_of(hold, manifold.traits);
            friction = vec3(push.xy, select(0.0, twist.z, in_use.y));
            if has(manifold.traits, DISTANT) {
                engage(vec2(manifold.first, manifold.second));
            }
        }
    }
    set_pushes(index, normal);
    set_friction(index, Friction(friction, friction_of(index).coefficient));
    write_wrench(index, manifold, at, normal, friction);
}
