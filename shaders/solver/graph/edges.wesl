// An edge of the constraint graph, in a body's list of contacts and joints: the index of one, times 4, plus
// `EDGE_MANIFOLD` and `EDGE_SECOND`. Joints count as manifolds past the end of that list.

import package::buffers::read::parameters;
import package::common::maths::has;
import package::common::wrenches::wrench_of_joint;
import package::constants::EDGE_MANIFOLD;

// These three are for the first body.
fn ball_edge(index: u32) -> u32 {
    return 4u * index;
}

fn manifold_edge(index: u32) -> u32 {
    return 4u * index + EDGE_MANIFOLD;
}

fn edge_of_joint(index: u32) -> u32 {
    return manifold_edge(wrench_of_joint(index));
}

fn contact_of(edge: u32) -> u32 {
    return edge / 4u;
}

fn is_joint(edge: u32) -> bool {
    return has(edge, EDGE_MANIFOLD) && contact_of(edge) >= parameters.manifold_capacity;
}

// Whether it is a contact of this kind, 0 or `EDGE_MANIFOLD`, and is listed by its first body.
fn leads(edge: u32, kind: u32) -> bool {
    return edge % 4u == kind && !is_joint(edge);
}
