// For each ray, a workgroup: the first body that it meets. The threads take turns at lengths of the ray, a cell long.
// With `SHAPES` it is a cast: a ray that carries a shape.
//
// Of many rays, each is first given one thread, `ALONE`. Only those that prove too long for that are left to a workgroup.

import package::broadphase::grid::{cell_size, level_of};
import package::broadphase::lookup::{run_at, runs_in, wide_block_around};
@if(ALONE) import package::buffers::atomics::extents;
@if(!ALONE) import package::buffers::read::extents;
import package::buffers::read::{batch_round, bodies, cells, grid, parameters, proxies, queries, states};
import package::buffers::write::query_hits;
import package::common::maths::{compose, greatest, has, least, rotate, sides, towards, unrotate};
import package::common::threads::{Thread, item, item_of_group, were_loops_cut_short};
import package::constants::{
    EXTENT_BIAS, EXTENT_WORDS, MANY_QUERIES, MESH, MOST_SHORTLISTED, NONE, PLANE_LEVEL, QUERIES_IN_A_ROUND, QUERY_THREADS,
    TICK, WORKGROUP,
};
import package::queries::filter::admits;
import package::queries::records::Query;
import package::queries::shape_cast::cast_shape_at;
import package::shapes::nearest::nearest;
import package::shapes::pieces::{
    corners_of_triangle, index_of_leaf, nearest_weights, next_leaf, normal_of_triangle, piece_of,
};
import package::shapes::solid::{Solid, solid_of};
import package::tuning::{NO_POINT, RAY_STEPS};

@if(ALONE) const LANES = 1u;
@else const LANES = QUERY_THREADS;
// A thread that is alone gives up after so many rows and bodies, rather than hold up its neighbours.
const MOST_LAPS = 1024u;
var<private> laps: u32;

// Both are kept with their bits turned over, so that zero means none.
var<workgroup> least_distance: atomic<u32>;
var<workgroup> least_slot: atomic<u32>;
// The highest claim to write the answer.
var<workgroup> top_claim: atomic<u32>;

// This thread's nearest hit: the normal and the distance, and the slot, and the node of its shape.
var<private> hit: vec4<f32>;
var<private> hit_slot: u32;
var<private> hit_node: u32;
// For a cast: where it touches, from its start, and the gap at which it stopped.
var<private> touch: vec4<f32>;

// The normal and the distance, which is `NO_POINT` for a miss. All is in the piece's axes.
fn cast_at_piece(solid: Solid, start: vec3<f32>, direction: vec3<f32>, size: f32) -> vec4<f32> {
    if has(solid.flags, MESH) {
        let corners = corners_of_triangle(solid);
        let normal = normal_of_triangle(corners, start);
        let distance = dot(normal, start) / max(-dot(normal, direction), 1e-20);
        let point = start + min(distance, NO_POINT) * direction;
        let away = point - corners * nearest_weights(mat3x3(-point, corners[1] - point, corners[2] - point));
        // The allowance lets no ray slip between two triangles.
        return vec4(normal, select(NO_POINT, distance, length(away) <= 2e-6 * (length(start) + length(corners[1]) + length(corners[2]))));
    }
    var distance = 0.0;
    for (var attempt = 0u; attempt < RAY_STEPS; attempt++) {
        let found = nearest(solid, start + distance * direction);
        let rate = dot(found.xyz, direction);
        if found.w <= 1e-6 * (size + distance) && (attempt > 0u || (found.w >= 0.0 && rate < 0.0)) {
            return vec4(found.xyz, distance);
        }
        if rate >= 0.0 || found.w < 0.0 || distance > hit.w {
            break;
        }
        distance += found.w / max(-rate, 1e-12);
    }
    return vec4(NO_POINT);
}

fn take_hit(found: vec4<f32>, slot: u32, node: u32) -> bool {
    let is_nearer = found.w < hit.w || (found.w == hit.w && slot < hit_slot);
    if is_nearer {
        hit = vec4(found.xyz, abs(found.w));
        hit_slot = slot;
        hit_node = node;
        @if(!ALONE) atomicMax(&least_distance, ~bitcast<u32>(hit.w));
    }
    return is_nearer;
}

