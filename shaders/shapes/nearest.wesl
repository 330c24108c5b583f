// A point against a shape, in the shape's axes. With `PRIMITIVES` only balls, boxes and planes are compiled.

import package::common::maths::{greatest, greatest_axis, has, least, sides, unit_or};
import package::constants::{BOX, CYLINDER, HULL, MESH, PLANE};
import package::shapes::pieces::{best_face, corners_of_triangle, nearest_weights, normal_of_triangle, real};
import package::shapes::solid::{Solid, convex_solid, skin_of};
import package::tuning::NO_POINT;

// The outward normal of the surface nearest to a point, and the signed distance from it.
fn nearest_on_primitive(solid: Solid, point: vec3<f32>) -> vec4<f32> {
    if has(solid.flags, PLANE) {
        return vec4(0.0, 1.0, 0.0, point.y);
    }
    let skin = skin_of(solid);
    let beyond = abs(point) - (solid.half_extents - skin);
    let outside = max(beyond, vec3(0.0));
    let distance = length(outside);
    if distance > 1e-15 {
        return vec4(sides(point) * outside / distance, distance - skin);
    }
    return vec4(sides(point) * greatest_axis(beyond), greatest(beyond) - skin);
}

// As `nearest_on_primitive`. Beside a hull's edges it gives the highest face's plane, which is nearer than the hull.
fn nearest(solid: Solid, point: vec3<f32>) -> vec4<f32> {
    @if(!PRIMITIVES)
    if has(solid.flags, HULL) {
        let plane = real(best_face(solid, vec4(point, -1.0)));
        return vec4(plane.xyz, dot(plane.xyz, point) - plane.w);
    }
    @if(!PRIMITIVES)
    if has(solid.flags, MESH) {
        let corners = corners_of_triangle(solid);
        let normal = normal_of_triangle(corners, point);
        let weights = nearest_weights(mat3x3(-point, corners[1] - point, corners[2] - point));
        let away = point - corners * weights;
        return select(vec4(unit_or(away, normal), length(away)), vec4(normal, dot(normal, point)), least(weights) > 0.0);
    }
    @if(!PRIMITIVES)
    if has(solid.flags, CYLINDER) {
        // In the plane through its axis, a cylinder is a rectangle.
        let outline = convex_solid(vec3(solid.half_extents.xy, NO_POINT), BOX, 0u);
        let found = nearest_on_primitive(outline, vec3(length(point.xz), point.y, 0.0));
        return vec4(unit_or(point * vec3(1.0, 0.0, 1.0), vec3(1.0, 0.0, 0.0)) * found.x + vec3(0.0, found.y, 0.0), found.w);
    }
    return nearest_on_primitive(solid, point);
}
