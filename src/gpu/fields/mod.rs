//! Wind and water in each substep, and blasts between steps.

use glam::DVec3;

use crate::gpu::GpuWorld;
use crate::gpu::layout::constants::{BLAST, WATER, WIND};
use crate::gpu::layout::records;
use crate::gpu::memory::convert::{narrow, shape_flags, split};
use crate::gpu::pipeline::kernels::Kernel::*;
use crate::gpu::pipeline::schedule::Schedule;
use crate::model::{Field, FieldKind, Up};

pub fn apply(step: &mut Schedule<'_>) {
    let fields = &step.conditions.fields;
    let has_water = fields.iter().any(|field| field.kind == WATER);
    step.run_if(!fields.is_empty(), &[if has_water { Immerse } else { Blow }]);
}

impl records::Field {
    fn new(field: &Field, up: Up) -> Self {
        let (pose, shape) = (field.pose(), field.region.as_ref().map(|region| &region.shape));
        let (ticks, offset) = split(pose.position);
        let kind = match field.kind {
            FieldKind::Water => WATER,
            FieldKind::Wind => WIND,
            FieldKind::Blast => BLAST,
        };
        Self {
            ticks,
            world: field.world.unwrap_or(0),
            offset,
            groups: field.groups,
            velocity: field.velocity,
            kind,
            rotation: pose.rotation.as_quat().into(),
            half_extents: narrow(shape.map_or(DVec3::ZERO, |shape| shape.measures().half_extents).into()),
            flags: shape.map_or(0, shape_flags),
            up: up.direction(),
            height: field.height_of(pose.position, up) as f32,
            density: field.density,
            drag: field.drag,
            impulse: field.impulse,
            is_in_all_worlds: field.world.is_none().into(),
        }
    }
}

impl GpuWorld {
    /// For the steps from now on.
    pub fn set_fields(&mut self, fields: &[Field], up: Up) {
        self.fields = fields.iter().map(|field| records::Field::new(field, up)).collect();
    }

    /// Wakes the bodies that a field reaches. A blast also pushes them.
    pub fn disturb(&mut self, field: &Field, up: Up) {
        self.changes().disturb(records::Field::new(field, up));
    }
}
