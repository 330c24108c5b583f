//! From a joint's keys to its definition.

use std::collections::HashMap;
use std::ops::Range;

use super::Scene;
use super::error::{KeyFault, brief, choose, key_fault, suggestion};
use super::format::{JointKeys, apply};
use super::script::Action;
use super::times::times;
use crate::{BodyKind, JointDefinition, JointKind};

/// The bodies of the entries that have each name.
pub type Names<'a> = HashMap<&'a str, Vec<Range<usize>>>;

fn index_of(name: &str, names: &Names<'_>) -> Result<usize, KeyFault> {
    let fault = |cause: String| Err(("bodies", format!("{:?} {cause}", brief(name))));
    match names.get(name).map(Vec::as_slice) {
        Some([only]) if only.len() == 1 => Ok(only.start),
        Some(all) => {
            fault(format!("names {} bodies, and a joint needs one", all.iter().map(Range::len).sum::<usize>()))
        }
        None if names.is_empty() => fault("is the name of no body".into()),
        None => {
            let mut known: Vec<_> = names.keys().copied().collect();
            known.sort_unstable();
            fault(format!("is the name of no body; {}", brief(&suggestion(name, known))))
        }
    }
}

pub fn add_joint(keys: &JointKeys, names: &Names<'_>, scene: &mut Scene) -> Result<(), KeyFault> {
    use JointKind::{Ball, Distance, Fixed, Hinge, Slider};
    let kind = choose(
        "type",
        &keys.kind,
        &[("ball", Ball), ("hinge", Hinge), ("slider", Slider), ("fixed", Fixed), ("distance", Distance)],
    )?;
    let [first, second] = &keys.bodies[..] else {
        return Err(("bodies", format!("must be 2 names, not {}", keys.bodies.len())));
    };
    let indices = [index_of(first, names)?, index_of(second, names)?];
    let [first, second] = indices.map(|index| &scene.bodies[index]);
    if (first.kind() != BodyKind::Dynamic && second.kind() != BodyKind::Dynamic) || first.world() != second.world() {
        return Err(("bodies", "must be in the same world, and include a dynamic one".into()));
    }

    let missing = |key: &'static str| (key, format!("is missing, and a {} joint needs it", keys.kind.trim()));
    let anchors = match (kind, keys.anchor, keys.anchors.as_deref()) {
        (Distance, None, Some(&[one, other])) => [one.0, other.0],
        (Distance, ..) => {
            return Err(("anchors", "must be 2 points for a distance joint, which has no `anchor`".into()));
        }
        (_, _, Some(_)) => {
            return Err(("anchors", "applies only to a distance joint; the others have one `anchor`".into()));
        }
        (_, anchor, None) => [anchor.ok_or_else(|| missing("anchor"))?.0; 2],
    };
    if keys.axis.is_none() && matches!(kind, Hinge | Slider) {
        return Err(missing("axis"));
    }
    if keys.motor_speed.is_some() && keys.max_motor_force.is_none() {
        return Err(("max_motor_force", "is missing, and a motor needs it".into()));
    }
    let (speed, force) = (keys.motor_speed.unwrap_or(0.0), keys.max_motor_force.unwrap_or(0.0));
    let joint = JointDefinition::new(kind, indices.map(Scene::id), [[0.0; 3]; 2])
        .with_precise_anchors(anchors)
        .with_motor(speed, force);
    let joint = apply!(joint, keys, axis => with_axis, break_force => with_break_force);
    let joint = keys
        .limits
        .map(<[f32; 2]>::from)
        .into_iter()
        .fold(joint, |joint, [lower, upper]| joint.with_limits(lower, upper));
    let joint = joint.with_spring(keys.stiffness.unwrap_or(0.0), keys.damping.unwrap_or(0.0));
    joint.validate().map_err(key_fault)?;

    if keys.start_at.is_some() || keys.stop_at.is_some() {
        let ([start, stop], id) = (times(keys.start_at, keys.stop_at)?, scene.joints.len() as u64);
        keys.motor_speed.ok_or_else(|| missing("motor_speed"))?;
        scene.script.cues.extend(
            [(0.0, 0.0), (start, speed), (stop, 0.0)].map(|(time, speed)| (time, Action::Drive(id, speed, force))),
        );
    }
    scene.joints.push(joint);
    Ok(())
}
