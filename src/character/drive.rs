//! Moves a character's body along its plan, with no more force than its strength.

use glam::{DVec3, Vec3};

use super::Character;
use super::stride::Plan;
use crate::{BodyKind, BodyState, Result, World};

/// Velocities, m/s.
#[derive(Clone, Copy, Debug, Default)]
pub struct Drive {
    /// By the last plan.
    pub wanted: DVec3,
    /// What the body would have ended that step with, had nothing touched it.
    pub given: DVec3,
    /// Of the body, after that step.
    pub actual: DVec3,
    /// Its weight is on the bodies below it. Otherwise it hovers, a skin above its footing.
    pub is_borne: bool,
}

impl Drive {
    /// Whether a contact has acted on it.
    pub fn is_pressed(&self) -> bool {
        self.is_borne || self.actual.distance(self.given) > 1e-5 * (1.0 + self.given.length())
    }

    /// Whether it has been held to under a quarter of its `pace`.
    pub fn is_stalled(&self, pace: DVec3) -> bool {
        self.is_pressed() && (self.wanted - self.actual).dot(pace) > 0.75 * pace.length_squared()
    }

    /// How far it has been held back from `wanted`. A change of its own mind costs it nothing.
    fn lack(&self, wanted: DVec3, counted: impl Fn(DVec3) -> DVec3) -> DVec3 {
        let lack = counted(wanted - self.actual).clamp_length_max(counted(self.wanted - self.actual).length());
        if lack.length() > 1e-5 * (1.0 + wanted.length()) { lack } else { DVec3::ZERO }
    }
}

impl Character {
    /// Learns what the last step has done to its body. `fall` is the speed that gravity gives in a step, m/s.
    pub(super) fn take_in(&mut self, state: &BodyState, fall: f64) {
        (self.centre, self.drive.actual) =
            (state.precise_position.into(), Vec3::from(state.linear_velocity).as_dvec3());
        let [actual, given] = [self.drive.actual, self.drive.given].map(|velocity| velocity.dot(self.up));
        match self.footing {
            // A jump is from where it stood.
            None if self.drive.is_borne => {}
            None if self.drive.is_pressed() => self.rise += actual - given,
            Some(_) if self.drive.is_borne => self.rise = actual,
            Some(_) if self.drive.is_pressed() && actual - given.max(0.0) > fall => {
                (self.rise, self.footing) = (actual, None)
            }
            _ => {}
        }
    }

    /// Sets its body going for the coming step, in which its footing travels by `carried`, m.
    pub(super) fn follow(&mut self, world: &mut World, plan: &Plan, carried: DVec3) -> Result<()> {
        let (time, gravity) = (world.settings().time_step(), Vec3::from(world.settings().gravity()).as_dvec3());
        let mass = world.definition(self.body)?.mass();
        let most = f64::from(self.definition.strength()) * time / mass;
        let is_movable = |body| world.definition(body).is_ok_and(|ground| ground.kind() == BodyKind::Dynamic);
        let bearer = plan.footing.filter(|footing| plan.is_propped || is_movable(footing.body));
        // Only one that hovers has anything but gravity to drive it up or down with.
        let hovers = self.footing.is_some() && plan.footing.is_some() && bearer.is_none();
        let counted = |velocity: DVec3| if hovers { velocity } else { velocity.reject_from_normalized(self.up) };

        let wanted = (plan.glide + carried) / time;
        let lack = self.drive.lack(wanted, counted);
        // By a force, as a blow in each step would make a crate creep that friction should hold.
        let made_up = lack.clamp_length_max(most);
        let (mut given, mut force) = (wanted - lack + made_up, made_up * mass / time);
        // What has held it back is likely to go on doing so.
        let held_back = counted(self.drive.actual - self.drive.given).length().min(most);
        let expected = given + counted(self.drive.actual - given).clamp_length_max(held_back);
        if let Some(footing) = bearer {
            // It has no friction, so its feet take the part of its weight that is along a slope.
            let normal = footing.normal;
            given += self.up * ((self.drive.actual - given).dot(normal) / self.up.dot(normal));
            force += mass * gravity.project_onto_normalized(normal);
        }
        if force != DVec3::ZERO {
            world.apply_force(self.body, force.as_vec3())?;
        }
        if plan.from != self.centre {
            world.set_pose(self.body, plan.from, self.rotation())?;
        }
        world.set_velocity_for_a_step(self.body, (given - made_up).as_vec3().into())?;
        self.drive = Drive { wanted, given, is_borne: bearer.is_some(), ..self.drive };
        (self.centre, self.rise, self.footing) = (plan.from + expected * time, plan.rise, plan.footing);
        Ok(())
    }
}
