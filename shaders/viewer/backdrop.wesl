// The sky, the planes and water, each a square over the whole picture in which a pixel follows its own ray.

import package::viewer::common::{
    HORIZON, ZENITH, Instance, Traced, corner_of, poses, rotate, shade, unrotate, view, with_grid,
};

struct BackdropPixel {
    @builtin(position) clip: vec4<f32>,
    @location(0) ray: vec3<f32>,
    @location(1) @interpolate(flat) slot: u32,
    @location(2) @interpolate(flat) colour: vec3<f32>,
}

fn backdrop(vertex: u32, slot: u32, colour: vec3<f32>) -> BackdropPixel {
    let clip = vec4(corner_of(vertex), 0.0, 1.0);
    return BackdropPixel(clip, (view.from_clip * clip).xyz, slot, colour);
}

@vertex
fn sky_vertex(@builtin(vertex_index) vertex: u32) -> BackdropPixel {
    return backdrop(vertex, 0u, vec3(0.0));
}

@fragment
fn sky_pixel(pixel: BackdropPixel) -> @location(0) vec4<f32> {
    let ray = normalize(pixel.ray);
    let glow = 0.25 * pow(max(dot(ray, view.sun), 0.0), 30.0);
    return vec4(mix(HORIZON, ZENITH, 1.0 - exp(-3.0 * max(dot(ray, view.up), 0.0))) + glow, 1.0);
}

@vertex
fn plane_vertex(@builtin(vertex_index) vertex: u32, instance: Instance) -> BackdropPixel {
    return backdrop(vertex, instance.slot, instance.colour.rgb);
}

// From behind, a plane is not drawn, so one that is a near wall hides nothing.
@fragment
fn plane_pixel(pixel: BackdropPixel) -> Traced {
    let pose = poses[pixel.slot];
    let eye = unrotate(pose.rotation, view.eye - pose.position);
    let ray = unrotate(pose.rotation, pixel.ray);
    let reach = eye.y / max(-ray.y, 1e-9);
    let place = eye.xz + ray.xz * reach;
    let width = fwidth(place);
    if pose.status == 0u || eye.y <= 0.0 || ray.y >= 0.0 {
        discard;
    }
    let position = pixel.ray * reach;
    let clip = view.to_clip * vec4(position, 1.0);
    let colour = shade(with_grid(pixel.colour, place, width), position, rotate(pose.rotation, vec3(0.0, 1.0, 0.0)), 0.0);
    return Traced(vec4(colour, 1.0), clip.z / clip.w);
}

// As `Water` in `src/viewer/water.rs`.
struct Water {
    @location(0) middle: vec3<f32>,
    @location(1) rotation: vec4<f32>,
    @location(2) half_extents: vec3<f32>,
    @location(3) radii: vec2<f32>,
}

struct WaterPixel {
    @builtin(position) clip: vec4<f32>,
    @location(0) ray: vec3<f32>,
    @location(1) @interpolate(flat) middle: vec3<f32>,
    @location(2) @interpolate(flat) rotation: vec4<f32>,
    @location(3) @interpolate(flat) half_extents: vec3<f32>,
    @location(4) @interpolate(flat) radii: vec2<f32>,
}

@vertex
fn water_vertex(@builtin(vertex_index) vertex: u32, water: Water) -> WaterPixel {
    let corner = backdrop(vertex, 0u, vec3(0.0));
    return WaterPixel(corner.clip, corner.ray, water.middle - view.eye, water.rotation, water.half_extents, water.radii);
}

// It is clearest from straight above, and mirrors the sky at a glance. The colour is multiplied by its alpha.
@fragment
fn water_pixel(pixel: WaterPixel) -> Traced {
    let ray = normalize(pixel.ray);
    let height = dot(pixel.middle, view.up);
    let climb = dot(ray, view.up);
    let position = ray * (abs(height) / max(abs(climb), 1e-6));
    let beyond = max(abs(unrotate(pixel.rotation, position - pixel.middle)) - pixel.half_extents, vec3(0.0));
    if height * climb <= 0.0 || length(vec2(max(length(beyond.xz) - pixel.radii.x, 0.0), beyond.y)) > pixel.radii.y {
        discard;
    }
    let glance = pow(1.0 - min(abs(climb), 0.999), 4.0);
    let colour = shade(mix(vec3(0.02, 0.19, 0.36), ZENITH, glance), position, view.up, 0.6);
    let clip = view.to_clip * vec4(position, 1.0);
    return Traced(vec4(colour, 1.0) * mix(0.62, 0.92, glance), clip.z / clip.w);
}
