// For each manifold, or with `BALLS` for each ball contact: fills in the records of `cohesion.wesl`, with the most that
// it could hold, for the warm start.

import package::buffers::read::{ball_gaps, bodies, pair_laws, proxies};
import package::common::ball_pairs::ball_bodies;
import package::common::contacts::contact_index;
import package::common::feature::nodes_of;
import package::common::manifolds::{feature_of, manifold_bodies, separations_of};
import package::common::maths::least_of_four;
import package::common::threads::{Thread, item};
import package::common::wrenches::number_of_manifold;
import package::constants::{NONE, WORKGROUP};
import package::effort::pace::{effort_of_bodies, pace, take_pace};
import package::shapes::curvature::curvature_of;
import package::solver::cohesion::{Bond, bond_reach, renew_hold, set_bond};
import package::solver::contact_law::pair_of;

struct Touch {
    // As for `roll_of`.
    number: u32,
    sorted_indices: vec2<u32>,
    nodes: vec2<u32>,
    gap: f32,
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = contact_index(item(thread));
    if index == NONE {
        return;
    }
    @if(BALLS) let touch = Touch(index, ball_bodies(index), vec2(0u), ball_gaps[index].separation);
    @else let touch = Touch(number_of_manifold(index), manifold_bodies(index), nodes_of(feature_of(index)), least_of_four(separations_of(index)));
    let slots = vec2(proxies[touch.sorted_indices.x].slot, proxies[touch.sorted_indices.y].slot);
    let pair = pair_of(vec2(bodies[slots.x].material, bodies[slots.y].material));
    if pair == NONE {
        set_bond(touch.number, Bond());
        renew_hold(touch.number, touch.gap, 0.0, false);
        return;
    }
    take_pace(effort_of_bodies(touch.sorted_indices));
    let law = pair_laws[pair];
    let size = bodies[slots.x].size;
    let curvature = curvature_of(slots, touch.nodes);
    let radius = select(size, 1.0 / max(curvature, 1e-20), curvature > 0.0);
    let pulls = vec2(law.pull_off, law.bridge_pull) * (radius * pace.substep);
    set_bond(touch.number, Bond(pulls.x, pulls.y, sqrt(2.0 * radius / select(1.0, law.volume, law.bridge_pull > 0.0)), min(law.rupture, size)));
    renew_hold(touch.number, touch.gap, bond_reach(size, true), true);
}
