//! Joints. Each locks some of six directions, and has one coordinate for limits, a motor and a spring.
//!
//! A joint is a block of rows like a manifold: it shares its bodies' mass, is as soft, and is swept with them.

use glam::{DMat3, DQuat, DVec3};

use super::body::{Body, Motion, Twist};
use super::rows::{Row, total};
use crate::model::softness::{Softness, sweep_weight};
use crate::model::{JointDefinition, JointKind, JointState, Pose};

#[derive(Clone, Debug)]
pub struct Joint {
    pub definition: JointDefinition,
    pub state: JointState,
}

impl Joint {
    pub fn new(definition: &JointDefinition, bodies: &[Body]) -> Self {
        let anchors = definition.anchors.map(DVec3::from);
        let local = [0, 1].map(|side| {
            let pose = Pose { position: anchors[side], rotation: definition.axes() };
            bodies[definition.bodies[side].slot as usize].pose_from(DVec3::ZERO).inverse().of(&pose)
        });
        let state = JointState {
            anchors: local.map(|pose| pose.position.into()),
            axes: local.map(|pose| pose.rotation.into()),
            length: anchors[0].distance(anchors[1]),
            ..JointState::default()
        };
        Self { definition: definition.clone(), state }
    }

    /// The body that the coordinate moves comes first, as a contact's normal points to its first.
    pub fn slots(&self) -> [usize; 2] {
        [1, 0].map(|side| self.definition.bodies[side].slot as usize)
    }
}

/// Gives each dynamic body with a joint the inertia of its present rotation.
///
/// Tension swings a link into line like a spring. Where that would outrun a substep, the link is made slower to turn.
pub fn update_inertia<'a>(
    joints: impl Iterator<Item = &'a Joint>,
    bodies: &[Body],
    motions: &mut [Motion],
    substep: f64,
) {
    let mut leverages = std::collections::BTreeMap::<usize, f64>::new();
    for joint in joints {
        for (slot, anchor) in
            joint.slots().into_iter().rev().zip(joint.state.anchors).filter(|&(slot, _)| bodies[slot].is_dynamic())
        {
            let leverage = leverages.entry(slot).or_default();
            *leverage = leverage.max(joint.state.tension * DVec3::from(anchor).length());
        }
    }
    for (slot, leverage) in leverages {
        let (body, motion) = (&bodies[slot], &mut motions[slot]);
        let quickest = (leverage * substep * substep * motion.parts(true)).recip();
        let axes = DMat3::from_quat(*motion.rotation.get_or_insert(body.rotation));
        motion.inverse_inertia = axes
            * DMat3::from_diagonal(body.definition.inverse_inertia().min(DVec3::splat(quickest)))
            * axes.transpose();
    }
}

/// A joint in one substep.
#[derive(Clone, Debug, Default)]
pub struct Linkage {
    pub joint: usize,
    pub bodies: [usize; 2],
    /// The locked directions, and then the coordinate.
    rows: Vec<Row>,
    biases: Vec<f64>,
    /// Along the locked directions.
    locked: Vec<f64>,
    /// Along the coordinate: from the limits, the motor and the spring.
    axial: DVec3,
    coordinate: f64,
    /// What curved paths add to the coordinate's rate.
    drift: f64,
}

