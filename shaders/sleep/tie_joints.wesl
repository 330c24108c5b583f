// For each joint that took part, after the bodies have moved: ties its bodies into an island.

import package::buffers::read::{bodies, joint_rows, joints, parameters, plan, proxies};
import package::common::maths::has;
import package::common::threads::{Thread, item};
import package::constants::{BLOCKED, DYNAMIC, HELD, JOINT_DRIVEN, JOINT_WELDED, NONE, WORKGROUP};
import package::joints::joint::direction_of;
import package::sleep::islands::{flag_slot, tie};
import package::tuning::{ARRIVED, REST_TIME};

// Whether a drive is on its way: a motor that turns, however slowly, or a spring that its damper still holds back.
fn is_under_way(index: u32) -> bool {
    let slots = joints[index].slots;
    // A weld that may yet break is on its way to its load.
    var is_going = has(joint_rows[index].traits, JOINT_WELDED) && joints[index].axial[2].z != 0.0;
    for (var bits = joints[index].traits & JOINT_DRIVEN; bits != 0u; bits &= bits - 1u) {
        let coordinate = firstTrailingBit(bits);
        let drive = joints[index].drives[coordinate];
        let drive_row = joint_rows[index].drive_rows[coordinate];
        let lag = select(0.0, drive.spring.y / drive.spring.x, drive.spring.x > 0.0);
        let unit = select(1.0, min(bodies[slots.x].size, bodies[slots.y].size), direction_of(joints[index].kind, coordinate) < 3u);
        let is_creeping = abs(drive_row.push - drive_row.impulses.z) * (lag - REST_TIME) > ARRIVED * unit * drive_row.drag;
        is_going = is_going || is_creeping || (drive.motor.x != 0.0 && drive.motor.y + drive.spring.y > 0.0);
    }
    return is_going;
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = item(thread);
    if index >= parameters.joints || plan.halted != 0u || joint_rows[index].first == NONE {
        return;
    }
    var pair = vec2(joint_rows[index].first, joint_rows[index].second);
    pair = select(pair.yx, pair, has(proxies[pair.x].aabb.flags, DYNAMIC));
    let slots = vec2(proxies[pair.x].slot, proxies[pair.y].slot);
    tie(slots, proxies[pair.y].aabb.flags);
    // A joint cannot have one end asleep.
    flag_slot(slots.x, HELD | select(0u, BLOCKED, is_under_way(index)));
    flag_slot(slots.y, HELD);
}
