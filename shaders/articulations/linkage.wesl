// Solves an articulation that has loops. Each direction of each joint is a damper, and one that is held is so stiff that it
// gives way by a `LINKAGE_STIFFNESS`th of what its bodies would. So M + Jᵀ D J is positive definite however redundant or
// singular the joints are, and has a Cholesky factor. The links are eliminated from the last to the first.
//
// A body's spin is taken in its own axes, where rounding spares the moment of a thin one. Loops over a link's four couplings
// are written out where they are short, as lavapipe would cut those of the longest linkage short.

import package::articulations::load::load_joint;
import package::articulations::passes::link_axes;
import package::articulations::squares::{
    Square, Tall, backwards, cholesky, columns_forwards, forwards, square_times, transposed_times, with_product,
};
import package::articulations::terms::terms_of;
import package::buffers::read::{adjacencies, articulations};
import package::buffers::write::{couplings, links};
import package::common::maths::{axes_of, greatest, has, locks_of};
import package::common::spatial::{crossed, diagonal};
import package::common::wrenches::gathered_of;
import package::constants::{LINK_DRIVEN, LINK_LOOSE, NONE};
import package::joints::joint::{ALL_DIRECTIONS, mask_of};
import package::tuning::{LINKAGE_STIFFNESS, LOCKED_INERTIA};

// Its first link, the end of those that have bodies, and the end of those that close loops. Added to a link, `shift` gives
// its coupling.
struct Linkage {
    start: u32,
    bodies: u32,
    end: u32,
    shift: u32,
}

fn linkage_of(index: u32) -> Linkage {
    let own = articulations[index];
    return Linkage(own.start, own.start + own.count, own.start + own.count + own.loops, own.couplings - own.start);
}

fn each_times(one: mat2x3<f32>, other: mat2x3<f32>) -> mat2x3<f32> {
    return mat2x3(one[0] * other[0], one[1] * other[1]);
}

// In the body's own axes.
fn turning_inertia(link: u32) -> mat3x3<f32> {
    let axes = axes_of(links[link].rotation);
    let locks = diagonal(vec3<f32>(locks_of(links[link].flags)) * (LOCKED_INERTIA * greatest(links[link].moments)));
    return diagonal(links[link].moments) + transpose(axes) * locks * axes;
}

// The two links that a joint holds. The second is the earlier, or `NONE`.
fn ends_of(linkage: Linkage, link: u32) -> vec2<u32> {
    return vec2(select(links[link].lineage.children.x, link, link < linkage.bodies), links[link].lineage.carrier);
}

// Which block of a link is the one against an earlier link, or against itself.
fn block_of(link: u32, other: u32) -> u32 {
    return dot(vec4<u32>(links[link].earlier == vec4(other)), vec4(1u, 2u, 3u, 4u));
}

// The rates along a joint's directions, from one body's motion.
fn jacobian(to_joint: mat3x3<f32>, link: u32, arm: vec3<f32>) -> Square {
    let axes = axes_of(links[link].rotation);
    return Square(Tall(to_joint, mat3x3<f32>()), Tall(to_joint * crossed(-arm, axes), to_joint * axes));
}

// What a body adds to the K of each direction.
fn k_of(rates: Square, link: u32) -> mat2x3<f32> {
    let rows = Tall(transpose(rates.right.top), transpose(rates.right.bottom));
    let weights = 1.0 / links[link].moments;
    let linear = weights * mat3x3(rows.top[0] * rows.top[0], rows.top[1] * rows.top[1], rows.top[2] * rows.top[2]);
    let angular = weights * mat3x3(rows.bottom[0] * rows.bottom[0], rows.bottom[1] * rows.bottom[1], rows.bottom[2] * rows.bottom[2]);
    // One for all three, as a ball joint's axes are arbitrary.
    return mat2x3(vec3(1.0 / links[link].mass + dot(linear, vec3(1.0 / 3.0))), angular);
}

fn weighted(rates: Square, weights: mat2x3<f32>) -> Square {
    let rows = Tall(diagonal(weights[0]), diagonal(weights[1]));
    return Square(Tall(rows.top * rates.left.top, mat3x3<f32>()), Tall(rows.top * rates.right.top, rows.bottom * rates.right.bottom));
}

fn add_block(linkage: Linkage, link: u32, other: u32, one: Square, two: Square, factor: f32) {
    let block = block_of(link, other);
    couplings[link + linkage.shift].blocks[block] = with_product(couplings[link + linkage.shift].blocks[block], one, two, factor);
}

