//! Robots' layouts, to and from their saved form.

use crate::saved::newest as saved;
use crate::saved::twins::twins;
use crate::scene::{Actuator, Axis, Frame, RobotLayout};

twins!(struct Frame, saved::Frame: name, is_site, body, position, rotation, mass, centre_of_mass, inertia, is_split);
twins!(struct Actuator, saved::Actuator: name, joint, gear, gain, stiffness, damping, control_range, force_range);

impl From<RobotLayout> for saved::Robot {
    fn from(RobotLayout { name, bodies, frames, roots, tree, axes, actuators }: RobotLayout) -> Self {
        let axes = axes.into_iter().map(|Axis { name, joint, zero }| (name, joint, zero)).collect();
        let frames = frames.into_iter().map(Into::into).collect();
        Self { name, bodies, frames, roots, tree, axes, actuators: actuators.into_iter().map(Into::into).collect() }
    }
}

impl From<saved::Robot> for RobotLayout {
    fn from(saved::Robot { name, bodies, frames, roots, tree, axes, actuators }: saved::Robot) -> Self {
        let axes = axes.into_iter().map(|(name, joint, zero)| Axis { name, joint, zero }).collect();
        let frames = frames.into_iter().map(Into::into).collect();
        Self { name, bodies, frames, roots, tree, axes, actuators: actuators.into_iter().map(Into::into).collect() }
    }
}
