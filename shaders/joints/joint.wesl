// What the kernels that solve joints share.
//
// A joint has six directions: along its own three axes, and about them. It locks some, and up to three of the rest are
// coordinates, which may have drives. A pair of vectors here is a linear and an angular part.

import package::buffers::read::{joint_rows, parameters, plan};
import package::common::maths::{has, unpacked};
import package::common::set_wrenches::set_wrench;
import package::common::wrenches::wrench_of_joint;
import package::constants::{
    JOINT_BALL, JOINT_BREAKABLE, JOINT_CARRIES_FIRST, JOINT_CARRIES_SECOND, JOINT_DISTANCE, JOINT_DRIVEN, JOINT_FIXED, JOINT_HINGE,
    JOINT_LINK_SHIFT, JOINT_SLIDER, JOINT_WELDED, JOINT_WHEEL, NONE,
};

fn takes_part(index: u32) -> bool {
    return index < parameters.joints && plan.halted == 0u && joint_rows[index].first != NONE;
}

// A weldment's welds have no part in the substeps.
fn is_in_substeps(index: u32) -> bool {
    return takes_part(index) && !has(joint_rows[index].traits, JOINT_WELDED);
}

// Whether the iterations solve it, and no articulation or weldment.
fn is_iterative(traits: u32) -> bool {
    return !has(traits, JOINT_CARRIES_FIRST | JOINT_CARRIES_SECOND | JOINT_WELDED);
}

// For a joint in a tree: which of its bodies hangs from it, and that body's link.
fn tree_traits(carries_first: bool, link: u32) -> u32 {
    return select(JOINT_CARRIES_SECOND, JOINT_CARRIES_FIRST, carries_first) | (link << JOINT_LINK_SHIFT);
}

fn link_in(traits: u32) -> u32 {
    return traits >> JOINT_LINK_SHIFT;
}

// Whether it holds a point and does nothing else. It then needs no axes.
fn is_pivot(kind: u32, traits: u32) -> bool {
    return kind == JOINT_BALL && !has(traits, JOINT_DRIVEN);
}

// Whether its rows need its axes, for what its drives give. In a tree, those of a hinge or a ball joint give no force, and a
// torque counts only if it can break.
fn needs_axes(kind: u32, traits: u32) -> bool {
    if is_iterative(traits) {
        return !is_pivot(kind, traits);
    }
    return has(traits, JOINT_DRIVEN) && ((kind != JOINT_HINGE && kind != JOINT_BALL) || has(traits, JOINT_BREAKABLE));
}

fn is_sliding(kind: u32) -> bool {
    return kind == JOINT_SLIDER || kind == JOINT_DISTANCE;
}

// Whether it has one coordinate, on which its second drive acts too.
fn is_axial(kind: u32) -> bool {
    return kind == JOINT_HINGE || kind == JOINT_SLIDER;
}

fn has_passive_drive(kind: u32, traits: u32) -> bool {
    return is_axial(kind) && has(traits, 2u);
}

const ALL_DIRECTIONS = 0x3fu;

// A bit for each direction that is locked.
fn locked_bits(kind: u32) -> u32 {
    let hinged = select(select(0x07u, 0x1fu, kind == JOINT_HINGE), 0x16u, kind == JOINT_WHEEL);
    let sliding = select(0u, 0x3bu, kind == JOINT_SLIDER);
    return select(select(hinged, sliding, is_sliding(kind)), ALL_DIRECTIONS, kind == JOINT_FIXED);
}

// 1 in each direction that has its bit.
fn mask_of(bits: u32) -> mat2x3<f32> {
    return mat2x3(vec3<f32>((vec3(bits) & vec3(1u, 2u, 4u)) != vec3(0u)), vec3<f32>((vec3(bits) & vec3(8u, 16u, 32u)) != vec3(0u)));
}

fn masked(value: mat2x3<f32>, bits: u32) -> mat2x3<f32> {
    return mat2x3(value[0] * mask_of(bits)[0], value[1] * mask_of(bits)[1]);
}

// The number of a coordinate's direction.
fn direction_of(kind: u32, coordinate: u32) -> u32 {
    return select(select(0u, 3u, coordinate == 1u), select(5u, 2u, is_sliding(kind)), coordinate == 0u || is_axial(kind));
}

fn product(one: mat2x3<f32>, other: mat2x3<f32>) -> f32 {
    return dot(one[0], other[0]) + dot(one[1], other[1]);
}

fn own_axes(axis: vec3<f32>, side: vec3<f32>) -> mat3x3<f32> {
    return mat3x3(side, cross(axis, side), axis);
}

// What its drives give the first body.
fn axial_impulse(index: u32) -> mat2x3<f32> {
    var axial = mat2x3<f32>();
    for (var bits = joint_rows[index].traits & JOINT_DRIVEN; bits != 0u; bits &= bits - 1u) {
        let coordinate = firstTrailingBit(bits);
        let impulse = dot(unpacked(joint_rows[index].drive_rows[coordinate].impulses), vec3(1.0));
        axial += own_axes(joint_rows[index].axis, joint_rows[index].side) * mask_of(1u << direction_of(joint_rows[index].kind, coordinate)) * impulse;
    }
    return axial;
}

// For the gathers.
fn write_joint_wrench(index: u32, arms: mat2x3<f32>, impulse: mat2x3<f32>) {
    let first = cross(arms[0], impulse[0]) + impulse[1];
    set_wrench(wrench_of_joint(index), impulse[0], first, -cross(arms[1], impulse[0]) - impulse[1]);
}
