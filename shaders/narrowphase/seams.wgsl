// For each contact with a tile, a box or plane that is not dynamic: switches it off if another tile hides it.
//
// While a body is kept above the face of one tile, it cannot reach a tile that lies wholly behind that face. A contact
// with such a tile, at another angle, could only trip it. The piece joined to this one says where contacts are kept.

var<uniform> plan: Plan;
var<storage, read> entries: array<Entry>;
var<storage, read> bodies: array<Body>;
var<storage, read> states: array<State>;
var<storage, read> ranges: array<Range>;
var<storage, read> links: array<u32>;

struct Tile {
    state: State,
    half_extents: vec3<f32>,
    flags: u32,
    normal: vec3<f32>,
}

fn is_tile(place: u32) -> bool {
    return !has(entries[place].bounds.flags, DYNAMIC | SPHERE);
}

fn tile_of(contact: u32) -> Tile {
    let slot = entries[places_of(contact).y].slot;
    return Tile(states[slot], bodies[slot].half_extents, bodies[slot].flags, normal_of(contact));
}

fn support(tile: Tile, direction: vec3<f32>) -> f32 {
    return dot(tile.half_extents, abs(unrotate(tile.state.rotation, direction)));
}

// Whether `back` lies wholly behind a face of `front`, which the contact with `front` is on.
fn is_behind(back: Tile, front: Tile, slop: f32) -> bool {
    let is_face = greatest(abs(unrotate(front.state.rotation, front.normal))) > 1.0 - 1e-6;
    let excess = dot(front.normal, between(back.state, front.state)) + support(back, front.normal) - support(front, front.normal);
    return is_face && !has(back.flags, PLANE) && excess <= slop;
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let contact = item(thread);
    if contact >= contact_count() {
        return;
    }
    let pair = places_of(contact);
    if pair.x >= NO_CONTACT || !is_tile(pair.y) || ranges[pair.x].count > SEAM_CONTACTS {
        return;
    }
    let hidden = tile_of(contact);
    let slop = SLOP * least(bodies[entries[pair.x].slot].half_extents);
    let range = ranges[pair.x];
    for (var index = range.start; index < range.start + range.count; index++) {
        let link = links[index];
        if link % 4u != OWN_LINKS || link / 4u == contact || !is_tile(places_of(link / 4u).y) {
            continue;
        }
        let cover = tile_of(link / 4u);
        let turn = cover.normal - hidden.normal;
        // Two faces of a ridge each lie behind the other, and both must stay.
        if !has(cover.flags ^ hidden.flags, STILL) && dot(turn, turn) > 1e-6 && is_behind(hidden, cover, slop) && !is_behind(cover, hidden, slop) {
            switch_off(contact);
            return;
        }
    }
}
