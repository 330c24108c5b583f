//! Putting robots into a state.

use glam::{DQuat, DVec3, Vec3};

use super::plan::{Role, Turn};
use super::{Robots, body, joint};
use crate::model::Pose;
use crate::model::validate::{self, RATE, invalid};
use crate::scene::{Frame, RobotLayout};
use crate::{BodyDefinition, BodyId, Change, JointId, JointKind, Result, World};

/// In its body's axes.
pub(super) fn pose_of(frame: &Frame) -> Pose {
    Pose { position: frame.position.into(), rotation: DQuat::from_array(frame.rotation) }
}

/// As it was inserted, which is how its joints' anchors and axes are given.
pub(super) fn drawn_pose(body: &BodyDefinition) -> Pose {
    Pose { position: body.position().into(), rotation: body.unit_rotation() }
}

/// The axes that a free or a ball joint is told in, as its link was inserted.
pub(super) fn drawn_axes(world: &World, layout: &RobotLayout, turn: Turn) -> Result<DQuat> {
    let frame = &layout.frames[turn.frame];
    Ok(world.definition(body(frame.body))?.unit_rotation() * pose_of(frame).rotation)
}

fn quaternion(numbers: &[f64], row: usize) -> Result<DQuat> {
    let given = DQuat::from_xyzw(numbers[1], numbers[2], numbers[3], numbers[0]);
    let is_usable = given.length() > 1e-6 && given.length().is_finite();
    is_usable
        .then(|| given.normalize())
        .ok_or_else(|| invalid("qpos", format!("has a quaternion of zero in row {row}")))
}

/// What takes a body from where it was inserted to where it is, and how it moves there.
#[derive(Clone, Copy, Default)]
struct Motion {
    shift: Pose,
    spin: DVec3,
    /// Of the point that it would have at the world's origin, m/s.
    drift: DVec3,
}

impl Motion {
    /// Turned further about a point that is given as it was inserted. `spin` is in world axes.
    fn turned(&self, anchor: DVec3, rotation: DQuat, spin: DVec3) -> Self {
        let shift = self.shift.of(&Pose { position: anchor - rotation * anchor, rotation });
        Self { shift, spin: self.spin + spin, drift: self.drift - spin.cross(self.shift.point(anchor)) }
    }

    fn changes(&self, world: &World, id: BodyId) -> Result<[(BodyId, Change); 3]> {
        let definition = world.definition(id)?;
        let pose = self.shift.of(&drawn_pose(definition));
        let centre = pose.point(Vec3::from(definition.centre_of_mass()).as_dvec3());
        let changes = [
            Change::Pose(pose.position.into(), pose.rotation.as_quat().into()),
            Change::LinearVelocity((self.drift + self.spin.cross(centre)).as_vec3().into()),
            Change::AngularVelocity(self.spin.as_vec3().into()),
        ];
        changes.iter().try_for_each(|change| change.validate(id, definition))?;
        Ok(changes.map(|change| (id, change)))
    }
}

/// The host places the bodies of free and ball joints, and the GPU then those that hang from them.
#[derive(Clone, Default)]
struct Stage {
    changes: Vec<(BodyId, Change)>,
    joints: Vec<(JointId, f32, f32)>,
}

impl Robots {
    /// Puts these rows into a state at once, through anything. It does not wait for the GPU. Quaternions need not have
    /// unit length, and a joint that follows others goes where they put it.
    pub fn set_states(&mut self, world: &mut World, rows: &[usize], qpos: &[f64], qvel: &[f64]) -> Result<()> {
        let [positions, velocities] = self.plan.lengths;
        let states = self.split("qpos", rows, qpos, positions)?.zip(self.split("qvel", rows, qvel, velocities)?);
        qpos.iter().try_for_each(|&value| validate::number("qpos", value, RATE))?;
        qvel.iter().try_for_each(|&value| validate::number("qvel", value, RATE))?;
        let mut stages = vec![Stage::default(); 1 + self.plan.balls().count()];
        for ((row, qpos), (_, qvel)) in states {
            self.add_state(world, row, [qpos, qvel], &mut stages)?;
        }
        for Stage { changes, joints } in stages {
            world.change_batch(changes)?;
            world.place_joints(joints)?;
        }
        self.note_jump(world, rows)
    }

