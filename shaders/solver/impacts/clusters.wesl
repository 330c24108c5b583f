// What the kernels share that scale the impacts which land together. `src/cpu/solver/impacts/clusters.rs` has the method.

import package::buffers::read::{adjacencies, ball_kicks, plan};
import package::common::ball_pairs::ball_normal;
import package::common::contacts::partner_of;
import package::common::manifolds::manifold_at;
import package::common::maths::{across, basis_of, has, unpacked};
import package::common::wrenches::wrench_at;
import package::constants::{EDGE_MANIFOLD, EDGE_SECOND, NONE};
import package::solver::graph::edges::{contact_of, is_joint};
import package::tuning::MOST_SHARED;

fn is_member(sorted_index: u32) -> bool {
    let kicks = adjacencies[sorted_index].kicks;
    return select(kicks > 1u && adjacencies[sorted_index].degree <= MOST_SHARED, kicks > 0u, adjacencies[sorted_index].link != 0u);
}

// The sorted index of the member that a thread takes, or `NONE`. `tie.wesl` has ended the list.
fn member_at(number: u32) -> u32 {
    if number >= plan.sorted_count {
        return NONE;
    }
    return adjacencies[number].lists.clustered;
}

// Of two members, the first has the contact.
fn has_contact(edge: u32) -> bool {
    return !(has(edge, EDGE_SECOND) && is_member(partner_of(edge)));
}

// The linear and angular impulses that an impact gives to an edge's body.
struct Kick {
    push: mat2x3<f32>,
    friction: mat2x3<f32>,
}

// A contact that does not fire gives nothing.
fn kick_of(edge: u32, size: f32) -> Kick {
    let index = contact_of(edge);
    let direction = select(1.0, -1.0, has(edge, EDGE_SECOND));
    if is_joint(edge) {
        return Kick();
    }
    // Links make no ball contacts.
    @if(!IN_ARTICULATIONS) if !has(edge, EDGE_MANIFOLD) {
        let impulse = unpacked(ball_kicks[index]);
        let normal = ball_normal(index);
        let friction = across(impulse, normal);
        return Kick(mat2x3(direction * (impulse - friction), vec3(0.0)), mat2x3(direction * friction, size * cross(friction, normal)));
    }
    let manifold = manifold_at(index);
    let wrench = wrench_at(index, edge & EDGE_SECOND);
    let whole = mat2x3(direction * wrench[0], wrench[1]);
    let linear = across(whole[0], manifold.normal);
    let arm = basis_of(manifold.normal) * select(manifold.first_arm, manifold.second_arm, has(edge, EDGE_SECOND));
    // The pushes give no torque about the normal.
    let friction = mat2x3(linear, across(cross(arm, linear), manifold.normal) + manifold.normal * dot(whole[1], manifold.normal));
    return Kick(whole - friction, friction);
}

fn has_fired(kick: Kick) -> bool {
    return any(kick.push[0] != vec3(0.0));
}
