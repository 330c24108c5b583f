// How two materials mix, and what a contact's rows may then do.

import package::buffers::read::{materials, pair_laws, parameters};
import package::constants::{NONE, RULE_LARGER_OR_NONE, RULE_MEAN};
import package::effort::pace::{is_last_substep, pace};
import package::solver::contacts::normal_rows::PerPoint;
import package::tuning::{GLANCE, SPRING_DEPTH, SPRING_REACH};

struct Law {
    friction: f32,
    restitution: f32,
    rolling_friction: f32,
}

// For two rows of the table of materials: the index of the law that their names have, or `NONE`.
fn pair_of(rows: vec2<u32>) -> u32 {
    let given = vec2(materials[rows.x].name, materials[rows.y].name);
    let names = select(given, given.yx, given.y < given.x);
    var run = vec2(0u, select(0u, parameters.pair_laws, names.x != 0u));
    while run.x < run.y {
        let middle = (run.x + run.y) / 2u;
        let found = pair_laws[middle].names;
        if all(found == names) {
            return middle;
        }
        run = select(vec2(run.x, middle), vec2(middle + 1u, run.y), select(found.x < names.x, found.y < names.y, found.x == names.x));
    }
    return NONE;
}

fn friction_of(rows: vec2<u32>) -> f32 {
    let own = vec2(materials[rows.x].friction, materials[rows.y].friction);
    let given = vec2(materials[rows.x].friction_rule, materials[rows.y].friction_rule);
    let priorities = vec2(materials[rows.x].friction_priority, materials[rows.y].friction_priority);
    // One that is outranked counts as the other.
    let values = select(own, own.yx, priorities < priorities.yx);
    let rules = select(given, given.yx, priorities < priorities.yx);
    let larger = select(max(values.x, values.y), 0.0, all(rules == vec2(RULE_LARGER_OR_NONE)));
    return select(larger, sqrt(values.x * values.y), all(rules == vec2(RULE_MEAN)));
}

fn law_of(rows: vec2<u32>) -> Law {
    let first = materials[rows.x];
    let second = materials[rows.y];
    var law = vec3(friction_of(rows), max(first.restitution, second.restitution), max(first.rolling_friction, second.rolling_friction));
    let pair = pair_of(rows);
    if pair != NONE {
        let given = vec3(pair_laws[pair].friction, pair_laws[pair].restitution, pair_laws[pair].rolling_friction);
        law = select(law, given, given >= vec3(0.0));
    }
    return Law(law.x, law.y, law.z);
}

// The greatest rolling torque for each unit of normal force, m.
fn rolling_lever(law: Law, curvature: f32) -> f32 {
    return select(0.0, law.rolling_friction / max(curvature, 1e-20), curvature > 0.0);
}

// What a gap asks of its rate. It may close within the substep and no more. An overlap is removed a fraction at a time,
// as if it were no deeper than `SPRING_DEPTH` beyond what it takes to carry `loads`, the part of the bias that the
// present impulse uses up. One that cannot be removed builds up force only until that would call for more effort, or
// until the load is `relief`.
fn biases_of(gaps: PerPoint, size: f32, loads: PerPoint, relief: PerPoint) -> PerPoint {
    // Joints may hold links inside each other, and pass a nudge on.
    @if(IN_ARTICULATIONS) let firmest = min(parameters.firmest, SPRING_DEPTH);
    @else let firmest = parameters.firmest;
    let deepest = -max(loads, min(max(loads, PerPoint()) + pace.recovery * SPRING_DEPTH * size, min(relief, PerPoint(pace.recovery * size * firmest))));
    // An off-centre load lifts the far points. If the spring ended where they rest, the body would rock for ever.
    let sprung = min(gaps, max(-loads, PerPoint()) * (SPRING_REACH / pace.recovery));
    return max(pace.recovery * sprung, deepest) + (gaps - sprung) / pace.substep;
}

// Meeting takes two substeps: one to touch, and one to stop. After the last, a body that glances off something round
// would find another normal. So there it is stopped at once: the gaps that would close are taken as closed.
fn glancing_gaps(gaps: PerPoint, rates: PerPoint, passing: vec3<f32>, size: f32) -> PerPoint {
    let glances = is_last_substep() && length(passing) * pace.substep > GLANCE * size;
    return select(gaps, select(gaps, min(gaps, PerPoint()), gaps + pace.substep * rates < PerPoint()), glances);
}

// A contact pushes, and pulls with no more than its hold. Friction then goes with the push and the hold together.
fn allowed_push(wanted: f32, hold: f32) -> f32 {
    return max(0.0 - hold, wanted);
}

fn allowed_pushes(wanted: vec4<f32>, holds: vec4<f32>) -> vec4<f32> {
    return max(0.0 - holds, wanted);
}

// Friction sticks inside a disc of radius μ j, and slides on its rim.
fn friction_limit(friction: f32, push: f32) -> f32 {
    return friction * push;
}

fn rolling_limit(lever: f32, push: f32) -> f32 {
    return lever * push;
}

// j = -(1 + e) c / K.
fn impact_push(restitution: f32, rate: f32, k: f32) -> f32 {
    return -(1.0 + restitution) * rate / k;
}
