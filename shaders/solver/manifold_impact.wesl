// For each manifold that fires: the impulse law, for up to four points at once.

import package::buffers::read::{impacts, iteration, mobilities, ranges};
import package::common::manifolds::{manifold_at, points_of};
import package::common::maths::{basis_of, sum};
import package::common::threads::{Thread, item};
import package::common::wrenches::{surface_velocity_of, wrench_at};
import package::constants::WORKGROUP;
import package::joints::blocks::blocks_of;
import package::solver::contact_law::{friction_limit, impact_push};
import package::solver::impact::{closing_in_wrench, fired_at, impact_shares, impact_velocity};
import package::solver::response::{Response, both, point_rows, rates_of, response_from, response_of_body};
import package::solver::wrench::write_wrench;
import package::tuning::IMPACT_PASSES;

// The impulse that stops one point, given the impulses on all; `couplings` is its column of K.
fn stop_point(rate: f32, couplings: vec4<f32>, own: f32, impulses: vec4<f32>, impulse: f32) -> f32 {
    return select(0.0, max(0.0, impulse - (rate + dot(couplings, impulses)) / own), rate < 0.0);
}

// What one body adds to K. A mechanism has shared itself among its impacts already.
fn impact_share(place: u32, share: f32, basis: mat3x3<f32>, arm: vec3<f32>) -> Response {
    let node = ranges[place].node;
    if node != 0u {
        return response_from(blocks_of(mobilities[node - 1u].impact), basis, arm);
    }
    return response_of_body(place, share, basis, arm);
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    if item(thread) >= impacts.rounds[iteration.index].fired[1].count {
        return;
    }
    let index = impacts.fired[fired_at(1u, item(thread))];
    let closing = closing_in_wrench(wrench_at(index, 0u));
    let rates = closing.rates;
    let manifold = manifold_at(index);
    let at = points_of(index);
    let rows = point_rows(at);
    let shares = impact_shares(vec2(manifold.first, manifold.second));
    let basis = basis_of(manifold.normal);
    let response = both(impact_share(manifold.first, shares.x, basis, manifold.first_arm), impact_share(manifold.second, shares.y, basis, manifold.second_arm));
    let k = transpose(rows) * response.normal * rows;

    var p = vec4(0.0);
    for (var repeat = 0u; repeat < IMPACT_PASSES; repeat++) {
        p.x = stop_point(rates.x, k[0], k[0].x, p, p.x);
        p.y = stop_point(rates.y, k[1], k[1].y, p, p.y);
        p.z = stop_point(rates.z, k[2], k[2].z, p, p.z);
        p.w = stop_point(rates.w, k[3], k[3].w, p, p.w);
    }
    // c and K are taken along p, so that e = 1 keeps the energy however rough p is.
    let along = p / max(sum(p), 1e-37);
    let pushes = along * impact_push(closing.restitution, dot(along, rates), max(dot(along, k * along), 1e-37));

    // Friction follows, from the new velocities, against the sliding direction.
    let before = rates_of(manifold, impact_velocity(manifold.first), impact_velocity(manifold.second));
    let sliding = (before.friction + (rows * pushes) * response.mixed).xy + surface_velocity_of(index, manifold.traits).xy;
    let speed = length(sliding);
    var friction = vec3(0.0);
    if speed > 1e-15 {
        let direction = vec3(sliding / speed, 0.0);
        friction = -direction * min(speed / dot(direction, response.friction * direction), friction_limit(closing.friction, sum(pushes)));
    }
    write_wrench(index, manifold, at, pushes, friction);
}
