// For each member, before the substeps: finds its weldment, and what its joints make of that.

import package::articulations::sets::{holding_weld, weldment_at};
import package::buffers::atomics::weldments;
import package::buffers::read::{joint_lists, joint_rows, joints, placements, plan};
import package::buffers::write::{adjacencies, members};
import package::common::maths::has;
import package::common::threads::{Thread, item};
import package::constants::{BRITTLE, IN_WELDMENT, JOINT_BREAKABLE, JOINT_WELDED, NONE, TETHERED, WORKGROUP};
import package::weldments::sums::{FORCE_UNIT, offer_unit};
import package::weldments::welds::welds_of;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = item(thread);
    if index >= plan.welded.count {
        return;
    }
    let slot = members[index].slot;
    let sorted_index = members[index].sorted_index;
    let root = welds_of(slot) - IN_WELDMENT - 1u;
    let weldment = weldment_at(root);
    var traits = 0u;
    var welds = 0.0;
    // The greatest that any of its welds can bear, and bears.
    var forces = vec2(0.0);
    for (var next = placements[slot].joints; next != 0u; ) {
        let own = joint_rows[next - 1u].traits;
        if has(own, JOINT_WELDED) {
            traits |= select(0u, BRITTLE, has(own, JOINT_BREAKABLE));
            welds += 1.0;
            forces = max(forces, vec2(min(joints[next - 1u].strengths.x, 1e30), joints[next - 1u].tension));
        } else {
            traits |= TETHERED;
        }
        let edge = joint_lists[next - 1u];
        next = select(edge.w, edge.z, edge.x == slot);
    }
    members[index].weldment = weldment;
    members[index].welds = welds;
    members[index].strength = welds * forces.x;
    offer_unit(weldment, FORCE_UNIT, forces.y);
    if (traits & ~atomicLoad(&weldments[weldment].traits)) != 0u {
        atomicOr(&weldments[weldment].traits, traits);
    }
    if adjacencies[sorted_index].degree > 0u {
        atomicAdd(&weldments[weldment].touched, 1u);
    }
    // Its welds, and no cluster, pass a blow on.
    adjacencies[sorted_index].least_squeeze = 3e38;
    if slot == root {
        let holding = holding_weld(root);
        weldments[weldment].root = sorted_index;
        weldments[weldment].holder = NONE;
        if holding != NONE {
            let pair = vec2(joint_rows[holding].first, joint_rows[holding].second);
            weldments[weldment].holder = select(pair.x, pair.y, placements[joint_lists[holding].x].joints != 0u);
        }
    }
}
