//! A joint's freedoms, and the motor on each.

use glam::{DQuat, DVec3};

use super::Reading;
use crate::scene::Actuator;
use crate::scene::format::robot::Outcome;
use crate::scene::format::robot::description::{Freedom, Joint};
use crate::scene::format::robot::xml::Element;

#[derive(Clone, Copy, PartialEq)]
enum Type {
    Revolute,
    Continuous,
    Prismatic,
    Fixed,
    Floating,
    Planar,
    Spherical,
}

const TYPES: [(&str, Type); 7] = [
    ("revolute", Type::Revolute),
    ("continuous", Type::Continuous),
    ("prismatic", Type::Prismatic),
    ("fixed", Type::Fixed),
    ("floating", Type::Floating),
    ("planar", Type::Planar),
    ("spherical", Type::Spherical),
];

impl<'a> Reading<'a, '_> {
    pub(super) fn joint(&mut self, element: &'a Element, link: usize) -> Outcome {
        let kind = element.keys().needed("type").and(element.keys().word("type", &TYPES, Type::Fixed))?;
        let part = |tag: &str| element.child(tag).map(Element::keys);
        let mut joint = Joint::new(element, Freedom::Hinge, link);
        if kind == Type::Fixed {
            self.robot.links[link].weld = joint.name;
            return Ok(());
        }
        if let Some(dynamics) = part("dynamics") {
            (joint.damping, joint.friction) = (dynamics.amount("damping", 0.0)?, dynamics.amount("friction", 0.0)?);
        }
        if let Type::Floating | Type::Spherical = kind {
            if joint.damping + joint.friction > 0.0 {
                return Err(element.fault("has damping or friction, which only a hinge or a slider can have"));
            }
            joint.freedom = if kind == Type::Floating { Freedom::Free } else { Freedom::Ball };
            self.robot.joints.push(joint);
            return Ok(());
        }
        joint.axis = part("axis").map_or(Ok(DVec3::X), |axis| axis.direction("xyz", DVec3::X))?;
        let bound = |name: &str| part("limit").map_or(Ok(0.0), |limit| limit.bounds(name).map(|[bound]| bound));
        let (limits, effort) = ([bound("lower")?, bound("upper")?], bound("effort")? as f32);
        let freedoms = if kind == Type::Planar {
            let turn = DQuat::from_rotation_arc(DVec3::Z, joint.axis);
            let slider = |suffix, axis| (suffix, Freedom::Slider, turn * axis);
            vec![slider("_TX", DVec3::X), slider("_TY", DVec3::Y), ("_RZ", Freedom::Hinge, joint.axis)]
        } else {
            joint.limits = (kind != Type::Continuous && limits[0] < limits[1]).then_some(limits);
            vec![("", if kind == Type::Prismatic { Freedom::Slider } else { Freedom::Hinge }, joint.axis)]
        };
        for (suffix, freedom, axis) in freedoms {
            let (name, index) = (joint.name.clone() + suffix, self.robot.joints.len());
            self.axes.add(&name, element, index)?;
            if let Some(mimic) = element.child("mimic") {
                self.mimics.push((index, mimic));
            } else {
                let range = (effort > 0.0 && effort.is_finite()).then_some([-effort, effort]);
                let motor = Actuator { joint: index as u64, gear: 1.0, gain: 1.0, ..Actuator::default() };
                self.robot.actuators.push(Actuator {
                    name: name.clone(),
                    control_range: range,
                    force_range: range,
                    ..motor
                });
            }
            self.robot.joints.push(Joint { name, freedom, axis, ..joint.clone() });
        }
        Ok(())
    }
}