fn add_joint(linkage: Linkage, link: u32) {
    let ends = ends_of(linkage, link);
    let arms = links[link].arms;
    let terms = terms_of(link, arms);
    links[link].free = terms.free;
    if has(terms.free, LINK_LOOSE) {
        couplings[link + linkage.shift].drags = mat2x3<f32>();
        couplings[link + linkage.shift].pushes = mat2x3<f32>();
        return;
    }
    let to_joint = transpose(link_axes(link, terms.free));
    let own = jacobian(to_joint, ends.x, arms[0]);
    var carrier = Square();
    var k = k_of(own, ends.x);
    if ends.y != NONE {
        carrier = jacobian(to_joint, ends.y, arms[1]);
        k += k_of(carrier, ends.y);
    }
    // No spring or damper is stiffer than what is held.
    let stiff = mat2x3(LINKAGE_STIFFNESS / k[0], LINKAGE_STIFFNESS / k[1]);
    let shares = mat2x3(stiff[0] / max(terms.drags[0], stiff[0]), stiff[1] / max(terms.drags[1], stiff[1]));
    let free = each_times(mask_of(terms.free), shares);
    let drags = each_times(free, terms.drags) + each_times(mask_of(~terms.free & ALL_DIRECTIONS), stiff);
    couplings[link + linkage.shift].drags = drags;
    couplings[link + linkage.shift].pushes = each_times(free, terms.pushes) + each_times(drags, terms.rates);

    let dragged = weighted(own, drags);
    add_block(linkage, ends.x, ends.x, dragged, own, 1.0);
    if ends.y != NONE {
        add_block(linkage, ends.x, ends.y, dragged, carrier, -1.0);
        add_block(linkage, ends.y, ends.y, weighted(carrier, drags), carrier, 1.0);
    }
}

fn width_of(link: u32) -> u32 {
    return dot(vec4<u32>(links[link].earlier != vec4(NONE)), vec4(1u));
}

fn eliminate(linkage: Linkage, link: u32) {
    let at = link + linkage.shift;
    let lower = cholesky(couplings[at].blocks[0], mat2x3(vec3(0.5 * links[link].mass), 0.5 * links[link].moments));
    couplings[at].blocks[0] = lower;
    // The earlier links are in rising order.
    for (var one = 0u; one < width_of(link); one++) {
        let block = couplings[at].blocks[one + 1u];
        let divided = Square(columns_forwards(lower, block.left), columns_forwards(lower, block.right));
        couplings[at].blocks[one + 1u] = divided;
        for (var other = 0u; other <= one; other++) {
            add_block(linkage, links[link].earlier[one], links[link].earlier[other], divided, couplings[at].blocks[other + 1u], -1.0);
        }
    }
}

fn factor_linkage(linkage: Linkage) {
    for (var link = linkage.start; link < linkage.bodies; link++) {
        let at = link + linkage.shift;
        couplings[at].blocks[0] = Square(Tall(diagonal(vec3(links[link].mass)), mat3x3<f32>()), Tall(mat3x3<f32>(), turning_inertia(link)));
        couplings[at].blocks[1] = Square();
        couplings[at].blocks[2] = Square();
        couplings[at].blocks[3] = Square();
        couplings[at].blocks[4] = Square();
    }
    for (var link = linkage.start; link < linkage.end; link++) {
        add_joint(linkage, link);
    }
    for (var link = linkage.bodies; link > linkage.start; link--) {
        eliminate(linkage, link - 1u);
    }
}

// In world axes, at the end of `arm`.
fn motion_of(link: u32, motion: mat2x3<f32>, arm: vec3<f32>) -> mat2x3<f32> {
    let spin = axes_of(links[link].rotation) * motion[1];
    return mat2x3(motion[0] + cross(spin, arm), spin);
}

// What a joint's rates gain by the last correction.
fn corrected_rates(linkage: Linkage, link: u32, axes: mat3x3<f32>) -> mat2x3<f32> {
    let ends = ends_of(linkage, link);
    var gained = motion_of(ends.x, couplings[ends.x + linkage.shift].correction, links[link].arms[0]);
    if ends.y != NONE {
        gained -= motion_of(ends.y, couplings[ends.y + linkage.shift].correction, links[link].arms[1]);
    }
    return transpose(axes) * gained;
}