impl Linkage {
    /// From where the bodies now are, warm started by the joint's last loads.
    pub fn new(index: usize, joint: &Joint, bodies: &[Body], motions: &[Motion], softness: &Softness) -> Self {
        let (slots, state, h) = (joint.slots(), &joint.state, softness.substep);
        let rotations = slots.map(|slot| {
            motions[slot]
                .rotation
                .unwrap_or(DQuat::from_scaled_axis(motions[slot].moved.angular) * bodies[slot].rotation)
        });
        let own_arms = [0, 1].map(|side| rotations[side] * DVec3::from(state.anchors[1 - side]));
        let bases = [0, 1].map(|side| rotations[side] * DQuat::from_array(state.axes[1 - side]));
        let [first, second] = slots.map(|slot| bodies[slot].position + motions[slot].moved.linear);
        // Both impulses act at the first anchor, so that they keep the angular momentum.
        let arms = [own_arms[0], first - second + own_arms[0]];
        let apart = arms[1] - own_arms[1];

        // The anchors move on curves, which part them further in a substep than their velocities say.
        let velocities = slots.map(|slot| motions[slot].free);
        let rim = [0, 1].map(|side| velocities[side].angular.cross(own_arms[side]));
        let curving_of = |turn: DVec3, rim: DVec3| 0.5 * turn.cross(rim) / (1.0 + turn.length_squared());
        let curving = curving_of(h * velocities[0].angular, rim[0]) - curving_of(h * velocities[1].angular, rim[1]);

        let ([first_axis, mut axis], turned) = (bases.map(|basis| basis * DVec3::X), bases[1].inverse() * bases[0]);
        let swing = axis.cross(first_axis);
        let (mut twisted, mut drift) = (bases[1] * (2.0 * turned.w.signum() * turned.xyz()), 0.0);
        // The numbers of linear and of angular directions that are locked, of two across the axis and one along it.
        let (coordinate, [linear, angular]) = match joint.definition.kind {
            JointKind::Fixed => (0.0, [3, 3]),
            JointKind::Slider => (apart.dot(axis), [2, 3]),
            JointKind::Hinge => {
                twisted = swing;
                let change = 2.0 * turned.x.atan2(turned.w) - state.angle;
                (state.angle + change - std::f64::consts::TAU * (change / std::f64::consts::TAU).round(), [3, 2])
            }
            JointKind::Ball => {
                let angle = swing.length().atan2(axis.dot(first_axis));
                axis = swing.normalize_or(axis.any_orthonormal_pair().0);
                (angle, [3, 0])
            }
            JointKind::Distance => {
                axis = apart.normalize_or(axis);
                let sideways =
                    h * (velocities[0].linear + rim[0] - velocities[1].linear - rim[1]).reject_from_normalized(axis);
                drift = curving.dot(axis) + ((apart + sideways).length() - apart.length()) / h;
                (apart.length() - state.length, [0, 0])
            }
        };

        let directions = [axis.any_orthonormal_pair().0, axis.any_orthonormal_pair().1, axis];
        let mut linkage = Self {
            joint: index,
            bodies: slots,
            axial: DVec3::from(state.axial) * h,
            coordinate,
            drift,
            ..Self::default()
        };
        let pushes = directions[..linear]
            .iter()
            .map(|&way| (way, Row::push(way, arms), softness.recovery * apart + curving, state.force));
        let turns =
            directions[..angular].iter().map(|&way| (way, Row::turn(way), softness.recovery * twisted, state.torque));
        for (direction, row, bias, load) in pushes.chain(turns) {
            linkage.rows.push(row);
            linkage.biases.push(direction.dot(bias));
            linkage.locked.push(direction.dot(load.into()) * h);
        }
        linkage.rows.push(if linear < 3 { Row::push(axis, arms) } else { Row::turn(axis) });
        linkage
    }

    pub fn total(&self) -> [Twist; 2] {
        total(&self.rows, &[&self.locked[..], &[self.axial.element_sum()]].concat())
    }

