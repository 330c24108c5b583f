//! The substeps in which a spring that rings is followed.

use glam::{DQuat, DVec3};

use crate::cpu::body::Body;
use crate::cpu::joints::frame::Joint;
use crate::model::tuning::{MOST_SWING_PARTS, MOST_TURN};
use crate::model::{JointKind, Settings};

/// Zero unless it has a spring with little damping. One that is far too stiff for that is as good as rigid.
pub fn for_springs(joint: &Joint, bodies: &[Body], settings: &Settings) -> u32 {
    let axis = if joint.definition.kind == JointKind::Ball { DVec3::Y } else { DVec3::X };
    // Roughly what a body adds to K: its mass, or its moment about the joint's axis.
    let share = |side: usize, is_sliding: bool| {
        let body = &bodies[joint.definition.bodies[side].slot as usize].definition;
        let axis = DQuat::from_array(joint.state.axes[side]) * axis;
        let lever = DVec3::from(joint.state.anchors[side]).cross(axis).length_squared();
        let (inverse_mass, turning) = (body.mass().recip(), (axis * axis).dot(body.inverse_inertia()));
        if is_sliding { inverse_mass } else { turning * inverse_mass / (inverse_mass + turning * lever).max(1e-300) }
    };
    let drives = joint.coordinates().into_iter().zip(joint.definition.drives());
    let needs = drives.filter_map(|(direction, drive)| {
        let ([stiffness, damping], k) =
            (drive?.spring.map(f64::from), share(0, direction < 3) + share(1, direction < 3));
        let k = k / (1.0 + k * f64::from(joint.definition.armature()));
        let frequency = (stiffness * k).sqrt();
        let substeps = frequency * settings.time_step() / MOST_TURN;
        // A tenth of the critical damping.
        let rings = damping * k < 0.2 * frequency;
        (rings && substeps <= 2.0 * MOST_SWING_PARTS * f64::from(settings.substeps())).then_some(substeps.ceil() as u32)
    });
    needs.max().unwrap_or(0)
}