fn push_on(linkage: Linkage, link: u32, impulse: mat2x3<f32>, arm: vec3<f32>) {
    couplings[link + linkage.shift].correction += mat2x3(impulse[0], (impulse[1] + cross(arm, impulse[0])) * axes_of(links[link].rotation));
}

// Leaves in each `correction` the impulse that the body's change does not yet account for.
fn find_residuals(linkage: Linkage, is_first: bool) {
    for (var link = linkage.start; link < linkage.bodies; link++) {
        let at = link + linkage.shift;
        var change = couplings[at].change;
        if is_first {
            change = mat2x3<f32>();
            couplings[at].change = change;
        }
        couplings[at].correction = mat2x3(change[0] * -links[link].mass, turning_inertia(link) * -change[1]);
        if adjacencies[links[link].lineage.sorted_index].gathered != 0u {
            push_on(linkage, link, gathered_of(link), vec3(0.0));
        }
    }
    for (var link = linkage.start; link < linkage.end; link++) {
        let at = link + linkage.shift;
        if is_first {
            couplings[at].impulse = couplings[at].pushes;
            couplings[at].gained = mat2x3<f32>();
        }
        if !has(links[link].free, LINK_LOOSE) {
            let ends = ends_of(linkage, link);
            let impulse = link_axes(link, links[link].free) * couplings[at].impulse;
            push_on(linkage, ends.x, impulse, links[link].arms[0]);
            if ends.y != NONE {
                push_on(linkage, ends.y, impulse * -1.0, links[link].arms[1]);
            }
        }
    }
}

// These two take one of a link's earlier ones.
fn pass_back(linkage: Linkage, link: u32, number: u32, divided: mat2x3<f32>) {
    let other = links[link].earlier[number];
    if other != NONE {
        couplings[other + linkage.shift].correction -= transposed_times(couplings[link + linkage.shift].blocks[number + 1u], divided);
    }
}

fn owed_to(linkage: Linkage, link: u32, number: u32) -> mat2x3<f32> {
    let other = links[link].earlier[number];
    if other == NONE {
        return mat2x3<f32>();
    }
    return square_times(couplings[link + linkage.shift].blocks[number + 1u], couplings[other + linkage.shift].correction);
}

// Turns the residuals into corrections, and makes them.
fn correct(linkage: Linkage) {
    for (var link = linkage.bodies; link > linkage.start; link--) {
        let at = link - 1u + linkage.shift;
        let divided = forwards(couplings[at].blocks[0], couplings[at].correction);
        couplings[at].correction = divided;
        pass_back(linkage, link - 1u, 0u, divided);
        pass_back(linkage, link - 1u, 1u, divided);
        pass_back(linkage, link - 1u, 2u, divided);
        pass_back(linkage, link - 1u, 3u, divided);
    }
    for (var link = linkage.start; link < linkage.end; link++) {
        let at = link + linkage.shift;
        if link < linkage.bodies {
            let known = owed_to(linkage, link, 0u) + owed_to(linkage, link, 1u) + owed_to(linkage, link, 2u) + owed_to(linkage, link, 3u);
            let correction = backwards(couplings[at].blocks[0], couplings[at].correction - known);
            couplings[at].correction = correction;
            couplings[at].change += correction;
        }
        let gained = corrected_rates(linkage, link, link_axes(link, links[link].free));
        couplings[at].gained += gained;
        couplings[at].impulse -= each_times(couplings[at].drags, gained);
    }
}

// Leaves what each body gains in its link's `change`, and loads the joints. True if one goes on to another mode.
fn solve_linkage(linkage: Linkage, may_yield: bool) -> bool {
    // The first round is out by up to a hundredth, as its impulses are differences of far greater ones.
    for (var round = 0u; round < 2u; round++) {
        find_residuals(linkage, round == 0u);
        correct(linkage);
    }
    var has_changed = false;
    for (var link = linkage.start; link < linkage.end; link++) {
        let at = link + linkage.shift;
        if link < linkage.bodies {
            links[link].change = motion_of(link, couplings[at].change, vec3(0.0));
        }
        let free = links[link].free;
        if links[link].joint != NONE && (free & (LINK_LOOSE | LINK_DRIVEN)) != LINK_LOOSE {
            has_changed = load_joint(link, free, couplings[at].impulse, couplings[at].gained, may_yield) || has_changed;
        }
    }
    return has_changed;
}
