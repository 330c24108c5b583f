// CCD by motion clamping. For each sorted body: keeps a fast body from passing through what it had no contact with.
//
// Speculative contacts are found along the path that a body was on when the step began. One that is struck or bounces
// takes another, so its path is checked afterwards, and it stops where it would have gone in. It keeps its velocity,
// and the next step has the contact.

import package::broadphase::grid::{cell_size, level_of};
import package::broadphase::lookup::{may_collide, overlaps, run_at, runs_in, wide_block_around};
import package::broadphase::records::Aabb;
import package::buffers::read::{bodies, grid, motions, plan, proxies, states};
import package::buffers::write::placements;
import package::common::maths::{
    between, compose, greatest, has, is_sound, position_of, quaternion_of, rotate, unrotate,
};
import package::common::periods::{is_repeating, shift_to_image, sides_near};
import package::common::records::State;
import package::common::threads::{Thread, item};
import package::constants::{COMPOUND, DYNAMIC, NONE, PLANE_LEVEL, SENSOR, SLEEPING, SPHERE, WORKGROUP};
import package::effort::needs::effort_of;
import package::effort::pace::{pace, progress_of, take_pace};
import package::joints::are_joined::are_joined;
import package::shapes::pieces::{next_leaf, piece_of, real};
import package::shapes::solid::solid_of;
import package::shapes::time_of_impact::meeting;
import package::solver::records::Progress;
import package::tuning::{CORE, FAST, NO_POINT, PATH_DETAIL, SIDEWAYS_REACH, STRUCK_DETAIL, WORLD_LIMIT};
import package::weldments::welds::is_member;

fn share_against(state: State, core_offset: vec3<f32>, size: f32, path: vec3<f32>, other_index: u32) -> f32 {
    let slot = proxies[other_index].slot;
    let solid = solid_of(bodies[slot]);
    let other = states[slot];
    let apart = between(state, other) + core_offset;
    var progress = Progress();
    if !has(proxies[other_index].aabb.flags, SLEEPING) {
        progress = progress_of(other_index);
    }
    let turn = quaternion_of(select(progress.turn, vec3(0.0), has(solid.flags, SPHERE)));
    let start = unrotate(other.rotation, apart);
    let chord = unrotate(compose(turn, other.rotation), apart + path - progress.translation) - start;
    var share = 1.0;
    for (var node = 0u; ; node++) {
        node = next_leaf(solid, node, start, chord, vec3(size));
        if node == NONE {
            break;
        }
        let piece = piece_of(solid, node, vec3(0.0), vec4(0.0, 0.0, 0.0, 1.0));
        let own_start = unrotate(piece.rotation, start - piece.position);
        let own_chord = unrotate(piece.rotation, chord);
        // Three searches share one copy of the code: for the distance, which a boundless ball has at once; for whether
        // the core runs into the piece; and for where the whole body would stop.
        var radius = NO_POINT;
        var distance = NO_POINT;
        for (var search = 0u; distance > 0.0; search++) {
            let met = meeting(piece.solid, own_start, own_chord, radius);
            if search == 0u {
                distance = met.surface.w;
                radius = CORE * min(size, distance);
                continue;
            }
            share = min(share, select(1.0, met.time, search == 2u));
            // Stopping helps only the body that is doing the running into.
            if search == 2u || met.surface.w > 1.01 * radius || dot(rotate(compose(other.rotation, piece.rotation), met.surface.xyz), path) >= 0.0 {
                break;
            }
            radius = min(size, 0.99 * distance);
        }
    }
    return share;
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let sorted_index = item(thread);
    if sorted_index >= plan.sorted_count || !has(proxies[sorted_index].aabb.flags, DYNAMIC) {
        return;
    }
    let own = proxies[sorted_index];
    let path = motions[sorted_index].progress.translation;
    let size = bodies[own.slot].size;
    if !is_sound(path) || length(path) <= FAST * size || length(path) > WORLD_LIMIT || is_member(own.slot) || min(own.groups, own.collides_with) == 0u {
        return;
    }
    let state = states[own.slot];
    take_pace(effort_of(state));
    var core_offset = vec3(0.0);
    if has(bodies[own.slot].flags, COMPOUND) {
        core_offset = rotate(state.rotation, real(bodies[own.slot].geometry + 2u).xyz);
    }
    let start = position_of(state) + core_offset;
    let is_struck = distance(path, state.linear * pace.time_step) > SIDEWAYS_REACH * size;
    let finest = select(size, min(size, sqrt(size * length(path)) / STRUCK_DETAIL), is_struck);
    let least_extent = max(finest, length(path) / PATH_DETAIL);
    let padding = size + 2.4e-7 * greatest(abs(start));
    var share = 1.0;
    for (var levels = grid.levels; levels != 0u; levels ^= 1u << firstLeadingBit(levels)) {
        let level = firstLeadingBit(levels);
        let cell = select(cell_size(level), NO_POINT, level == PLANE_LEVEL);
        if cell < least_extent {
            continue;
        }
        // The path is taken in pieces no longer than a cell, or than the body.
        var pieces = max(1.0, ceil(greatest(abs(path)) / max(cell, size)));
        // Among much smaller bodies, all the bodies may be fewer than the cells.
        let width = 3.0 * size / cell;
        let takes_all = cell < size && pieces * width * width * width > f32(plan.sorted_count);
        pieces = select(pieces, 1.0, takes_all);
        let stride = path / pieces;
        // Near periodic sides, each image of the path is taken too.
        let near = select(0u, sides_near(start, abs(path) + padding + cell), has(grid.repeating_levels, 1u << level));
        var axes = near;
        for (var piece = 0.5; piece < pieces; piece += 1.0) {
            let shift = shift_to_image(start, axes);
            let swept = Aabb(start + shift + piece * stride, 0.5 * length(stride) + padding, 0.5 * abs(stride) + padding, 0u);
            let block = wide_block_around(swept.centre, swept.half, level, own.world, select(256u, 1u, takes_all));
            for (var row = 0u; row < select(runs_in(block), 1u, takes_all); row++) {
                let run = select(run_at(block, row), vec2(0u, plan.sorted_count), takes_all);
                for (var index = run.x; index < run.y; index++) {
                    let other = select(index, index - plan.sorted_count, index >= plan.sorted_count);
                    if other == sorted_index || !overlaps(swept, other, level) {
                        continue;
                    }
                    let proxy = proxies[other];
                    let is_large = level == PLANE_LEVEL || 2.0 * greatest(proxy.aabb.half) >= least_extent;
                    let is_solid = !has(proxy.aabb.flags, SENSOR) && may_collide(own, proxy) && (axes == 0u || is_repeating(proxy.aabb.flags));
                    if is_large && level_of(proxy.aabb.flags) == level && is_solid && !are_joined(own.slot, proxy.slot) {
                        share = min(share, share_against(state, core_offset + shift, size, path, other));
                    }
                }
            }
            if piece + 1.0 >= pieces && axes != 0u {
                axes = (axes - 1u) & near;
                piece = -0.5;
            }
        }
    }
    placements[own.slot].share = share;
}
