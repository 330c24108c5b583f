//! Gives blows that land together their whole strength.
//!
//! Each impact of a round has met only its part of each body, so together they are too weak. The impacts that share bodies
//! are a cluster. Its pushes are scaled by the energy that they would give the parts, over what they give the whole bodies:
//! it then loses the same share of energy as the parts would have. Its friction is scaled to take away the most.

use crate::cpu::common::spatial::Twist;
use crate::cpu::solver::bodies::Motion;
use crate::cpu::solver::clusters::clusters_of;

/// An impact's impulses on its two bodies.
pub struct Kick {
    pub slots: [usize; 2],
    pub pushes: [Twist; 2],
    pub friction: [Twist; 2],
    /// What those two do to the impact's part of each body.
    pub changes: [[Twist; 2]; 2],
    /// The work of its friction at the present velocities, J.
    pub rubbing: f64,
}

/// Impulses times the velocities that they give, J.
#[derive(Clone, Copy, Default)]
struct Sums {
    /// The pushes on the parts, and on the whole bodies.
    split: f64,
    pushes: f64,
    /// Friction on what the pushes give, on what it gives itself, and on the present velocities.
    mixed: f64,
    friction: f64,
    rubbing: f64,
}

/// Bodies that are no `members` keep their parts. `ties` join the members of each articulation, and `answers` gives each
/// body's change of velocity from the impulses on all.
pub fn scale(
    kicks: &mut [Kick],
    motions: &[Motion],
    members: &[bool],
    ties: impl Iterator<Item = [usize; 2]>,
    answers: impl Fn(&[Twist]) -> Vec<Twist>,
) {
    let clusters = clusters_of(members, kicks.iter().map(|kick| kick.slots).chain(ties));
    let cluster_of = |kick: &Kick| kick.slots.into_iter().find_map(|slot| clusters[slot]);
    let mut sums = vec![Sums::default(); members.len()];
    let [mut pushes, mut friction] = [(); 2].map(|()| vec![Twist::default(); members.len()]);
    for (kick, cluster) in kicks.iter().filter_map(|kick| Some((kick, cluster_of(kick)?))) {
        let sums = &mut sums[cluster];
        sums.rubbing += kick.rubbing;
        for (side, slot) in kick.slots.into_iter().enumerate() {
            let [pushed, rubbed] = kick.changes[side];
            sums.split += kick.pushes[side].dot(pushed);
            if members[slot] {
                pushes[slot] += kick.pushes[side];
                friction[slot] += kick.friction[side];
            } else {
                sums.pushes += kick.pushes[side].dot(pushed);
                sums.mixed += kick.friction[side].dot(pushed);
            }
            // For a link that is an upper bound, which spares its tree a second solve.
            if !members[slot] || motions[slot].is_articulated {
                sums.friction += kick.friction[side].dot(rubbed);
            }
        }
    }
    for (slot, pushed) in answers(&pushes).into_iter().enumerate() {
        let Some(sums) = clusters[slot].map(|cluster| &mut sums[cluster]) else { continue };
        sums.pushes += pushes[slot].dot(pushed);
        sums.mixed += friction[slot].dot(pushed);
        if !motions[slot].is_articulated {
            sums.friction += friction[slot].dot(motions[slot].mobility(friction[slot]));
        }
    }
    for kick in kicks {
        let Some(Sums { split, pushes, mixed, friction, rubbing }) = cluster_of(kick).map(|cluster| sums[cluster])
        else {
            continue;
        };
        // Pushes that cancel, as between two walls, do nothing at any scale.
        let factor = split / pushes.max(1e-4 * split).max(1e-300);
        let grip = (-(rubbing + factor * mixed) / friction.max(1e-300)).clamp(0.0, factor);
        kick.pushes = kick.pushes.map(|push| push * factor);
        kick.friction = kick.friction.map(|friction| friction * grip);
    }
}
