// For each pair of pieces of which the second is a sensor's: reports it if they overlap at any time in the step.

import package::buffers::read::{bodies, parameters, piece_pairs, plan, states};
import package::common::maths::has;
import package::common::threads::{Thread, item};
import package::constants::{DYNAMIC, REPORT_SENSED, SENSOR, WORKGROUP};
import package::effort::needs::{effort_of, own_level};
import package::effort::pace::level_in;
import package::narrowphase::approach::approach_in_order;
import package::narrowphase::piece_pair::pieces_of;
import package::reports::append::append;
import package::shapes::gjk::encounter;
import package::tuning::{AHEAD, SLOP};

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = item(thread);
    if index >= plan.piece_pairs.count || !has(piece_pairs[index].flags, SENSOR) {
        return;
    }
    let visitor = states[piece_pairs[index].slots.x];
    if select(own_level(visitor), level_in(effort_of(visitor)), has(bodies[piece_pairs[index].slots.x].flags, DYNAMIC)) < parameters.least_level {
        return;
    }
    let approach = approach_in_order(piece_pairs[index]);
    let pieces = pieces_of(approach);
    let drift = approach.drift / AHEAD;
    let met = encounter(pieces.first, pieces.second, drift, approach.size, length(drift) + SLOP * approach.size);
    if met.separation.gap <= 1e-4 * approach.size {
        append(approach.slots, REPORT_SENSED, vec3(0.0), vec3(0.0), vec3(0.0), vec3(0.0), 0u);
    }
}
