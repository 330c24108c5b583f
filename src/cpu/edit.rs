//! Changes to bodies and joints between steps.

use glam::DVec3;

use super::CpuWorld;
use super::body::{Body, Motion, Twist};
use super::joints::Joint;
use crate::model::{Blast, Edit, Edited, EditedJoint, JointEdit, Rest, status};

fn stir(body: &mut Body) {
    (body.rest, body.brace) = (Rest::default(), 1.0);
    if body.status == status::ASLEEP {
        body.status = status::AWAKE;
    }
}

impl CpuWorld {
    pub fn edit(&mut self, edited: Edited<'_>, edit: &Edit) {
        let slot = edited.id.slot as usize;
        if slot >= self.bodies.len() {
            self.bodies.resize(slot + 1, Body { status: status::EMPTY, ..Body::new(edited, self.space) });
        }
        let body = &mut self.bodies[slot];
        let before = body.velocity;
        match *edit {
            // Those that slept with the slot's last body must still be woken.
            Edit::Insert => *body = Body { island: body.island, ..Body::new(edited, self.space) },
            Edit::Restore(ref raw) => {
                *body = Body::new(edited, self.space);
                return body.restore(raw);
            }
            // An empty slot holds the generation of its next body.
Edit::Remove => (body.status, body.marks, body.id.generation) = (status::EMPTY, status::PLACED, edited.id.generation + 1),
            Edit::Redefine => body.definition = edited.definition.clone(),
            Edit::Watch => return body.definition = edited.definition.clone(),
            Edit::Stop => body.velocity = Twist::default(),
            Edit::Place(pose) => {
                (body.position, body.rotation, body.status, body.marks) =
                    (pose.position, pose.rotation, status::AWAKE, status::PLACED)
            }
            Edit::LinearVelocity(linear) => body.velocity.linear = linear,
            Edit::AngularVelocity(angular) => body.velocity.angular = angular,
            Edit::Impulse { linear, point, angular } => {
                let angular = angular + point.map_or(DVec3::ZERO, |point| (point - body.position).cross(linear));
                body.brace = 1.0;
                body.velocity += Motion::new(body, DVec3::ZERO).response(Twist { linear, angular });
            }
            Edit::Target(pose, time) => {
                let turn = pose.rotation * body.rotation.inverse();
                let angular = (if turn.w < 0.0 { -turn } else { turn }).to_scaled_axis() / time;
                body.velocity = Twist { linear: body.shortest(pose.position - body.position) / time, angular };
            }
            Edit::Wake => {}
        }
        if !(body.velocity.linear.as_vec3().is_finite() && body.velocity.angular.as_vec3().is_finite()) {
            (body.velocity, body.status) = (before, status::SET_ASIDE);
        }
        body.velocity.angular *= body.definition.free_axes();
        body.marks |= status::STIRRED;
        stir(body);
    }

    pub fn edit_joint(&mut self, (slot, definition): EditedJoint<'_>, edit: &JointEdit) {
        self.joints.resize(self.joints.len().max(slot as usize + 1), None);
        let joint = &mut self.joints[slot as usize];
        match edit {
            JointEdit::Insert => *joint = Some(Joint::new(definition, &self.bodies)),
            JointEdit::Restore(state) => {
                return *joint = Some(Joint { definition: definition.clone(), state: **state });
            }
            JointEdit::Remove => *joint = None,
            JointEdit::Tune => joint.iter_mut().for_each(|joint| {
                joint.definition = definition.clone();
                // A drive that is taken away leaves no load.
                let undriven = joint.state.axial.iter_mut().zip(definition.drives()).filter(|part| part.1.is_none());
                undriven.for_each(|(loads, _)| *loads = [0.0; 3]);
            }),
        }
        definition.bodies.iter().for_each(|id| stir(&mut self.bodies[id.slot as usize]));
    }

    /// With `None`, wakes every body.
    pub fn blast(&mut self, blast: Option<&Blast>) {
        for body in self.bodies.iter_mut().filter(|body| body.is_dynamic() && body.takes_part()) {
            if let Some(blast) = blast {
                let away = body.position - blast.centre;
                let share = 1.0 - away.length() / f64::from(blast.radius);
                if share <= 0.0 || !blast.filter.admits(&body.definition) {
                    continue;
                }
                body.velocity.linear += away.normalize_or(DVec3::Y) * f64::from(blast.speed) * share;
            }
            stir(body);
        }
    }
}