@if(SHAPES)
fn cast_at(ray: Query, slot: u32) {
    if slot != ray.ignored && bodies[slot].inverse_mass <= ray.inverse_mass {
        let found = cast_shape_at(ray, slot, hit.w);
        if found.distance < NO_POINT && take_hit(vec4(found.separation.normal, found.distance), slot, found.node) {
            touch = vec4(found.separation.point, found.separation.gap);
        }
    }
}

@if(!SHAPES)
fn cast_at(ray: Query, slot: u32) {
    let solid = solid_of(bodies[slot]);
    let rotation = states[slot].rotation;
    let start = unrotate(rotation, towards(states[slot], ray.ticks, ray.offset));
    let direction = unrotate(rotation, ray.direction);
    let outer = bodies[slot].outer_radius;
    for (var node = 0u; ; node++) {
        node = next_leaf(solid, node, start, direction * min(hit.w, length(start) + outer), vec3(1e-6 * outer));
        if node == NONE {
            break;
        }
        let piece = piece_of(solid, node, vec3(0.0), vec4(0.0, 0.0, 0.0, 1.0));
        let own_start = unrotate(piece.rotation, start - piece.position);
        let found = cast_at_piece(piece.solid, own_start, unrotate(piece.rotation, direction), least(piece.solid.half_extents));
        take_hit(vec4(rotate(compose(rotation, piece.rotation), found.xyz), found.w), slot, node);
    }
}

fn is_beyond_a_hit(distance: f32) -> bool {
    @if(ALONE) return distance > hit.w;
    @else return ~bitcast<u32>(distance) < atomicLoad(&least_distance);
}

fn gives_up() -> bool {
    return LANES == 1u && laps > MOST_LAPS;
}

fn extents_from(at: u32) -> vec3<f32> {
    @if(ALONE) let biased = vec3(atomicLoad(&extents[at]), atomicLoad(&extents[at + 1u]), atomicLoad(&extents[at + 2u]));
    @else let biased = vec3(extents[at], extents[at + 1u], extents[at + 2u]);
    return vec3<f32>(vec3<i32>(biased - EXTENT_BIAS));
}

// The part of the ray that is within a cell, and `width`, of the level's bodies.
fn span_in(level: u32, origin: vec3<f32>, direction: vec3<f32>, width: f32) -> vec2<f32> {
    let high = extents_from(6u * level) + 2.0;
    let low = -extents_from(6u * level + 3u) - 1.0;
    let pace = sides(direction) / max(abs(direction), vec3(1e-12));
    let one = (low * cell_size(level) - width - origin) * pace;
    let other = (high * cell_size(level) + width - origin) * pace;
    return select(vec2(max(greatest(min(one, other)), 0.0), least(max(one, other))), vec2(0.0), level == PLANE_LEVEL);
}

