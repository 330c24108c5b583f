// For each manifold with a conveyor: how the two surfaces move over their bodies.

import package::buffers::read::{bodies, entries, materials, states};
import package::common::manifolds::{manifold_at, manifold_index, manifold_places};
import package::common::maths::{basis_of, has, item, rotate, unpacked};
import package::common::set_manifolds::set_surface_velocity;
import package::constants::{CONVEYOR, NONE, WORKGROUP};
import package::dialects::portable::Thread;

fn belt_velocity_of(slot: u32) -> vec3<f32> {
    return rotate(states[slot].rotation, unpacked(materials[bodies[slot].material].surface_velocity));
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = manifold_index(item(thread));
    if index == NONE {
        return;
    }
    let first = entries[manifold_places(index).x];
    let second = entries[manifold_places(index).y];
    if has(first.flags | second.flags, CONVEYOR) {
        let surface = belt_velocity_of(first.slot) - belt_velocity_of(second.slot);
        set_surface_velocity(index, vec3((surface * basis_of(manifold_at(index).normal)).xy, 0.0));
    }
}
