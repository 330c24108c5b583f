// What blasts, rays and regions share.

import package::common::maths::has;
import package::constants::{NONE, SENSOR};
import package::queries::records::Probe;

fn admits(probe: Probe, world: u32, groups: u32, flags: u32) -> bool {
    return world == probe.world && (has(groups, probe.groups) || probe.groups == NONE) && !has(flags, SENSOR);
}
