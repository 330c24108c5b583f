// For each place, after the substeps: keeps the body out of meshes, however hard it is pressed.
//
// A triangle pushes a body to the side that its centre is on. So no centre may ever get across.
// With `HELD` it takes the bodies that were then held back, which a moving mesh may have run over.

import package::buffers::read::{entries, links, plan, ranges, solver_bodies};
import package::buffers::write::{motions, placements};
import package::common::manifolds::{manifold_at, manifold_places, points_of, separations_of};
import package::common::maths::{has, least_of_four};
import package::common::threads::{Thread, item};
import package::constants::{DYNAMIC, LINK_MANIFOLD, MESH, WORKGROUP};
import package::solver::contacts::effective_mass::gaps_of;
import package::solver::graph::edges::{contact_of, leads};
import package::solver::records::Progress;
import package::tuning::MESH_DEPTH;

// The direction and the length of the move that a link asks for.
fn lift_of(link: u32, own: Progress, size: f32) -> vec4<f32> {
    let index = contact_of(link);
    if !leads(link, LINK_MANIFOLD) || !has(entries[manifold_places(index).y].bounds.flags, MESH) {
        return vec4(0.0);
    }
    let manifold = manifold_at(index);
    let separations = separations_of(index);
    let gaps = gaps_of(index, manifold, points_of(index), own, motions[manifold.second].progress);
    let allowed = min(least_of_four(separations), -MESH_DEPTH * size);
    return vec4(manifold.normal, allowed - least_of_four(gaps));
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let place = item(thread);
    if place >= plan.places || !has(entries[place].bounds.flags, DYNAMIC) {
        return;
    }
    let range = ranges[place];
    var own = motions[place].progress;
    @if(HELD) {
        let share = placements[entries[place].slot].share;
        if share == 1.0 {
            return;
        }
        // A joined body's turn is already in its state, so none counts.
        own = Progress(share * own.translation, 1.0, vec3(0.0), 1.0);
        motions[place].progress.translation = own.translation;
        placements[entries[place].slot].share = 1.0;
    }
    // Out of its deepest triangle, three times over, as a corner has three walls.
    for (var wall = 0u; wall < 3u; wall++) {
        var deepest = vec4(0.0);
        for (var index = range.start; index < range.start + range.degree; index++) {
            let lift = lift_of(links[index], own, solver_bodies[place].velocity.size);
            // A hub's links are in no order, so a tie goes by direction.
            let wins_tie = dot(lift.xyz, vec3(1.0, 3.1, 9.7)) > dot(deepest.xyz, vec3(1.0, 3.1, 9.7));
            deepest = select(deepest, lift, lift.w > deepest.w || (lift.w == deepest.w && wins_tie));
        }
        if deepest.w == 0.0 {
            return;
        }
        own.translation += deepest.xyz * deepest.w;
        motions[place].progress.translation = own.translation;
    }
}
