// Which bodies a field acts on.

import package::buffers::read::{bodies, fields, states};
import package::common::maths::{has, towards, unrotate};
import package::constants::{CYLINDER, NONE, WATER};
import package::shapes::nearest::nearest_on_primitive;
import package::shapes::solid::convex_solid;

// From the field's centre to the body's, as the step begins.
fn way_to(field: u32, slot: u32) -> vec3<f32> {
    return -towards(states[slot], fields[field].ticks, fields[field].offset);
}

fn is_everywhere(field: u32) -> bool {
    return (fields[field].flags == 0u) & (fields[field].kind != WATER) & (fields[field].is_in_all_worlds != 0u) & (fields[field].groups == NONE);
}

fn height_above(field: u32, way: vec3<f32>) -> f32 {
    return dot(way, fields[field].up) + fields[field].height;
}

// `centre` is the body's, from the field's.
fn reaches(field: u32, slot: u32, centre: vec3<f32>) -> bool {
    let groups = fields[field].groups;
    if (fields[field].is_in_all_worlds == 0u && fields[field].world != bodies[slot].world) || (groups != NONE && !has(bodies[slot].groups, groups)) {
        return false;
    }
    let flags = fields[field].flags;
    if flags == 0u && fields[field].kind != WATER {
        return true;
    }
    var way = centre;
    if fields[field].kind == WATER {
        let height = height_above(field, way);
        let outer = bodies[slot].outer_radius;
        if height >= outer || flags == 0u {
            return height < outer;
        }
        // One that floats counts as lying just under the level.
        way -= fields[field].up * max(height + 0.01 * outer, 0.0);
    }
    let local = unrotate(fields[field].rotation, way);
    let place = select(local, vec3(length(local.xz), local.y, 0.0), has(flags, CYLINDER));
    return nearest_on_primitive(convex_solid(fields[field].half_extents, flags, 0u), place).w <= 0.0;
}
