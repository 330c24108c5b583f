// For each joint that took part, after the bodies have moved: ties its bodies into an island.

import package::buffers::read::{joint_rows, joints, parameters, plan, proxies};
import package::common::maths::has;
import package::common::threads::{Thread, item};
import package::constants::{BLOCKED, DYNAMIC, HELD, NONE, WORKGROUP};
import package::sleep::islands::{flag_slot, tie};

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
    // A joint cannot have one end asleep. A motor that turns, however slowly, is not to be stopped.
    flag_slot(slots.x, HELD | select(0u, BLOCKED, has(joints[index].traits, 1u) && all(joints[index].drives[0].motor != vec2(0.0))));
    flag_slot(slots.y, HELD);
}
