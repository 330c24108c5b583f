//! Wakes the islands that something disturbs.

use std::collections::BTreeSet;

use super::islands::{is_moving, is_restless};
use crate::cpu::CpuWorld;
use crate::cpu::broadphase::pairs::may_collide;
use crate::model::{Rest, status};

impl CpuWorld {
    /// Decides who sleeps through this step. `pairs` are all that may meet in it.
    pub fn wake_islands(&mut self, pairs: &[[usize; 2]], may_sleep: bool) {
        let bodies = &self.bodies;
        let both_ways =
            |[one, other]: [usize; 2]| [[one, other], [other, one]].map(|pair| pair.map(|slot| &bodies[slot]));
        let near = pairs
            .iter()
            .copied()
            .flat_map(both_ways)
            .filter(|[body, other]| is_restless(other) && may_collide(body, other));
        // A record with no load is there only because somebody is watching, which must change nothing.
        let loaded = self.history.values().filter(|contact| contact.force != [0.0; 3]);
        let supports = loaded.map(|contact| contact.slots.map(|slot| &bodies[slot as usize]));
        let joined = self.whole_joints().flat_map(|(_, joint)| both_ways(joint.slots()));
        let disturbed = (near.chain(supports.filter(|[_, support]| support.marks != 0))).chain(
            joined.filter(|[_, other]| is_restless(other) || (other.is_dynamic() && other.status == status::AWAKE)),
        );
        let woken_alone = bodies.iter().filter(|body| is_moving(body));
        let woken: BTreeSet<_> = disturbed.map(|[body, _]| body).chain(woken_alone).map(|body| body.island).collect();
        for body in self.bodies.iter_mut().filter(|body| body.status == status::ASLEEP) {
            body.is_pinned = may_sleep && !woken.contains(&body.island);
            if !body.is_pinned {
                (body.status, body.rest) = (status::AWAKE, Rest::default());
            }
        }
    }
}
