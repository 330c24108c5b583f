//! Moves a weldment as one rigid body. Its own axes are the world's at the start of the collision step, and its origin is
//! the centre of its lowest slot.
//!
//! A member that is pushed harder than its welds can bear is torn off, and is a body of its own for the rest of the step.

use glam::{DMat3, DQuat, DVec3};

use crate::cpu::body::Body;
use crate::cpu::common::spatial::Twist;
use crate::cpu::joints::frame::Joint;
use crate::cpu::solver::bodies::Motion;
use crate::model::tuning::ITERATIONS;

/// Its vectors are in its weldment's axes.
pub struct Member {
    pub slot: usize,
    arm: DVec3,
    mass: f64,
    inertia: DMat3,
    /// How many welds it has, and no less than the force that they can bear together, N.
    pub welds: f64,
    strength: f64,
    /// The impulse that its welds have given it so far.
    pub borne: Twist,
    /// An impulse that would be lost in the GPU's rounding of its velocity, N s.
    pub noise: f64,
    /// Nothing touches it, and it moves as the origin does.
    is_quiet: bool,
    pub is_torn: bool,
}

/// A joint's number, its members, and the arm from each to the one point at which it acts.
pub struct Weld {
    pub joint: usize,
    pub members: [Option<usize>; 2],
    pub arms: [DVec3; 2],
}

pub struct Weldment {
    pub members: Vec<Member>,
    pub welds: Vec<Weld>,
    /// The body that cannot move and holds it, and where that is.
    pub holder: Option<(usize, DVec3)>,
    /// A weld can break; it has other joints, which are iterative.
    pub is_brittle: bool,
    pub is_tethered: bool,
    /// How far it has come.
    pub rotation: DQuat,
    translation: DVec3,
    reach: f64,
}

/// In its own axes. One that is held has its holder's centre, and zeros.
struct Measures {
    centre: DVec3,
    inverse_mass: f64,
    inertia: DMat3,
    inverse: DMat3,
}

/// A weldment's substep.
#[derive(Clone, Copy)]
struct Stride {
    /// In world axes: its turn, and the velocity of its centre afterwards.
    turn: DVec3,
    next: Twist,
    /// In its own axes: its spin, and how fast that changes as it tumbles.
    spin: DVec3,
    precession: DVec3,
}

pub fn rotated(rotation: DQuat, twist: Twist) -> Twist {
    Twist { linear: rotation * twist.linear, angular: rotation * twist.angular }
}

/// That of a unit mass at the end of `arm`.
fn inertia_at(arm: DVec3) -> DMat3 {
    DMat3::IDENTITY * arm.length_squared() - DMat3::from_cols(arm * arm.x, arm * arm.y, arm * arm.z)
}

impl Member {
    /// In world axes.
    fn momentum(&self, rotation: DQuat, motion: Twist) -> Twist {
        Twist {
            linear: self.mass * motion.linear,
            angular: rotation * (self.inertia * (rotation.inverse() * motion.angular)),
        }
    }

    /// What its welds would have to take from it, for it to move with `velocity`.
    fn surplus(&self, rotation: DQuat, velocity: Twist, motion: &Motion) -> Twist {
        motion.gathered + self.momentum(rotation, motion.free - velocity.at(rotation * self.arm))
    }
}

impl Weldment {
    /// `slots` are in rising order.
    pub fn new(
        slots: &[usize],
        welds: &[(usize, &Joint)],
        holder: Option<usize>,
        is_tethered: bool,
        bodies: &[Body],
    ) -> Self {
        let arm_of = |slot: usize| bodies[slot].position - bodies[slots[0]].position;
        let member = |&slot: &usize| {
            let (body, axes) = (&bodies[slot], DMat3::from_quat(bodies[slot].rotation));
            Member {
                slot,
                arm: arm_of(slot),
                mass: body.definition.mass(),
                inertia: axes * DMat3::from_diagonal(body.definition.inverse_inertia().recip()) * axes.transpose(),
                welds: 0.0,
                strength: 0.0,
                borne: Twist::default(),
                noise: 0.0,
                is_quiet: false,
                is_torn: false,
            }
        };
        let mut members: Vec<_> = slots.iter().map(member).collect();
        let mut weld = |&(index, joint): &(usize, &Joint)| {
            let ([first, second], ends) = (joint.slots(), joint.slots().map(|slot| slots.binary_search(&slot).ok()));
            for member in ends.into_iter().flatten() {
                members[member].welds += 1.0;
                members[member].strength =
                    members[member].strength.max(joint.definition.break_force.map_or(f64::INFINITY, f64::from));
            }
            let arm = bodies[first].rotation * DVec3::from(joint.state.anchors[1]);
            Weld { joint: index, members: ends, arms: [arm, arm + arm_of(first) - arm_of(second)] }
        };
        let (is_brittle, welds) =
            (welds.iter().any(|weld| weld.1.definition.is_breakable()), welds.iter().map(&mut weld).collect());
        members.iter_mut().for_each(|member| member.strength *= member.welds);
        Self {
            reach: slots.iter().map(|&slot| arm_of(slot).length() + bodies[slot].measures.outer).fold(0.0, f64::max),
            members,
            welds,
            holder: holder.map(|slot| (slot, arm_of(slot))),
            is_brittle,
            is_tethered,
            rotation: DQuat::IDENTITY,
            translation: DVec3::ZERO,
        }
    }

