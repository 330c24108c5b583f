// The records of reports.

// For the host: a contact, a hit, or an overlap with a sensor.
struct Report {
    slots: vec2<u32>,
    generations: vec2<u32>,
    point: vec3<f32>,
    // At which a hit's bodies meet.
    speed: f32,
    normal: vec3<f32>,
    kind: u32,
    // On the first body. A hit's leaves out the impacts.
    impulse: vec3<f32>,
    edge: u32,
    // The angular impulses on the two bodies, as `levers.wesl` says.
    first_torque: vec3<f32>,
    // Of a hit: what impacts have given along the normal, and the speed that gravity has added since the bodies met.
    impact_impulse: f32,
    second_torque: vec3<f32>,
    fallen: f32,
}
