// No more than three faces of a box can be seen, so only those are drawn: seven corners, mirrored towards the viewer.

import package::viewer::common::{NOWHERE, Instance, colour_of, poses, rotate, shade, unrotate, view, with_grid};

struct BoxPixel {
    @builtin(position) clip: vec4<f32>,
    @location(0) position: vec3<f32>,
    // In the box's axes.
    @location(1) local: vec3<f32>,
    // Signed towards the viewer.
    @location(2) @interpolate(flat) half_extents: vec3<f32>,
    @location(3) @interpolate(flat) rotation: vec4<f32>,
    @location(4) @interpolate(flat) colour: vec4<f32>,
}

fn facing(instance: Instance, towards_viewer: vec3<f32>) -> vec3<f32> {
    let local = unrotate(poses[instance.slot].rotation, towards_viewer);
    return select(instance.half_extents, -instance.half_extents, local < vec3(0.0));
}

fn corner_signs(vertex: u32) -> vec3<f32> {
    return 1.0 - 2.0 * vec3<f32>((vec3(vertex) >> vec3(0u, 1u, 2u)) & vec3(1u));
}

@vertex
fn box_vertex(@builtin(vertex_index) vertex: u32, instance: Instance) -> BoxPixel {
    let pose = poses[instance.slot];
    let half_extents = facing(instance, view.eye - pose.position);
    let local = half_extents * corner_signs(vertex);
    let position = pose.position - view.eye + rotate(pose.rotation, local);
    let clip = select(view.to_clip * vec4(position, 1.0), NOWHERE, pose.status == 0u);
    return BoxPixel(clip, position, local, half_extents, pose.rotation, vec4(colour_of(instance), instance.colour.a));
}

@vertex
fn box_shadow_vertex(@builtin(vertex_index) vertex: u32, instance: Instance) -> @builtin(position) vec4<f32> {
    let pose = poses[instance.slot];
    // The faces away from the sun cast the same shadow, and cannot speckle the lit ones.
    let position = pose.position - view.eye + rotate(pose.rotation, facing(instance, -view.sun) * corner_signs(vertex));
    return select(view.to_shadow * vec4(position, 1.0), NOWHERE, pose.status == 0u);
}

struct Face {
    // The unit vector of the axis that the face is across.
    axis: vec3<f32>,
    normal: vec3<f32>,
    // The width of a pixel along each of the box's axes, m.
    width: vec3<f32>,
    // 1 on an edge, falling to 0 away from it.
    edge: f32,
}

fn face_of(pixel: BoxPixel) -> Face {
    let along_x = dpdx(pixel.local);
    let along_y = dpdy(pixel.local);
    let width = abs(along_x) + abs(along_y);
    // The coordinate that does not change across the face names it.
    let axis = select(select(vec3(0.0, 0.0, 1.0), vec3(0.0, 1.0, 0.0), width.y <= width.z), vec3(1.0, 0.0, 0.0), width.x <= min(width.y, width.z));
    let half = abs(pixel.half_extents);
    let inside = half - abs(pixel.local);
    // An edge is a pixel wide, and fades on a box that is only a few pixels across.
    let lines = saturate(1.3 - inside / max(width, vec3(1e-12))) * saturate(0.2 * half / max(width, vec3(1e-12))) * (1.0 - axis);
    return Face(axis, rotate(pixel.rotation, axis * sign(pixel.half_extents)), width, max(lines.x, max(lines.y, lines.z)));
}

@fragment
fn box_pixel(pixel: BoxPixel) -> @location(0) vec4<f32> {
    let face = face_of(pixel);
    var colour = pixel.colour.rgb * (1.0 - 0.6 * face.edge);
    if pixel.colour.a < 1.0 && face.normal.y > 0.5 {
        let sides = mat2x3(face.axis.zxy, face.axis.yzx);
        colour = with_grid(colour, pixel.local * sides, face.width * sides);
    }
    return vec4(shade(colour, pixel.position, face.normal, 0.12 * pixel.colour.a), 1.0);
}

// A wall that would hide what it holds. The colour is multiplied by its alpha.
@fragment
fn glass_pixel(pixel: BoxPixel) -> @location(0) vec4<f32> {
    let edge = face_of(pixel).edge;
    return mix(0.05 * vec4(0.45, 0.62, 0.78, 1.0), 0.3 * vec4(0.16, 0.24, 0.34, 1.0), edge);
}
