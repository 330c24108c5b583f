// For each manifold: its push against a deep overlap.

import package::buffers::read::{impulses, manifolds, parameters, plan, points, solver_bodies};
import package::buffers::write::wrenches;
import package::common::maths::{greatest, item};
import package::constants::WORKGROUP;
import package::solver::response::{point_rows, response_of};
import package::solver::untangle::nudge_of;
import package::tuning::SPRING_DEPTH;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let index = item(thread);
    if index >= plan.manifolds.w {
        return;
    }
    let excess = -points[index].separation - SPRING_DEPTH * solver_bodies[manifolds[index].first].velocity.size;
    var push = vec3(0.0);
    if any(excess > vec4(0.0)) {
        let manifold = manifolds[index];
        let rows = point_rows(points[index].u, points[index].v);
        let response = response_of(manifold, vec2(solver_bodies[manifold.first].mass.contacts, solver_bodies[manifold.second].mass.contacts));
        let loads = parameters.compliance * (response.normal * (rows * impulses[index].normal)) * rows;
        let unexplained = excess - max(loads, vec4(0.0)) / parameters.recovery;
        push = manifold.normal * nudge_of(vec2(manifold.first, manifold.second), max(greatest(unexplained.xyz), unexplained.w));
    }
    wrenches[3u * index] = vec4(push, 0.0);
}
