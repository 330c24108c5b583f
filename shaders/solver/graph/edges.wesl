// An entry in a body's list of contacts and joints: the index of one, times 4, plus `LINK_MANIFOLD` and `LINK_SECOND`.
// Joints count as manifolds past the end of that list.

import package::buffers::read::parameters;
import package::common::maths::has;
import package::common::wrenches::wrench_of_joint;
import package::constants::LINK_MANIFOLD;

// These three are for the first body.
fn ball_link(index: u32) -> u32 {
    return 4u * index;
}

fn manifold_link(index: u32) -> u32 {
    return 4u * index + LINK_MANIFOLD;
}

fn link_of_joint(index: u32) -> u32 {
    return manifold_link(wrench_of_joint(index));
}

fn contact_of(link: u32) -> u32 {
    return link / 4u;
}

fn is_joint(link: u32) -> bool {
    return has(link, LINK_MANIFOLD) && contact_of(link) >= parameters.manifold_capacity;
}

// Whether it is a contact of this kind, 0 or `LINK_MANIFOLD`, and is listed by its first body.
fn leads(link: u32, kind: u32) -> bool {
    return link % 4u == kind && !is_joint(link);
}
