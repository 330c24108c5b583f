//! Moves a weldment as one rigid body. Its own axes are the world's at the start of the collision step, and its origin is
//! the centre of its lowest slot.
//!
//! A member that is pushed harder than its welds can bear keeps the rest of the push, and is torn off if that lasts to the
//! substep's end.

use glam::{DMat3, DQuat, DVec3};

use crate::cpu::body::Body;
use crate::cpu::common::spatial::Twist;
use crate::cpu::joints::frame::Joint;
use crate::cpu::solver::bodies::Motion;

/// What can be in a weldment's axes is.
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
    is_overloaded: bool,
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
    /// At its origin, in world axes.
    velocity: Twist,
    reach: f64,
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
                is_overloaded: false,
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
            velocity: Twist::default(),
        }
    }

    /// Its centre, its inverse mass, its inertia and the inverse of that. One that is held has its holder's centre, and zeros.
    fn measures(&self) -> (DVec3, f64, [DMat3; 2]) {
        let whole = || self.members.iter().filter(|member| !member.is_torn);
        let mass: f64 = whole().map(|member| member.mass).sum();
        if self.holder.is_some() || mass == 0.0 {
            return (self.holder.unwrap_or_default().1, 0.0, [DMat3::ZERO; 2]);
        }
        let centre = whole().map(|member| member.mass * member.arm).sum::<DVec3>() / mass;
        let inertia: DMat3 = whole().map(|member| member.inertia + inertia_at(member.arm - centre) * member.mass).sum();
        (centre, mass.recip(), [inertia, inertia.inverse()])
    }

    /// After a gather: gives its members their velocities. After a substep's last iteration, `advance` must follow.
    pub fn solve(
        &mut self,
        bodies: &[Body],
        motions: &mut [Motion],
        substep: f64,
        [is_first, is_last]: [bool; 2],
    ) -> Vec<Twist> {
        let ((centre, inverse_mass, [_, inverse]), rotation) = (self.measures(), self.rotation);
        let reference = motions[self.members[0].slot].free;
        let rounding = 1e-6 * (reference.linear.length() + reference.angular.length() * self.reach);
        let (mut momentum, mut kept) = (Twist::default(), vec![Twist::default(); self.members.len()]);
        for (member, kept) in self.members.iter_mut().zip(&mut kept).filter(|(member, _)| !member.is_torn) {
            let motion = &motions[member.slot];
            if is_first || !member.is_quiet {
                let departure = motion.free - reference.at(rotation * member.arm);
                let departure =
                    departure.linear.length() + departure.angular.length() * bodies[member.slot].measures.outer;
                member.is_quiet = departure <= rounding && motion.contacts == 0 && !member.is_overloaded;
            }
            if member.is_overloaded {
                let surplus = member.surplus(rotation, self.velocity, motion);
                *kept = surplus * (1.0 - member.strength * substep / surplus.linear.length().max(1e-300)).max(0.0);
            }
            momentum += rotated(rotation.inverse(), member.surplus(rotation, reference, motion) - *kept)
                .levered(member.arm - centre);
        }
        let gain = Twist { linear: momentum.linear * inverse_mass, angular: inverse * momentum.angular };
        self.velocity = match self.holder {
            Some((slot, _)) => motions[slot].free.at(rotation * -centre),
            None => reference + rotated(rotation, gain.at(-centre)),
        };
        for (member, &kept) in self.members.iter_mut().zip(&kept).filter(|(member, _)| is_last || !member.is_quiet) {
            let motion = &mut motions[member.slot];
            motion.velocity = match member.is_torn {
                true => motion.free + motion.mobility(motion.gathered),
                false => self.velocity.at(rotation * member.arm) + motion.mobility(kept),
            };
            motion.carried = motion.velocity - motion.free;
            member.is_overloaded =
                member.surplus(rotation, self.velocity, motion).linear.length() > member.strength * substep;
        }
        kept
    }

    /// Ends a substep, in which each member has `kept` an impulse. The angular momentum is kept, and the turn is that of the
    /// substep's middle.
    pub fn advance(&mut self, kept: &[Twist], bodies: &[Body], motions: &mut [Motion], substep: f64) {
        let ((centre, _, [inertia, inverse]), before) = (self.measures(), self.rotation);
        let velocity = self.velocity.at(before * centre);
        let spin = before.inverse() * velocity.angular;
        let momentum = inertia * spin;
        let spin_after = |turn: DQuat| turn * (spin + inverse * (turn.inverse() * momentum - momentum));
        let turn = substep * spin_after(DQuat::from_scaled_axis(0.5 * substep * spin));
        self.rotation = (before * DQuat::from_scaled_axis(turn)).normalize();
        self.translation += substep * velocity.linear + before * centre - self.rotation * centre;
        let next = Twist { angular: before * spin_after(DQuat::from_scaled_axis(turn)), ..velocity };
        let precession = inverse * momentum.cross(spin);

        for (member, &kept) in self.members.iter_mut().zip(kept) {
            let motion = &mut motions[member.slot];
            let mut moved = motion.velocity * substep;
            if !member.is_torn {
                let (arm, [struck, gained]) = (member.arm - centre, std::mem::take(&mut motion.impacts));
                let whirling = Twist {
                    linear: member.mass * (precession.cross(arm) + spin.cross(spin.cross(arm))),
                    angular: member.inertia * precession + spin.cross(member.inertia * spin),
                };
                let given =
                    kept - member.surplus(before, self.velocity, motion) + member.momentum(before, gained) - struck;
                member.borne += rotated(before.inverse(), given) + whirling * substep;
                let rigid = self.velocity.at(before * member.arm);
                member.noise = 1e-5
                    * member.mass
                    * (rigid.linear.length() + rigid.angular.length() * bodies[member.slot].measures.outer);
                member.is_torn = member.is_overloaded && kept.linear != DVec3::ZERO;
                member.is_quiet &= !member.is_torn;

                let own = motion.mobility(kept);
                let translation = self.translation + self.rotation * member.arm - member.arm - motion.moved.linear;
                moved =
                    Twist { linear: translation, angular: before * turn } + own * (f64::from(member.is_torn) * substep);
                motion.velocity = next.at(self.rotation * arm) + own;
            }
            motion.moved += moved;
            motion.rotation =
                motion.rotation.map(|rotation| (DQuat::from_scaled_axis(moved.angular) * rotation).normalize());
        }
    }
}
