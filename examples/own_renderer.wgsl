// Draws a unit cube for each slot, between the last two steps. Jostle's `POSE_WGSL` comes before this.

struct Frame {
    to_clip: mat4x4<f32>,
    // In x: the share of a step that has passed.
    fraction: vec4<f32>,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage, read> previous: array<Pose>;
@group(0) @binding(2) var<storage, read> current: array<Pose>;

struct Pixel {
    @builtin(position) clip: vec4<f32>,
    @location(0) light: f32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) slot: u32) -> Pixel {
    let pose = pose_between(previous[slot], current[slot], frame.fraction.x);
    // Six corners for each face, from two bit masks.
    let normal = vec3<f32>(vec3(index / 12u) == vec3(0u, 1u, 2u)) * select(1.0, -1.0, index % 12u >= 6u);
    let across = vec2<f32>((vec2(0x32u, 0x2cu) >> vec2(index % 6u)) & vec2(1u)) - 0.5;
    let corner = 0.5 * normal + across.x * normal.yzx + across.y * normal.zxy;
    let clip = select(vec4(2.0), frame.to_clip * vec4(pose_point(pose, corner), 1.0), pose_is_live(pose));
    return Pixel(clip, 0.45 + 0.4 * dot(pose_direction(pose, normal), vec3(0.3, 0.85, 0.43)));
}

@fragment
fn pixel(pixel: Pixel) -> @location(0) vec4<f32> {
    return vec4(pixel.light * vec3(1.0, 0.5, 0.15), 1.0);
}
