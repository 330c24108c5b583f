//! Coordinates that follow others, in the form that the engine takes: no leader itself follows.

use std::collections::BTreeMap;

use super::template::Template;
use crate::model::tuning::{MOST_COUPLINGS, MOST_LEADERS};
use crate::scene::error::brief;
use crate::scene::format::robot::Outcome;
use crate::scene::format::robot::description::{Coupling, Description};

/// A follower's start may be given this far from where its leaders put it: rad or m, or each a second.
const SLACK: f64 = 1e-3;

/// By joint.
pub fn resolve(robot: &Description) -> Outcome<Vec<Option<Coupling>>> {
    let mut resolved = vec![None::<Coupling>; robot.joints.len()];
    let mut left: Vec<_> =
        robot.joints.iter().enumerate().filter_map(|(index, own)| Some((index, own.coupling.as_ref()?))).collect();
    if let Some(&(excess, _)) = left.get(MOST_COUPLINGS as usize) {
        let joint = &robot.joints[excess];
        return Err(joint.fault(format!("follows other joints, and at most {MOST_COUPLINGS} of a robot's can")));
    }
    while let Some(&(first, _)) = left.first() {
        let is_known =
            |&(leader, _): &(usize, f64)| robot.joints[leader].coupling.is_none() || resolved[leader].is_some();
        let next = left.iter().position(|(_, own)| own.leaders.iter().all(is_known));
        let (index, own) =
            left.remove(next.ok_or_else(|| robot.joints[first].fault("follows joints that follow each other"))?);
        let (mut ratios, mut offset) = (BTreeMap::new(), own.offset);
        for &(leader, ratio) in &own.leaders {
            let inner = resolved[leader].clone().unwrap_or(Coupling { leaders: vec![(leader, 1.0)], offset: 0.0 });
            inner.leaders.iter().for_each(|&(leader, own)| *ratios.entry(leader).or_insert(0.0) += ratio * own);
            offset += ratio * inner.offset;
        }
        if ratios.len() > MOST_LEADERS as usize {
            return Err(
                robot.joints[index].fault(format!("follows {} joints, and the limit is {MOST_LEADERS}", ratios.len()))
            );
        }
        resolved[index] = Some(Coupling { leaders: ratios.into_iter().collect(), offset });
    }
    Ok(resolved)
}

/// Every joint's coordinate at the start, or its speed, from those that are given.
pub fn start(template: &Template, given: &[Option<f64>], are_speeds: bool) -> Result<Vec<f64>, String> {
    let joints = &template.robot.joints;
    let constant = |value: f64| if are_speeds { 0.0 } else { value };
    let own = |index: usize| given[index].unwrap_or(constant(joints[index].zero));
    let value = |(index, coupling): (usize, &Option<Coupling>)| {
        let Some(Coupling { leaders, offset }) = coupling else { return Ok(own(index)) };
        let led = leaders.iter().fold(constant(*offset), |sum, &(leader, ratio)| sum + ratio * own(leader));
        if given[index].is_some_and(|given| (given - led).abs() > SLACK) {
            return Err(format!("{:?} follows other joints, which make it {}", brief(&joints[index].name), led as f32));
        }
        Ok(led)
    };
    template.couplings.iter().enumerate().map(value).collect()
}
