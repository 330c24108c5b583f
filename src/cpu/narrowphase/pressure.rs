//! Where the load between two boxes lies, which decides the corners that their manifold keeps.

use glam::{DMat2, DMat3, DVec2, DVec3};

use crate::cpu::body::Body;
use crate::model::tuning::PRESSURE_REACH;

/// Contacts are springs, so the load shows in how two faces lie: this is where one push would give them this gap, at
/// the origin, and this slope. For faces that are apart it lies far out, on the side where they are nearest.
///
/// Each box comes with its centre along the tangents, and with a matrix that takes world axes to the tangents and
/// normal.
pub fn centre_of_pressure(boxes: [(&Body, DVec2); 2], bases: [DMat3; 2], gap: f64, slope: DVec2, size: f64) -> DVec2 {
    let inverse_masses = boxes.map(|(body, _)| body.definition.mass().recip());
    // How each tilts under a push, for each unit of the push's arm and of the pair's yielding.
    let [own, other] = [0, 1].map(|side| {
        let body = boxes[side].0;
        let half = DMat3::from_diagonal(body.half_extents().max(DVec3::splat(if side == 0 { 0.0 } else { size })));
        let half_sides = bases[side] * DMat3::from_quat(body.rotation) * half;
        let spread = half_sides * half_sides.transpose();
        let share = inverse_masses[side] / (inverse_masses[0] + inverse_masses[1]);
        (DMat2::from_mat3(spread) + DMat2::IDENTITY * spread.z_axis.z).inverse() * 3.0 * share
    });
    let (stiffness, apart) = ((own + other).inverse(), boxes[1].1);
    let centre = stiffness * (other * apart);
    let lever = stiffness * slope * -(1.0 + centre.dot(own * apart));
    centre + lever / (-gap - slope.dot(centre)).max(lever.length() / (PRESSURE_REACH * size) + 1e-6 * size)
}
