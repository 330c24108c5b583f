// Reads ball contacts. Each is one texel: the two places, and the two smaller parts of the normal.
// `src/gpu/inspect.rs` reads them too.

import package::buffers::read::ball_pairs;
import package::common::maths::has;
import package::common::records::BallPair;
import package::common::texels::spot_of;
import package::constants::BALL_MARK_SHIFT;

fn ball_pair_at(index: u32) -> BallPair {
    let spot = spot_of(index, 1u);
    let texel = textureLoad(ball_pairs, spot.texel, spot.layer);
    let marks = texel.y >> BALL_MARK_SHIFT;
    let small = bitcast<vec2<f32>>(texel.zw);
    let turned = vec3(select(1.0, -1.0, has(marks, 8u)) * sqrt(1.0 - dot(small, small)), small);
    let normal = select(select(turned, turned.zxy, has(marks, 2u)), turned.yzx, has(marks, 4u));
    return BallPair(vec2(texel.x, texel.y % (1u << BALL_MARK_SHIFT)), normal, has(marks, 1u));
}

fn ball_places(index: u32) -> vec2<u32> {
    return ball_pair_at(index).places;
}

fn ball_normal(index: u32) -> vec3<f32> {
    return ball_pair_at(index).normal;
}
