// One slot of Jostle's pose buffer. Bind the buffer as `var<storage, read> poses: array<Pose>`.
struct Pose {
    // The body's origin, m.
    position: vec3<f32>,
    // 0 for an empty slot, 1 awake, 2 asleep, 3 set aside.
    status: u32,
    // A unit quaternion, [x, y, z, w].
    rotation: vec4<f32>,
}

fn pose_is_live(pose: Pose) -> bool {
    return pose.status != 0u;
}

// From the body's axes to the world's, for a normal.
fn pose_direction(pose: Pose, direction: vec3<f32>) -> vec3<f32> {
    let twice = 2.0 * cross(pose.rotation.xyz, direction);
    return direction + pose.rotation.w * twice + cross(pose.rotation.xyz, twice);
}

// From the body's axes to the world's, for a vertex.
fn pose_point(pose: Pose, point: vec3<f32>) -> vec3<f32> {
    return pose.position + pose_direction(pose, point);
}

// The pose at `fraction` of the way from one step's to the next one's.
fn pose_between(previous: Pose, current: Pose, fraction: f32) -> Pose {
    let share = select(fraction, 1.0, previous.status == 0u);
    let earlier = select(previous.rotation, -previous.rotation, dot(previous.rotation, current.rotation) < 0.0);
    return Pose(mix(previous.position, current.position, share), current.status, normalize(mix(earlier, current.rotation, share)));
}
