//! From a joint's keys to its definition.

use std::collections::HashMap;
use std::ops::Range;

use crate::scene::Scene;
use crate::scene::error::{KeyFault, brief, choose, key_fault};
use crate::scene::format::file::{JointKeys, apply};
use crate::scene::format::names::{Names, unknown_name};
use crate::scene::format::robot::description::unknown;
use crate::scene::format::times::times;
use crate::scene::runtime::script::Action;
use crate::{BodyId, BodyKind, JointDefinition, JointId, JointKind, Up};

fn index_of(name: &str, names: &Names<'_>) -> Result<usize, KeyFault> {
    let fault = |cause: String| Err(("bodies", format!("{:?} {cause}", brief(name))));
    match names.get(name).map(Vec::as_slice) {
        Some([only]) if only.len() == 1 => Ok(only.start),
        Some(all) => {
            fault(format!("names {} bodies, and a joint needs one", all.iter().map(Range::len).sum::<usize>()))
        }
        None => Err(("bodies", unknown_name(name, names, "no body"))),
    }
}

fn missing(key: &'static str, keys: &JointKeys) -> KeyFault {
    (key, format!("is missing, and a {} joint needs it", keys.kind.trim()))
}

/// It leaves the names of the bodies, and the times, to the caller. `leader` looks up a joint, or says why it cannot.
pub fn definition(
    keys: &JointKeys,
    bodies: [BodyId; 2],
    up: Up,
    leader: &dyn Fn(&str) -> Result<JointId, String>,
) -> Result<JointDefinition, KeyFault> {
    use JointKind::{Ball, Distance, Fixed, Hinge, Slider, Wheel};
    let kind = choose(
        "type",
        &keys.kind,
        &[
            ("ball", Ball),
            ("hinge", Hinge),
            ("slider", Slider),
            ("fixed", Fixed),
            ("distance", Distance),
            ("wheel", Wheel),
        ],
    )?;
    let anchors = match (kind, keys.anchor, keys.anchors.as_deref()) {
        (Distance, None, Some(&[one, other])) => [one.0, other.0],
        (Distance, ..) => {
            return Err(("anchors", "must be 2 points for a distance joint, which has no `anchor`".into()));
        }
        (_, _, Some(_)) => {
            return Err(("anchors", "applies only to a distance joint; the others have one `anchor`".into()));
        }
        (_, anchor, None) => [anchor.ok_or_else(|| missing("anchor", keys))?.0; 2],
    };
    if keys.axis.is_none() && matches!(kind, Hinge | Slider | Wheel) {
        return Err(missing("axis", keys));
    }
    if keys.motor_speed.is_some() && keys.max_motor_force.is_none() {
        return Err(("max_motor_force", "is missing, and a motor needs it".into()));
    }
    let (speed, force) = (keys.motor_speed.unwrap_or(0.0), keys.max_motor_force.unwrap_or(0.0));
    if keys.up.is_some() && kind != Wheel {
        return Err(("up", "applies only to a wheel".into()));
    }
    let joint = JointDefinition {
        limits: keys.limits.map(Into::into),
        motor: keys.max_motor_force.map(|_| [speed, force]),
        spring: [keys.stiffness, keys.damping].map(Option::unwrap_or_default),
        target: keys.target,
        twist_limits: keys.twist_limits.map(Into::into),
        up: keys.up.map_or(up.direction(), Into::into),
        suspension: keys.suspension.map(|keys| [[keys.stiffness, keys.damping], keys.travel.into()]),
        steering: keys.steering.map(|keys| [keys.angle, keys.max_torque]),
        name: keys.name.as_deref().map(Into::into),
        ..JointDefinition::new(kind, bodies, [[0.0; 3]; 2]).with_precise_anchors(anchors)
    };
    let mut joint = apply!(joint, keys,
        axis => with_axis, break_force => with_break_force, break_torque => with_break_torque,
        coordinate => with_coordinate, force => with_force, armature => with_armature, friction => with_friction);
    if let Some(spring) = keys.passive_spring {
        joint = joint.with_passive_spring(spring.stiffness, spring.damping, spring.rest);
    }
    if let Some(coupling) = &keys.coupling {
        let leaders = coupling.leaders.iter().map(|(name, &ratio)| Ok((leader(name)?, ratio)));
        let leaders = leaders.collect::<Result<Vec<_>, _>>().map_err(|cause| ("coupling.leaders", cause))?;
        joint = joint.with_coupling(leaders, coupling.offset.unwrap_or(0.0));
    }
    joint.validate().map_err(key_fault).map_err(|(key, cause)| match key {
        "travel" => ("suspension", format!("`travel` {cause}")),
        "max_steering_torque" => ("steering", format!("`max_torque` {cause}")),
        _ => (key, cause),
    })?;

    Ok(joint)
}

/// `earlier` has the index of each joint so far that has a name.
pub fn add_joint(
    keys: &JointKeys,
    names: &Names<'_>,
    earlier: &HashMap<&str, usize>,
    scene: &mut Scene,
) -> Result<(), KeyFault> {
    let [first, second] = &keys.bodies[..] else {
        return Err(("bodies", format!("must be 2 names, not {}", keys.bodies.len())));
    };
    let indices = [index_of(first, names)?, index_of(second, names)?];
    let [first, second] = indices.map(|index| &scene.bodies[index]);
    if (first.kind() != BodyKind::Dynamic && second.kind() != BodyKind::Dynamic) || first.world() != second.world() {
        return Err(("bodies", "must be in the same world, and include a dynamic one".into()));
    }

    let leader = |name: &str| {
        let is_axis = |&&index: &&usize| matches!(scene.joints[index].kind(), JointKind::Hinge | JointKind::Slider);
        let id = earlier.get(name).filter(is_axis).map(|&index| JointId::from_bits(index as u64));
        id.ok_or_else(|| unknown(name, "earlier hinge or slider", earlier.keys().copied().filter(|own| *own != name)))
    };
    let joint = definition(keys, indices.map(Scene::id), scene.settings.up(), &leader)?;
    let [speed, force] = joint.motor.unwrap_or_default();
    if keys.start_at.is_some() || keys.stop_at.is_some() {
        let ([start, stop], id) = (times(keys.start_at, keys.stop_at)?, scene.joints.len() as u64);
        keys.motor_speed.ok_or_else(|| missing("motor_speed", keys))?;
        scene.script.cues.extend(
            [(0.0, 0.0), (start, speed), (stop, 0.0)].map(|(time, speed)| (time, Action::Drive(id, speed, force))),
        );
    }
    scene.joints.push(joint);
    Ok(())
}
