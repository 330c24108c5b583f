// What a manifold has in the buffer of points. The first half of that is what every sweep reads, and the second the rest.

import package::buffers::read::{parameters, points};
import package::common::records::Points;

fn points_of(index: u32) -> Points {
    return Points(bitcast<vec4<f32>>(points[index][0]), bitcast<vec4<f32>>(points[index][1]));
}

fn details_at(index: u32) -> u32 {
    return parameters.manifold_capacity + index;
}

// The gap at each point when the step begins.
fn separations_of(index: u32) -> vec4<f32> {
    return bitcast<vec4<f32>>(points[details_at(index)][0]);
}

// The first surface's velocity over its body, less the second's. Only a rim's has a part along the normal.
fn surface_velocity_of(index: u32) -> vec3<f32> {
    return bitcast<vec3<f32>>(points[details_at(index)][1].xyz);
}

// The second piece's node in its tree, the first's above `FIRST_NODE_SHIFT`, and `FLATTENED`.
fn feature_of(index: u32) -> u32 {
    return points[details_at(index)][1].w;
}
