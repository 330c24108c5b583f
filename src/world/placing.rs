//! Poses joined bodies by their joints' coordinates.

use std::collections::HashMap;

use super::World;
use crate::model::{BodyKind, JointEdit, JointId, JointKind, Result, validate};

impl World {
    /// Forward kinematics, with no wait for the GPU: for each joint, its coordinate (rad or m) and the rate of that, puts its second
    /// body where they say from its first, and gives it the velocity to match. It places all or, if one is invalid, none.
    ///
    /// A body's joint must come before those of the bodies that hang from it, and only the bodies of these joints move. A fixed
    /// or a ball joint is closed as it was inserted.
    pub fn place_joints(&mut self, joints: impl IntoIterator<Item = (JointId, f32, f32)>) -> Result<()> {
        // How many joints lie between each body and one that stays.
        let (mut depths, mut places) = (HashMap::new(), Vec::new());
        for (id, coordinate, speed) in joints {
            let joint = self.joint_definition(id)?;
            validate::number("coordinate", coordinate, -1e6..=1e6)?;
            validate::number("speed", speed, validate::RATE)?;
            let depth = *depths.entry(joint.bodies[0]).or_insert(0u32) + 1;
            let problem = if joint.kind == JointKind::Distance {
                "cannot place a body by a distance joint"
            } else if self.definition(joint.bodies[1])?.kind != BodyKind::Dynamic {
                "must have dynamic second bodies"
            } else if depths.insert(joint.bodies[1], depth).is_some() {
                "must place each body once, and before those that hang from it"
            } else {
                let moves = joint.is_axial() || joint.kind == JointKind::Wheel;
                places.push((depth, id, if moves { [coordinate, speed] } else { [0.0; 2] }));
                continue;
            };
            return Err(validate::invalid("joints", problem));
        }
        places.sort_by_key(|place| place.0);
        for level in places.chunk_by(|one, other| one.0 == other.0) {
            for (index, &(_, id, [coordinate, speed])) in level.iter().enumerate() {
                self.edit_joint(id, &JointEdit::Place { coordinate, speed, is_first: index == 0 })?;
            }
        }
        Ok(())
    }
}