    fn measures(&self) -> Measures {
        let whole = || self.members.iter().filter(|member| !member.is_torn);
        let mass: f64 = whole().map(|member| member.mass).sum();
        if self.holder.is_some() || mass == 0.0 {
            return Measures {
                centre: self.holder.unwrap_or_default().1,
                inverse_mass: 0.0,
                inertia: DMat3::ZERO,
                inverse: DMat3::ZERO,
            };
        }
        let centre = whole().map(|member| member.mass * member.arm).sum::<DVec3>() / mass;
        let inertia: DMat3 = whole().map(|member| member.inertia + inertia_at(member.arm - centre) * member.mass).sum();
        Measures { centre, inverse_mass: mass.recip(), inertia, inverse: inertia.inverse() }
    }

    /// After a gather: gives its members their velocities, and after a substep's last iteration moves them.
    pub fn solve(&mut self, bodies: &[Body], motions: &mut [Motion], substep: f64, iteration: u32) {
        let (measures, before, is_last) = (self.measures(), self.rotation, iteration + 1 == ITERATIONS);
        let velocity = self.velocity(&measures, bodies, motions, iteration == 0);
        let stride = is_last.then(|| self.advance(&measures, velocity, substep));
        for member in self.members.iter_mut().filter(|member| is_last || !member.is_quiet) {
            let (motion, rigid) = (&mut motions[member.slot], velocity.at(before * member.arm));
            let (given, was_torn) = (member.surplus(before, velocity, motion) * -1.0, member.is_torn);
            if !was_torn {
                member.is_torn = given.linear.length() > member.strength * substep;
                member.is_quiet &= !member.is_torn;
                member.noise = 1e-5
                    * member.mass
                    * (rigid.linear.length() + rigid.angular.length() * bodies[member.slot].measures.outer);
            }
            let is_carried = if is_last { !was_torn } else { !member.is_torn };
            motion.velocity = if is_carried { rigid } else { motion.free + motion.mobility(motion.gathered) };
            motion.carried = motion.velocity - motion.free;

            let Some(Stride { turn, spin, precession, next }) = stride else { continue };
            let mut moved = motion.velocity * substep;
            if is_carried {
                let (arm, [struck, gained]) = (member.arm - measures.centre, std::mem::take(&mut motion.impacts));
                let whirling = Twist {
                    linear: member.mass * (precession.cross(arm) + spin.cross(spin.cross(arm))),
                    angular: member.inertia * precession + spin.cross(member.inertia * spin),
                };
                member.borne +=
                    rotated(before.inverse(), given + member.momentum(before, gained) - struck) + whirling * substep;
                moved = Twist {
                    linear: self.translation + self.rotation * member.arm - member.arm - motion.moved.linear,
                    angular: turn,
                };
                motion.velocity = next.at(self.rotation * arm);
            }
            motion.moved += moved;
            motion.rotation =
                motion.rotation.map(|rotation| (DQuat::from_scaled_axis(moved.angular) * rotation).normalize());
        }
    }

    /// At its origin, in world axes. It also notes which members are quiet.
    fn velocity(&mut self, measures: &Measures, bodies: &[Body], motions: &[Motion], is_first: bool) -> Twist {
        let (reference, rotation) = (motions[self.members[0].slot].free, self.rotation);
        let rounding = 1e-6 * (reference.linear.length() + reference.angular.length() * self.reach);
        let mut momentum = Twist::default();
        for member in self.members.iter_mut().filter(|member| !member.is_torn) {
            let motion = &motions[member.slot];
            if is_first || !member.is_quiet {
                let departure = motion.free - reference.at(rotation * member.arm);
                let departure =
                    departure.linear.length() + departure.angular.length() * bodies[member.slot].measures.outer;
                member.is_quiet = departure <= rounding && motion.contacts == 0;
            }
            momentum += rotated(rotation.inverse(), member.surplus(rotation, reference, motion))
                .levered(member.arm - measures.centre);
        }
        let gain =
            Twist { linear: momentum.linear * measures.inverse_mass, angular: measures.inverse * momentum.angular };
        match self.holder {
            Some((slot, centre)) => motions[slot].free.at(rotation * -centre),
            None => reference + rotated(rotation, gain.at(-measures.centre)),
        }
    }

    /// The angular momentum is kept, and the turn is that of the substep's middle.
    fn advance(
        &mut self,
        &Measures { centre, inertia, inverse, .. }: &Measures,
        velocity: Twist,
        substep: f64,
    ) -> Stride {
        let (before, velocity) = (self.rotation, velocity.at(self.rotation * centre));
        let spin = before.inverse() * velocity.angular;
        let momentum = inertia * spin;
        let spin_after = |turn: DQuat| turn * (spin + inverse * (turn.inverse() * momentum - momentum));
        let turn = substep * spin_after(DQuat::from_scaled_axis(0.5 * substep * spin));
        self.rotation = (before * DQuat::from_scaled_axis(turn)).normalize();
        self.translation += substep * velocity.linear + before * centre - self.rotation * centre;
        let next = Twist { angular: before * spin_after(DQuat::from_scaled_axis(turn)), ..velocity };
        Stride { turn: before * turn, spin, precession: inverse * momentum.cross(spin), next }
    }
}
