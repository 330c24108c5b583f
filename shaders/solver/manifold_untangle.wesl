// For each manifold: its push against a deep overlap, and a note of one that lasts.

import package::buffers::read::{parameters, solver_bodies};
import package::common::manifolds::{manifold_at, manifold_index, manifold_places, points_of, pushes_of, separations_of};
import package::common::maths::{greatest_of_four, has};
import package::common::set_wrenches::set_wrench;
import package::common::threads::{Thread, item};
import package::constants::{JOINTED, NONE, WORKGROUP};
import package::solver::response::{Response, jointed_response, lasting_response, point_rows};
import package::solver::untangle::{is_of_note, note_overlap, nudge_of};
import package::tuning::SPRING_DEPTH;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = manifold_index(item(thread));
    if index == NONE {
        return;
    }
    let depths = -separations_of(index);
    let deepest = greatest_of_four(depths);
    let size = solver_bodies[manifold_places(index).x].velocity.size;
    var push = vec3(0.0);
    if deepest > SPRING_DEPTH * size || is_of_note(deepest, size) {
        let manifold = manifold_at(index);
        let pair = vec2(manifold.first, manifold.second);
        let rows = point_rows(points_of(index));
        var response: Response;
        if has(manifold.traits, JOINTED) {
            response = jointed_response(manifold, solver_bodies[pair.x], solver_bodies[pair.y]);
        } else {
            response = lasting_response(manifold, solver_bodies[pair.x], solver_bodies[pair.y]);
        }
        let loads = parameters.compliance * (response.normal * (rows * pushes_of(index))) * rows;
        let explained = min(depths, max(loads, vec4(0.0)) / parameters.recovery);
        note_overlap(pair, manifold.normal, greatest_of_four(explained));
        let unexplained = depths - explained;
        push = manifold.normal * nudge_of(pair, greatest_of_four(unexplained) - SPRING_DEPTH * size);
    }
    set_wrench(index, push, vec3(0.0), vec3(0.0));
}
