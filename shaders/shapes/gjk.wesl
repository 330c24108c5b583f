// The direction in which two convex pieces are furthest apart, or overlap least.
//
// The nearest points of pieces that are apart come from GJK, Gilbert, Johnson and Keerthi's search. Pieces that overlap
// are first lifted apart along the best direction so far, and their nearest points then give a better one. That needs
// no growing polytope (EPA), so it fits in a thread's registers.

import package::common::maths::{across, greatest, has, least, magnitude, rotate, side, unit_or, unrotate};
import package::constants::{BOX, HULL, MESH, PLANE, SPHERE};
import package::shapes::nearest::nearest;
import package::shapes::pieces::{
    Piece, corners_of_triangle, facing_normal, nearest_weights, normal_of_triangle, support,
};
import package::shapes::solid::skin_of;
import package::shapes::time_of_impact::{Search, is_found, narrowed};
import package::tuning::{LIFT, LIFTS, NO_POINT, SEARCH_STEPS, SIMPLEX_STEPS};

struct Separation {
    // Towards the first piece.
    normal: vec3<f32>,
    gap: f32,
    // On the first piece's surface.
    point: vec3<f32>,
}

// A box may be a floor kilometres wide. Only the part of it near the other piece matters, and that keeps precision.
fn cropped(piece: Piece, near: vec3<f32>, reach: f32) -> Piece {
    var part = piece;
    if has(piece.solid.flags, BOX) && greatest(piece.solid.half_extents) > reach {
        let local = unrotate(piece.rotation, near - piece.position);
        let low = clamp(local - reach, -piece.solid.half_extents, max(piece.solid.half_extents - 2.0 * reach, -piece.solid.half_extents));
        part.solid.half_extents = min(piece.solid.half_extents, vec3(reach));
        part.position = near + rotate(piece.rotation, low + part.solid.half_extents - local);
    }
    return part;
}

fn separation_along(first: Piece, second: Piece, normal: vec3<f32>) -> Separation {
    let point = support(first, -normal) - normal * skin_of(first.solid);
    return Separation(normal, dot(point - support(second, normal), normal) - skin_of(second.solid), point);
}

// The nearest points of the pieces under their skins, with the first moved `lift` along a normal that parts them.
fn nearest_points(first: Piece, second: Piece, normal: vec3<f32>, lift: f32, size: f32) -> Separation {
    var on_first: mat3x3<f32>;
    var corners: mat3x3<f32>;
    var weights = vec3(1.0, 0.0, 0.0);
    var apart = normal;
    var distance = NO_POINT;
    for (var attempt = 0u; attempt < SIMPLEX_STEPS; attempt++) {
        let own = support(first, -apart);
        let corner = own + lift * normal - support(second, apart);
        if attempt == 0u {
            on_first = mat3x3(own, own, own);
            corners = mat3x3(corner, corner, corner);
        } else if distance - dot(corner, apart) <= 2e-6 * size {
            break;
        }
        // The new corner takes the place of one of the three. Turning them round tries each.
        var turned = corners;
        var turned_on_first = on_first;
        let before = distance;
        for (var turn = 0u; turn < 3u; turn++) {
            let tried = mat3x3(corner, turned[1], turned[2]);
            let tried_weights = nearest_weights(tried);
            let tried_distance = length(tried * tried_weights);
            if tried_distance < distance {
                distance = tried_distance;
                weights = tried_weights;
                corners = tried;
                on_first = mat3x3(own, turned_on_first[1], turned_on_first[2]);
            }
            turned = mat3x3(turned[1], turned[2], turned[0]);
            turned_on_first = mat3x3(turned_on_first[1], turned_on_first[2], turned_on_first[0]);
        }
        if distance >= before {
            break;
        }
        apart = unit_or(corners * weights, normal);
        if least(weights) > 1e-4 {
            // A face's own normal is more precise than a short vector to it.
            let area = cross(corners[1] - corners[0], corners[2] - corners[0]);
            apart = select(apart, area * (side(dot(area, apart)) / magnitude(area)), magnitude(area) > 0.01 * size * size);
        }
    }
    return Separation(apart, distance, on_first * weights - apart * skin_of(first.solid));
}

fn first_guess(first: Piece, second: Piece, index: u32) -> vec3<f32> {
    var between = first.position - second.position;
    var axis = vec3<f32>(vec3(index % 3u) == vec3(0u, 1u, 2u));
    if has(second.solid.flags, MESH) && index < 3u {
        // The triangle's normal, and the directions away from two of its edges.
        let corners = corners_of_triangle(second.solid);
        let normal = normal_of_triangle(corners, vec3(1.0));
        axis = select(unit_or(cross(normal, corners * axis), normal), normal, index == 0u);
    }
    axis = rotate(select(second.rotation, first.rotation, index >= 3u), axis);
    return select(axis * side(dot(axis, between)), unit_or(between, axis), index == 6u);
}

