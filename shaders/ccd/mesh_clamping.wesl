// For each sorted body, after the substeps: keeps the body out of meshes, however hard it is pressed.
//
// A triangle pushes a body to the side that its centre is on. So no centre may ever get across.
// With `AGAIN` it takes the bodies that were then clamped, which a moving mesh may have run over.

import package::buffers::read::{adjacencies, edges, plan, proxies, solver_bodies};
import package::buffers::write::{motions, placements};
import package::common::manifolds::{manifold_at, manifold_bodies, points_of, separations_of};
import package::common::maths::{has, least_of_four};
import package::common::threads::{Thread, item};
import package::constants::{DYNAMIC, EDGE_MANIFOLD, MESH, WELDED, WORKGROUP};
import package::effort::pace::{progress_of, take_pace};
import package::solver::contacts::effective_mass::gaps_of;
import package::solver::graph::edges::{contact_of, leads};
import package::solver::records::Progress;
import package::tuning::MESH_DEPTH;

// The direction and the length of the move that an edge asks for.
fn lift_of(edge: u32, own: Progress, size: f32) -> vec4<f32> {
    let index = contact_of(edge);
    if !leads(edge, EDGE_MANIFOLD) || !has(proxies[manifold_bodies(index).y].aabb.flags, MESH) {
        return vec4(0.0);
    }
    let manifold = manifold_at(index);
    let separations = separations_of(index);
    let gaps = gaps_of(index, manifold, points_of(index), own, progress_of(manifold.second));
    let allowed = min(least_of_four(separations), -MESH_DEPTH * size);
    return vec4(manifold.normal, allowed - least_of_four(gaps));
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let sorted_index = item(thread);
    if sorted_index >= plan.sorted_count || !has(proxies[sorted_index].aabb.flags, DYNAMIC) {
        return;
    }
    let adjacency = adjacencies[sorted_index];
    if has(adjacency.flags, WELDED) {
        return;
    }
    take_pace(adjacency.effort);
    var own = motions[sorted_index].progress;
    @if(AGAIN) {
        let share = placements[proxies[sorted_index].slot].share;
        if share == 1.0 {
            return;
        }
        // A joined body's turn is already in its state, so none counts.
        own = Progress(share * own.translation, 1.0, vec3(0.0), 1.0);
        motions[sorted_index].progress.translation = own.translation;
        placements[proxies[sorted_index].slot].share = 1.0;
    }
    // Out of its deepest triangle, three times over, as a corner has three walls.
    for (var wall = 0u; wall < 3u; wall++) {
        var deepest = vec4(0.0);
        for (var index = adjacency.start; index < adjacency.start + adjacency.degree; index++) {
            let lift = lift_of(edges[index], own, solver_bodies[sorted_index].velocity.size);
            // A hub's edges are in no order, so a tie goes by direction.
            let wins_tie = dot(lift.xyz, vec3(1.0, 3.1, 9.7)) > dot(deepest.xyz, vec3(1.0, 3.1, 9.7));
            deepest = select(deepest, lift, lift.w > deepest.w || (lift.w == deepest.w && wins_tie));
        }
        if deepest.w == 0.0 {
            return;
        }
        own.translation += deepest.xyz * deepest.w;
        motions[sorted_index].progress.translation = own.translation;
    }
}
