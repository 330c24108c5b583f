//! Which of a scene's bodies and joints are a robot's, and what its file calls them.

use serde::{Deserialize, Serialize};

use crate::JointDefinition;

/// One robot of a scene, in one world. Bodies and joints are given by the bits of their ids.
///
/// [`Scene::as_worlds`](super::Scene::as_worlds) lists world 0's robots, then world 1's, each with its own ids.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RobotLayout {
    /// That of its entry; empty for a file that is run as a scene.
    pub name: String,
    /// Every body of it, hidden and static ones too, parents first. A file's scenery is not among them.
    pub bodies: Vec<u64>,
    /// The file's links in its own order, without the world, and then its sites.
    pub frames: Vec<Frame>,
    /// The bodies that have a free joint. The first frame on each is that joint's link.
    pub roots: Vec<u64>,
    /// Every joint of its trees, fixed and hidden ones too, parents first. The first body of each is the parent.
    /// Those that close loops are not among them.
    pub tree: Vec<u64>,
    /// The file's hinges and sliders, in the order of MuJoCo's `qpos`.
    pub axes: Vec<Axis>,
    /// In the file's order.
    pub actuators: Vec<Actuator>,
}

/// A link or a site of a robot's file. Several may lie on one body.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    /// As in the file, without the robot's name. It may be empty.
    pub name: String,
    /// Whether it only marks a place.
    pub is_site: bool,
    /// The body that it moves with.
    pub body: u64,
    /// Of its origin, in that body's own axes, m.
    pub position: [f64; 3],
    /// A quaternion `[x, y, z, w]`, from its axes to that body's.
    pub rotation: [f64; 4],
    /// Of the file's own link, kg; zero for a site.
    pub mass: f64,
    /// In the frame's axes, m.
    pub centre_of_mass: [f64; 3],
    /// The tensor's xx, yy, zz, xy, xz and yz about that centre, in the frame's axes, kg m².
    pub inertia: [f64; 6],
    /// Whether that mass is shared out among several bodies.
    pub is_split: bool,
}

/// A hinge or a slider of a robot's file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Axis {
    /// As in the file, without the robot's name. It may be empty.
    pub name: String,
    /// The joint that has its coordinate.
    pub joint: u64,
    /// The coordinate in the pose that the file draws, which is MuJoCo's `qpos0`: rad or m.
    pub zero: f32,
}

/// What turns a control into a force on a joint with the coordinate `q` and the speed `v`:
/// `gear * clamp(gain * control - stiffness * gear * q - damping * gear * v)`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Actuator {
    /// As in the file, or else its joint's.
    pub name: String,
    /// The joint that it drives. That of a tendon is hidden.
    pub joint: u64,
    /// The joint's force for each unit of the actuator's own.
    pub gear: f32,
    /// Its own force for each unit of control.
    pub gain: f32,
    /// A position actuator's `kp`.
    pub stiffness: f32,
    /// A position or velocity actuator's `kv`.
    pub damping: f32,
    /// The control is clamped to this.
    pub control_range: Option<[f32; 2]>,
    /// Its own force is clamped to this. With stiffness or damping it is the same both ways.
    pub force_range: Option<[f32; 2]>,
}

fn clamped(value: f32, range: Option<[f32; 2]>) -> f32 {
    range.map_or(value, |[lower, upper]| value.max(lower).min(upper))
}

impl Actuator {
    /// Whether its force depends on the joint's state.
    pub fn is_servo(&self) -> bool {
        self.stiffness != 0.0 || self.damping != 0.0
    }

    /// The joint, driven by all of its actuators at these controls. It sets the force, the spring, the target and the
    /// motor, and leaves the rest. Where one of several is a servo, their forces share one cap: the sum of their own.
    pub fn drive<'a>(actuators: impl IntoIterator<Item = (&'a Self, f32)>, joint: JointDefinition) -> JointDefinition {
        let [mut force, mut pull, mut stiffness, mut damping, mut cap] = [0.0; 5];
        for (actuator @ &Self { gear, force_range, .. }, control) in actuators {
            let own = actuator.gain * clamped(control, actuator.control_range);
            if actuator.is_servo() {
                pull += gear * own;
                stiffness += gear * gear * actuator.stiffness;
                damping += gear * gear * actuator.damping;
                cap += force_range.map_or(f32::INFINITY, |[_, most]| gear.abs() * most);
            } else {
                let own = gear * clamped(own, force_range);
                (force, cap) = (force + own, cap + own.abs());
            }
        }
        let (target, motor) = match (stiffness > 0.0, damping > 0.0) {
            (true, _) => (Some(pull / stiffness), Some([0.0, cap])),
            (false, true) => (Some(0.0), Some([pull / damping, cap])),
            (false, false) => (None, None),
        };
        JointDefinition { spring: [stiffness, damping], target, motor, ..joint }.with_force(force)
    }
}

impl RobotLayout {
    /// The same, in a scene that has so many bodies and joints before its own.
    pub(super) fn after(&self, bodies: u64, joints: u64) -> Self {
        let mut moved = self.clone();
        let Self { bodies: all, frames, roots, tree, axes, actuators, name: _ } = &mut moved;
        let framed = frames.iter_mut().map(|frame| &mut frame.body);
        all.iter_mut().chain(roots).chain(framed).for_each(|id| *id += bodies);
        let driven = actuators.iter_mut().map(|actuator| &mut actuator.joint);
        axes.iter_mut().map(|axis| &mut axis.joint).chain(tree).chain(driven).for_each(|id| *id += joints);
        moved
    }
}
