// Where `seams.wgsl` finds ball contacts.

var<storage, read> ball_pairs: array<BallPair>;
var<storage, read_write> ball_geometry: array<BallGeometry>;

const OWN_LINKS = 0u;

fn contact_count() -> u32 {
    return plan.balls.w;
}

fn places_of(contact: u32) -> vec2<u32> {
    return ball_pairs[contact].places;
}

fn normal_of(contact: u32) -> vec3<f32> {
    return ball_geometry[contact].normal;
}

fn switch_off(contact: u32) {
    ball_geometry[contact].separation = NO_POINT;
}

fn feature_of(contact: u32) -> u32 {
    return 0u;
}
