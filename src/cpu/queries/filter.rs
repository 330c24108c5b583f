//! Which bodies a query sees.

use crate::cpu::CpuWorld;
use crate::cpu::body::Body;
use crate::model::Filter;

impl CpuWorld {
    pub(super) fn admitted(&self, filter: Filter) -> impl Iterator<Item = &Body> {
        self.bodies.iter().filter(move |body| body.takes_part() && filter.admits(&body.definition))
    }
}
