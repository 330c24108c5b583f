// For each joint of one level of a tree: puts the body that it moves where a coordinate says, and gives it the velocity of a rate.

import package::buffers::read::{batch_round, bodies, joint_edits, plan, states};
import package::buffers::write::joints;
import package::common::maths::{compose, conjugate, quaternion_of, rotate, shift_state};
import package::common::records::Packed;
import package::common::threads::{Thread, item};
import package::constants::{AWAKE, EDIT_PLACE, JOINT_SLIDER, PLACED, WORKGROUP};
import package::edits::edited::{edited, put_state};
import package::edits::records::Edit;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = batch_round.start + item(thread);
    if index >= batch_round.end || plan.halted != 0u {
        return;
    }
    let slot = joint_edits[index].slot;
    let joint = joints[slot];
    // The coordinate and its rate.
    let asked = vec2(joint_edits[index].joint.angle, joint_edits[index].joint.rate);
    let shift = select(vec2(0.0), asked, joint.kind == JOINT_SLIDER);
    let turn = asked - shift;
    let carrier = states[joint.slots.y];
    let axes = compose(carrier.rotation, joint.second_axes);
    let axis = rotate(axes, vec3(1.0, 0.0, 0.0));
    let anchor = rotate(carrier.rotation, joint.second_anchor) + axis * shift.x;

    var edit = Edit();
    edit.body = bodies[joint.slots.x];
    edit.operation = EDIT_PLACE;
    edit.state.status = AWAKE;
    edit.state.marks = PLACED;
    edit.state.ticks = carrier.ticks;
    edit.state.offset = carrier.offset;
    edit.state.rotation = normalize(compose(compose(axes, quaternion_of(vec3(turn.x, 0.0, 0.0))), conjugate(joint.first_axes)));
    let arm = rotate(edit.state.rotation, joint.first_anchor);
    var given = edit.state;
    shift_state(&given, anchor - arm);
    edit.state = given;
    var state = states[joint.slots.x];
    state.angular = carrier.angular + axis * turn.y;
    state.linear = carrier.linear + cross(carrier.angular, anchor) + axis * shift.y - cross(state.angular, arm);
    put_state(joint.slots.x, edit.body, edited(state, edit));

    joints[slot].angle = turn.x;
    joints[slot].force = vec3(0.0);
    joints[slot].torque = vec3(0.0);
    joints[slot].tension = 0.0;
    joints[slot].axial = array<Packed, 3>();
}
