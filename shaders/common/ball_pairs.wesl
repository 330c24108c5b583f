// A `BallPair` in four words: its ends, and the two smaller parts of the normal. The axis and the sign of the greatest
// part ride among the traits. `src/gpu/narrowphase/inspect.rs` reads them too.

import package::buffers::read::ball_pairs;
import package::common::ends::{indices_in, packed_ends, traits_in};
import package::common::maths::{greatest_axis, has};
import package::constants::{NORMAL_ALONG_Y, NORMAL_ALONG_Z, NORMAL_NEGATIVE};
import package::narrowphase::records::BallPair;

fn normal_from(traits: u32, words: vec2<u32>) -> vec3<f32> {
    let small = bitcast<vec2<f32>>(words);
    let turned = vec3(select(1.0, -1.0, has(traits, NORMAL_NEGATIVE)) * sqrt(1.0 - dot(small, small)), small);
    return select(select(turned, turned.zxy, has(traits, NORMAL_ALONG_Y)), turned.yzx, has(traits, NORMAL_ALONG_Z));
}

fn ball_pair_at(index: u32) -> BallPair {
    let words = ball_pairs[index];
    return BallPair(indices_in(words.xy), normal_from(traits_in(words.xy), words.zw), traits_in(words.xy));
}

fn ball_bodies(index: u32) -> vec2<u32> {
    return ball_pair_at(index).sorted_indices;
}

// Its traits all ride with the first end.
fn ball_normal(index: u32) -> vec3<f32> {
    return normal_from(traits_in(vec2(ball_pairs[index].x, 0u)), vec2(ball_pairs[index].z, ball_pairs[index].w));
}

fn packed_ball_pair(pair: BallPair) -> vec4<u32> {
    let axis = greatest_axis(abs(pair.normal)) > vec3(0.0);
    let turned = select(select(pair.normal, pair.normal.yzx, axis.y), pair.normal.zxy, axis.z);
    let marks = dot(vec3<u32>(vec3(axis.yz, turned.x < 0.0)), vec3(NORMAL_ALONG_Y, NORMAL_ALONG_Z, NORMAL_NEGATIVE));
    return vec4(packed_ends(pair.sorted_indices, pair.traits | marks), bitcast<vec2<u32>>(turned.yz));
}
