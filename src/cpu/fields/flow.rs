//! What wind and water give a body in a substep. `docs/solver.md` has the law.

use glam::{DQuat, DVec3, Vec3};

use super::area::area_of;
use super::displaced::displaced;
use super::reach::reaches;
use crate::cpu::body::Body;
use crate::cpu::common::spatial::Twist;
use crate::cpu::solver::bodies::Motion;
use crate::model::tuning::WAVE_DAMPING;
use crate::model::{Field, FieldKind, Settings};

/// The waters come first among the fields, from the lowest level up.
pub fn flow(fields: &[Field], bodies: &[Body], motions: &mut [Motion], settings: &Settings, h: f64) {
    let [up, gravity] = [settings.up().direction(), settings.gravity()].map(|vector| Vec3::from(vector).as_dvec3());
    for (body, motion) in bodies.iter().zip(motions).filter(|(body, _)| body.is_dynamic() && !fields.is_empty()) {
        let (centre, measures, fall) = (body.position + motion.moved.linear, &body.measures, motion.gravity * h);
        let rotation = motion.rotation.unwrap_or(DQuat::from_scaled_axis(motion.moved.angular) * body.rotation);
        // What the substep would add to the velocities, and how much of a change in them it would take back.
        let (mut change, mut stiffness, mut dry) = (Twist::default(), 0.0, 1.0);
        // The moment of the share that is wet so far, m.
        let mut below = DVec3::ZERO;
        for field in fields.iter().filter(|field| reaches(field, body, centre, settings.up())) {
            let (density, coefficient) = (f64::from(field.density), f64::from(field.drag));
            let flow = Vec3::from(field.velocity).as_dvec3() - (motion.free.linear - fall);
            let area = area_of(body.shape(), rotation.inverse() * flow.normalize_or(up));
            let (rate, mut share) = (density * motion.inverse_mass * h, dry);
            if field.kind == FieldKind::Water && dry > 0.0 {
                let (wet, arm) =
                    displaced(body.shape(), rotation.inverse() * up, field.height_of(centre, settings.up()));
                let moment = arm * wet - std::mem::replace(&mut below, arm * wet);
                share = (wet - (1.0 - dry)).max(0.0);
                dry -= share;
                let lift = -gravity * density * measures.volume * h;
                change += motion.mobility(Twist { linear: lift * share, angular: (rotation * moment).cross(lift) });

                // The square of the phase by which it bobs in a substep. The whole depth serves for the water line's area.
                let depth = 2.0 * (rotation.inverse() * up).abs().dot(measures.half_extents).min(measures.outer);
                let bobbing = f64::from(wet > 0.0 && wet < 1.0) * rate * gravity.length() * h * measures.volume / depth;
                let waves = 2.0 * WAVE_DAMPING * coefficient * bobbing.sqrt();
                // What is not round stirs the water as it turns.
                let spin = motion.free.angular;
                let stirring =
                    0.5 * coefficient * rate * share * area * (measures.outer - measures.size) * spin.length();
                change += Twist { linear: flow.project_onto(up) * waves, angular: -spin * (waves + stirring) };
                stiffness += 3.0 * bobbing + waves + 2.0 * stirring;
            }
            let drag = 0.5 * coefficient * rate * share * area * flow.length();
            change.linear += flow * drag;
            stiffness += 2.0 * drag;
        }
        // A body that would overshoot has more inertia, against gravity too, so what it settles to stays the same.
        let yielding = stiffness.max(1.0).recip();
        change = change * yielding;
        change.linear -= fall * (1.0 - yielding);
        motion.free += change;
        motion.velocity += change;
    }
}
