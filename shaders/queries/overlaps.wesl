// For each region, a workgroup: lists the bodies that overlap it, some more than once. The threads take turns at rows
// of cells.

import package::broadphase::grid::level_of;
import package::broadphase::lookup::{overlaps, run_at, runs_in, wide_block_around};
import package::broadphase::records::Aabb;
import package::buffers::atomics::counters;
import package::buffers::read::{batch_round, bodies, cells, grid, parameters, proxies, queries, states};
import package::buffers::write::query_hits;
import package::common::maths::{axes_of, compose, conjugate, greatest, has, least, towards, unrotate};
import package::common::threads::{item_of_group, were_loops_cut_short};
import package::constants::{COMPOUND, MESH, NONE, QUERY_THREADS, TICK};
import package::queries::filter::admits;
import package::queries::records::{Query, QueryHit};
import package::shapes::gjk::separation;
import package::shapes::nearest::nearest;
import package::shapes::pieces::{Piece, next_leaf, piece_of};
import package::shapes::solid::{convex_solid, solid_of};

fn is_in(region: Query, slot: u32) -> bool {
    let solid = solid_of(bodies[slot]);
    let rotation = states[slot].rotation;
    // The work is done in the body's axes.
    let centre = unrotate(rotation, towards(states[slot], region.ticks, region.offset));
    let own = Piece(convex_solid(region.half_extents, region.flags, region.geometry), centre, compose(conjugate(rotation), region.rotation));
    if !has(solid.flags, MESH | COMPOUND) && nearest(own.solid, unrotate(own.rotation, -centre)).w <= 0.0 {
        return true;
    }
    let axes = axes_of(own.rotation);
    let size = min(least(region.half_extents), bodies[slot].size);
    for (var node = 0u; ; node++) {
        node = next_leaf(solid, node, centre, vec3(0.0), mat3x3(abs(axes[0]), abs(axes[1]), abs(axes[2])) * region.half_extents);
        if node == NONE {
            break;
        }
        if separation(own, piece_of(solid, node, vec3(0.0), vec4(0.0, 0.0, 0.0, 1.0)), size, 1e-6 * size).gap <= 0.0 {
            return true;
        }
    }
    return false;
}

@compute @workgroup_size(QUERY_THREADS)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let number = batch_round.start + item_of_group(group);
    if number >= batch_round.end {
        return;
    }
    let region = queries[number];
    let sorted_count = cells[parameters.buckets];
    let centre = vec3<f32>(region.ticks) * TICK + region.offset;
    let axes = axes_of(region.rotation);
    let padding = 5e-7 * (greatest(abs(centre)) + region.reach);
    let half = min(mat3x3(abs(axes[0]), abs(axes[1]), abs(axes[2])) * region.half_extents, vec3(region.reach)) + padding;
    let aabb = Aabb(centre, region.reach + padding, half, 0u);
    for (var levels = grid.levels; levels != 0u; levels &= levels - 1u) {
        let level = firstTrailingBit(levels);
        let block = wide_block_around(centre, half, level, region.world, NONE);
        // Where the region has more cells than there are bodies, the threads share the bodies out instead.
        let takes_all = (parameters.has_shortlist != 0u) | (f32(block.size.x) * f32(block.size.y) * f32(block.size.z) > f32(sorted_count));
        for (var task = lane; task < select(runs_in(block), (sorted_count + 63u) / 64u, takes_all); task += QUERY_THREADS) {
            let run = select(run_at(block, task), min(64u * task + vec2(0u, 64u), vec2(sorted_count)), takes_all);
            for (var index = run.x; index < run.y; index++) {
                let sorted_index = select(index, index - sorted_count, index >= sorted_count);
                let proxy = proxies[sorted_index];
                let is_near = level_of(proxy.aabb.flags) == level && overlaps(aabb, sorted_index, level);
                if is_near && admits(region, proxy.world, proxy.groups, proxy.aabb.flags) && is_in(region, proxy.slot) {
                    let at = atomicAdd(&counters.reports, 1u);
                    if at < parameters.report_capacity {
                        query_hits[at] = QueryHit(proxy.slot, bodies[proxy.slot].generation, number, 0u, vec3(0.0), 0.0, vec3(0.0), 0.0, NONE);
                    } else if at > parameters.pair_limit {
                        return;
                    }
                }
            }
        }
    }
    if were_loops_cut_short() {
        atomicMax(&counters.crowded, proxies[0].slot + 1u);
    }
}
