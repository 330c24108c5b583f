// For each ball contact that fires: the impulse law.

import package::buffers::read::{ball_geometry, ball_pairs, motions, plan, solver_bodies};
import package::buffers::write::ball_kicks;
import package::common::maths::{item, limited, packed};
import package::constants::{NO_CONTACT, WORKGROUP};
import package::solver::contact_law::{friction_limit, impact_push};
import package::solver::impact::{has_round_fired, impact_shares, impact_velocity};

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let index = item(thread);
    if index >= plan.balls.w || !has_round_fired() {
        return;
    }
    let pair = ball_pairs[index].places;
    let rate = ball_kicks[index].x;
    if pair.x >= NO_CONTACT || rate == 0.0 {
        return;
    }
    let first = motions[pair.x];
    let second = motions[pair.y];
    let normal = ball_geometry[index].normal;
    let response = dot(impact_shares(pair), vec2(solver_bodies[pair.x].mass.inverse_mass, solver_bodies[pair.y].mass.inverse_mass));
    let push = impact_push(ball_kicks[index].y, rate, response);

    let rim = solver_bodies[pair.x].velocity.size * first.free_angular + solver_bodies[pair.y].velocity.size * second.free_angular;
    let relative = impact_velocity(first)[0] - impact_velocity(second)[0] - cross(rim, normal);
    let sliding = relative - normal * dot(relative, normal);
    ball_kicks[index] = packed(normal * push - limited(sliding / (3.5 * response), friction_limit(abs(ball_pairs[index].friction), push)));
}
