//! Which bodies a field acts on.

use glam::{DVec3, Vec3};

use crate::cpu::body::Body;
use crate::cpu::shapes::pieces::piece;
use crate::model::{Field, FieldKind, Up};

/// Of a body whose centre is now at `centre`.
pub fn reaches(field: &Field, body: &Body, mut centre: DVec3, up: Up) -> bool {
    let (height, outer) = (field.height_of(centre, up), body.measures.outer);
    if field.kind == FieldKind::Water {
        // One that floats counts as lying just under the level.
        centre -= Vec3::from(up.direction()).as_dvec3() * (height + 0.01 * outer).max(0.0);
    }
    field.admits(&body.definition)
        && (field.kind != FieldKind::Water || height < outer)
        && field.region.as_ref().is_none_or(|region| piece(&region.shape, field.pose(), 0).nearest(centre).1 <= 0.0)
}
