// Every other shape is triangles. An instance's half extents scale them, or if z is negative are a capsule's radius and
// half height.

import package::pose::{pose_direction, pose_is_live};
import package::viewer::common::{NOWHERE, Instance, colour_of, poses, ramp, shade, view};

struct Corner {
    @location(3) position: vec3<f32>,
    @location(4) normal: vec3<f32>,
}

struct ModelPixel {
    @builtin(position) clip: vec4<f32>,
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) @interpolate(flat) colour: vec4<f32>,
    // Across a round shape's axis, so that its spin shows; zero for other shapes.
    @location(3) stripe: vec2<f32>,
}

fn place_corner(instance: Instance, corner: Corner) -> vec3<f32> {
    let size = instance.half_extents;
    let on_capsule = size.x * corner.normal + vec3(0.0, size.y * sign(corner.position.y), 0.0);
    let pose = poses[instance.slot];
    return pose.position - view.eye + pose_direction(pose, select(size * corner.position, on_capsule, size.z < 0.0));
}

@vertex
fn model_vertex(instance: Instance, corner: Corner) -> ModelPixel {
    let pose = poses[instance.slot];
    let position = place_corner(instance, corner);
    let clip = select(NOWHERE, view.to_clip * vec4(position, 1.0), pose_is_live(pose));
    let stripe = select(corner.position.xz, vec2(0.0), all(instance.half_extents == vec3(1.0)) || instance.colour.a < 1.0);
    return ModelPixel(clip, position, pose_direction(pose, corner.normal), vec4(colour_of(instance), instance.colour.a), stripe);
}

@vertex
fn model_shadow_vertex(instance: Instance, corner: Corner) -> @builtin(position) vec4<f32> {
    let position = place_corner(instance, corner) - view.sun * (1.5 * view.shadow_texel);
    return select(NOWHERE, view.to_shadow * vec4(position, 1.0), pose_is_live(poses[instance.slot]));
}

@fragment
fn model_pixel(pixel: ModelPixel) -> @location(0) vec4<f32> {
    // A mesh may be wound either way.
    let face = cross(dpdy(pixel.position), dpdx(pixel.position));
    let normal = normalize(pixel.normal) * select(-1.0, 1.0, dot(face, pixel.normal) >= 0.0);
    let colour = mix(pixel.colour.rgb, vec3(0.85), select(0.0, 0.22, pixel.stripe.x * pixel.stripe.y > 0.0));
    return vec4(shade(colour, pixel.position, normal, 0.3 * pixel.colour.a), 1.0);
}

// A container is clear where it faces the eye, and shows towards its outline. The colour is multiplied by its alpha.
@fragment
fn clear_model_pixel(pixel: ModelPixel) -> @location(0) vec4<f32> {
    let slant = 1.0 - abs(dot(normalize(pixel.normal), normalize(pixel.position)));
    return (0.07 + 0.45 * slant * slant * slant) * vec4(0.2, 0.33, 0.48, 1.0);
}

struct WallPixel {
    @builtin(position) clip: vec4<f32>,
    @location(0) position: vec3<f32>,
    @location(1) @interpolate(flat) colour: vec3<f32>,
}

// A mesh in the colours of its wall map. What was never touched is grey.
@vertex
fn wall_vertex(@location(0) corner: vec3<f32>, @location(1) slot: u32, @location(2) level: f32) -> WallPixel {
    let position = poses[slot].position - view.eye + pose_direction(poses[slot], corner);
    let clip = select(NOWHERE, view.to_clip * vec4(position, 1.0), pose_is_live(poses[slot]));
    return WallPixel(clip, position, select(vec3(0.42), ramp(level), level > 0.0));
}

// Lit from the eye, and only a little, so that the colours can be read off the ramp.
@fragment
fn wall_pixel(pixel: WallPixel) -> @location(0) vec4<f32> {
    let normal = normalize(cross(dpdy(pixel.position), dpdx(pixel.position)));
    return vec4(pixel.colour * (0.55 + 0.45 * abs(dot(normal, normalize(pixel.position)))), 1.0);
}
