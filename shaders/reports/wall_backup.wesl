// For each manifold on a mesh that has a map, before the substeps: keeps its triangle's sums. With `RESTORE` it puts them
// back, if the step is to be run again with more impact rounds.

import package::buffers::atomics::{counters, wall_backups, wall_sums};
import package::buffers::read::{bodies, proxies};
import package::common::feature::nodes_of;
import package::common::manifolds::{feature_of, manifold_bodies, manifold_index};
import package::common::maths::has;
import package::common::threads::{Thread, item};
import package::constants::{MESH, NONE, WORKGROUP};

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = manifold_index(item(thread));
    @if(RESTORE) if atomicLoad(&counters.has_unfinished_impacts) == 0u {
        return;
    }
    if index == NONE {
        return;
    }
    let wall = proxies[manifold_bodies(index).y];
    if !has(wall.aabb.flags, MESH) || bodies[wall.slot].wall_map == 0u {
        return;
    }
    let start = 3u * (bodies[wall.slot].wall_map - 1u + nodes_of(feature_of(index)).y);
    for (var word = 4u * start; word < 4u * (start + 3u); word++) {
        @if(RESTORE) atomicStore(&wall_sums[word / 4u][word % 4u], atomicLoad(&wall_backups[word / 4u][word % 4u]));
        @if(!RESTORE) atomicStore(&wall_backups[word / 4u][word % 4u], atomicLoad(&wall_sums[word / 4u][word % 4u]));
    }
}
