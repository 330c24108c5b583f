// A ball is a square that faces the eye, in which each pixel's ray meets the true sphere.

import package::viewer::common::{NOWHERE, Instance, Traced, colour_of, corner_of, poses, shade, unrotate, view};

struct BallPixel {
    @builtin(position) clip: vec4<f32>,
    @location(0) ray: vec3<f32>,
    @location(1) @interpolate(flat) sphere: vec4<f32>,
    @location(2) @interpolate(flat) rotation: vec4<f32>,
    @location(3) @interpolate(flat) colour: vec3<f32>,
}

// A corner of the square across `direction` whose half side is 1.
fn across(direction: vec3<f32>, vertex: u32) -> vec3<f32> {
    let right = normalize(cross(direction, select(vec3(0.0, 1.0, 0.0), vec3(1.0, 0.0, 0.0), abs(direction.y) > 0.9)));
    return mat2x3(right, cross(right, direction)) * corner_of(vertex);
}

@vertex
fn ball_vertex(@builtin(vertex_index) vertex: u32, instance: Instance) -> BallPixel {
    let pose = poses[instance.slot];
    let centre = pose.position - view.eye;
    let distance = length(centre);
    let radius = instance.half_extents.x;
    // The outline is a cone's, a little wider than the ball; a pixel more leaves room for its soft edge.
    let half_side = radius * inverseSqrt(max(1.0 - radius * radius / (distance * distance), 0.01)) + distance * view.pixel;
    let corner = centre + half_side * across(centre / distance, vertex);
    let clip = select(view.to_clip * vec4(corner, 1.0), NOWHERE, pose.status == 0u || distance < radius);
    return BallPixel(clip, corner, vec4(centre, radius), pose.rotation, colour_of(instance));
}

@fragment
fn ball_pixel(pixel: BallPixel) -> Traced {
    let ray = normalize(pixel.ray);
    let radius = pixel.sphere.w;
    let along = dot(ray, pixel.sphere.xyz);
    let aside = ray * along - pixel.sphere.xyz;
    let width = along * view.pixel;
    let coverage = saturate(0.5 + (radius - length(aside)) / width);
    if coverage <= 0.0 {
        discard;
    }
    let rise = sqrt(max(radius * radius - dot(aside, aside), 0.0));
    let position = ray * (along - rise);
    let normal = normalize(aside - ray * rise);

    // Every other eighth is paler, so that spin about any axis shows.
    let signs = clamp(unrotate(pixel.rotation, normal) * radius / width, vec3(-1.0), vec3(1.0));
    let colour = mix(pixel.colour, vec3(0.85), 0.11 + 0.11 * signs.x * signs.y * signs.z);
    let clip = view.to_clip * vec4(position, 1.0);
    return Traced(vec4(shade(colour, position, normal, 0.5), coverage), clip.z / clip.w);
}

struct BallShadow {
    @builtin(position) clip: vec4<f32>,
    @location(0) corner: vec2<f32>,
}

// A disc through the centre shades all that the ball does, and never the ball's own lit half.
@vertex
fn ball_shadow_vertex(@builtin(vertex_index) vertex: u32, instance: Instance) -> BallShadow {
    let pose = poses[instance.slot];
    let corner = pose.position - view.eye + instance.half_extents.x * across(view.sun, vertex);
    return BallShadow(select(view.to_shadow * vec4(corner, 1.0), NOWHERE, pose.status == 0u), corner_of(vertex));
}

@fragment
fn ball_shadow_pixel(pixel: BallShadow) {
    if dot(pixel.corner, pixel.corner) > 1.0 {
        discard;
    }
}
