// Says where a link's joint is.

import package::buffers::write::links;

// `axis` and `side` are as in `JointRows`.
fn set_anchor(link: u32, arms: mat2x3<f32>, axis: vec3<f32>, side: vec3<f32>) {
    links[link].arms = arms;
    links[link].axis = axis;
    links[link].side = side;
}