    /// The locked directions are solved together and exactly, and then the coordinate with those giving way only by their softness.
    pub fn sweep(&mut self, definition: &JointDefinition, motions: &[Motion], softness: &Softness, index: u32) {
        let (bodies, weight, count) = (self.bodies.map(|slot| &motions[slot]), sweep_weight(index), self.locked.len());
        let coupling = |row: usize, other: usize| {
            self.rows[row].coupling(&self.rows[other], bodies, bodies.map(|body| body.parts(true)))
        };
        let rate = |row: usize| self.rows[row].rate(bodies.map(|body| body.velocity));
        let augmented =
            |row: usize| (0..=count).map(|other| coupling(row, other)).chain([rate(row) + self.biases[row]]).collect();
        let solved = eliminate((0..count).map(augmented).collect());
        let (reaction, stopping) =
            (|row: usize| solved[row][count] / (1.0 + softness.compliance), |row: usize| solved[row][count + 1]);
        let soft = softness.compliance;
        let change: Vec<_> =
            (0..count).map(|row| -weight * (stopping(row) + soft * self.locked[row]) / (1.0 + soft)).collect();

        let before = self.axial;
        if definition.kind != JointKind::Fixed {
            let response =
                coupling(count, count) - (0..count).map(|row| coupling(count, row) * reaction(row)).sum::<f64>();
            let remaining =
                weight * rate(count) + (0..count).map(|row| coupling(count, row) * change[row]).sum::<f64>();
            self.axial =
                self.solve_axial(definition, remaining, response.max(1e-12 * coupling(count, count)), weight, softness);
        }
        for (row, impulse) in self.locked.iter_mut().enumerate() {
            *impulse += change[row] - reaction(row) * (self.axial - before).element_sum();
        }
    }

    fn solve_axial(
        &self,
        definition: &JointDefinition,
        mut rate: f64,
        response: f64,
        weight: f64,
        softness: &Softness,
    ) -> DVec3 {
        let (h, [mut limit, mut motor, mut spring]) = (softness.substep, self.axial.into());
        let [[stiffness, damping], [speed, strength], [lower, upper]] =
            [definition.spring, definition.motor, definition.range()].map(|pair| pair.map(f64::from));
        // A soft spring is taken at the present position, which keeps its energy, and a stiff one at the next.
        let drag = h * ((stiffness * h * h * response).min(1.0) * h * stiffness + damping);
        spring -= (weight * (spring + h * stiffness * self.coordinate) + drag * rate) / (1.0 + drag * response);
        rate += response * (spring - self.axial.z);

        motor = (motor - (rate - weight * speed) / response).max(-h * strength).min(h * strength);
        rate += response * (motor - self.axial.y);

        // A limit may be reached within the substep and no more, and is got back to a fraction at a time.
        let bias = |room: f64| room * if room > 0.0 { 1.0 / h } else { softness.recovery };
        let soft = rate + weight * (self.drift + softness.compliance * response * limit);
        let wanted = |bias: f64| limit - (soft + weight * bias) / (response * (1.0 + softness.compliance));
        limit = wanted(bias(self.coordinate - lower)).max(0.0) + wanted(-bias(upper - self.coordinate)).min(0.0);
        DVec3::new(limit, motor, spring)
    }

    /// Ends the substep: keeps the loads, or breaks the joint and gives the force that did so.
    pub fn settle(&self, joint: &mut Joint, substep: f64) -> Option<f64> {
        let force = self.total()[0].linear.length() / substep;
        joint.state.is_broken = joint.definition.break_force.is_some_and(|strength| force > strength.into());
        let (mut linear, mut angular) = (DVec3::ZERO, DVec3::ZERO);
        for (Row([own, _]), &impulse) in self.rows.iter().zip(&self.locked) {
            linear += own.linear * impulse;
            angular += if own.linear == DVec3::ZERO { own.angular * impulse } else { DVec3::ZERO };
        }
        if (linear + angular + self.axial).is_finite() {
            [joint.state.force, joint.state.torque, joint.state.axial] =
                [linear, angular, self.axial].map(|load| (load / substep).into());
            (joint.state.angle, joint.state.tension) = (self.coordinate, force);
        }
        joint.state.is_broken.then_some(force)
    }
}

/// Gauss and Jordan's elimination, of a positive definite matrix with right-hand sides beside it.
fn eliminate(mut rows: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    for pivot in 0..rows.len() {
        let unit: Vec<_> = rows[pivot].iter().map(|entry| entry / rows[pivot][pivot]).collect();
        for row in &mut rows {
            let factor = row[pivot];
            row.iter_mut().zip(&unit).for_each(|(entry, unit)| *entry -= factor * unit);
        }
        rows[pivot] = unit;
    }
    rows
}
