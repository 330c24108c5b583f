// Which parts of a coordinate's drive are acting. In each mode the coordinate is either held to a rate, or is free
// under an impulse that is linear in its rate, and a tree can solve both exactly.

import package::common::maths::{side, unpacked};
import package::joints::records::DriveRow;

struct Mode {
    // 1 at the lower limit, -1 at the upper, and otherwise 0.
    limit: f32,
    // 1 or -1 if the motor or the servo gives all that it can in that sense, and otherwise 0.
    spent: f32,
}

// Its part of a joint's `modes`.
fn code_of(mode: Mode, coordinate: u32) -> u32 {
    return (u32(mode.limit + 1.0) + 4u * u32(mode.spent + 1.0)) << (8u * coordinate);
}

fn mode_at(modes: u32, coordinate: u32) -> Mode {
    let code = modes >> (8u * coordinate);
    return Mode(f32(code & 3u) - 1.0, f32((code >> 2u) & 3u) - 1.0);
}

fn has_motor(drive_row: DriveRow) -> bool {
    return drive_row.strength > 0.0;
}

// As the last substep's impulses suggest.
fn mode_from(drive_row: DriveRow) -> Mode {
    let impulses = unpacked(drive_row.impulses);
    let own = select(vec2(impulses.z, drive_row.cap), vec2(impulses.y, drive_row.strength), has_motor(drive_row));
    return Mode(select(sign(impulses.x), 1.0, drive_row.least == drive_row.most), select(0.0, side(own.x), abs(own.x) >= 0.999 * own.y));
}

fn is_held(drive_row: DriveRow, mode: Mode) -> bool {
    return mode.limit != 0.0 || (has_motor(drive_row) && mode.spent == 0.0);
}

fn held_rate(drive_row: DriveRow, mode: Mode) -> f32 {
    return select(select(drive_row.most, drive_row.least, mode.limit > 0.0), drive_row.speed, mode.limit == 0.0);
}

// The push and the drag of a coordinate that is not held.
fn free_terms(drive_row: DriveRow, mode: Mode) -> vec2<f32> {
    let is_capped = !has_motor(drive_row) && mode.spent != 0.0;
    return select(vec2(drive_row.push + mode.spent * drive_row.strength, drive_row.drag), vec2(mode.spent * drive_row.cap, 0.0), is_capped);
}

// How the whole impulse along a coordinate divides among its limits, its motor and its spring.
fn impulses_in(drive_row: DriveRow, mode: Mode, rate: f32, whole: f32) -> vec3<f32> {
    if !is_held(drive_row, mode) {
        let motor = mode.spent * drive_row.strength;
        return vec3(0.0, motor, select(whole - motor, mode.spent * drive_row.cap, !has_motor(drive_row) && mode.spent != 0.0));
    }
    let spring = clamp(drive_row.push - drive_row.drag * rate, -drive_row.cap, drive_row.cap);
    let motor = select(side(drive_row.speed - rate) * drive_row.strength, whole - spring, mode.limit == 0.0);
    return vec3(select(whole - spring - motor, 0.0, mode.limit == 0.0), motor, spring);
}

// The next mode to try, given what this one led to. Unless it `may_yield`, nothing lets go.
fn next_mode(drive_row: DriveRow, mode: Mode, rate: f32, impulses: vec3<f32>, may_yield: bool) -> Mode {
    let wanted = drive_row.push - drive_row.drag * rate;
    if mode.limit != 0.0 {
        let spent = select(select(0.0, side(wanted), abs(wanted) >= drive_row.cap), side(drive_row.speed - rate), has_motor(drive_row));
        let lets_go = may_yield && mode.limit * impulses.x < 0.0 && drive_row.least < drive_row.most;
        return select_mode(mode, Mode(0.0, spent), lets_go);
    }
    let has_caught_up = select((mode.spent * wanted < drive_row.cap), (mode.spent * (rate - drive_row.speed) > 0.0), has_motor(drive_row));
    if mode.spent != 0.0 && has_caught_up && drive_row.cap > 0.0 {
        return Mode(0.0, 0.0);
    }
    if rate < drive_row.least || rate > drive_row.most {
        return Mode(side(drive_row.least - rate), mode.spent);
    }
    let own = select(vec2(impulses.z, drive_row.cap), vec2(impulses.y, drive_row.strength), has_motor(drive_row));
    return select_mode(mode, Mode(0.0, side(own.x)), may_yield && mode.spent == 0.0 && abs(own.x) > own.y);
}

fn select_mode(kept: Mode, changed: Mode, changes: bool) -> Mode {
    return Mode(select(kept.limit, changed.limit, changes), select(kept.spent, changed.spent, changes));
}
