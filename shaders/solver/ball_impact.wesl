// For each ball contact that fires: the impulse law.

import package::buffers::read::{ball_gaps, impact_rounds, iteration, link_keys, solver_bodies};
import package::buffers::write::ball_kicks;
import package::common::ball_pairs::ball_pair_at;
import package::common::maths::{item, limited, packed};
import package::constants::WORKGROUP;
import package::dialects::portable::Thread;
import package::solver::contact_law::{friction_limit, impact_push};
import package::solver::impact::{fired_at, impact_shares, impact_velocity};
import package::solver::mass::mass_at;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    if item(thread) >= impact_rounds[iteration.index].fired[0].w {
        return;
    }
    let index = link_keys[fired_at(0u, item(thread))];
    let contact = ball_pair_at(index);
    let pair = contact.places;
    let rate = ball_kicks[index].x;
    let first = impact_velocity(pair.x);
    let second = impact_velocity(pair.y);
    let normal = contact.normal;
    let response = dot(impact_shares(pair), vec2(mass_at(pair.x).inverse_mass, mass_at(pair.y).inverse_mass));
    let push = impact_push(ball_kicks[index].y, rate, response);

    let rim = solver_bodies[pair.x].velocity.size * first[1] + solver_bodies[pair.y].velocity.size * second[1];
    let relative = first[0] - second[0] - cross(rim, normal);
    let sliding = relative - normal * dot(relative, normal);
    ball_kicks[index] = packed(normal * push - limited(sliding / (3.5 * response), friction_limit(abs(ball_gaps[index].friction), push)));
}
