//! All that is read of the robots at one moment, and what their sensors make of it.

use std::sync::Arc;

use glam::{DQuat, DVec3, Quat, Vec3};

use super::control::Actuation;
use super::place::{drawn_axes, pose_of};
use super::plan::Plan;
use super::{Robots, body};
use crate::model::Pose;
use crate::model::validate::invalid;
use crate::scene::RobotLayout;
use crate::{BodyDefinition, BodyState, JointReading, Result, World};

pub(super) fn widened(vector: [f32; 3]) -> DVec3 {
    Vec3::from(vector).as_dvec3()
}

pub(super) fn pose_in(state: &BodyState) -> Pose {
    Pose { position: state.precise_position.into(), rotation: Quat::from_array(state.rotation).as_dquat() }
}

/// Where a link or a site is and how it moves, in world axes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FrameState {
    /// Of its origin, m.
    pub position: [f64; 3],
    /// A quaternion `[x, y, z, w]`.
    pub rotation: [f64; 4],
    /// Of its origin, m/s.
    pub linear_velocity: [f64; 3],
    /// rad/s.
    pub angular_velocity: [f64; 3],
}

/// What a body's definition said when it was read.
#[derive(Clone, Copy, Debug)]
struct Weight {
    centre: [f32; 3],
    gravity_scale: f32,
    is_dynamic: bool,
}

/// The robots at one moment. Each method works out its answer on the host, for one row.
///
/// # Panics
/// Its methods do, for a row or a frame that there is not.
#[derive(Debug)]
pub struct RobotsReading {
    pub(super) plan: Arc<Plan>,
    pub(super) layouts: Arc<[RobotLayout]>,
    time: f64,
    gravity: DVec3,
    placings: Vec<u64>,
    /// These three are by row and body. A load is a force, and its torque about the body's origin.
    states: Vec<BodyState>,
    weights: Vec<Weight>,
    loads: Option<Vec<[DVec3; 2]>>,
    /// By row and lump: how many times as heavy it is as in its file.
    pub(super) mass_scales: Vec<f64>,
    /// These two are by row and joint.
    joints: Vec<JointReading>,
    actuations: Vec<Actuation>,
    /// By row: the ratios of its followers' leaders, in the plan's order.
    ratios: Vec<f32>,
    /// By row and ball joint: its axes in those of its two bodies, at its zero.
    ball_axes: Vec<[DQuat; 2]>,
}

impl Robots {
    /// Has the contact forces on every link measured from the next step on, or no longer.
    pub fn measure_contacts(&self, world: &mut World, is_on: bool) -> Result<()> {
        for layout in self.layouts.iter() {
            for id in self.plan.parts.iter().flatten().map(|&part| body(layout.bodies[part])) {
                if world.definition(id)?.has_contact_force() != is_on {
                    world.modify(id, |body| body.with_contact_force(is_on))?;
                }
            }
        }
        Ok(())
    }

    /// Reads every row, and waits for the GPU once.
    pub fn read(&self, world: &mut World) -> Result<RobotsReading> {
        let (plan, layouts) = (&self.plan, &self.layouts);
        let bodies: Vec<_> = layouts.iter().flat_map(|layout| &layout.bodies).copied().map(body).collect();
        let own_joints = |layout| (0..plan.read.len()).map(move |index| plan.joint(layout, index));
        let joints: Vec<_> = layouts.iter().flat_map(own_joints).collect();
        let pending = (world.read_column(&bodies, |state| *state), world.read_joints(&joints));

        // The GPU is at work meanwhile.
        let weight = |body: &BodyDefinition| Weight {
            centre: body.centre_of_mass(),
            gravity_scale: body.gravity_scale(),
            is_dynamic: body.mass().is_finite(),
        };
        let weights = bodies.iter().map(|&id| world.definition(id).map(weight)).collect::<Result<_>>()?;
        let actuations =
            joints.iter().map(|&id| world.joint_definition(id).map(Actuation::of)).collect::<Result<_>>()?;
        let (mut mass_scales, mut ratios, mut ball_axes) = (Vec::new(), Vec::new(), Vec::new());
        for layout in layouts.iter() {
            let masses = plan.masses(layout, world)?.into_iter().zip(plan.masses_in_file(layout, |_| 1.0));
            mass_scales
                .extend(masses.map(|(now, drawn)| Some(now / drawn).filter(|own| own.is_finite()).unwrap_or(1.0)));
            for (follower, leaders) in &plan.followers {
                let coupling = world.joint_definition(plan.joint(layout, *follower))?.coupling();
                let own = coupling.into_iter().flat_map(|coupling| coupling.0).map(|leader| leader.1);
                ratios.extend(own.chain(std::iter::repeat(0.0)).take(leaders.len()));
            }
            for (branch, turn) in plan.balls() {
                let axes = drawn_axes(world, layout, turn)?;
                let within = |index: Option<usize>| match index {
                    Some(index) => Ok(world.definition(body(layout.bodies[index]))?.unit_rotation().inverse() * axes),
                    None => Result::Ok(axes),
                };
                ball_axes.push([within(branch.parent)?, within(Some(branch.child))?]);
            }
        }

        Ok(RobotsReading {
            states: pending.0.wait()?,
            joints: pending.1.wait()?,
            loads: self.loads(world)?,
            plan: Arc::clone(plan),
            layouts: Arc::clone(layouts),
            time: world.time(),
            gravity: widened(world.settings().gravity()),
            placings: self.placings.iter().map(|placing| placing.0).collect(),
            weights,
            mass_scales,
            actuations,
            ratios,
            ball_axes,
        })
    }

