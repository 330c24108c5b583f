// What blasts, rays and regions share.

import package::common::maths::has;
import package::common::records::Probe;
import package::constants::{NONE, SENSOR};

fn admits(probe: Probe, world: u32, groups: u32, flags: u32) -> bool {
    return world == probe.world && (has(groups, probe.groups) || probe.groups == NONE) && !has(flags, SENSOR);
}