fn cast_through(ray: Query, level: u32, lane: u32) {
    let is_listed = parameters.has_shortlist != 0u;
    let sorted_count = select(cells[parameters.buckets], 0u, is_listed & (cells[parameters.buckets] > MOST_SHORTLISTED));
    let origin = vec3<f32>(ray.ticks) * TICK + ray.offset;
    let width = length(ray.half_extents);
    let span = min(span_in(level, origin, ray.direction, width), vec2(NO_POINT, hit.w));
    let stride = max(max(cell_size(level), width), 1e-20) / greatest(abs(ray.direction));
    let lengths = floor((span.y - span.x) / stride) + 1.0;
    // Where the ray is longer than the list of bodies, the threads share the list out instead.
    let wide = 1.0 + width / max(cell_size(level), 1e-6 * width + 1e-20);
    let takes_all = is_listed | (16.0 * lengths * select(wide * wide * wide, 1.0, level == PLANE_LEVEL) > f32(max(sorted_count, 16u)));
    let tasks = select(u32(max(lengths, 0.0)), (sorted_count + 63u) / 64u, takes_all);
    for (var task = lane; task < tasks && !gives_up() && (takes_all || !is_beyond_a_hit(span.x + f32(task) * stride)); task += LANES) {
        let begin = span.x + f32(task) * stride;
        let centre = origin + (begin + 0.5 * stride) * ray.direction;
        let padding = 5e-7 * (greatest(abs(origin)) + begin);
        let block = wide_block_around(centre, 0.5 * stride * abs(ray.direction) + padding + width, level, ray.world, select(6u, NONE, width > 0.0));
        for (var row = 0u; row < select(runs_in(block), 1u, takes_all) && !gives_up(); row++) {
            let run = select(run_at(block, row), min(64u * task + vec2(0u, 64u), vec2(sorted_count)), takes_all);
            laps += 1u + run.y - run.x;
            for (var index = run.x; index < run.y && !gives_up(); index++) {
                let proxy = proxies[select(index, index - sorted_count, index >= sorted_count)];
                let apart = proxy.aabb.centre - origin;
                let rounding = 1e-6 * (greatest(abs(origin)) + length(apart));
                let is_near = level == PLANE_LEVEL || length(cross(apart, ray.direction)) <= proxy.aabb.radius + width + rounding;
                if is_near && level_of(proxy.aabb.flags) == level && admits(ray, proxy.world, proxy.groups, proxy.aabb.flags) {
                    cast_at(ray, proxy.slot);
                }
            }
        }
    }
}

fn cast_in_lane(ray: Query, lane: u32) {
    hit = vec4(0.0, 0.0, 0.0, ray.reach);
    hit_slot = NONE;
    // Large bodies come first, as they cut the ray short at the least cost.
    for (var levels = grid.levels; levels != 0u; levels ^= 1u << firstLeadingBit(levels)) {
        cast_through(ray, firstLeadingBit(levels), lane);
    }
}

// It leaves `query` alone, which holds the list of the rays that are left.
fn answer(index: u32, is_cut_short: bool) {
    query_hits[index].slot = hit_slot;
    query_hits[index].generation = bodies[min(hit_slot, parameters.slots - 1u)].generation;
    query_hits[index].is_cut_short = u32(is_cut_short);
    query_hits[index].normal = hit.xyz;
    query_hits[index].distance = hit.w;
    query_hits[index].point = touch.xyz;
    query_hits[index].gap = touch.w;
    query_hits[index].part = index_of_leaf(solid_of(bodies[min(hit_slot, parameters.slots - 1u)]), hit_node);
}

@if(ALONE) @compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = batch_round.start + item(thread);
    if index >= batch_round.end {
        return;
    }
    cast_in_lane(queries[index], 0u);
    if !gives_up() && !were_loops_cut_short() {
        answer(index, false);
        return;
    }
    // Each round's dispatch follows the extents.
    let dispatch = EXTENT_WORDS + 4u * (batch_round.start / QUERIES_IN_A_ROUND);
    query_hits[batch_round.start + atomicAdd(&extents[dispatch], 1u)].query = index;
    atomicStore(&extents[dispatch + 1u], 1u);
    atomicStore(&extents[dispatch + 2u], 1u);
}

@if(!ALONE) @compute @workgroup_size(QUERY_THREADS)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let number = batch_round.start + item_of_group(group);
    if number >= batch_round.end {
        return;
    }
    let index = select(number, query_hits[number].query, parameters.items >= MANY_QUERIES);
    cast_in_lane(queries[index], lane);
    let is_cut_short = were_loops_cut_short();
    workgroupBarrier();
    let is_nearest = hit_slot != NONE && ~bitcast<u32>(hit.w) == atomicLoad(&least_distance);
    atomicMax(&least_slot, select(0u, ~hit_slot, is_nearest));
    workgroupBarrier();
    let is_winner = ~hit_slot == atomicLoad(&least_slot) && (is_nearest || hit_slot == NONE);
    let claim = lane + select(select(0u, QUERY_THREADS, is_winner), 2u * QUERY_THREADS, is_cut_short);
    atomicMax(&top_claim, claim);
    workgroupBarrier();
    if atomicLoad(&top_claim) == claim {
        answer(index, is_cut_short);
    }
}
