// For each manifold that fires, or with `BALLS` for each such ball contact: the impulse law.

import package::buffers::read::{adjacencies, impacts, iteration, mobilities, solver_bodies};
import package::buffers::write::ball_kicks;
import package::common::ball_pairs::ball_pair_at;
import package::common::manifolds::{manifold_at, points_of};
import package::common::maths::{basis_of, has, limited, packed, sum};
import package::common::spatial::blocks_of;
import package::common::threads::{Thread, item};
import package::common::wrenches::{surface_velocity_of, wrench_at};
import package::constants::{SHARES_IMPACTS, WORKGROUP};
import package::effort::pace::{effort_of_contact, take_pace};
import package::solver::contact_law::{friction_limit, impact_push};
import package::solver::contacts::effective_mass::{InverseEffectiveMass, both, k_from, k_of_body, point_rows, rates_of};
import package::solver::contacts::pressure::offset_of;
import package::solver::contacts::wrench::write_wrench;
import package::solver::impacts::clusters::is_member;
import package::solver::impacts::round::{closing_in_kick, closing_in_wrench, fired_at, impact_shares, impact_velocity};
import package::tuning::IMPACT_PASSES;

// The impulse that stops one point, given the impulses on all; `couplings` is its column of K.
fn stop_point(rate: f32, couplings: vec4<f32>, own: f32, impulses: vec4<f32>, impulse: f32) -> f32 {
    return select(0.0, max(0.0, impulse - (rate + dot(couplings, impulses)) / own), rate < 0.0);
}

// What one body adds to K. An articulation has shared itself among its impacts already.
fn impact_share(sorted_index: u32, share: f32, basis: mat3x3<f32>, arm: vec3<f32>) -> InverseEffectiveMass {
    let link = adjacencies[sorted_index].link;
    if link != 0u {
        return k_from(blocks_of(mobilities[link - 1u].impact), basis, arm);
    }
    return k_of_body(sorted_index, share, basis, arm);
}

fn is_shared(sorted_index: u32) -> bool {
    return is_member(sorted_index) && (adjacencies[sorted_index].link == 0u || has(adjacencies[sorted_index].flags, SHARES_IMPACTS));
}

@if(BALLS) fn resolve(index: u32) {
    let contact = ball_pair_at(index);
    let pair = contact.sorted_indices;
    take_pace(effort_of_contact(contact.traits, pair));
    let closing = closing_in_kick(ball_kicks[index]);
    let first = impact_velocity(pair.x);
    let second = impact_velocity(pair.y);
    let normal = contact.normal;
    let k = dot(impact_shares(pair), vec2(solver_bodies[pair.x].mass.inverse_mass, solver_bodies[pair.y].mass.inverse_mass));
    let push = impact_push(closing.restitution, closing.rates.x, k);

    let rim = solver_bodies[pair.x].velocity.size * first[1] + solver_bodies[pair.y].velocity.size * second[1];
    let relative = first[0] - second[0] - cross(rim, normal);
    let sliding = relative - normal * dot(relative, normal);
    ball_kicks[index] = packed(normal * push - limited(sliding / (3.5 * k), friction_limit(closing.friction, push)));
}

// Up to four points at once.
@if(!BALLS) fn resolve(index: u32) {
    let closing = closing_in_wrench(wrench_at(index, 0u));
    let rates = closing.rates;
    let manifold = manifold_at(index);
    take_pace(effort_of_contact(manifold.traits, vec2(manifold.first, manifold.second)));
    let at = points_of(index);
    let rows = point_rows(at);
    let shares = impact_shares(vec2(manifold.first, manifold.second));
    let basis = basis_of(manifold.normal);
    let k = both(impact_share(manifold.first, shares.x, basis, manifold.first_arm), impact_share(manifold.second, shares.y, basis, manifold.second_arm));
    let couplings = transpose(rows) * k.normal * rows;

    var p = vec4(0.0);
    for (var repeat = 0u; repeat < IMPACT_PASSES; repeat++) {
        p.x = stop_point(rates.x, couplings[0], couplings[0].x, p, p.x);
        p.y = stop_point(rates.y, couplings[1], couplings[1].y, p, p.y);
        p.z = stop_point(rates.z, couplings[2], couplings[2].z, p, p.z);
        p.w = stop_point(rates.w, couplings[3], couplings[3].w, p, p.w);
    }
    // c and K are taken along p, so that e = 1 keeps the energy however rough p is.
    let along = p / max(sum(p), 1e-37);
    let pushes = along * impact_push(closing.restitution, dot(along, rates), max(dot(along, couplings * along), 1e-37));

    // Friction follows, from the new velocities, against the sliding direction. It acts where the pushes do. A part turns as
    // its whole body would not, so where a body is shared it goes by the velocities before.
    let before = rates_of(manifold, impact_velocity(manifold.first), impact_velocity(manifold.second));
    let after = before.friction + (rows * pushes) * k.mixed * f32(!is_shared(manifold.first) && !is_shared(manifold.second));
    let offset = offset_of(at, along);
    let sliding = after.xy + offset * after.z + surface_velocity_of(index, manifold.traits).xy;
    let speed = length(sliding);
    var friction = vec3(0.0);
    if speed > 1e-15 {
        let direction = vec3(sliding, dot(offset, sliding)) / speed;
        friction = -direction * min(speed / dot(direction, k.friction * direction), friction_limit(closing.friction, sum(pushes)));
    }
    write_wrench(index, manifold, at, pushes, friction);
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    @if(BALLS) let kind = 0u;
    @else let kind = 1u;
    if item(thread) < impacts.rounds[iteration.index].fired[kind].count {
        resolve(impacts.fired[fired_at(kind, item(thread))]);
    }
}
