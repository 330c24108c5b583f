//! Sinks remove bodies.

use crate::cpu::CpuWorld;
use crate::model::{BodyKind, Edit, Edited, JointEdit, PairKind, PairReport, status};

impl CpuWorld {
    /// Removes the dynamic bodies that a step saw in a sink, and their joints.
    pub fn drain(&mut self, pair_reports: &[PairReport]) {
        for &PairReport { bodies: [id, sensor], kind, .. } in pair_reports {
            let body = &self.bodies[id.slot as usize];
            let is_in_sink = kind == PairKind::Sensed && self.sinks.binary_search(&sensor.slot).is_ok();
            if is_in_sink && body.definition.kind == BodyKind::Dynamic {
                self.edit(Edited { id, definition: &body.definition.clone() }, &Edit::Remove);
            }
        }
        for slot in (0..self.joints.len()).filter(|_| !pair_reports.is_empty()) {
            let is_gone = |slot: usize| self.bodies[slot].status == status::EMPTY;
            if let Some(joint) = self.joints[slot].as_ref().filter(|joint| joint.slots().into_iter().any(is_gone)) {
                self.edit_joint((slot as u32, &joint.definition.clone()), &JointEdit::Remove);
            }
        }
    }
}
