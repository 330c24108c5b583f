//! Making, driving and reading joints.

use jostle::internals::entries;
use jostle::{BodyId, JointDefinition, JointId};
use pyo3::prelude::*;

use crate::arrays::{Column, Ids, Rows, Table, joint_ids, table, unknown};
use crate::engine::Engine;
use crate::errors::{Failure, Outcome};

fn with_key(joint: JointDefinition, key: &str, rows: &Rows, row: usize) -> Outcome<JointDefinition> {
    let (number, [stiffness, damping]) = (rows.number(row, 0), joint.spring());
    let missing = |other: &str| Failure::value(format!("`{key}` needs a joint that has `{other}`"));
    let (motor, steering) = (joint.motor(), joint.steering());
    Ok(match key {
        "target" => joint.with_target(number),
        "max_motor_force" => joint.with_motor(motor.map_or(0.0, |motor| motor[0]), number),
        "motor_speed" => joint.with_motor(number, motor.ok_or_else(|| missing("max_motor_force"))?[1]),
        "steering_angle" => joint.with_steering(number, steering.ok_or_else(|| missing("steering"))?[1]),
        "stiffness" => joint.with_spring(number, damping),
        "damping" => joint.with_spring(stiffness, number),
        "force" => joint.with_force(number),
        "armature" => joint.with_armature(number),
        "friction" => joint.with_friction(number),
        "passive_spring" => joint.with_passive_spring(number, rows.number(row, 1), rows.number(row, 2)),
        "limits" => joint.with_limits(number, rows.number(row, 1)),
        "twist_limits" => joint.with_twist_limits(number, rows.number(row, 1)),
        "break_force" => joint.with_break_force(number),
        "break_torque" => joint.with_break_torque(number),
        _ => return unknown("key", key),
    })
}

#[pymethods]
impl Engine {
    /// All, or those of one name.
    fn joints(&self, py: Python<'_>, name: Option<&str>) -> Outcome<Column> {
        self.with_world(py, |world| {
            let named = world.joints().filter(|(_, joint)| name.is_none() || joint.name() == name);
            Ok(named.map(|(id, _)| id.to_bits() as i64).collect::<Vec<_>>().into())
        })
    }

    fn add_joint(&self, py: Python<'_>, json: &str, bodies: [i64; 2]) -> Outcome<i64> {
        self.with_world(py, |world| {
            let joint = entries::joint(json, bodies.map(|bits| BodyId::from_bits(bits as u64)), world.settings().up())?;
            Ok(world.insert_joint(joint)?.to_bits() as i64)
        })
    }

    fn remove_joints(&self, py: Python<'_>, ids: Ids<'_>) -> Outcome {
        let ids: std::collections::BTreeSet<_> = joint_ids(&ids).into_iter().collect();
        self.with_world(py, |world| {
            ids.iter().try_for_each(|&id| world.joint_definition(id).map(drop))?;
            Ok(ids.iter().try_for_each(|&id| world.remove_joint(id))?)
        })
    }

    fn modify_joints(&self, py: Python<'_>, ids: Ids<'_>, keys: Vec<(String, Rows)>) -> Outcome {
        let ids = joint_ids(&ids);
        self.with_world(py, |world| {
            let changed = |(row, &id): (usize, &JointId)| {
                let old = world.joint_definition(id)?.clone();
                let joint = keys.iter().try_fold(old, |joint, (key, rows)| with_key(joint, key, rows, row))?;
                joint.validate().map_err(|error| Failure::value(format!("row {row}: {error}")))?;
                Ok(joint)
            };
            let joints = ids.iter().enumerate().map(changed).collect::<Outcome<Vec<_>>>()?;
            Ok(ids.iter().zip(joints).try_for_each(|(&id, joint)| world.modify_joint(id, |_| joint))?)
        })
    }

    fn couple_joint(&self, py: Python<'_>, id: i64, leaders: Ids<'_>, ratios: Vec<f32>, offset: f32) -> Outcome {
        let (id, leaders) = (JointId::from_bits(id as u64), joint_ids(&leaders).into_iter().zip(ratios));
        self.with_world(py, |world| Ok(world.modify_joint(id, |joint| joint.with_coupling(leaders, offset))?))
    }

    fn read_joints(&self, py: Python<'_>, ids: Ids<'_>) -> Outcome<Table> {
        let ids = joint_ids(&ids);
        self.with_world(py, |world| {
            Ok(table!(joint in world.read_joints(&ids).wait()? =>
                coordinates: joint.coordinate,
                speeds: joint.speed,
                efforts: joint.effort,
                forces: joint.force,
                torques: joint.torque,
                twists: joint.twist,
                steerings: joint.steering,
                suspensions: joint.suspension,
            ))
        })
    }

    fn broken(&self, py: Python<'_>, ids: Ids<'_>) -> Outcome<Column> {
        let ids = joint_ids(&ids);
        self.with_world(py, |world| {
            world.wait()?;
            Ok(ids.iter().map(|&id| world.is_broken(id)).collect::<Result<Vec<_>, _>>()?.into())
        })
    }
}
