// How hard a contact can pull.
//
// Each contact has its present hold, and then its `Bond`, among the wrenches. Holds and pulls are impulses over a
// substep. Contacts are numbered as for `roll_of`.

import package::buffers::read::parameters;
import package::buffers::write::wrenches;
import package::common::manifolds::touching_points;
import package::common::maths::sum;
import package::constants::BOND_RECORDS;
import package::effort::pace::pace;
import package::solver::contacts::normal_rows::PerPoint;
import package::tuning::{BOND_REACH, BOND_STRETCH};

struct Bond {
    // Of dry adhesion, and of a liquid bridge at no gap.
    dry_pull: f32,
    bridge_pull: f32,
    // The bridge's inverse length, and the gap at which it breaks.
    per_length: f32,
    rupture: f32,
}

fn bond_record(contact: u32) -> u32 {
    return parameters.bonds + BOND_RECORDS * contact;
}

fn set_bond(contact: u32, bond: Bond) {
    wrenches[bond_record(contact) + 1u] = vec2(bond.dry_pull, bond.bridge_pull);
    wrenches[bond_record(contact) + 2u] = vec2(bond.per_length, bond.rupture);
}

// Once its hold has been set. Sharing does not change that.
fn may_hold(contact: u32) -> bool {
    return wrenches[bond_record(contact)].x > 0.0;
}

fn share_bond(contact: u32, share: f32) {
    wrenches[bond_record(contact)].x *= share;
    wrenches[bond_record(contact) + 1u] *= share;
}

// The gap up to which bodies count as touching. A bond that is pulled gives a little, and must not break for that.
fn bond_reach(size: f32, is_pulled: bool) -> f32 {
    return size * select(BOND_REACH, BOND_STRETCH, is_pulled);
}

// Sets the hold for this gap. A bridge forms when the bodies touch, or `is_bridged` says that they have.
fn renew_hold(contact: u32, gap: f32, reach: f32, is_bridged: bool) -> f32 {
    let record = bond_record(contact);
    let pulls = wrenches[record + 1u];
    var hold = select(0.0, pulls.x, gap <= reach);
    if pulls.y > 0.0 && (gap <= reach || is_bridged) {
        let bridge = wrenches[record + 2u];
        // Willett and others' fit (2000).
        let drawn = max(gap, 0.0) * bridge.x;
        hold += select(0.0, pulls.y / (1.0 + drawn * (1.05 + 2.5 * drawn)), gap < bridge.y);
    }
    wrenches[record] = vec2(hold, 0.0);
    return hold;
}

// Without `COHESIVE`, this and all that follows come to nothing.
fn hold_of(contact: u32) -> f32 {
    @if(COHESIVE) return wrenches[bond_record(contact)].x;
    @else return 0.0;
}

// At the start of a substep. Bodies that have just bounced, or are about to meet, touch as well.
fn hold_for_substep(contact: u32, gap: f32, rate: f32, size: f32, push: f32) -> f32 {
    @if(COHESIVE) return renew_hold(contact, gap, bond_reach(size, push < 0.0), push != 0.0 || gap < pace.substep * abs(rate));
    @else return 0.0;
}

// A manifold's hold, shared evenly among the points that touch.
fn holds_of(hold: f32, traits: u32) -> vec4<f32> {
    let touches = vec4<f32>(touching_points(traits));
    @if(COHESIVE) return touches * (hold / max(sum(touches), 1.0));
    @else return vec4(0.0);
}

// A point that is held stays on the contact's spring, on both sides of zero.
fn held_biases(biases: PerPoint, gaps: PerPoint, holds: PerPoint, size: f32, push: f32) -> PerPoint {
    let is_held = (holds > PerPoint()) & (gaps > PerPoint()) & (gaps <= PerPoint(bond_reach(size, push < 0.0)));
    return select(biases, pace.recovery * gaps, is_held);
}
