// What every drawn thing shares: the view, the bodies, the light and the sky.
// Positions are relative to the eye, which keeps them precise far from the origin.

import package::pose::{Pose, pose_direction};

struct View {
    to_clip: mat4x4<f32>,
    from_clip: mat4x4<f32>,
    to_shadow: mat4x4<f32>,
    eye: vec3<f32>,
    // The distance at which the haze is thick, m.
    haze: f32,
    sun: vec3<f32>,
    // The width of a texel of the shadow map, m.
    shadow_texel: f32,
    // The spacing of the grid on the ground, m.
    grid: f32,
    // Its number in `Colouring::ALL`.
    colouring: u32,
    // The speed at the top of the colour ramp, m/s.
    ramp_top: f32,
    // The angle that a pixel spans, rad.
    pixel: f32,
    // Pixels.
    size: vec2<f32>,
    padding: vec2<f32>,
    up: vec3<f32>,
    // Linear RGB: the five stops of the ramp, and then asleep and awake.
    colours: array<vec4<f32>, 7>,
}

const BY_BODY = 0u;
const BY_SPEED = 1u;
const BY_SLEEP = 2u;
const BY_LOAD = 3u;
const BY_EFFORT = 7u;

struct Instance {
    @location(0) half_extents: vec3<f32>,
    @location(1) slot: u32,
    // Linear RGB. Alpha is 1 for a body that is dynamic.
    @location(2) colour: vec4<f32>,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<storage, read> poses: array<Pose>;
// By slot: the contact load in the body's own weights, the speed, and its substeps over the least.
@group(0) @binding(2) var<storage, read> readings: array<vec3<f32>>;
@group(1) @binding(0) var shadow_map: texture_depth_2d;
@group(1) @binding(1) var shadow_sampler: sampler_comparison;

const HORIZON = vec3(0.74, 0.80, 0.87);
const ZENITH = vec3(0.22, 0.42, 0.78);
const NOWHERE = vec4(2.0, 2.0, 2.0, 1.0);

fn rotate(rotation: vec4<f32>, value: vec3<f32>) -> vec3<f32> {
    return pose_direction(Pose(vec3(0.0), 0u, rotation), value);
}

fn unrotate(rotation: vec4<f32>, value: vec3<f32>) -> vec3<f32> {
    return rotate(vec4(-rotation.xyz, rotation.w), value);
}

// The corners of a square, as a strip.
fn corner_of(vertex: u32) -> vec2<f32> {
    return vec2(f32(vertex & 1u), f32(vertex >> 1u)) * 2.0 - 1.0;
}

// Whether its colour shows a reading, and not how it looks.
fn shows_reading(instance: Instance) -> bool {
    return instance.colour.a == 1.0 && view.colouring != BY_BODY;
}

fn colour_of(instance: Instance) -> vec3<f32> {
    if !shows_reading(instance) {
        return instance.colour.rgb;
    }
    if view.colouring == BY_SLEEP {
        return view.colours[select(6, 5, poses[instance.slot].status == 2u)].rgb;
    }
    let reading = readings[min(instance.slot, arrayLength(&readings) - 1u)];
    switch view.colouring {
        case BY_SPEED: { return ramp(reading.y / view.ramp_top); }
        case BY_LOAD: { return ramp(log2(max(reading.x, 1.0)) / 8.0); }
        case BY_EFFORT: { return ramp(log2(max(reading.z, 1.0)) / 6.0); }
        default: { return instance.colour.rgb; }
    }
}

fn ramp(level: f32) -> vec3<f32> {
    let place = 4.0 * saturate(level);
    let stop = min(u32(place), 3u);
    return mix(view.colours[stop].rgb, view.colours[stop + 1u].rgb, place - f32(stop));
}

fn sunlight(position: vec3<f32>, normal: vec3<f32>) -> f32 {
    let at = (view.to_shadow * vec4(position + normal * (1.5 * view.shadow_texel), 1.0)).xyz;
    let place = vec2(0.5, -0.5) * at.xy + 0.5;
    let offset = vec2(0.6, 0.25) / f32(textureDimensions(shadow_map).x);
    let depth = min(at.z, 1.0);
    let lit = textureSampleCompareLevel(shadow_map, shadow_sampler, place + offset, depth)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, place - offset, depth);
    // Shadows fade out at the edge of their map.
    return mix(0.5 * lit, 1.0, smoothstep(0.9, 1.0, max(abs(at.x), abs(at.y))));
}

fn shade(colour: vec3<f32>, position: vec3<f32>, normal: vec3<f32>, gloss: f32) -> vec3<f32> {
    let distance = length(position);
    let sun = sunlight(position, normal) * max(dot(normal, view.sun), 0.0);
    let ambient = mix(vec3(0.20, 0.19, 0.18), vec3(0.36, 0.41, 0.50), 0.5 + 0.5 * dot(normal, view.up));
    let highlight = gloss * pow(max(dot(normal, normalize(view.sun - position / distance)), 0.0), 50.0);
    let lit = colour * ambient + vec3(0.86, 0.79, 0.68) * sun * (colour + highlight);
    return mix(lit, HORIZON, smoothstep(0.25, 1.0, distance / view.haze));
}

// Lines a pixel wide, which fade before they would blur into a pattern. `width` is a pixel's, in cells.
fn grid_lines(cells: vec2<f32>, width: vec2<f32>) -> f32 {
    let lines = saturate(1.0 - abs(fract(cells + 0.5) - 0.5) / max(width, vec2(1e-6))) * saturate(1.0 - 5.0 * width);
    return max(lines.x, lines.y);
}

// `width` is that of a pixel on the surface, m.
fn with_grid(colour: vec3<f32>, place: vec2<f32>, width: vec2<f32>) -> vec3<f32> {
    let fine = grid_lines(place / view.grid, width / view.grid);
    let coarse = grid_lines(0.1 * place / view.grid, 0.1 * width / view.grid);
    return colour * (1.0 - max(0.16 * fine, 0.32 * coarse));
}

// A pixel whose depth is that of a traced ray.
struct Traced {
    @location(0) colour: vec4<f32>,
    @builtin(frag_depth) depth: f32,
}
