// For each manifold: whether it fires in this impact round.

import package::buffers::read::motions;
import package::common::manifolds::{manifold_at, manifold_places, points_of};
import package::common::maths::least_of_four;
import package::common::set_wrenches::set_wrench;
import package::common::threads::{Thread, item};
import package::constants::{LINK_MANIFOLD, MARK_LANES, NONE, WORKGROUP};
import package::solver::candidates::{Candidate, candidate_at, candidates_of, is_taken};
import package::solver::contact_law::{bounces, law_of};
import package::solver::impact::{Closing, as_wrench, impact_velocity};
import package::solver::mark::{hitting_rates, mark_impact};
import package::solver::response::{gaps_of, point_rows, rates_of};

fn mark(candidate: Candidate) {
    let index = candidate.contact;
    let pair = manifold_places(index);
    if !is_taken(candidate, pair) {
        return;
    }
    var found = mat2x3<f32>();
    let law = law_of(vec2(motions[pair.x].material, motions[pair.y].material));
    if law.restitution > 0.0 {
        let manifold = manifold_at(index);
        let at = points_of(index);
        let rates = rates_of(manifold, impact_velocity(pair.x), impact_velocity(pair.y)).normal * point_rows(at);
        let closing = hitting_rates(gaps_of(index, manifold, at, motions[pair.x].progress, motions[pair.y].progress), rates);
        if bounces(law.restitution, least_of_four(closing)) {
            found = as_wrench(Closing(closing, law.restitution, law.friction));
            mark_impact(1u, index, pair);
        }
    }
    set_wrench(index, found[0], found[1], vec3(0.0));
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let candidates = candidates_of(item(thread));
    for (var number = candidates.start; number < candidates.end; number += MARK_LANES) {
        let candidate = candidate_at(candidates, number, LINK_MANIFOLD);
        if candidate.contact != NONE {
            mark(candidate);
        }
    }
}
