// What blasts, rays and regions share.

var<storage, read> probes: array<Probe>;

fn admits(probe: Probe, world: u32, groups: u32, flags: u32) -> bool {
    return world == probe.world && (has(groups, probe.groups) || probe.groups == NONE) && !has(flags, SENSOR);
}
