// Shares a load among the points of a manifold.

import package::common::maths::{greatest_of_four, least_of_four, sum};
import package::tuning::NO_POINT;

// The most even shares, none negative, that put the centre of pressure at `goal` or as near as the points allow. That
// must hold for the thinnest sliver too: a load that moved in every step would keep a heap trembling.
fn spread(u: vec4<f32>, v: vec4<f32>, in_use: vec4<bool>, goal: vec2<f32>) -> vec4<f32> {
    let scale = 1.0 / max(sum(abs(u) + abs(v)), 1e-20);
    var shares = vec4<f32>(in_use);
    for (var attempt = 0u; attempt < 3u; attempt++) {
        let used = vec4<f32>(shares > vec4(0.0));
        let even = used / sum(used);
        let mean = vec2(dot(even, u), dot(even, v));
        let offsets = mat2x4(used * (u - mean.x) * scale, used * (v - mean.y) * scale);
        let shift = clamp((goal - mean) * scale, vec2(-1e3), vec2(1e3));
        let squares = offsets[0] * offsets[0] + offsets[1] * offsets[1];
        let furthest = firstTrailingBit(dot(vec4<u32>(squares == vec4(greatest_of_four(squares))), vec4(1u, 2u, 4u, 8u)) | 8u);
        let along = (vec4<f32>(vec4(furthest) == vec4(0u, 1u, 2u, 3u)) * offsets) * inverseSqrt(max(greatest_of_four(squares), 1e-20));
        // Load moves along the points' length, and then across it in a way that leaves the first as it is.
        let x = offsets * along;
        let long = max(dot(x, x), 1e-20);
        let aside = vec2(-along.y, along.x);
        let across = aside - along * dot(x, offsets * aside) / long;
        let y = offsets * across;
        let tilt = x * dot(shift, along) / long + select(vec4(0.0), y * dot(shift, across) / max(dot(y, y), 1e-30), dot(y, y) > 1e-10 * long);
        let tilted = max(even + tilt, vec4(0.0));
        // They add up to 1 or more, unless the goal lies so far off that rounding swamps them.
        shares = select(even, tilted, sum(tilted) > 0.5);
        if all(vec4<f32>(shares > vec4(0.0)) == used) {
            break;
        }
    }
    return shares / sum(shares);
}

// Four points can bear one load in many ways. This is the way that spares those across a gap the most, as the iterations
// would only have to unload them.
fn off_the_gaps(shares: vec4<f32>, u: vec4<f32>, v: vec4<f32>, gaps: vec4<f32>) -> vec4<f32> {
    // Loads in these proportions cancel.
    let cancelling = (u.zxyx - u.yzxy) * (v.wwwz - v.yzxy) - (v.zxyx - v.yzxy) * (u.wwwz - u.yzxy);
    let taken = cancelling * sign(dot(max(gaps, vec4(0.0)), cancelling));
    let room = least_of_four(select(vec4(1e30), shares / max(taken, vec4(1e-30)), taken > vec4(0.0)));
    return max(shares - select(0.0, room, room < 1e30 && gaps.w < NO_POINT) * taken, vec4(0.0));
}
