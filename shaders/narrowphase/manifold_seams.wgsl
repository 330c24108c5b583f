// Where `seams.wgsl` finds manifolds.

var<storage, read> frames: array<Frame>;
var<storage, read_write> points: array<Points>;

const OWN_LINKS = LINK_MANIFOLD;

fn contact_count() -> u32 {
    return plan.manifolds.w;
}

fn places_of(contact: u32) -> vec2<u32> {
    return vec2(frames[contact].first, frames[contact].second);
}

fn normal_of(contact: u32) -> vec3<f32> {
    return frames[contact].normal;
}

fn switch_off(contact: u32) {
    points[contact].separation = vec4(NO_POINT);
}

fn feature_of(contact: u32) -> u32 {
    return frames[contact].feature;
}
