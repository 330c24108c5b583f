// Writes what `points.wesl` reads.

import package::buffers::write::points;
import package::common::points::{details_at, feature_of};
import package::common::records::Points;

fn set_points(index: u32, at: Points, feature: u32) {
    points[index] = array(bitcast<vec4<u32>>(at.u), bitcast<vec4<u32>>(at.v));
    points[details_at(index)][1] = vec4(0u, 0u, 0u, feature);
}

fn set_separations(index: u32, separations: vec4<f32>) {
    points[details_at(index)][0] = bitcast<vec4<u32>>(separations);
}

fn set_surface_velocity(index: u32, velocity: vec3<f32>) {
    points[details_at(index)][1] = vec4(bitcast<vec3<u32>>(velocity), feature_of(index));
}
