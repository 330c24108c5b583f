// For the kernels that meet only balls, boxes and planes.

fn nearest(solid: Solid, point: vec3<f32>) -> vec4<f32> {
    return nearest_on_primitive(solid, point);
}
