// For each place: keeps a fast body from passing through what it had no contact with.
//
// Contacts are found along the path that a body was on when the step began. One that is struck or bounces takes
// another, so its path is checked afterwards, and it stops where it would have gone in. It keeps its velocity, and the
// next step has the contact.

var<uniform> plan: Plan;
var<storage, read> bodies: array<Body>;
var<storage, read> states: array<State>;
var<storage, read> motions: array<Motion>;
var<storage, read_write> placements: array<Placement>;

fn share_against(state: State, size: f32, path: vec3<f32>, other_place: u32) -> f32 {
    let slot = entries[other_place].slot;
    let solid = Solid(bodies[slot].half_extents, bodies[slot].flags);
    let other = states[slot];
    let apart = between(state, other);
    let turn = quaternion_of(select(motions[other_place].turn, vec3(0.0), has(solid.flags, SPHERE)));
    let start = unrotate(other.rotation, apart);
    let chord = unrotate(compose(turn, other.rotation), apart + path - motions[other_place].translation) - start;
    let distance = nearest(solid, start).w;
    if distance <= 0.0 {
        return 1.0;
    }
    let core = CORE * min(size, distance);
    let closest = meeting(solid, start, chord, core).surface;
    // Stopping helps only the body that is doing the running into.
    if closest.w > 1.01 * core || dot(rotate(other.rotation, closest.xyz), path) >= 0.0 {
        return 1.0;
    }
    return meeting(solid, start, chord, min(size, 0.99 * distance)).time;
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let place = item(thread);
    if place >= plan.places {
        return;
    }
    let own = entries[place];
    let path = motions[place].translation;
    let size = least(bodies[own.slot].half_extents);
    if !has(own.bounds.flags, DYNAMIC) || !is_finite(path) || length(path) <= FAST * size || length(path) > WORLD_LIMIT {
        return;
    }
    let state = states[own.slot];
    let start = position_of(state);
    let least_extent = max(size, length(path) / PATH_DETAIL);
    let padding = size + 2.4e-7 * greatest(abs(start));
    var share = 1.0;
    for (var levels = grid.levels; levels != 0u; levels &= levels - 1u) {
        let level = firstTrailingBit(levels);
        let cell = select(cell_size(level), NO_POINT, level == PLANE_LEVEL);
        if cell < least_extent {
            continue;
        }
        // The path is taken in pieces no longer than a cell.
        let pieces = max(1.0, ceil(greatest(abs(path)) / cell));
        let stride = path / pieces;
        for (var piece = 0.5; piece < pieces; piece += 1.0) {
            let swept = Bounds(start + piece * stride, 0.5 * length(stride) + padding, 0.5 * abs(stride) + padding, 0u);
            let block = block_around(swept.centre, swept.half, level, own.world);
            for (var row = 0u; row < block.size.y * block.size.z; row++) {
                let run = row_of(block, row);
                for (var index = run.x; index < run.y; index++) {
                    let other = select(index, index - plan.places, index >= plan.places);
                    if other == place || !overlaps(swept, other, level) {
                        continue;
                    }
                    let entry = entries[other];
                    let is_large = level == PLANE_LEVEL || 2.0 * greatest(entry.bounds.half) >= least_extent;
                    if is_large && level_of(entry.bounds.flags) == level && may_collide(own, entry) {
                        share = min(share, share_against(state, size, path, other));
                    }
                }
            }
        }
    }
    placements[own.slot].share = share;
}
