// For each place, after the substeps: keeps the body out of meshes, however hard it is pressed.
//
// A triangle pushes a body to the side that its centre is on. So no centre may ever get across.
// With `HELD` it takes the bodies that were then held back, which a moving mesh may have run over.

import package::buffers::read::{entries, links, parameters, plan, ranges, solver_bodies};
import package::common::manifolds::{manifold_at, manifold_places, points_of, separations_of};
import package::common::maths::{has, item, least};
import package::constants::{DYNAMIC, LINK_MANIFOLD, MESH, WORKGROUP};
import package::dialects::portable::Thread;
import package::solver::progress::{Progress, progress_of};
import package::solver::response::gaps_of;
import package::solver::set_progress::set_translation;
import package::tuning::MESH_DEPTH;
@if(HELD) import package::buffers::write::placements;

// The direction and the length of the move that a link asks for.
fn lift_of(link: u32, own: Progress, size: f32) -> vec4<f32> {
    let index = link / 4u;
    if link % 4u != LINK_MANIFOLD || index >= parameters.manifold_capacity || !has(entries[manifold_places(index).y].flags, MESH) {
        return vec4(0.0);
    }
    let manifold = manifold_at(index);
    let separations = separations_of(index);
    let gaps = gaps_of(index, manifold, points_of(index), own, progress_of(manifold.second));
    let allowed = min(min(least(separations.xyz), separations.w), -MESH_DEPTH * size);
    return vec4(manifold.normal, allowed - min(least(gaps.xyz), gaps.w));
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let place = item(thread);
    if place >= plan.places || !has(entries[place].flags, DYNAMIC) {
        return;
    }
    let range = ranges[place];
    var own = progress_of(place);
    @if(HELD) {
        let share = placements[entries[place].slot].share;
        if share == 1.0 {
            return;
        }
        // A joined body's turn is already in its state, so none counts.
        own = Progress(share * own.translation, 1.0, vec3(0.0), 1.0);
        set_translation(place, own.translation);
        placements[entries[place].slot].share = 1.0;
    }
    // Out of its deepest triangle, three times over, as a corner has three walls.
    for (var wall = 0u; wall < 3u; wall++) {
        var deepest = vec4(0.0);
        for (var index = range.start; index < range.start + range.count; index++) {
            let lift = lift_of(links[index], own, solver_bodies[place].velocity.size);
            // A hub's links are in no order, so a tie goes by direction.
            let wins_tie = dot(lift.xyz, vec3(1.0, 3.1, 9.7)) > dot(deepest.xyz, vec3(1.0, 3.1, 9.7));
            deepest = select(deepest, lift, lift.w > deepest.w || (lift.w == deepest.w && wins_tie));
        }
        if deepest.w == 0.0 {
            return;
        }
        own.translation += deepest.xyz * deepest.w;
        set_translation(place, own.translation);
    }
}
