// Mass splitting: how a body's mass is shared among its contacts. A few supports that carry many small bodies get up to
// half of it.

import package::common::maths::greatest;
import package::common::records::Body;
import package::tuning::{SPARE_PARTS, SUPPORT_LENGTH};

// For each body of a manifold, whether the other is a support: one that is immovable, or not much narrower.
fn supports_of(first: Body, second: Body) -> vec2<bool> {
    let lengths = vec2(greatest(first.half_extents), greatest(second.half_extents));
    return (vec2(second.inverse_mass, first.inverse_mass) == vec2(0.0)) | (lengths.yx >= SUPPORT_LENGTH * lengths);
}

// A support meets one part of the mass in x, and any other contact one in y. All the parts add up to the whole.
fn parts_of(contacts: f32, supports: f32) -> vec2<f32> {
    let few = 2.0 * supports + SPARE_PARTS;
    return select(vec2(contacts), vec2(few, (contacts - supports) * few / (few - supports)), few < contacts);
}
