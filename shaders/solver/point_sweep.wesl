// For each manifold of a ball that does not resist rolling: as `manifold_sweep.wesl`, for its one point.

import package::buffers::read::{iteration, parameters, plan, solver_bodies};
import package::buffers::write::impulses;
import package::common::manifolds::manifold_at;
import package::common::maths::{has, item, limited};
import package::common::records::Points;
import package::common::set_manifolds::set_bias;
import package::constants::{POINT_CONTACT, WORKGROUP};
import package::solver::contact_law::{allowed_push, bias_of, friction_limit};
import package::solver::response::{conveying_of, lasting_response, present_rates, stiffest_of, swept_gaps};
import package::solver::wrench::write_wrench;
import package::tuning::SWEEP_PASSES;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let index = item(thread);
    if index >= plan.manifolds.w {
        return;
    }
    let traits = impulses[index].traits;
    if !has(traits, POINT_CONTACT) {
        return;
    }
    let manifold = manifold_at(index);
    let response = lasting_response(manifold, traits);
    let conveying = conveying_of(index, traits);
    let rates = present_rates(manifold);
    let old = vec3(impulses[index].friction.xy, impulses[index].normal.x);
    let load = parameters.compliance * response.normal[0].x * old.z;

    var bias = manifold.bias.x;
    @if(FIRST_SWEEP) {
        bias = bias_of(swept_gaps(index, manifold, vec4(rates.normal.x)).x, solver_bodies[manifold.first].velocity.size, load) + conveying.z;
        set_bias(index, vec4(bias, 0.0, 0.0, 0.0));
    }
    let closing = iteration.weight * (rates.normal.x + load + bias);
    let sliding = iteration.weight * (rates.friction.xy + conveying.xy);
    let stiffness = response.normal[0].x * (1.0 + parameters.compliance);
    let coupling = vec2(response.mixed[0].x, response.mixed[1].x);
    let block = mat2x2(response.friction[0].xy, response.friction[1].xy);
    let stiffest = stiffest_of(block[0].x, block[1].y, block[0].y);

    var next = old;
    for (var repeat = 0u; repeat < SWEEP_PASSES; repeat++) {
        next.z = allowed_push(old.z - (closing + dot(coupling, next.xy - old.xy)) / stiffness);
        let left = sliding + coupling * (next.z - old.z) + block * (next.xy - old.xy);
        next = vec3(limited(vec3(next.xy - left / stiffest, 0.0), friction_limit(manifold.friction, next.z)).xy, next.z);
    }
    impulses[index].normal.x = next.z;
    impulses[index].friction.x = next.x;
    impulses[index].friction.y = next.y;
    write_wrench(index, manifold, Points(), vec4(next.z, 0.0, 0.0, 0.0), vec3(next.xy, 0.0));
}
