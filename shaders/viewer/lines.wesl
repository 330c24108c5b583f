// Contact points with their normals, and rods, as strips a few pixels wide.

import package::pose::{pose_is_live, pose_point};
import package::viewer::common::{NOWHERE, corner_of, poses, view};

struct LinePixel {
    @builtin(position) clip: vec4<f32>,
    @location(0) colour: vec3<f32>,
}

// `widths` are those at the two ends, in pixels.
fn line_corner(vertex: u32, start: vec3<f32>, end: vec3<f32>, widths: vec2<f32>) -> vec4<f32> {
    let corner = corner_of(vertex);
    let point = select(start, end, corner.y > 0.0);
    let aside = cross(end - start, point);
    let width = select(widths.x, widths.y, corner.y > 0.0) * view.pixel * length(point);
    return view.to_clip * vec4(point + aside * (0.5 * corner.x * width / max(length(aside), 1e-20)), 1.0);
}

// A wedge that stands on the point, and points along the normal. It shows through the bodies.
@vertex
fn mark_vertex(@builtin(vertex_index) vertex: u32, @location(0) point: vec3<f32>, @location(1) normal: vec3<f32>) -> LinePixel {
    let start = point - view.eye;
    let width = clamp(0.3 * length(normal) / (view.pixel * length(start)), 1.5, 7.0);
    let colour = select(vec3(0.9, 0.0, 0.25), vec3(1.0, 0.85, 0.0), vertex >= 2u);
    return LinePixel(line_corner(vertex, start, start + 0.8 * normal, vec2(width, 0.7)), colour);
}

@vertex
fn rod_vertex(
    @builtin(vertex_index) vertex: u32,
    @location(0) slots: vec2<u32>,
    @location(1) first: vec3<f32>,
    @location(2) second: vec3<f32>,
) -> LinePixel {
    let clip = line_corner(vertex, pose_point(poses[slots.x], first) - view.eye, pose_point(poses[slots.y], second) - view.eye, vec2(2.0));
    return LinePixel(select(NOWHERE, clip, pose_is_live(poses[slots.x]) && pose_is_live(poses[slots.y])), vec3(0.03, 0.035, 0.045));
}

@fragment
fn line_pixel(pixel: LinePixel) -> @location(0) vec4<f32> {
    return vec4(pixel.colour, 1.0);
}
