// Shares a load among the points of a manifold.

import package::common::maths::sum;
import package::tuning::SPREAD_SLACK;

// The most even shares, none negative, that put the centre of pressure at `goal` or as near as the points allow.
fn spread(u: vec4<f32>, v: vec4<f32>, in_use: vec4<bool>, goal: vec2<f32>) -> vec4<f32> {
    let scale = 1.0 / max(sum(abs(u) + abs(v)), 1e-20);
    var shares = vec4<f32>(in_use);
    for (var attempt = 0u; attempt < 3u; attempt++) {
        let used = vec4<f32>(shares > vec4(0.0));
        let even = used / sum(used);
        let mean = vec2(dot(even, u), dot(even, v));
        let x = used * (u - mean.x) * scale;
        let y = used * (v - mean.y) * scale;
        let scatter = vec2(dot(x, x), dot(y, y));
        let diagonal = scatter + (SPREAD_SLACK * (scatter.x + scatter.y) + 1e-12);
        let shear = dot(x, y);
        let shift = clamp((goal - mean) * scale, vec2(-1e3), vec2(1e3));
        let gradient = (diagonal.yx * shift - shear * shift.yx) / (diagonal.x * diagonal.y - shear * shear);
        let tilted = max(even + gradient.x * x + gradient.y * y, vec4(0.0));
        // They add up to 1 or more, unless the goal lies so far off a line of points that rounding swamps them.
        shares = select(even, tilted, sum(tilted) > 0.5);
        if all(vec4<f32>(shares > vec4(0.0)) == used) {
            break;
        }
    }
    return shares / sum(shares);
}
