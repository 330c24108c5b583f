// Says where a node's joint is.

import package::buffers::write::nodes;

// `axis` and `side` are as in `JointRows`.
fn set_anchor(node: u32, arms: mat2x3<f32>, axis: vec3<f32>, side: vec3<f32>) {
    nodes[node].arms = arms;
    nodes[node].axis = axis;
    nodes[node].side = side;
}
