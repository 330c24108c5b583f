// For each manifold whose surfaces may move over their bodies: how conveyors move them.

import package::buffers::read::{bodies, materials, proxies, states};
import package::common::manifolds::{manifold_at, manifold_bodies, manifold_index, traits_at};
import package::common::maths::{basis_of, has, rotate, unpacked};
import package::common::set_wrenches::set_belts;
import package::common::threads::{Thread, item};
import package::constants::{CONVEYED, NONE, WORKGROUP};

fn belt_velocity_of(slot: u32) -> vec3<f32> {
    return rotate(states[slot].rotation, unpacked(materials[bodies[slot].material].surface_velocity));
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = manifold_index(item(thread));
    if index == NONE || !has(traits_at(index), CONVEYED) {
        return;
    }
    let pair = manifold_bodies(index);
    let surface = belt_velocity_of(proxies[pair.x].slot) - belt_velocity_of(proxies[pair.y].slot);
    set_belts(index, (surface * basis_of(manifold_at(index).normal)).xy);
}
