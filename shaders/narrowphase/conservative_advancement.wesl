// When two pieces meet, if their bodies may turn, by conservative advancement.

import package::broadphase::travel::{swing_of, whole_swing_of};
import package::buffers::read::{bodies, parameters, states};
import package::common::maths::{compose, conjugate, rotate};
import package::effort::pace::pace;
import package::integrate::rotation::tumbled;
import package::narrowphase::approach::{Approach, is_on_dome};
import package::narrowphase::flat_edges::flat_face;
import package::narrowphase::piece_pair::{Pieces, pieces_of};
import package::shapes::gjk::{Separation, separation};
import package::shapes::pieces::Piece;
import package::shapes::time_of_impact::{Search, is_found, narrowed};
import package::tuning::{AHEAD, BLOW, NO_POINT, SEARCH_STEPS, SKIN};

// How one body turns along its path.
struct Turning {
    // The whole rotation vector, or zero if it has no swing.
    turn: vec3<f32>,
    swing: vec3<f32>,
    slot: u32,
}

fn turning_of(slot: u32, is_whole: bool) -> Turning {
    let swing = AHEAD * select(swing_of(bodies[slot], states[slot]), whole_swing_of(bodies[slot], states[slot]), is_whole);
    return Turning(states[slot].angular * select(0.0, AHEAD * pace.time_step, any(swing != vec3(0.0))), swing, slot);
}

// A piece after its body has turned about `centre` for this share of the path.
fn turned(piece: Piece, turning: Turning, centre: vec3<f32>, time: f32) -> Piece {
    if all(time * turning.turn == vec3(0.0)) {
        return piece;
    }
    let start = states[turning.slot].rotation;
    let inverse_inertia = select(bodies[turning.slot].inverse_inertia, vec3(1.0), bodies[turning.slot].inverse_mass == 0.0);
    let turn = compose(tumbled(start, inverse_inertia, time * turning.turn, 1u), conjugate(start));
    return Piece(piece.solid, centre + rotate(turn, piece.position - centre), compose(turn, piece.rotation));
}

// How the pieces lie at the moment that their contact is taken. The first body's centre stays where it is.
struct Moment {
    pieces: Pieces,
    separation: Separation,
    // As a share of the path.
    time: f32,
    // The bodies' turns.
    turns: mat2x3<f32>,
}

// How far turning moves the first body against the second over the whole path, at the end of an arm of the first's.
fn swept_at(approach: Approach, moment: Moment, arm: vec3<f32>) -> vec3<f32> {
    return cross(moment.turns[0], arm) - cross(moment.turns[1], arm + approach.between + moment.time * approach.drift);
}

// Any direction with a gap of `enough` will do. All searches share one loop, so that `separation` is compiled once.
fn moment_of(approach: Approach, enough: f32) -> Moment {
    let pieces = pieces_of(approach);
    let first = turning_of(approach.slots.x, is_on_dome(approach));
    let second = turning_of(approach.slots.y, is_on_dome(approach));
    let is_turning = any(abs(first.turn) + abs(second.turn) != vec3(0.0));
    var moment = Moment(pieces, Separation(), 0.0, mat2x3(first.turn, second.turn));
    var search = Search(0.0, 0.0, 1.0);
    var is_chosen = false;
    // Of a miss: whether its plane would deflect the bodies, its gap, and its time.
    var miss = vec3(1.0, NO_POINT, 0.0);
    for (var attempt = 0u; ; attempt++) {
        let time = search.time;
        moment.time = time;
        moment.pieces = Pieces(turned(pieces.first, first, vec3(0.0), time), turned(pieces.second, second, -approach.between, time));
        moment.pieces.second.position -= time * approach.drift;
        let found = separation(moment.pieces.first, moment.pieces.second, approach.size, enough);
        moment.separation = found;
        if is_chosen || (attempt == 0u && found.gap >= enough) {
            break;
        }
        if !is_turning {
            if is_found(search, found.gap, dot(found.normal, approach.drift), approach.size) || attempt == SEARCH_STEPS {
                break;
            }
            search = narrowed(search, found.gap, dot(found.normal, approach.drift));
            continue;
        }

        let motion = approach.drift + swept_at(approach, moment, found.point);
        if found.gap <= SKIN * approach.size {
            // A blow acts at once. A lasting contact acts all through the step, and would feed a swing if it lagged.
            let face = flat_face(approach, moment.pieces, found.normal).xyz;
            let is_blow = dot(select(found.normal, face, any(face != vec3(0.0))), motion) < -BLOW * approach.size;
            search.time = select(max(time, parameters.middle), time, is_blow);
            is_chosen = true;
        } else {
            // If they miss, the plane is the nearest of those that would deflect nothing.
            let rate = dot(found.normal, motion);
            let deflects = f32(found.gap < max(time * rate, (time - 1.0) * rate));
            if deflects < miss.x || (deflects == miss.x && found.gap < miss.y) {
                miss = vec3(deflects, found.gap, time);
            }
            // No point closes faster than this, so the search cannot step past a meeting.
            let radii = vec2(0.0, length(found.point + approach.between + time * approach.drift)) + bodies[approach.slots.x].outer_radius;
            let swinging = dot(radii, vec2(length(cross(first.swing, found.normal)), length(cross(second.swing, found.normal))));
            is_chosen = time >= 1.0 || attempt + 1u == SEARCH_STEPS;
            search.time = select(min(time + found.gap / max(swinging - dot(found.normal, approach.drift), 1e-20), 1.0), miss.z, is_chosen);
        }
        if is_chosen && search.time == time {
            break;
        }
    }
    return moment;
}
