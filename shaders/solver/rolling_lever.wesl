// The greatest rolling torque for each unit of a contact's normal force, m.

import package::buffers::read::{bodies, entries};
import package::common::maths::has;
import package::common::records::Body;
import package::constants::{CAPSULE, CYLINDER, SPHERE};

fn curvature_of(body: Body) -> f32 {
    return select(0.0, 1.0 / max(body.half_extents.x, 1e-20), has(body.flags, SPHERE | CAPSULE | CYLINDER));
}

fn rolling_lever(pair: vec2<u32>) -> f32 {
    let first = bodies[entries[pair.x].slot];
    let second = bodies[entries[pair.y].slot];
    let curvature = curvature_of(first) + curvature_of(second);
    return select(0.0, max(first.rolling_friction, second.rolling_friction) / max(curvature, 1e-20), curvature > 0.0);
}

fn with_sign(friction: f32) -> f32 {
    return bitcast<f32>(bitcast<u32>(friction) | 0x80000000u);
}
