// For each ball contact that fires: the impulse law.

import package::buffers::read::{impacts, iteration, solver_bodies};
import package::buffers::write::ball_kicks;
import package::common::ball_pairs::ball_pair_at;
import package::common::maths::{limited, packed};
import package::common::threads::{Thread, item};
import package::constants::WORKGROUP;
import package::solver::contact_law::{friction_limit, impact_push};
import package::solver::impact::{closing_in_kick, fired_at, impact_shares, impact_velocity};

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    if item(thread) >= impacts.rounds[iteration.index].fired[0].count {
        return;
    }
    let index = impacts.fired[fired_at(0u, item(thread))];
    let contact = ball_pair_at(index);
    let pair = contact.places;
    let closing = closing_in_kick(ball_kicks[index]);
    let first = impact_velocity(pair.x);
    let second = impact_velocity(pair.y);
    let normal = contact.normal;
    let response = dot(impact_shares(pair), vec2(solver_bodies[pair.x].mass.inverse_mass, solver_bodies[pair.y].mass.inverse_mass));
    let push = impact_push(closing.restitution, closing.rates.x, response);

    let rim = solver_bodies[pair.x].velocity.size * first[1] + solver_bodies[pair.y].velocity.size * second[1];
    let relative = first[0] - second[0] - cross(rim, normal);
    let sliding = relative - normal * dot(relative, normal);
    ball_kicks[index] = packed(normal * push - limited(sliding / (3.5 * response), friction_limit(closing.friction, push)));
}
