// A manifold of a ball, which has one point, as `solver/contacts/iterate.wesl` takes it.

import package::buffers::read::{iteration, solver_bodies};
import package::common::manifolds::{friction_of, manifold_index, traits_at};
import package::common::maths::within;
import package::constants::{ARTICULATED, NONE, POINT_CONTACT, RESISTS_ROLLING};
import package::effort::extra::number_among_all;
import package::effort::pace::pace;
import package::solver::contact_law::{allowed_push, friction_limit};
import package::solver::contacts::effective_mass::{InverseEffectiveMass, point_k, stiffest_of};
import package::solver::contacts::rows::{Rows, keep, manifold_in_substep};
import package::tuning::ROW_PASSES;

fn index_of(number: u32) -> u32 {
    let index = manifold_in_substep(number, manifold_index(number_among_all(number)));
    return select(NONE, index, index != NONE && (traits_at(index) & (POINT_CONTACT | ARTICULATED | RESISTS_ROLLING)) == POINT_CONTACT);
}

fn k_of(rows: Rows) -> InverseEffectiveMass {
    return point_k(rows.manifold, solver_bodies[rows.manifold.first], solver_bodies[rows.manifold.second]);
}

fn loads_of(rows: Rows, k: InverseEffectiveMass) -> f32 {
    return pace.compliance * k.normal[0].x * rows.pushes.x;
}

fn solve(index: u32, rows: Rows, k: InverseEffectiveMass, bias: f32, hold: f32) {
    let closing = iteration.weight * (rows.normal.rate + loads_of(rows, k) + bias);
    let sliding = iteration.weight * (rows.rates.friction.xy + rows.conveying);
    let step = 1.0 / (k.normal[0].x * (1.0 + pace.compliance));
    let coupling = vec2(k.mixed[0].x, k.mixed[1].x);
    let block = mat2x2(k.friction[0].xy, k.friction[1].xy);
    let friction_step = 1.0 / stiffest_of(block[0].x, block[1].y, block[0].y);

    let friction = friction_of(index);
    let old = vec3(friction.impulses.xy, rows.pushes.x);
    var next = old;
    for (var repeat = 0u; repeat < ROW_PASSES; repeat++) {
        next.z = allowed_push(old.z - (closing + dot(coupling, next.xy - old.xy)) * step, hold);
        let left = sliding + coupling * (next.z - old.z) + block * (next.xy - old.xy);
        let sticking = vec3(next.xy - left * friction_step, 0.0);
        let limit = friction_limit(friction.coefficient, next.z + hold);
        next = vec3(within(sticking, sticking * block[0].x, limit * block[0].x).xy, next.z);
    }
    keep(index, rows, bias, vec4(next.z, 0.0, 0.0, 0.0), vec3(next.xy, 0.0));
}