    /// `None` unless they are measured on every link. Every step is complete.
    fn loads(&self, world: &mut World) -> Result<Option<Vec<[DVec3; 2]>>> {
        let (bodies, steps) = (self.plan.clusters.len(), world.steps());
        let (mut ids, mut places) = (Vec::new(), Vec::new());
        for (row, (layout, placing)) in self.layouts.iter().zip(&self.placings).enumerate() {
            for &part in self.plan.parts.iter().flatten() {
                let id = body(layout.bodies[part]);
                if !world.definition(id)?.has_contact_force() {
                    return Ok(None);
                } else if placing.1 != Some(steps) {
                    ids.push(id);
                    places.push(row * bodies + part);
                }
            }
        }
        let mut loads = vec![[DVec3::ZERO; 2]; self.layouts.len() * bodies];
        for (place, load) in places.into_iter().zip(world.contact_forces(&ids)?) {
            loads[place] = [widened(load.normal) + widened(load.friction), widened(load.torque)];
        }
        Ok(Some(loads))
    }
}

fn put_quaternion(rotation: DQuat, numbers: &mut [f64]) {
    numbers[..4].copy_from_slice(&[rotation.w, rotation.x, rotation.y, rotation.z]);
}

impl RobotsReading {
    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.layouts.len()
    }

    /// Those of the [robots](Robots::layouts).
    pub fn layouts(&self) -> &[RobotLayout] {
        &self.layouts
    }

    /// The world's, s.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// Among the lists that are by row and body.
    pub(super) fn index(&self, row: usize, body: usize) -> usize {
        row * self.layouts[0].bodies.len() + body
    }

    /// Its centre of mass, if it has a mass.
    pub(super) fn centre_of_body(&self, row: usize, body: usize) -> Option<DVec3> {
        let (state, weight) = (&self.states[self.index(row, body)], self.weights[self.index(row, body)]);
        weight.is_dynamic.then(|| pose_in(state).point(widened(weight.centre)))
    }

    /// The origin and the axes of a link or a site, its velocity and its spin.
    pub(super) fn motion(&self, row: usize, frame: usize) -> (Pose, DVec3, DVec3) {
        let index = self.index(row, self.plan.frame_bodies[frame]);
        let (state, whole) = (&self.states[index], pose_in(&self.states[index]));
        let (pose, spin) = (whole.of(&pose_of(&self.layouts[row].frames[frame])), widened(state.angular_velocity));
        let arm = pose.position - whole.point(widened(self.weights[index].centre));
        (pose, widened(state.linear_velocity) + spin.cross(arm), spin)
    }

    /// Of one of a layout's frames.
    pub fn frame(&self, row: usize, frame: usize) -> FrameState {
        let (pose, velocity, spin) = self.motion(row, frame);
        FrameState {
            position: pose.position.into(),
            rotation: pose.rotation.into(),
            linear_velocity: velocity.into(),
            angular_velocity: spin.into(),
        }
    }

    /// Of its hinges and sliders.
    pub fn axes(&self, row: usize) -> &[JointReading] {
        &self.joints[row * self.plan.read.len()..][..self.plan.addresses.len()]
    }

    /// `qpos` and `qvel`, as [`Robots`] lays them out.
    pub fn state(&self, row: usize) -> [Vec<f64>; 2] {
        let [mut qpos, mut qvel] = self.plan.lengths.map(|length| vec![0.0; length]);
        for (axis, &[at, rate]) in self.axes(row).iter().zip(&self.plan.addresses) {
            (qpos[at], qvel[rate]) = (axis.coordinate.into(), axis.speed.into());
        }
        for root in &self.plan.roots {
            let ((pose, velocity, spin), [at, rate]) = (self.motion(row, root.frame), root.address);
            pose.position.write_to_slice(&mut qpos[at..]);
            put_quaternion(pose.rotation, &mut qpos[at + 3..]);
            velocity.write_to_slice(&mut qvel[rate..]);
            (pose.rotation.inverse() * spin).write_to_slice(&mut qvel[rate + 3..]);
        }
        let ball_axes = &self.ball_axes[row * self.ball_axes.len() / self.rows()..];
        for ((branch, turn), axes) in self.plan.balls().zip(ball_axes) {
            let side = |body: Option<usize>, axes: DQuat| {
                let state = body.map(|body| &self.states[self.index(row, body)]);
                state.map_or((axes, DVec3::ZERO), |own| (pose_in(own).rotation * axes, widened(own.angular_velocity)))
            };
            let (parent, child) = (side(branch.parent, axes[0]), side(Some(branch.child), axes[1]));
            put_quaternion(parent.0.inverse() * child.0, &mut qpos[turn.address[0]..]);
            (child.0.inverse() * (child.1 - parent.1)).write_to_slice(&mut qvel[turn.address[1]..]);
        }
        [qpos, qvel]
    }

    /// What the actuators give along each hinge and slider, through tendons too: N m or N.
    pub fn actuator_forces(&self, row: usize) -> Vec<f32> {
        let (first, axes) = (row * self.plan.read.len(), self.plan.addresses.len());
        let force = |index: usize| self.actuations[index].at(self.joints[index].coordinate, self.joints[index].speed);
        let mut forces: Vec<_> = (first..first + self.plan.read.len()).map(force).collect();
        let pairs = self.plan.followers.iter().flat_map(|(own, leaders)| leaders.iter().map(|&leader| (*own, leader)));
        for ((follower, leader), ratio) in pairs.zip(&self.ratios[row * self.ratios.len() / self.rows()..]) {
            if follower >= axes {
                forces[leader] += ratio * forces[follower];
            }
        }
        forces.truncate(axes);
        forces
    }

    /// The mean force of a link's contacts over the last step (N), and their torque about its origin (N m), in world
    /// axes. Where links share a body, the first has it all. They must be [measured](Robots::measure_contacts).
    pub fn contact_load(&self, row: usize, link: usize) -> Result<[[f64; 3]; 2]> {
        let unmeasured = || invalid("contact_force", "is not measured on this robot: call `measure_contacts` first");
        let (loads, mut sums) = (self.loads.as_ref().ok_or_else(unmeasured)?, [DVec3::ZERO; 2]);
        for index in self.plan.parts[link].iter().map(|&part| self.index(row, part)) {
            if loads[index] != [DVec3::ZERO; 2] {
                let arm = DVec3::from(self.states[index].precise_position) - self.motion(row, link).0.position;
                sums = [sums[0] + loads[index][0], sums[1] + loads[index][1] + arm.cross(loads[index][0])];
            }
        }
        Ok(sums.map(Into::into))
    }

    /// What an accelerometer (m/s²) and a gyroscope (rad/s) on a frame give, in its axes. The first has the mean
    /// acceleration since an `earlier` reading, less gravity. With none, or where the row has been placed since, it has
    /// gravity alone.
    pub fn imu(&self, earlier: Option<&Self>, row: usize, frame: usize) -> [[f64; 3]; 2] {
        let (pose, velocity, spin) = self.motion(row, frame);
        let is_usable = |earlier: &&Self| {
            Arc::ptr_eq(&earlier.layouts, &self.layouts)
                && earlier.time < self.time
                && earlier.placings[row] == self.placings[row]
        };
        let since = |earlier: &Self| (velocity - earlier.motion(row, frame).1) / (self.time - earlier.time);
        // A factor that all the bodies have is their world's. Any other is a link's `gravcomp`, which is a force.
        let weights = &self.weights[self.index(row, 0)..self.index(row + 1, 0)];
        let scale =
            Some(weights[0].gravity_scale).filter(|&own| weights.iter().all(|other| other.gravity_scale == own));
        let felt =
            earlier.filter(is_usable).map(since).unwrap_or_default() - self.gravity * f64::from(scale.unwrap_or(1.0));
        [felt, spin].map(|vector| (pose.rotation.inverse() * vector).into())
    }
}
