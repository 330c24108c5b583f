// Looks, and every other shape, are triangles.

import package::pose::{pose_direction, pose_is_live};
import package::viewer::common::{NOWHERE, Instance, colour_of, poses, ramp, shade, shows_reading, view};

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

struct LookCorner {
    @location(3) position: vec3<f32>,
    @location(4) normal: vec3<f32>,
    @location(5) texture_coordinates: vec2<f32>,
    @location(6) base_colour: vec4<f32>,
}

struct LookPixel {
    @builtin(position) clip: vec4<f32>,
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    // Alpha is 1 if the texture shows.
    @location(2) @interpolate(flat) colour: vec4<f32>,
    @location(3) texture_coordinates: vec2<f32>,
}

@group(2) @binding(0) var look_texture: texture_2d<f32>;
@group(2) @binding(1) var look_sampler: sampler;

// From the body's axes.
fn from_eye(slot: u32, point: vec3<f32>) -> vec3<f32> {
    return poses[slot].position - view.eye + pose_direction(poses[slot], point);
}

fn in_picture(slot: u32, position: vec3<f32>) -> vec4<f32> {
    return select(NOWHERE, view.to_clip * vec4(position, 1.0), pose_is_live(poses[slot]));
}

fn in_shadow_map(slot: u32, point: vec3<f32>) -> vec4<f32> {
    let position = from_eye(slot, point) - view.sun * (1.5 * view.shadow_texel);
    return select(NOWHERE, view.to_shadow * vec4(position, 1.0), pose_is_live(poses[slot]));
}

// On the eye's side, as a mesh may be wound either way. With no `given` normal, the face is flat.
fn normal_at(position: vec3<f32>, given: vec3<f32>) -> vec3<f32> {
    let face = cross(normalize(dpdy(position)), normalize(dpdx(position)));
    return normalize(select(given * select(-1.0, 1.0, dot(face, given) >= 0.0), face, all(given == vec3(0.0))));
}

// An instance's half extents scale a shape, or if z is negative are a capsule's radius and half height.
fn sized(instance: Instance, corner: Corner) -> vec3<f32> {
    let size = instance.half_extents;
    let on_capsule = size.x * corner.normal + vec3(0.0, size.y * sign(corner.position.y), 0.0);
    return select(size * corner.position, on_capsule, size.z < 0.0);
}

fn model_corner(instance: Instance, point: vec3<f32>, normal: vec3<f32>, stripe: vec2<f32>) -> ModelPixel {
    let position = from_eye(instance.slot, point);
    let colour = vec4(colour_of(instance), instance.colour.a);
    return ModelPixel(in_picture(instance.slot, position), position, pose_direction(poses[instance.slot], normal), colour, stripe);
}

@vertex
fn model_vertex(instance: Instance, corner: Corner) -> ModelPixel {
    let stripe = select(corner.position.xz, vec2(0.0), all(instance.half_extents == vec3(1.0)) || instance.colour.a < 1.0);
    return model_corner(instance, sized(instance, corner), corner.normal, stripe);
}

@vertex
fn model_shadow_vertex(instance: Instance, corner: Corner) -> @builtin(position) vec4<f32> {
    return in_shadow_map(instance.slot, sized(instance, corner));
}

// A batch's corner has its position in place of the half extents.
@vertex
fn batch_vertex(corner: Instance) -> ModelPixel {
    return model_corner(corner, corner.half_extents, vec3(0.0), vec2(0.0));
}

@vertex
fn batch_shadow_vertex(corner: Instance) -> @builtin(position) vec4<f32> {
    return in_shadow_map(corner.slot, corner.half_extents);
}

@fragment
fn model_pixel(pixel: ModelPixel) -> @location(0) vec4<f32> {
    let colour = mix(pixel.colour.rgb, vec3(0.85), select(0.0, 0.22, pixel.stripe.x * pixel.stripe.y > 0.0));
    return vec4(shade(colour, pixel.position, normal_at(pixel.position, pixel.normal), 0.3 * pixel.colour.a), 1.0);
}

// The half extents of a look's instance are its scale, and 1 if it keeps its base colours. A reading hides the texture,
// so that its colour can be read off the ramp.
@vertex
fn look_vertex(instance: Instance, corner: LookCorner) -> LookPixel {
    let position = from_eye(instance.slot, instance.half_extents.x * corner.position);
    let normal = pose_direction(poses[instance.slot], corner.normal);
    let own = vec4(mix(instance.colour.rgb, corner.base_colour.rgb, instance.half_extents.y), 1.0);
    let colour = select(own, vec4(colour_of(instance), 0.0), shows_reading(instance));
    return LookPixel(in_picture(instance.slot, position), position, normal, colour, corner.texture_coordinates);
}

@vertex
fn look_shadow_vertex(instance: Instance, corner: LookCorner) -> @builtin(position) vec4<f32> {
    return in_shadow_map(instance.slot, instance.half_extents.x * corner.position);
}

@fragment
fn look_pixel(pixel: LookPixel) -> @location(0) vec4<f32> {
    let texel = mix(vec3(1.0), textureSample(look_texture, look_sampler, pixel.texture_coordinates).rgb, pixel.colour.a);
    return vec4(shade(texel * pixel.colour.rgb, pixel.position, normal_at(pixel.position, pixel.normal), 0.1), 1.0);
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
    let position = from_eye(slot, corner);
    return WallPixel(in_picture(slot, position), position, select(vec3(0.42), ramp(level), level > 0.0));
}

// Lit from the eye, and only a little, so that the colours can be read off the ramp.
@fragment
fn wall_pixel(pixel: WallPixel) -> @location(0) vec4<f32> {
    let normal = normalize(cross(dpdy(pixel.position), dpdx(pixel.position)));
    return vec4(pixel.colour * (0.55 + 0.45 * abs(dot(normal, normalize(pixel.position)))), 1.0);
}