// A face's normal, or that between two round sides, which the search only comes close to.
fn exact_guess(first: Piece, second: Piece, normal: vec3<f32>, index: u32) -> vec3<f32> {
    if index < 2u {
        var piece = second;
        if index == 1u {
            piece = first;
        }
        let sense = select(1.0, -1.0, index == 1u);
        return sense * facing_normal(piece, sense * normal);
    }
    let axis = rotate(first.rotation, vec3(0.0, 1.0, 0.0));
    let crossing = cross(axis, rotate(second.rotation, vec3(0.0, 1.0, 0.0)));
    let guess = unit_or(select(crossing, across(first.position - second.position, axis), dot(crossing, crossing) < 1e-6), normal);
    return guess * side(dot(guess, normal));
}

// Any direction with a gap of `enough` will do. The first piece is no plane and no triangle.
fn separation(first: Piece, second: Piece, size: f32, enough: f32) -> Separation {
    let is_first_ball = has(first.solid.flags, SPHERE);
    let either = first.solid.flags | second.solid.flags;
    if has(either, SPHERE) && !has(either, HULL) {
        var ball = first;
        var other = second;
        if !is_first_ball {
            ball = second;
            other = first;
        }
        let found = nearest(other.solid, unrotate(other.rotation, ball.position - other.position));
        let outward = rotate(other.rotation, found.xyz);
        let radius = ball.solid.half_extents.x;
        return Separation(select(-outward, outward, is_first_ball), found.w - radius, ball.position - outward * select(found.w, radius, is_first_ball));
    }

    let is_plane = has(second.solid.flags, PLANE);
    let outer = length(first.solid.half_extents);
    var near = cropped(second, first.position, 3.0 * outer + enough);
    var best = Separation(vec3(0.0), -NO_POINT, vec3(0.0));
    // One loop takes all the guesses, as compilers copy `support` for each place that calls it.
    var is_buried = false;
    for (var index = 0u; index < select(7u, 10u, is_buried) && best.gap < enough; index++) {
        let tried = separation_along(first, near, select(first_guess(first, second, index % 7u), rotate(second.rotation, vec3(0.0, 1.0, 0.0)), is_plane));
        if is_plane {
            return tried;
        }
        if tried.gap > best.gap + select(0.0, 1e-4 * size, index > 0u && !is_buried) {
            best = tried;
        }
        if index == 6u && best.gap < -2.0 * outer && has(second.solid.flags, BOX) {
            // So deep, it could leave by a face that only the cropping made. So it leaves by the best true face.
            is_buried = true;
            near = second;
            best.gap = -NO_POINT;
        }
    }
    if best.gap >= enough || is_buried {
        return best;
    }

    let skins = skin_of(first.solid) + skin_of(second.solid);
    var rounds = 0u;
    var point = best.point;
    // The lifts come first, and then the three exact guesses, which win near ties.
    var handicap = 2e-4 * size;
    for (var guess = 0u; guess < select(3u, 0u, has(either, SPHERE)) || rounds < LIFTS; ) {
        var normal: vec3<f32>;
        var allowance = handicap;
        let is_lift = rounds < LIFTS;
        if is_lift {
            let lift = max(LIFT * size - (best.gap + skins), 0.0);
            let found = nearest_points(first, near, best.normal, lift, size);
            normal = found.normal;
            point = found.point;
            rounds = select(rounds + 1u, LIFTS, lift == 0.0 || distance(normal, best.normal) < 1e-3);
            allowance = 1e-5 * size;
        } else {
            normal = exact_guess(first, near, best.normal, guess);
            guess++;
        }
        let tried = separation_along(first, near, normal);
        if tried.gap >= best.gap - allowance {
            best = tried;
            handicap = select(0.0, handicap, is_lift);
        }
    }
    best.point = point;
    return best;
}

struct Encounter {
    separation: Separation,
    time: f32,
}

// How the pieces lie when they meet, or when they pass, as the first drifts. The first stays where it is.
fn encounter(first: Piece, second: Piece, drift: vec3<f32>, size: f32, enough: f32) -> Encounter {
    var search = Search(0.0, 0.0, 1.0);
    var found: Separation;
    for (var attempt = 0u; ; attempt++) {
        found = separation(first, Piece(second.solid, second.position - search.time * drift, second.rotation), size, enough);
        if is_found(search, found.gap, dot(found.normal, drift), size) || attempt == SEARCH_STEPS {
            break;
        }
        search = narrowed(search, found.gap, dot(found.normal, drift));
    }
    return Encounter(found, search.time);
}
