// Gives a link the mobility that it shows to contacts, or with `IMPACT` to those that fire in a round.
//
// The true mobility W of one body is that of the whole articulation, felt there. With N bodies pushed at once, N W is
// sure not to overshoot, and so is the body's own. Any mean of the two inertias is then safe too.

import package::buffers::read::{links, solver_bodies};
import package::buffers::write::{adjacencies, mobilities};
import package::common::maths::{axes_of, inverse_inertia_of};
import package::common::spatial::{Blocks, added, diagonal, kept_of, less, scaled, times};
import package::constants::{HAS_MOBILITY, SHARES_IMPACTS};
import package::joints::joint::{mask_of, product};
import package::tuning::{LEAST_MOBILITY, OWN_MASS_PARTS};

fn own_mobility(sorted_index: u32) -> Blocks {
    let mass = solver_bodies[sorted_index].mass;
    return Blocks(diagonal(vec3(mass.inverse_mass)), mat3x3<f32>(), inverse_inertia_of(mass));
}

// With a share of the body's own inertia added, one direction at a time.
fn with_own_inertia(before: Blocks, link: u32, share: f32) -> Blocks {
    let axes = axes_of(links[link].rotation);
    let inertias = mat2x3(vec3(links[link].mass), links[link].moments) * share;
    var mobility = before;
    for (var bit = 1u; bit < select(0u, 64u, share > 0.0); bit *= 2u) {
        let motion = times(mobility, axes * mask_of(bit));
        let inertia = product(mask_of(bit), inertias);
        mobility = less(mobility, motion * (inertia / (1.0 + inertia * max(product(axes * mask_of(bit), motion), 0.0))), motion);
    }
    return mobility;
}

// `mobility` is the true one, and `pushes` come at once.
fn show(link: u32, sorted_index: u32, mobility: Blocks, pushes: u32) {
    let count = f32(pushes);
    @if(IMPACT) let own_share = 0.0;
    @else let own_share = (count - 1.0) / (count + OWN_MASS_PARTS);
    let split = added(with_own_inertia(scaled(mobility, count / (1.0 - own_share)), link, own_share), scaled(own_mobility(sorted_index), LEAST_MOBILITY));
    @if(IMPACT) {
        mobilities[link].impact = kept_of(split);
        adjacencies[sorted_index].flags = (adjacencies[sorted_index].flags & ~SHARES_IMPACTS) | select(0u, SHARES_IMPACTS, pushes > 1u);
    } @else {
        mobilities[link].lasting = kept_of(split);
        adjacencies[sorted_index].flags |= HAS_MOBILITY;
    }
}
