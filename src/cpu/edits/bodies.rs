//! Changes to bodies between steps.

use glam::DVec3;

use crate::cpu::CpuWorld;
use crate::cpu::body::Body;
use crate::cpu::common::spatial::Twist;
use crate::cpu::solver::bodies::Motion;
use crate::model::effort::Need;
use crate::model::{Edit, Edited, Pose, Rest, status};

pub fn wake_body(body: &mut Body) {
    body.rest = Rest::default();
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
            Edit::Remove => {
                (body.status, body.marks, body.id.generation) =
                    (status::EMPTY, status::PLACED, edited.id.generation + 1)
            }
            Edit::Redefine => body.definition = edited.definition.clone(),
            Edit::Watch => return body.definition = edited.definition.clone(),
            Edit::Stop => body.velocity = Twist::default(),
            Edit::Place(pose) => {
                body.need = Need::default();
                (body.position, body.rotation, body.status, body.marks) =
                    (pose.position, pose.rotation, status::AWAKE, status::PLACED)
            }
            Edit::Reshape(shift) => {
                let Pose { position, rotation } = body.pose_from(DVec3::ZERO).of(&shift);
                body.velocity.linear += before.angular.cross(position - body.position);
                (body.definition, body.measures) = (edited.definition.clone(), edited.definition.shape.measures());
                (body.position, body.rotation, body.marks) = (position, rotation, body.marks | status::PLACED);
            }
            Edit::LinearVelocity(linear) => body.velocity.linear = linear,
            Edit::AngularVelocity(angular) => body.velocity.angular = angular,
            Edit::Impulse { linear, point, angular } => {
                let angular = angular + point.map_or(DVec3::ZERO, |point| (point - body.position).cross(linear));
                body.velocity += Motion::new(body, DVec3::ZERO).mobility(Twist { linear, angular });
            }
            Edit::Target(pose, time, _) => {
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
        // One that is not dynamic asks only for the collision steps of its motion, which come with each target.
        if !body.has_mass() {
            let collision_steps = if let Edit::Target(.., count) = *edit { count } else { 0 };
            body.need = Need { collision_steps, ..Need::default() };
        }
        let is_launched = matches!(edit, Edit::LinearVelocity(_) | Edit::AngularVelocity(_) | Edit::Stop);
        body.marks |= status::DISTURBED | if is_launched { status::LAUNCHED } else { 0 };
        wake_body(body);
    }
}