    /// The coordinate and the speed of each joint that is read.
    fn coordinates(&self, world: &World, layout: &RobotLayout, [qpos, qvel]: [&[f64]; 2]) -> Result<Vec<[f64; 2]>> {
        let mut all: Vec<_> = self.plan.addresses.iter().map(|&[at, rate]| [qpos[at], qvel[rate]]).collect();
        all.resize(self.plan.read.len(), [0.0; 2]);
        for (follower, leaders) in &self.plan.followers {
            let Some((ratios, offset)) = world.joint_definition(self.plan.joint(layout, *follower))?.coupling() else {
                continue;
            };
            let sum = |part: usize| {
                leaders.iter().zip(ratios).map(|(&leader, ratio)| all[leader][part] * f64::from(ratio.1)).sum::<f64>()
            };
            all[*follower] = [f64::from(offset) + sum(0), sum(1)];
        }
        Ok(all)
    }

    fn add_state(&self, world: &World, row: usize, state: [&[f64]; 2], stages: &mut [Stage]) -> Result<()> {
        let (layout, [qpos, qvel]) = (&self.layouts[row], state);
        let mut motions = vec![Motion::default(); layout.bodies.len()];
        for &Turn { body: index, frame, address: [at, rate] } in &self.plan.roots {
            let frame = &layout.frames[frame];
            let pose = Pose { position: DVec3::from_slice(&qpos[at..]), rotation: quaternion(&qpos[at + 3..], row)? };
            let drawn = drawn_pose(world.definition(body(frame.body))?).of(&pose_of(frame));
            let spin = pose.rotation * DVec3::from_slice(&qvel[rate + 3..]);
            let drift = DVec3::from_slice(&qvel[rate..]) - spin.cross(pose.position);
            motions[index] = Motion { shift: pose.of(&drawn.inverse()), spin, drift };
            stages[0].changes.extend(motions[index].changes(world, body(layout.bodies[index]))?);
        }
        let (coordinates, mut stage) = (self.coordinates(world, layout, state)?, 0);
        for (branch, &id) in self.plan.tree.iter().zip(&layout.tree) {
            let definition = world.joint_definition(joint(id))?;
            let (parent, anchor) = (branch.parent.map(|parent| motions[parent]), definition.anchors()[0].into());
            let parent = parent.unwrap_or_default();
            motions[branch.child] = match branch.role {
                Role::Closed => {
                    stages[stage].joints.push((joint(id), 0.0, 0.0));
                    parent
                }
                Role::Coordinate(index) => {
                    let [coordinate, speed] = coordinates[index];
                    stages[stage].joints.push((joint(id), coordinate as f32, speed as f32));
                    let axis = Vec3::from(definition.axis()).as_dvec3().normalize();
                    let change = coordinate - f64::from(definition.coordinate());
                    let rate = parent.shift.rotation * axis * speed;
                    if definition.kind() == JointKind::Slider {
                        let shift = parent.shift.of(&Pose { position: axis * change, ..Pose::default() });
                        Motion { shift, drift: parent.drift + rate, ..parent }
                    } else {
                        parent.turned(anchor, DQuat::from_axis_angle(axis, change), rate)
                    }
                }
                Role::Ball(turn @ Turn { address: [at, rate], .. }) => {
                    let (axes, rotation) = (drawn_axes(world, layout, turn)?, quaternion(&qpos[at..], row)?);
                    let spin = parent.shift.rotation * axes * rotation * DVec3::from_slice(&qvel[rate..]);
                    let motion = parent.turned(anchor, axes * rotation * axes.inverse(), spin);
                    stage += 1;
                    stages[stage].changes.extend(motion.changes(world, body(layout.bodies[branch.child]))?);
                    motion
                }
            };
        }
        Ok(())
    }
}
